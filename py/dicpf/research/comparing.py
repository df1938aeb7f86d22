"""`compare`: every method's curve, and its least error at a small gap."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from dicpf.arrays import for_json
from dicpf.evaluation.comparison import LIMITS, YARDSTICKS, Best, Point, best, contest, points
from dicpf.methods import ELEVEN, named
from dicpf.methods.method import Method
from dicpf.methods.yardsticks import NOTHING
from dicpf.progress import finish
from dicpf.research.settings import LARGEST_SEED, check_whole
from dicpf.research.sources import Data, checked_call
from dicpf.research.watching import watched
from dicpf.table import FEW_TRIALS, TRIALS


@dataclass(frozen=True)
class Comparison:
    """Each dictionary is by the method's name. Gaps, errors and shares are fractions of test rows."""

    data: str
    rows: int
    features: int
    trials: int
    seed: int
    methods: dict[str, list[Point]]  # along the knob; empty if the method cannot run
    knobs: dict[str, str]  # what `setting` is
    best: dict[str, dict[float, Best | None]]  # by the largest training gap allowed
    yardsticks: dict[str, Point]
    refused: dict[str, str]  # why a method or a yardstick cannot run on this table
    notes: tuple[str, ...]  # on how the table was read

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        best = {name: {f"{limit:g}": one for limit, one in each.items()} for name, each in self.best.items()}
        return for_json(vars(self) | {"best": best})


@checked_call
def compare(
    data: Data, *, methods: str | Iterable[str] = (), trials: int = FEW_TRIALS, seed: int = 0
) -> Comparison:
    """Trace the paper's eleven methods, or those named, on the same trials.

    A method that the table is too small for is listed in `refused`, and the rest still run.
    """
    chosen = check(methods, trials, seed)
    field = watched("Drawing the trials", contest(data.study, int(trials), int(seed), data.rounds))
    nothing = finish(field.curve(NOTHING))
    beside = {one.name: watched(one.title, field.at_default(one)) for one in YARDSTICKS}
    curves = {one.name: watched(one.title, field.curve(one, on_training=True)) for one in chosen}
    return Comparison(
        data.table.name,
        rows=len(data.table.labels),
        features=data.table.features.shape[1],
        trials=len(field.folds),
        seed=int(seed),
        methods={name: points(curve) for name, curve in curves.items()},
        knobs={one.name: one.knob.name for one in chosen},
        best={
            name: {limit: best(curve, limit, nothing) for limit in LIMITS} for name, curve in curves.items()
        },
        yardsticks={name: each for name, each in beside.items() if isinstance(each, Point)},
        refused={name: curve.refusal for name, curve in curves.items() if not curve.points}
        | {name: each for name, each in beside.items() if isinstance(each, str)},
        notes=data.notes,
    )


def check(methods: str | Iterable[str], trials: int, seed: int) -> list[Method]:
    """Refuse bad settings before any long work. Gives the methods to run."""
    check_whole("number of trials", trials, 2, TRIALS)
    check_whole("seed", seed, 0, LARGEST_SEED)
    return list(dict.fromkeys(map(named, [methods] if isinstance(methods, str) else methods)) or ELEVEN)
