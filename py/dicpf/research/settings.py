"""The settings of a run. All are checked before any long work starts."""

import math
from numbers import Integral, Real
from typing import Any

from dicpf.errors import DicpfError
from dicpf.evaluation.repairs import Flipping
from dicpf.evaluation.study import Asked
from dicpf.modeler.learner import MODES

ALL_MODES = (*MODES, "finished")
MOST_STEPS = 10_000_000
MOST_ROUNDS = 100_000
LARGEST_PENALTY = 10**12
LARGEST_SEED = 2**63 - 1


def check(
    rho: float | None, penalty: float | None, steps: Any, mode: Any, seed: int, intercept: bool = False
) -> Asked:
    if rho is not None and not _within(rho, Real, 0, math.inf):
        raise DicpfError(f"The threshold rho must be a number from 0 up, not {rho!r}.")
    if penalty is not None and not _within(penalty, Real, 0, LARGEST_PENALTY):
        raise DicpfError(f"The penalty must be a number from 0 to {LARGEST_PENALTY:,}, not {penalty!r}.")
    if mode not in (None, *ALL_MODES):
        raise DicpfError(f"The mode must be described, released or finished, not {mode!r}.")
    if steps not in (None, "converge"):
        check_whole("number of steps", steps, 1, MOST_STEPS)
        if mode == "finished":
            raise DicpfError("The finished learner is solved exactly, so it takes no number of steps.")
    if steps == "converge" and mode == "released":
        raise DicpfError("The released code never converges. Give a number of steps, or another mode.")
    check_whole("seed", seed, 0, LARGEST_SEED)
    numbers = (None if value is None else float(value) for value in (rho, penalty))
    return Asked(next(numbers), next(numbers), steps, mode, bool(intercept))


def check_flipping(epsilon: float | None, allowed_gap: float | None, share: float | None) -> Flipping:
    given = {"epsilon": epsilon, "allowed_gap": allowed_gap, "share": share}
    for name, value in given.items():
        if value is not None and not _within(value, Real, -math.inf, math.inf):
            raise DicpfError(f"The {name.replace('_', ' ')} must be a number, not {value!r}.")
    return Flipping(**{name: float(value) for name, value in given.items() if value is not None})


def check_method(method: str, asked: Asked) -> None:
    if method not in ("blocks", "coins"):
        raise DicpfError(f"The method must be blocks or coins, not {method!r}.")
    if method == "coins" and asked != Asked():
        given = next(name for name, value in vars(asked).items() if value is not getattr(Asked(), name))
        raise DicpfError(f"Coin flips take no {given}: that setting is for the method blocks.")


def check_whole(name: str, value: object, low: int, high: int) -> None:
    if not _within(value, Integral, low, high):
        raise DicpfError(f"The {name} must be a whole number from {low:,} to {high:,}, not {value!r}.")


def _within(value: object, kind: type, low: float, high: float) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool) and low <= value <= high  # type: ignore[operator]
