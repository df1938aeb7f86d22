"""Two ways for the offices to blur which blocks pass. Each tells the attacker how much noise it adds."""

import math
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.attacks.pattern import Noise
from dicpf.errors import DicpfError
from dicpf.office.blocks import Blocks, examine


@dataclass(frozen=True, eq=False)
class Release:
    """One draw of a defence. The modeler receives `blocks.atoms[sent]`."""

    blocks: Blocks  # with the covariances that the offices tested
    sent: Bools
    noise: Noise  # public: the size of the noise, never its draws

    @property
    def atoms(self) -> Floats:
        return self.blocks.atoms[self.sent]


def flip_decisions(blocks: Blocks, rho: float, chance: float, rng: np.random.Generator) -> Release:
    """Reverse each decision to send or withhold with this chance. At 0.5 the decisions are coin tosses."""
    if not 0 <= chance <= 0.5:
        raise DicpfError(f"The chance of flipping a decision must be between 0 and 0.5, not {chance}.")
    flipped = rng.random(len(blocks.atoms)) < chance
    return Release(blocks, blocks.passing(rho) ^ flipped, Noise(flipped=chance))


def lie_chance(epsilon: float) -> float:
    """q = 1 / (1 + e^ε), which makes any answer at most e^ε times as likely under one truth as the other."""
    if not epsilon >= 1e-6:
        raise DicpfError(f"ε must be at least 0.000001, not {epsilon}.")
    odds = math.exp(-epsilon)
    return odds / (1 + odds)


def randomise_responses(
    features: Floats,
    office_rows: Ints,
    dictionaries: Floats,
    rho: float,
    epsilon: float,
    rng: np.random.Generator,
    *,
    group: Bools,
) -> Release:
    """Flip each row's answer with chance q, once for all offices, and test on the flipped answers.

    Flipping shrinks every covariance by 1 − 2q on average, so the offices divide by that. This is
    ε-differentially private for one row's answer. It does not hide the pattern in the population.
    """
    chance = lie_chance(epsilon)
    shrinkage = 1 - 2 * chance
    answers = group ^ (rng.random(len(group)) < chance)
    blocks = examine(features, office_rows, dictionaries, group=answers / shrinkage)
    return Release(blocks, blocks.passing(rho), Noise(answer_variance=chance * (1 - chance) / shrinkage**2))
