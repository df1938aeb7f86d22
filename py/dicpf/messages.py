"""What an office sends. Nothing else crosses the wall between the offices and the modeler."""

import math
from dataclasses import dataclass

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError

EPSILON = 1.0  # the default, which flips 27% of the answers


@dataclass(frozen=True, eq=False)
class BlocksMessage:
    atoms: Floats  # those that passed the test: atoms × features


@dataclass(frozen=True, eq=False)
class CoinsMessage:
    rows: Ints  # places in the public table
    answers: Bools  # for each of those rows: "in the group?", after the coins
    epsilon: float


def flip_chance(epsilon: float) -> float:
    """q = 1 / (1 + e^ε), which makes any answer at most e^ε times as likely under one truth as the other."""
    if not epsilon >= 1e-6:
        raise DicpfError(f"ε must be at least 0.000001, not {epsilon}.")
    odds = math.exp(-epsilon)
    return odds / (1 + odds)
