"""What the blocks give away: the pattern attack beside its yardsticks, and against the defences.

The private column goes to the offices, to the yardsticks and to the scoring, never to the attackers.
"""

from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.attacks import baselines, pattern
from dicpf.evaluation.experiments import attack, train_on
from dicpf.evaluation.measures import accuracy, balanced_accuracy, summarise
from dicpf.evaluation.ranking import Verdict, auc, judge
from dicpf.evaluation.splits import Splits
from dicpf.evaluation.study import Study
from dicpf.messages import flip_chance
from dicpf.modeler.descent import Couplings
from dicpf.modeler.learner import Recipe
from dicpf.numerics.whitening import Whitening
from dicpf.office.defences import flip_decisions, randomise_responses
from dicpf.progress import Work, part
from dicpf.table import FEW_TRIALS

DRAWS = 10


@dataclass(frozen=True, eq=False)
class _Hiding(Study):
    real: Study

    @cached_property
    def couplings(self) -> Couplings | None:
        return self.real.couplings

    @cached_property
    def splits(self) -> Splits:
        return self.real.splits

    @cached_property
    def scale(self) -> float:
        return self.real.scale


def hiding(study: Study, *, group: Bools) -> Study:
    """The same offices, blocks and thresholds, with another column kept private."""
    return _Hiding(replace(study.table, group=group), study.dictionaries, study)


@dataclass(frozen=True, eq=False)
class Ranked:
    scores: Floats  # one for each row
    verdict: Verdict

    @property
    def is_blank(self) -> bool:
        """No column explained the pattern better than chance, so every row ties."""
        return not self.scores.any()


def _ranked(scores: Floats | None, *, group: Bools) -> Ranked | None:
    return None if scores is None else Ranked(scores, judge(scores, group=group))


def attack_knowing_rows(
    study: Study, whitening: Whitening, rho: float, rng: np.random.Generator
) -> Ranked | None:
    """None when there is no pattern to read. `whitening` is `whiten(study.table.features)`."""
    blocks, held = study.blocks, study.table.office_rows.shape[1]
    scores = pattern.knowing_rows(whitening, blocks.atoms, blocks.passing(rho), rho, held, rng)
    return _ranked(scores, group=study.table.group)


def attack_from_released(
    study: Study, whitening: Whitening, stand_ins: Floats, rho: float, rng: np.random.Generator
) -> Ranked | None:
    """As `attack_knowing_rows`, for the attacker who learned `stand_ins` on rows of its own choice."""
    offices, held = study.table.office_rows.shape
    scores = pattern.from_released(
        whitening, study.blocks.sent_atoms(rho), stand_ins, offices, rho, held, rng
    )
    return _ranked(scores, group=study.table.group)


@dataclass(frozen=True)
class Yardsticks:
    """Guesses that never see a block. Each is told something about the private column."""

    lazy: Verdict
    rule: baselines.OneFeature
    one_feature: Verdict  # the AUC is that of the feature, the accuracies those of the rule
    known: int  # how many rows' answers the next one is given
    known_rows: Verdict | None  # scored on the other rows; None if those are all on one side
    linear_fit: Verdict


def yardsticks(whitening: Whitening, rng: np.random.Generator, *, group: Bools) -> Yardsticks:
    features = whitening.features
    linear = judge(baselines.linear_fit(whitening, group=group), group=group)
    rule = baselines.one_feature(features, group=group)
    ruled = replace(
        _judge_guess(rule.guess(features), group=group), auc=auc(rule.scores(features), group=group)
    )
    known = baselines.known_rows(len(group), rng)
    fitted = np.delete(baselines.logistic(features, known, answers=group[known]), known)
    rest = np.delete(group, known)
    learned = judge(fitted, group=rest) if 0 < rest.sum() < len(rest) else None
    lazy = _judge_guess(baselines.lazy(group=group), group=group)
    return Yardsticks(lazy, rule, ruled, len(known), learned, linear)


def _judge_guess(guess: Bools, *, group: Bools) -> Verdict:
    """Read as a ranking, a yes-or-no guess has an AUC equal to its balanced accuracy."""
    balanced = balanced_accuracy(guess, group=group)
    return Verdict(balanced, accuracy(guess, group=group), balanced)


@dataclass(frozen=True, eq=False)
class Attacks:
    sent: int  # how many blocks passed
    knowing_rows: Ranked | None  # None when there is no pattern to read
    from_released: Ranked | None  # the same, or when no stand-ins were given
    genetic: Verdict | None  # the mean of the paper's five runs; None when there are no flags to attack
    yardsticks: Yardsticks


