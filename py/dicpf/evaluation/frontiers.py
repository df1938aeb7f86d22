"""Any method's gap and error as its knob turns."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError
from dicpf.evaluation.measures import Scores, pooled, score
from dicpf.evaluation.study import Study
from dicpf.methods.method import Access, Method, Trial
from dicpf.methods.ridge import GroupCuts
from dicpf.modeler.learner import Recipe
from dicpf.modeler.model import Model
from dicpf.progress import Work, part
from dicpf.table import FEW_TRIALS, Table


@dataclass(frozen=True, eq=False)
class Fold:
    """One split of a study's rows, with the threshold and the learner's settings that go with it."""

    study: Study
    index: int
    rho: float
    recipe: Recipe

    def trial(self, access: Access, rng: np.random.Generator, kept: dict[Hashable, Any]) -> Trial:
        """What a method with this access is given."""
        table, splits, blocks = self.study.table, self.study.splits, self.study.blocks
        rows = splits.trains[self.index]
        return Trial(
            table.features.take(rows, axis=0),
            table.labels[rows],
            splits.systems[self.index],
            None if access is Access.NONE else table.group[rows],
            self.rho,
            self.recipe,
            lambda threshold: blocks.messages(blocks.passing(threshold)),
            rng,
            kept,
        )


@dataclass(frozen=True, eq=False)
class Curve:
    """Each trial's scores, by the knob's value. A value that the method refuses there is left out."""

    on_test: list[dict[float, Scores]]
    on_training: list[dict[float, Scores]]  # empty unless it was asked for
    values: Sequence[float]
    refusal: str  # why the last value to be left out was

    @cached_property
    def points(self) -> dict[float, Scores]:
        """Each value's scores over all the trials that have it."""
        found = {value: [trial[value] for trial in self.on_test if value in trial] for value in self.values}
        return {value: pooled(scores) for value, scores in found.items() if scores}

    @property
    def trials(self) -> int:
        """How many have any point."""
        return sum(map(bool, self.on_test))


def first_folds(study: Study, rho: float, trials: int) -> list[Fold]:
    return [Fold(study, index, rho, study.recipe) for index in range(len(study.table.tests[:trials]))]


def trace(
    study: Study,
    method: Method,
    rho: float,
    rng: np.random.Generator,
    trials: int = FEW_TRIALS,
    values: Sequence[float] | None = None,
) -> Work[Curve]:
    """`trace_over` the study's first trials."""
    return trace_over(first_folds(study, rho, trials), method, rng, values)


def trace_over(
    folds: Sequence[Fold],
    method: Method,
    rng: np.random.Generator,
    values: Sequence[float] | None = None,
    *,
    kept: dict[Hashable, Any] | None = None,
    on_training: bool = False,
) -> Work[Curve]:
    """Fit the method in each fold, and score it at each of the knob's `values`."""
    values, kept, refusal = values or method.knob.values, {} if kept is None else kept, ""
    tested, trained = [], []
    for index, fold in enumerate(folds):
        fitting = _fit(method, fold.trial(method.access, rng, kept), values)
        models, reason = yield from part(fitting, index, len(folds))
        table, refusal = fold.study.table, reason or refusal
        tested.append(_judge(models, table, table.tests[fold.index]))
        if on_training:
            trained.append(_judge(models, table, fold.study.splits.trains[fold.index]))
    return Curve(tested, trained, values, refusal)


def _fit(method: Method, trial: Trial, values: Sequence[float]) -> Work[tuple[dict[float, Model], str]]:
    """The models by the knob's value, and the reason for the last that is missing."""
    models, refusal = {}, ""
    yield 0.0
    try:
        tune = method.fit(trial)
    except DicpfError as error:
        return {}, str(error)
    for index, value in enumerate(values):
        try:
            tuned = tune(value)
            for model in [tuned] if isinstance(tuned, Model) else tuned:
                models[value] = model
                yield index / len(values)
        except DicpfError as error:
            refusal = str(error)
    return models, refusal


def _judge(models: dict[float, Model], table: Table, rows: Ints) -> dict[float, Scores]:
    if not models:
        return {}
    features, group = table.features.take(rows, axis=0), table.group[rows]

    @cache  # models often differ only in their cuts
    def scored(scorer: Callable[[Floats], Floats]) -> Floats:
        return scorer(features)

    def flags(model: Model) -> Bools:
        scores = scored(model.score)
        return model.flag(scores, group=group) if isinstance(model, GroupCuts) else model.flag(scores)

    flagged = np.array([flags(model) for model in models.values()])
    counts = score(flagged, table.labels[None, rows], group=group[None]).counts
    return dict(zip(models, map(Scores, counts[:, None]), strict=True))
