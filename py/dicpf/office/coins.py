"""Randomised response (Warner, 1965): an office flips some of its answers at random before it sends them."""

import os

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.messages import CoinsMessage, flip_chance


def flip(
    epsilon: float, rng: np.random.Generator | None, *, group: Bools, blank: Bools | None = None
) -> Bools:
    """Each row's answer, reversed with chance q = 1 / (1 + e^ε). A `blank` row gets a fair coin.

    A real office passes no `rng`, and the coins come from the system's entropy. Seeded coins are for
    simulations: whoever knows the seed can undo them.
    """
    chances = flip_chance(epsilon) if blank is None else np.where(blank, 0.5, flip_chance(epsilon))
    draws = _secret_draws(len(group)) if rng is None else rng.random(len(group))
    return group ^ (draws < chances)


def send(rows: Ints, epsilon: float, rng: np.random.Generator | None, *, group: Bools) -> CoinsMessage:
    """An office's message about these rows of the public table. `group` has one value for each of them."""
    return CoinsMessage(rows, flip(epsilon, rng, group=group), epsilon)


def _secret_draws(count: int) -> Floats:
    """Uniform on 0..1. No generator stands between the entropy and the coins, so none can be replayed."""
    return (np.frombuffer(os.urandom(8 * count), dtype=np.uint64) >> 11) * 2.0**-53