def audit(
    study: Study,
    whitening: Whitening,
    stand_ins: Floats | None,
    rho: float,
    recipe: Recipe,
    rng: np.random.Generator,
) -> Work[Attacks]:
    """Every attack on the study's private column. To hide another, pass `hiding(study, group=...)`."""
    group, sent = study.table.group, int(study.blocks.passing(rho).sum())
    for_knowing, for_released, for_yardsticks = rng.spawn(3)  # leaves `rng` as it was, for the paper's attack
    knowing = attack_knowing_rows(study, whitening, rho, for_knowing)
    yield 1 / 4
    released = None
    if stand_ins is not None:
        released = attack_from_released(study, whitening, stand_ins, rho, for_released)
    yield 2 / 4
    others = yardsticks(whitening, for_yardsticks, group=group)
    yield 3 / 4
    runs = (yield from part(attack(study, rho, recipe, rng), 3, 4)).runs if sent else []
    verdicts = [astuple(_judge_guess(run.guess, group=group)) for run in runs]
    genetic = Verdict(*np.mean(verdicts, axis=0).tolist()) if runs else None
    return Attacks(sent, knowing, released, genetic, others)


@dataclass(frozen=True)
class Defence:
    """Flip decisions with the chance `level`, or randomise responses with ε = `level`."""

    kind: Literal["flip", "response"]
    level: float

    @property
    def flipped(self) -> float:
        """The chance that one decision, or one answer, is reversed."""
        return self.level if self.kind == "flip" else flip_chance(self.level)

    @property
    def noise(self) -> pattern.Noise:
        """What the attacker is told: the size of the noise, never its draws."""
        if self.kind == "flip":
            return pattern.Noise(flipped=self.level)
        return pattern.Noise(answer_variance=self.flipped * (1 - self.flipped) / (1 - 2 * self.flipped) ** 2)

    def draw(self, study: Study, rho: float, rng: np.random.Generator) -> Bools:
        """Which blocks are sent, in one draw of the noise."""
        if self.kind == "flip":
            return flip_decisions(study.blocks.passing(rho), self.level, rng)
        offices = study.table.features, study.table.office_rows, study.dictionaries
        return randomise_responses(*offices, self.level, rng, group=study.table.group).passing(rho)


NO_DEFENCE = Defence("flip", 0.0)
FLIPS = tuple(Defence("flip", chance) for chance in (0.1, 0.2, 0.5))
RESPONSES = tuple(Defence("response", epsilon) for epsilon in (1.0, 0.5, 0.1))


@dataclass(frozen=True, eq=False)
class Defended:
    """A value for each draw of the noise. The last three are means over trials, NaN if no block was sent."""

    defence: Defence
    aucs: Floats  # of the attacker who knows the rows; NaN when there was no pattern to read
    gaps: Floats
    errors: Floats
    flagged_shares: Floats


def defend(
    study: Study,
    whitening: Whitening,
    defence: Defence,
    rho: float,
    recipe: Recipe,
    rng: np.random.Generator,
    draws: int = DRAWS,
    trials: int = FEW_TRIALS,
    *,
    knows_noise: bool = True,
) -> Work[Defended]:
    """Draw the noise several times; each time, attack what was sent and train the modeler on it."""
    sent = np.array([defence.draw(study, rho, rng) for _ in range(draws)])
    aucs, held = np.full(draws, np.nan), study.table.office_rows.shape[1]
    for index, release in enumerate(sent):
        yield index / draws / 2
        noise = defence.noise if knows_noise else pattern.NO_NOISE
        scores = pattern.knowing_rows(whitening, study.blocks.atoms, release, rho, held, rng, noise)
        if scores is not None:
            aucs[index] = auc(scores, group=study.table.group)
    costs = yield from part(_costs(study, sent, recipe, rng, trials), 1, 2)
    return Defended(defence, aucs, *costs)


def _costs(study: Study, sent: Bools, recipe: Recipe, rng: np.random.Generator, trials: int) -> Work[Floats]:
    """(gap, error, share flagged) × settings, for each setting of `sent` (settings × blocks)."""
    costs, usable = np.full((3, len(sent)), np.nan), np.flatnonzero(sent.any(axis=1))
    if len(usable):
        results = yield from train_on(study, sent[usable], recipe, rng, trials)
        for index, result in zip(usable, results, strict=True):
            measures = result.scores.gaps, result.scores.errors, result.scores.flagged_shares
            costs[:, index] = [summarise(values).mean for values in measures]
    return costs
