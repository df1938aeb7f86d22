"""What the blocks give away: the pattern attack beside its yardsticks, and against the defences.

The private column goes to the offices, to the yardsticks and to the scoring, never to the attackers.
"""

from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.attacks import baselines, pattern
from dicpf.evaluation import exposure
from dicpf.evaluation.experiments import attack, train_on
from dicpf.evaluation.luck import SHUFFLES, Luck, median
from dicpf.evaluation.measures import means
from dicpf.evaluation.ranking import Verdict, auc, judge
from dicpf.evaluation.study import Asked, Splits, Study
from dicpf.messages import flip_chance
from dicpf.modeler.descent import Couplings
from dicpf.modeler.learner import Recipe
from dicpf.numerics.ranks import hits
from dicpf.numerics.whitening import Whitening
from dicpf.office.defences import flip_decisions, randomise_responses
from dicpf.progress import Work, part
from dicpf.table import FEW_TRIALS

DRAWS = 10
ATTACKERS = ("knowing_rows", "from_released")
RESTARTS = (DRAWS, 3)  # the second attacker is the slower

# (which blocks were sent, a generator) → a score for each row, or None when there is no pattern to read
Attacker = Callable[[Bools, np.random.Generator], Floats | None]


@dataclass(frozen=True, eq=False)
class _Hiding(Study):
    real: Study

    @property
    def couplings(self) -> Couplings | None:
        return self.real.couplings

    @cached_property
    def splits(self) -> Splits:
        return self.real.splits

    def settings(self, asked: Asked) -> tuple[float, Recipe]:
        return self.real.settings(asked)

    @cached_property
    def scale(self) -> float:
        return self.real.scale


def hiding(study: Study, name: str = "a shuffled column", *, group: Bools) -> Study:
    """The same offices, blocks and thresholds, with another column kept private."""
    table = replace(study.table, group=group, wording=replace(study.table.wording, private=name))
    return _Hiding(table, study.dictionaries, study)


def knowing_rows(
    study: Study, whitening: Whitening, rho: float, noise: pattern.Noise = pattern.NO_NOISE
) -> Attacker:
    """The first attacker. `whitening` is `whiten(study.table.features)`."""
    atoms, held = study.blocks.atoms, study.table.office_rows.shape[1]
    return lambda sent, rng: pattern.knowing_rows(whitening, atoms, sent, rho, held, rng, noise)


def from_released(study: Study, whitening: Whitening, rho: float, stand_ins: Floats) -> Attacker:
    """The second, who learned `stand_ins` on rows of its own choice."""
    atoms, (offices, held) = study.blocks.atoms, study.table.office_rows.shape
    return lambda sent, rng: pattern.from_released(whitening, atoms[sent], stand_ins, offices, rho, held, rng)


@dataclass(frozen=True, eq=False)
class Ranked:
    scores: Floats  # one for each row
    verdict: Verdict
    found: int  # members among the top rows, when as many are picked as the group has
    luck: Luck | None = None

    @property
    def is_blank(self) -> bool:
        """No column explained the pattern better than chance, so every row ties."""
        return not self.scores.any()

    @property
    def auc_range(self) -> tuple[float, float]:
        """Over the attacker's random starts."""
        aucs = [self.verdict.auc, *(self.luck.aucs.tolist() if self.luck else [])]
        return min(aucs), max(aucs)


def rank(study: Study, attacker: Attacker, rho: float, rng: np.random.Generator) -> Ranked | None:
    """One attack, with no defence. None when there is no pattern to read."""
    scores, group = attacker(study.blocks.passing(rho), rng), study.table.group
    if scores is None:
        return None
    return Ranked(scores, judge(scores, group=group), round(float(hits(scores, group))))


@dataclass(frozen=True, eq=False)
class Attacks:
    sent: int  # how many blocks passed
    rankings: dict[str, Ranked]  # by attacker; empty when there is no pattern to read
    verdicts: dict[str, Verdict | None]  # of every attack and yardstick; None where it could not be made
    known: int  # how many answers "known_rows" was told
    one_feature_name: str


def audit(
    study: Study,
    attackers: dict[str, Attacker],
    rho: float,
    recipe: Recipe,
    rng: np.random.Generator,
) -> Work[Attacks]:
    """Every attack on the study's private column. To hide another, pass `hiding(study, group=...)`."""
    features, group, sent = study.table.features, study.table.group, int(study.blocks.passing(rho).sum())
    *for_attackers, for_known = rng.spawn(3)  # leaves `rng` as it was, for the paper's attack
    rankings = {}
    for index, (name, attacker) in enumerate(attackers.items()):
        if ranked := rank(study, attacker, rho, for_attackers[index]):
            rankings[name] = ranked
        yield (index + 1) / 4
    exposed, known = exposure.Exposure(study.table), baselines.known_rows(len(group), for_known)
    yardsticks = {
        "lazy": exposed.lazy,
        "one_feature": exposed.one_feature,
        "known_rows": exposure.told_a_few(features, known, group=group),
        "linear_fit": exposure.told_half(features, group=group),
    }
    runs = (yield from part(attack(study, rho, recipe, rng), 3, 4)).runs if sent else []
    guesses = [astuple(exposure.judge_guess(run.guess, group=group)) for run in runs]
    verdicts = {name: rankings[name].verdict if name in rankings else None for name in ATTACKERS}
    verdicts["genetic"] = Verdict(*np.mean(guesses, axis=0).tolist()) if runs else None
    return Attacks(sent, rankings, verdicts | yardsticks, len(known), exposed.most_telling[0])


