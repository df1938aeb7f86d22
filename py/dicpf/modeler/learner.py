"""The modeler: the paper's z-Sparse Fair Learner. Nothing here can receive the private column."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.evaluation.splits import Splits
from dicpf.modeler.descent import Couplings, couple, descend
from dicpf.progress import Work, part

Mode = Literal["described", "released"]
MODES: tuple[Mode, ...] = ("described", "released")
STEPS = 1500
PENALTY = 50.0
CUT = 0.5
# The most numbers that the couplings may hold at once (48 MB). Larger problems go a few trials at a time.
ROOM = 6_000_000


@dataclass(frozen=True)
class Recipe:
    """As described, every step draws its coefficient. The released code draws once, then takes the first."""

    penalty: float = PENALTY
    steps: int = STEPS
    mode: Mode = "described"


@dataclass(frozen=True, eq=False)
class Modeler:
    splits: Splits
    atoms: Floats  # every block that might be sent: blocks × features

    @cached_property
    def couplings(self) -> Couplings | None:
        """Those of all the atoms, which serve every strictness, where there is room to keep them."""
        if len(self.splits.grams) * len(self.atoms) ** 2 > ROOM:
            return None
        return couple(self.splits.grams, self.splits.targets, self.atoms)

    def fit(self, sent: Bools, trials: int, recipe: Recipe, rng: np.random.Generator) -> Work[Floats]:
        """Coefficients (settings × trials × blocks) for each setting of `sent` (settings × blocks).

        Each setting must send a block. One that is not sent keeps the coefficient 0.
        """
        used = np.flatnonzero(sent.any(axis=0))
        choices: list[Ints] = [np.flatnonzero(setting) for setting in sent[:, used]]
        coefficients = np.zeros((len(sent), trials, len(self.atoms)))
        size = trials if self.couplings else max(ROOM // len(used) ** 2, 1)
        for first in range(0, trials, size):
            batch = slice(first, min(first + size, trials))
            if self.couplings:
                couplings = self.couplings.among(used, trials)
            else:
                couplings = couple(self.splits.grams[batch], self.splits.targets[batch], self.atoms[used])
            work = _learn(couplings, choices, recipe, rng)
            coefficients[:, batch, used] = yield from part(work, first // size, -(-trials // size))
        return coefficients

    def weights(self, coefficients: Floats) -> Floats:
        """W β, the weight that a model puts on each feature: (…, blocks) → (…, features)."""
        used = np.flatnonzero(coefficients.reshape(-1, len(self.atoms)).any(axis=0))
        columns = np.ascontiguousarray(self.atoms[used].T)
        return np.vecdot(coefficients.take(used, axis=-1)[..., None, :], columns)


def flag(scores: Floats) -> Bools:
    """The paper's rule, by which a large negative score is a flag too."""
    return np.abs(scores) >= CUT


def _learn(
    couplings: Couplings, choices: list[Ints], recipe: Recipe, rng: np.random.Generator
) -> Work[Floats]:
    """`choices` holds, for each setting, the atoms that it may use."""
    trials, atoms = couplings.norms.shape
    coefficients = np.zeros((len(choices), trials, atoms))
    for start, allowed in zip(coefficients, choices, strict=True):
        start[:, allowed] = rng.random((trials, len(allowed)))
    # The released code's second step settles the first coefficient; the rest repeat it and change nothing.
    steps = recipe.steps if recipe.mode == "described" else min(recipe.steps, 2)
    for done in range(0, steps, STEPS):
        yield done / steps
        draws = np.empty((min(STEPS, steps - done), len(choices), trials), dtype=np.intp)
        for setting, allowed in enumerate(choices):
            picks = rng.integers(len(allowed), size=(len(draws), trials), dtype=np.uint16)
            if recipe.mode == "released":
                picks[1:] = 0
            draws[:, setting] = allowed.take(picks)
        coefficients = descend(couplings, coefficients, draws, recipe.penalty)
    return coefficients
