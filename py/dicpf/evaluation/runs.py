"""A whole run: the modeler's trials beside their yardsticks, on a named table or on a user's.

A named table follows the paper: one set of offices, whose rows overlap the test rows, and 50 splits. But who
holds which rows moves the gap more than the split does, so on a user's table each trial draws both afresh.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from dicpf.arrays import Floats, Ints
from dicpf.errors import NoBlockError
from dicpf.evaluation.experiments import is_unfinished, train
from dicpf.evaluation.learning import learning
from dicpf.evaluation.measures import Scores, describe, pooled, summarise
from dicpf.evaluation.study import Asked, Study
from dicpf.modeler.learner import Recipe
from dicpf.modeler.model import Model
from dicpf.progress import Work, finish, part
from dicpf.table import Table, redrawn

if TYPE_CHECKING:  # The page loads this module at the start, and coin flips later.
    from dicpf.evaluation.repairs import Repaired

DRAWS = 10


@dataclass(frozen=True, eq=False)
class Outcome:
    scores: Scores
    beside: dict[str, Scores]  # the yardsticks on the same test rows: "do_nothing" and "ordinary"
    # For each set of offices: the threshold, the learner, and the blocks that each office sent.
    settings: list[tuple[float, Recipe, list[int]]]
    unfinished: bool = False  # the learner's steps ran out well short of the optimum
    first: Model | None = None  # the first trial's model
    # Coin flips on the same splits: the run itself, or a row beside it. Or why the modeler refused them all.
    coins: "Repaired | None" = None
    coins_refusal: str = ""

    @property
    def trials_without_blocks(self) -> int:
        return sum(not any(sent) for *_, sent in self.settings)

    def figures(self) -> dict[str, Any]:
        nothing, ordinary = summarise(self.beside["do_nothing"].errors), self.beside["ordinary"].estimate
        return describe(self.scores) | {
            "do_nothing_error": nothing.mean,
            "do_nothing_deviation": nothing.deviation,
            "ordinary_gap": ordinary.gap,
            "ordinary_error": ordinary.error,
            "unfinished": self.unfinished,
            "trials_without_blocks": self.trials_without_blocks,
            "coins": self.coins.figures() if self.coins else None,
        }

    def each_trial(self) -> list[dict[str, Any]]:
        scores = self.scores
        outside, inside = scores.flagged_rates.T
        columns = {
            "gap": scores.gaps,
            "error": scores.errors,
            "flagged": scores.flagged_shares,
            "flagged_in_group": inside,
            "flagged_outside": outside,
        }
        trials = [
            {"trial": index + 1} | {name: values[index] for name, values in columns.items()}
            for index in range(len(inside))
        ]
        if self.coins and not self.settings:  # the run is of coin flips alone
            return [trial | more for trial, more in zip(trials, self.coins.each_trial(), strict=True)]
        return trials


def over_splits(study: Study, rho: float, recipe: Recipe, rng: np.random.Generator) -> Work[Outcome]:
    """The study's one set of offices, over all of its splits."""
    trained = yield from part(train(study, rho, recipe, rng), 0, 2)
    beside = yield from part(yardsticks(study), 1, 2)
    settings = [(rho, recipe, study.blocks.counts(rho))]
    first = trained.models[0]
    return Outcome(trained.scores, beside, settings, is_unfinished(study, rho, recipe, first), first=first)


def yardsticks(study: Study) -> Work[dict[str, Scores]]:
    return {"do_nothing": study.do_nothing, "ordinary": (yield from study.ordinary())}


def over_draws(study: Study, asked: Asked, seed: int, rounds: int, done: list[Outcome]) -> Work[Outcome]:
    """Fresh splits and offices. Each draw's outcome joins `done` as it ends, for those who show it."""
    rng = np.random.default_rng(seed)
    for number in range(DRAWS):
        drawn = yield from part(draw(study, number, seed, rounds), number, DRAWS)
        rho, recipe = drawn.settings(asked)
        if any(sent := drawn.blocks.counts(rho)):
            done.append(finish(over_splits(drawn, rho, recipe, rng)))
        else:  # A modeler who is sent nothing can only do nothing.
            done.append(Outcome(drawn.do_nothing, finish(yardsticks(drawn)), [(rho, recipe, sent)]))
        yield (number + 1) / DRAWS
    if (whole := joined(done)).trials_without_blocks == DRAWS:
        raise NoBlockError
    return whole


def draw(study: Study, number: int, seed: int, rounds: int) -> Work[Study]:
    """A study of one split, whose offices hold no test row. The first is the user's table as it opens."""
    if not number:
        return study.first
    table = later_draw(study.table, number, seed)
    key = "dictionaries", number, seed, rounds
    if key not in study.kept:
        study.kept[key] = yield from learning(table.features, table.learning_rows, rounds, portable=True)
    return Study(table, study.kept[key])


def later_draw(table: Table, number: int, seed: int) -> Table:
    return redrawn(table, np.random.default_rng([seed, number]))


def gaps_with_others(
    study: Study, offices: Sequence[tuple[Ints, Floats]], rho: float, recipe: Recipe, seed: int
) -> Work[list[float]]:
    """The mean gap over the same splits, had other offices (their rows and dictionaries) done the sending."""
    gaps = []
    for index, (rows, dictionaries) in enumerate(offices):
        other, scores = study.with_offices(rows, dictionaries), study.do_nothing
        if other.blocks.passing(rho).any():
            training = train(other, rho, recipe, np.random.default_rng(seed))
            scores = (yield from part(training, index, len(offices))).scores
        gaps.append(scores.estimate.gap)
    return gaps


def provenance(study: Study, asked: Asked, seed: int, rounds: int) -> dict[str, Any]:
    """How a result was made, under the names that users see."""
    table, (rho, recipe) = study.table, study.settings(asked)
    return {
        "data": table.name,
        "rows": len(table.features),
        "features": table.features.shape[1],
        "offices": len(table.office_rows),
        "rounds": rounds,
        "rho": rho,
        "penalty": recipe.penalty,
        "steps": recipe.steps,
        "mode": "finished" if asked.is_finished(table) else recipe.mode,
        "intercept": recipe.intercept,
        "seed": int(seed),
        "blocks_passed": tuple(study.blocks.counts(rho)),
        "blocks_tested": len(study.blocks.atoms),
    }


def joined(outcomes: Sequence[Outcome]) -> Outcome:
    return replace(
        outcomes[0],
        scores=pooled([one.scores for one in outcomes]),
        beside={name: pooled([one.beside[name] for one in outcomes]) for name in outcomes[0].beside},
        settings=[setting for one in outcomes for setting in one.settings],
        unfinished=any(one.unfinished for one in outcomes),
    )
