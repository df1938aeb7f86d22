"""The settings of a run. All are checked before any long work starts."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from dicpf.errors import DicpfError
from dicpf.evaluation.study import Study
from dicpf.modeler.learner import MODES, Mode, Recipe

MOST_STEPS = 10_000_000
MOST_ROUNDS = 100_000
LARGEST_PENALTY = 10**12
LARGEST_SEED = 2**63 - 1


@dataclass(frozen=True)
class Settings:
    rho: float  # the threshold itself; infinite for no test
    penalty: float
    steps: int
    mode: Mode
    seed: int
    remarks: tuple[str, ...]  # on a default that had to give way

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.penalty, self.steps, self.mode)

    def rng(self) -> np.random.Generator:
        """Each experiment starts from the seed, as each press of a button does on the page."""
        return np.random.default_rng(self.seed)


def check(rho: float | None, penalty: float | None, steps: int, mode: Mode, seed: int) -> None:
    if rho is not None and not _within(rho, Real, 0, math.inf):
        raise DicpfError(f"The threshold rho must be a number from 0 up, not {rho!r}.")
    if penalty is not None and not _within(penalty, Real, 0, LARGEST_PENALTY):
        raise DicpfError(f"The penalty must be a number from 0 to {LARGEST_PENALTY:,}, not {penalty!r}.")
    if mode not in MODES:
        raise DicpfError(f"The mode must be {' or '.join(MODES)}, not {mode!r}.")
    check_whole("number of steps", steps, 1, MOST_STEPS)
    check_whole("seed", seed, 0, LARGEST_SEED)


def check_whole(name: str, value: object, low: int, high: int) -> None:
    if not _within(value, Integral, low, high):
        raise DicpfError(f"The {name} must be a whole number from {low:,} to {high:,}, not {value!r}.")


def fill_in(
    study: Study, rho: float | None, penalty: float | None, steps: int, mode: Mode, seed: int
) -> Settings:
    """What is not given is what the page opens with."""
    remarks: tuple[str, ...] = ()
    if rho is None:
        rho = study.rho(study.opening)
        if rho != study.rho():
            remarks = (f"No block passes at the usual rho, {study.rho():.3g}, so the test was loosened.",)
    penalty = study.penalty if penalty is None else penalty
    return Settings(float(rho), float(penalty), int(steps), mode, int(seed), remarks)


def _within(value: object, kind: type, low: float, high: float) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool) and low <= value <= high  # type: ignore[operator]
