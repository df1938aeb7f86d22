"""Learning in the page: the lesson that the reader watches, and the dictionaries that `rounds` asks for.

Signs are the portable ones, so that a link gives the same result in any browser, and in CPython.
"""

import numpy as np

from dicpf.errors import DicpfError
from dicpf.evaluation.learning import Lesson, learning
from dicpf.progress import Work
from dicpf.table import Table
from dicpf.worker.protocol import Request
from dicpf.worker.session import BUILT_IN

MOST_ROUNDS = 1000


def current_lesson(request: Request, *, until: int = MOST_ROUNDS) -> Lesson:
    """The lesson under way, unless it is past round `until`. To reset it, the page names a new `attempt`."""
    table, attempt = request.study.table, str(request.settings.get("attempt", ""))
    lesson, shelf = _lesson_on(request, table), request.session.shelf
    if lesson is None or shelf["attempt"] != attempt or lesson.latest.number > until:
        lesson = Lesson(table)
        shelf |= {"learn": lesson, "attempt": attempt}
    return lesson


def checked_rounds(rounds: int) -> int:
    if not 1 <= rounds <= MOST_ROUNDS:
        raise DicpfError(f"An office can learn for 1 to {MOST_ROUNDS:,} rounds here, not {rounds:,}.")
    return rounds


def learn_chosen(request: Request) -> Work[None]:
    """Have every office's dictionary after `request.rounds` rounds in the session, if it is not there yet."""
    session, name = request.session, request.table_name
    if request.rounds == BUILT_IN or (name, request.rounds) in session.dictionaries:
        return
    rounds, table = checked_rounds(request.rounds), session.table(name)
    lesson = _lesson_on(request, table)
    watched = [lesson.latest.dictionary] if lesson and lesson.latest.number == rounds else []
    others = yield from learning(table.features, table.learning_rows[len(watched) :], rounds, portable=True)
    if session.table(name) is table:  # Another file may have been opened meanwhile.
        session.keep(name, rounds, np.array([*watched, *others]))


def _lesson_on(request: Request, table: Table) -> Lesson | None:
    lesson: Lesson | None = request.session.shelf.get("learn")
    return lesson if lesson and lesson.table is table else None
