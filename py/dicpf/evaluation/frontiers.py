"""Any method's gap and error as its knob turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from dicpf.errors import DicpfError
from dicpf.evaluation.measures import Scores, score
from dicpf.evaluation.study import Study
from dicpf.methods.method import Access, Method, Trial
from dicpf.methods.ridge import GroupCuts
from dicpf.progress import Work
from dicpf.table import FEW_TRIALS


@dataclass(frozen=True, eq=False)
class Curve:
    """A trial that the method refuses is left out. When all of them are, `points` is empty."""

    points: dict[float, Scores]  # by the knob's value
    trials: int  # how many stand behind each point
    refusal: str  # why any was left out


def trial_of(
    study: Study, index: int, access: Access, rho: float, rng: np.random.Generator, kept: dict[str, Any]
) -> Trial:
    table, rows, blocks = study.table, study.splits.trains[index], study.blocks
    return Trial(
        table.features.take(rows, axis=0),
        table.labels[rows],
        study.splits.systems[index],
        None if access is Access.NONE else table.group[rows],
        rho,
        lambda threshold: blocks.messages(blocks.passing(threshold)),
        rng,
        kept,
    )


def trace(
    study: Study,
    method: Method,
    rho: float,
    rng: np.random.Generator,
    trials: int = FEW_TRIALS,
    values: Sequence[float] | None = None,
) -> Work[Curve]:
    """Fit the method in the first trials, and score it at each of the knob's `values`."""
    table, values, counts, refusal = study.table, values or method.knob.values, [], ""
    kept: dict[str, Any] = {}
    for index, rows in enumerate(tests := table.tests[:trials]):
        yield index / len(tests)
        try:
            models = list(map(method.fit(trial_of(study, index, method.access, rho, rng, kept)), values))
        except DicpfError as error:
            refusal = str(error)
            continue
        features, group = table.features.take(rows, axis=0), table.group[rows]
        scored = cache(
            lambda scorer, features=features: scorer(features)
        )  # models often differ only in their cuts
        flags = [
            one.flag(scored(one.score), group=group)
            if isinstance(one, GroupCuts)
            else one.flag(scored(one.score))
            for one in models
        ]
        counts.append(score(np.array(flags), table.labels[None, rows], group=group[None]).counts)
    points = dict(zip(values, map(Scores, np.stack(counts, axis=1)), strict=True)) if counts else {}
    return Curve(points, len(counts), refusal)
