"""Learning in the page: the lesson that the reader watches, and the dictionaries that `rounds` asks for.

Signs are the portable ones, so that a link gives the same result in any browser, and in CPython.
"""

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.errors import DicpfError
from dicpf.office.blocks import covariances
from dicpf.office.dictionary import Round, learning, watch
from dicpf.progress import Work
from dicpf.table import Table
from dicpf.worker.protocol import Request
from dicpf.worker.session import BUILT_IN

MOST_ROUNDS = 1000
WATCHED = 0  # the office on show is the first
STILL = 1e-6  # an atom whose weights have changed by less has not moved


class Lesson:
    """The watched office's learning so far. It outlives the jobs that advance it, so it can be paused."""

    def __init__(self, table: Table, attempt: str) -> None:
        self.table, self.attempt = table, attempt
        held = table.office_rows[WATCHED]
        self._rows, self._group = table.features[held], table.group[held]
        self._size = float(np.linalg.norm(self._rows)) or 1.0
        self._rounds = watch(self._rows)
        # An entry for each round: the error as a share of ‖X‖, and every atom's |cov|.
        self.errors: list[float] = []
        self.links: list[Floats] = []
        self.advance()
        self._start = self.latest.dictionary

    def advance(self) -> None:
        self.latest: Round = next(self._rounds)
        self.errors.append(self.latest.error / self._size)
        self.links.append(np.abs(covariances(self._rows, self.latest.dictionary.T, group=self._group)))

    def moved(self) -> Bools:
        """A refit can leave an atom where it was, if an earlier atom has taken up all its rows' residual."""
        return np.abs(self.latest.dictionary - self._start).max(axis=0) > STILL

    def spreads(self) -> Floats:
        """The standard deviation of each atom's scores."""
        return (self._rows @ self.latest.dictionary).std(axis=0)


def current_lesson(request: Request, *, until: int = MOST_ROUNDS) -> Lesson:
    """The lesson under way, unless it is past round `until`. To reset it, the page names a new `attempt`."""
    table, attempt = request.study.table, str(request.settings.get("attempt", ""))
    lesson = _lesson_on(request, table)
    if lesson is None or lesson.attempt != attempt or lesson.latest.number > until:
        lesson = request.session.shelf["learn"] = Lesson(table, attempt)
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
    others = yield from learning(table.features, table.office_rows[len(watched) :], rounds, portable=True)
    if session.table(name) is table:  # Another file may have been opened meanwhile.
        session.keep(name, rounds, np.array([*watched, *others]))


def _lesson_on(request: Request, table: Table) -> Lesson | None:
    lesson: Lesson | None = request.session.shelf.get("learn")
    return lesson if lesson and lesson.table is table else None
