"""Checking a task: the reader's function is called on inputs that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, repr=False)
class Grade:
    passed: bool
    text: str
    error: Exception | None = None  # what the reader's function raised

    def __repr__(self) -> str:
        return f"{'✓' if self.passed else '✗'} {self.text}"


def check(task: str, function: Callable[..., Any] | None, seed: int | None = None) -> Grade:
    """Whether `function` solves the task of that name, or else the first case that it fails."""
    from dicpf.cells.cases import CASES  # Only now, so that a first cell does not wait for the models.

    if not callable(function):
        return Grade(False, f"There is no function called {task} to check. Keep that name after “def”.")
    cases = list(CASES[task](np.random.default_rng(seed)))
    for number, case in enumerate(cases, start=1):
        failed = f"Case {number} of {len(cases)} failed: {case.words}."
        try:
            fault = case.judge(function(*case.arguments))
        except Exception as error:
            return Grade(False, f"{failed} It raised {type(error).__name__}: {error}", error)
        if fault:
            return Grade(False, f"{failed} {fault}")
    return Grade(True, f"All {len(cases)} cases pass.")
