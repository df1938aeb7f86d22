"""Rows of the benchmark's table, printed as Markdown as they come."""

from collections.abc import Sequence
from statistics import median

Target = float | None

HEADER = "| Measure | Ours | Against | Result | Must | Goal | Reached |\n|---|---|---|---|---|---|---|"


def line(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _row(
    cells: list[str], value: float, must: float | None, goal: float | None, unit: str, sign: int
) -> None:
    reached = "" if must is None else "must" if sign * value >= sign * must else "**missed**"
    if goal is not None and sign * value >= sign * goal:
        reached = "goal"
    targets = [f"{target:g}{unit}" if target is not None else "" for target in (must, goal)]
    line(*cells, f"{number(value)}{unit}", *targets, reached)


def faster(
    name: str, ours: Sequence[float], theirs: Sequence[float], must: float, goal: Target = None
) -> None:
    """How many times faster ours is. Both are times in milliseconds, and their medians are compared."""
    times = [f"{number(median(side))} ms" for side in (ours, theirs)]
    _row([name, *times], median(theirs) / median(ours), must, goal, "×", 1)


def within(
    name: str,
    ours: Sequence[float],
    theirs: Sequence[float],
    must: float | None = None,
    goal: Target = None,
) -> None:
    """Our time as a multiple of theirs."""
    times = [f"{number(median(side))} ms" for side in (ours, theirs)]
    _row([name, *times], median(ours) / median(theirs), must, goal, "", -1)


def at_most(name: str, value: float, unit: str, must: float, goal: Target = None, ours: str = "") -> None:
    _row([name, ours, ""], value, must, goal, f" {unit}", -1)
