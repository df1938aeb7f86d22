"""The jobs behind "Watch an office learn"."""

from collections.abc import Iterator
from time import perf_counter

from dicpf.evaluation.learning import Lesson
from dicpf.figures.chart import Axis
from dicpf.figures.learn import figures, link_axis
from dicpf.worker.learning import MOST_ROUNDS, checked_rounds, current_lesson
from dicpf.worker.protocol import Request, Update

STILL_ROUNDS = 100  # with no setting, as when the build draws the still
# Seconds between two pictures. The first rounds change most, so they are drawn more often.
EARLY_PACE, PACE, EARLY_ROUNDS = 0.1, 0.3, 50


def idle(request: Request) -> Iterator[Update]:
    """The lesson as it stands: at the start, or wherever it was paused."""
    lesson = current_lesson(request)
    yield _picture(lesson, request.rho, link_axis(request.study, request.rho), lesson.latest.number)


def run(request: Request) -> Iterator[Update]:
    """Go on with the lesson, up to round `learn-until`."""
    until = checked_rounds(int(request.settings.get("learn-until", STILL_ROUNDS)))
    lesson, rho = current_lesson(request, until=until), request.rho
    axis, first, due = link_axis(request.study, rho), lesson.latest.number, 0.0
    while (number := lesson.latest.number) < until:
        if perf_counter() >= due:
            yield _picture(lesson, rho, axis, first, progress=number / until)
            due = perf_counter() + (EARLY_PACE if number < EARLY_ROUNDS else PACE)
        else:
            yield Update(progress=number / until)
        lesson.advance()
    yield _picture(lesson, rho, axis, first)


def _picture(lesson: Lesson, rho: float, axis: Axis, first: int, progress: float | None = None) -> Update:
    history = lesson.history(rho, paused=progress is None)
    values = {
        "round": history.rounds,
        "rounds_run": history.rounds - first,
        "error": lesson.errors[-1],
        "error_at_start": lesson.errors[0],
        "passing": history.passing(-1),
        "passing_at_start": history.passing(0),
        "never_moved": int((~history.moved).sum()),
        "never_moved_passing": int(history.unmoved_passes.sum()),
    }
    return Update(figures(history, axis, MOST_ROUNDS), values, progress)
