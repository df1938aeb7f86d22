"""Methods side by side on the same trials: each at its default, along its knob, and at its best for a gap."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from dicpf.evaluation.frontiers import Curve, Fold, first_folds, trace_over
from dicpf.evaluation.measures import Scores, pooled
from dicpf.evaluation.runs import draw
from dicpf.evaluation.study import Asked, Study
from dicpf.methods import METHODS
from dicpf.methods.method import Method
from dicpf.methods.yardsticks import NOTHING, ORDINARY
from dicpf.paper import Printed
from dicpf.progress import Work, part
from dicpf.table import TRIALS

YARDSTICKS = (NOTHING, ORDINARY, *(method for method in METHODS if method.name == "coin flips"))
LIMITS = (0.02, 0.05)


class Point(NamedTuple):
    """Means over the trials' test rows, and their standard errors. A gap that no trial defines is NaN."""

    setting: float
    gap: float
    error: float
    flagged: float
    gap_se: float
    error_se: float
    trials: int


class Best(NamedTuple):
    """A method whose setting is chosen in each trial. Where none will do, that trial does nothing."""

    gap: float
    error: float
    flagged: float
    settings: list[float | None]  # one a trial; None where it did nothing


@dataclass(frozen=True, eq=False)
class Contest:
    """Each method starts from the seed, so it comes out the same alone as among the rest."""

    folds: Sequence[Fold]
    seed: int
    kept: dict[Hashable, Any] = field(default_factory=dict)

    def curve(
        self, method: Method, values: Sequence[float] | None = None, *, on_training: bool = False
    ) -> Work[Curve]:
        rng = np.random.default_rng(self.seed)
        return trace_over(self.folds, method, rng, values, kept=self.kept, on_training=on_training)

    def at_default(self, method: Method) -> Work[Point | str]:
        """At the default or, on a table that cannot bear it, the nearest tighter setting. Else, why not."""
        values = list(method.knob.values)
        for value in values[values.index(method.knob.default) :]:
            curve = yield from self.curve(method, [value])
            if curve.points:
                return points(curve)[0]
        return curve.refusal


def contest(study: Study, trials: int, seed: int, rounds: int) -> Work[Contest]:
    """A named table's first splits. On a user's, each trial draws a split, and offices with no test row."""
    if not study.table.is_own:
        return Contest(first_folds(study, study.rho(), trials), seed)
    folds = []
    for number in range(trials):
        drawn = yield from part(draw(study, number, seed, rounds), number, trials)
        folds.append(Fold(drawn, 0, *drawn.settings(Asked())))
        yield (number + 1) / trials
    return Contest(folds, seed)


def points(curve: Curve) -> list[Point]:
    return [point(value, scores) for value, scores in curve.points.items()]


def point(setting: float, scores: Scores) -> Point:
    flagged = float(scores.flagged_shares.mean())
    return Point(setting, flagged=flagged, trials=len(scores.counts), **scores.estimate._asdict())


def default_among(curve: Sequence[Point], method: Method) -> Point:
    """The point that `Contest.at_default` gives."""
    values = list(method.knob.values)
    tighter = values[values.index(method.knob.default) :]
    return next((each for each in curve if each.setting in tighter), curve[-1])


def best(curve: Curve, limit: float, nothing: Curve) -> Best | None:
    """In each trial, the setting with the least training error among those whose training gap is within the
    limit. No test row has a say, so the test gap can be over the limit. None if no trial has such a setting.
    """
    settings: list[float | None] = []
    for trained in curve.on_training:
        within = {value: scores.errors[0] for value, scores in trained.items() if scores.gaps[0] <= limit}
        settings.append(min(within, key=within.__getitem__, default=None))
    if all(setting is None for setting in settings):
        return None
    chosen = [
        idle[0] if setting is None else tested[setting]
        for setting, tested, idle in zip(settings, curve.on_test, nothing.on_test, strict=True)
    ]
    found = point(0, pooled(chosen))
    return Best(found.gap, found.error, found.flagged, settings)


def agrees(ours: Point, printed: Printed) -> bool:
    """Whether gap and error are both within two standard errors, ours and the paper's together."""
    pairs = (
        (ours.gap - printed.gap, ours.gap_se, printed.gap_deviation),
        (ours.error - printed.error, ours.error_se, printed.error_deviation),
    )
    return all(apart**2 <= 4 * (se**2 + deviation**2 / TRIALS) for apart, se, deviation in pairs)
