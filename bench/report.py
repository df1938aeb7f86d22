"""Rows of the benchmark's table, printed as Markdown as they come. A figure is a median, with its range."""

from collections.abc import Sequence
from statistics import median

Target = float | None
Runs = Sequence[float]

HEADER = "| Measure | Ours | Against | Result | Must | Goal | Reached |\n|---|---|---|---|---|---|---|"


def line(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def ranged(value: float, runs: Runs, unit: str) -> str:
    low, high = number(min(runs)), number(max(runs))
    return f"{number(value)}{unit}" + (f" ({low} to {high})" if low != high else "")


def _row(
    cells: list[str], value: float, runs: Runs, must: Target, goal: Target, unit: str, sign: int
) -> None:
    reached = "" if must is None else "must" if sign * value >= sign * must else "**missed**"
    if goal is not None and sign * value >= sign * goal:
        reached = "goal"
    targets = [f"{target:g}{unit}" if target is not None else "" for target in (must, goal)]
    line(*cells, ranged(value, runs, unit), *targets, reached)


def faster(name: str, ours: Runs, theirs: Runs, must: Target, goal: Target = None) -> None:
    """How many times faster ours is. Both are in milliseconds. The range is that of our runs."""
    times = [ranged(median(side), side, " ms") for side in (ours, theirs)]
    ratios = [median(theirs) / one for one in ours]
    _row([name, *times], median(theirs) / median(ours), ratios, must, goal, "×", 1)


def within(
    name: str, ours: Runs, theirs: Runs, must: Target = None, goal: Target = None, unit: str = "ms"
) -> None:
    """Ours as a multiple of theirs."""
    sides = [ranged(median(side), side, f" {unit}") for side in (ours, theirs)]
    ratios = [one / median(theirs) for one in ours]
    _row([name, *sides], median(ratios), ratios, must, goal, "", -1)


def at_most(
    name: str, value: float | Runs, unit: str, must: Target = None, goal: Target = None, ours: str = ""
) -> None:
    runs = value if isinstance(value, Sequence) else [value]
    _row([name, ours, ""], median(runs), runs, must, goal, f" {unit}", -1)