def both_attackers(study: Study, whitening: Whitening, rho: float, stand_ins: Floats) -> dict[str, Attacker]:
    made = knowing_rows(study, whitening, rho), from_released(study, whitening, rho, stand_ins)
    return dict(zip(ATTACKERS, made, strict=True))


def with_luck(
    attacks: Attacks, study: Study, attackers: dict[str, Attacker], rho: float, rng: np.random.Generator
) -> Work[Attacks]:
    """Test each ranking for luck. The first gets the very draws that `defend` makes with no defence."""
    rankings = {}
    for index, (name, ranked) in enumerate(attacks.rankings.items()):
        work = against_luck(study, attackers[name], NO_DEFENCE, rho, rng, RESTARTS[index])
        _, luck = yield from part(work, index, len(attacks.rankings))
        rankings[name] = replace(ranked, luck=luck)
    return replace(attacks, rankings=rankings)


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
        offices = study.table.features, study.table.office_rows, study.offered
        return randomise_responses(*offices, self.level, rng, group=study.table.group).passing(rho)


NO_DEFENCE = Defence("flip", 0.0)
FLIPS = tuple(Defence("flip", chance) for chance in (0.1, 0.2, 0.5))
RESPONSES = tuple(Defence("response", epsilon) for epsilon in (1.0, 0.5, 0.1))


def against_luck(
    study: Study,
    attacker: Attacker,
    defence: Defence,
    rho: float,
    rng: np.random.Generator,
    draws: int = DRAWS,
    shuffles: int = SHUFFLES,
) -> Work[tuple[Bools, Luck]]:
    """What each draw of the noise sends (draws × blocks), and the attack on it and on shuffles."""
    group, (for_shuffles,) = study.table.group, rng.spawn(1)
    sent = np.array([defence.draw(study, rho, rng) for _ in range(draws)])
    aucs = np.full(draws + shuffles, np.nan)
    for index in range(len(aucs)):
        yield index / len(aucs)
        if index < draws:
            scores = attacker(sent[index], rng)
        else:
            control = hiding(study, group=for_shuffles.permutation(group))
            scores = attacker(defence.draw(control, rho, for_shuffles), for_shuffles)
        if scores is not None:
            aucs[index] = auc(scores, group=group)
    return sent, Luck(aucs[:draws], aucs[draws:])


@dataclass(frozen=True, eq=False)
class Defended:
    """The arrays have a mean over trials for each draw of the noise, NaN if no block was sent."""

    defence: Defence
    luck: Luck  # of the attacker who knows the rows
    gaps: Floats
    errors: Floats
    flagged_shares: Floats

    @property
    def medians(self) -> dict[str, float]:
        draws = {"auc": self.luck.aucs, "shuffled_auc": self.luck.controls}
        draws |= {"gap": self.gaps, "error": self.errors, "flagged": self.flagged_shares}
        return {name: median(values) for name, values in draws.items()}


def defend(
    study: Study, whitening: Whitening, defence: Defence, rho: float, recipe: Recipe, rng: np.random.Generator
) -> Work[Defended]:
    """Draw the noise several times; each time, attack what was sent and train the modeler on it."""
    attacker = knowing_rows(study, whitening, rho, defence.noise)
    sent, luck = yield from part(against_luck(study, attacker, defence, rho, rng), 0, 1.25)
    costs = yield from part(_costs(study, sent, recipe, rng), 4, 5)
    return Defended(defence, luck, *costs)


def _costs(study: Study, sent: Bools, recipe: Recipe, rng: np.random.Generator) -> Work[Floats]:
    """(gap, error, share flagged) × settings, for each setting of `sent` (settings × blocks)."""
    costs, usable = np.full((3, len(sent)), np.nan), np.flatnonzero(sent.any(axis=1))
    if len(usable):
        results = yield from train_on(study, sent[usable], recipe, rng, FEW_TRIALS)
        for index, scores in zip(usable, (one.scores for one in results), strict=True):
            costs[:, index] = means(np.array([scores.gaps, scores.errors, scores.flagged_shares]).T)
    return costs
