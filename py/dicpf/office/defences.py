"""Two ways for the offices to blur which blocks pass."""

from collections.abc import Sequence

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError
from dicpf.messages import flip_chance
from dicpf.office.blocks import Blocks, examine
from dicpf.office.coins import flip


def flip_decisions(passing: Bools, chance: float, rng: np.random.Generator) -> Bools:
    """Reverse each decision to send or withhold with this chance. At 0.5 the decisions are coin tosses."""
    if not 0 <= chance <= 0.5:
        raise DicpfError(f"The chance of flipping a decision must be between 0 and 0.5, not {chance}.")
    return passing ^ (rng.random(len(passing)) < chance)


def randomise_responses(
    features: Floats,
    office_rows: Ints,
    dictionaries: Sequence[Floats],
    epsilon: float,
    rng: np.random.Generator,
    *,
    group: Bools,
) -> Blocks:
    """Flip each row's answer with chance q, once for all offices, and test on the flipped answers.

    Flipping shrinks every covariance by 1 − 2q on average, so the offices divide by that. This is
    ε-differentially private for one row's answer. It does not hide the pattern in the population.
    """
    answers = flip(epsilon, rng, group=group) / (1 - 2 * flip_chance(epsilon))
    return examine(features, office_rows, dictionaries, group=answers)
