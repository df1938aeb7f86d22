"""What a figure is made of. `svg.py` draws it, for the build and the worker alike.

A colour is the name of a CSS variable, and means one thing throughout the page (see site/css/theme.css).
Every axis is linear: for a log scale, pass logarithms and label the ticks.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

Numbers: TypeAlias = Sequence[float]
Symbol: TypeAlias = Literal["circle", "square", "diamond"]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()
    title: str = ""
    grid: bool = True

    def place(self, value: float) -> float:
        """0 at the low end, 1 at the high end."""
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Dots:
    x: Numbers
    y: Numbers
    colour: str
    hints: Sequence[str] = ()  # shown on pointing, one for each dot
    symbol: Symbol = "circle"
    size: float = 9
    opacity: float = 1


@dataclass(frozen=True)
class Line:
    """A None in both lists lifts the pen, so one Line can hold many strokes."""

    x: Sequence[float | None]
    y: Sequence[float | None]
    colour: str
    width: float = 2
    dashed: bool = False
    opacity: float = 1


@dataclass(frozen=True)
class Area:
    """A filled outline, such as a band of uncertainty."""

    x: Numbers
    y: Numbers
    colour: str
    opacity: float = 0.15


@dataclass(frozen=True)
class Boxes:
    """Bars in either direction, each given as (left, right, bottom, top)."""

    boxes: Sequence[tuple[float, float, float, float]]
    colour: str
    hints: Sequence[str] = ()
    opacity: float = 1


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    colour: str = "ink"
    side: str = "middle right"  # top, middle or bottom; then left, center or right
    gap: float = 0  # pixels between the point and the text
    size: float = 13


Mark: TypeAlias = Dots | Line | Area | Boxes | Label


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    margins: tuple[int, int, int, int] = (10, 14, 26, 42)  # top, right, bottom, left, in pixels
    halo: bool = True  # a rim of the background's colour keeps labels legible over other marks


@dataclass(frozen=True)
class Strip:
    """One group's dots. Places are in percent of the strip's width."""

    name: str
    places: Numbers
    outcomes: str  # for each dot, "1" if it has the outcome and otherwise "0"
    line: float | None = None
    tally: str = ""


@dataclass(frozen=True)
class Readout:
    """A measure in large type, over the working that gives it."""

    name: str
    colour: str
    value: str
    working: str


@dataclass(frozen=True)
class Strips:
    """The story's dots. They are not drawn anew like a chart, but moved: see `strips.py`."""

    strips: tuple[Strip, Strip]  # the group's, then the others'
    ticks: Sequence[tuple[float, str]]
    title: str
    outcome: str  # what a filled dot has
    line_name: str = ""
    shaded: bool = False  # whether the lines are cuts
    readouts: Sequence[Readout] = ()


@dataclass(frozen=True)
class Figure:
    """A chart or strips, the sentence that says what is shown, and the table behind it, header first."""

    chart: Chart | None
    finding: str
    table: Sequence[Sequence[str]] = ()
    strips: Strips | None = None


def round_ticks(low: float, high: float, most: int = 6) -> list[float]:
    """At most `most` round values between the ends."""
    rough = (high - low) / (most - 1)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.85)
    return [i * step for i in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def percent_axis(values: Numbers, title: str, *, from_zero: bool = True) -> Axis:
    """An axis of shares that holds every value with a little room."""
    low, high = (0 if from_zero else min(values)), max(values)
    high = max(high, low + 0.04)
    room = (high - low) * 0.08
    low, high = low - room * (0.4 if from_zero else 1), high + room
    ticks = [(tick, f"{100 * tick:g}%") for tick in round_ticks(low, high) if 0 <= tick <= 1.0001]
    return Axis(low, high, ticks, title)


def strokes(ends: Sequence[tuple[float, float, float, float]], colour: str, **style: float) -> Line:
    """Separate straight strokes, each given as (x0, x1, y0, y1)."""
    x = [value for x0, x1, _, _ in ends for value in (x0, x1, None)]
    y = [value for _, _, y0, y1 in ends for value in (y0, y1, None)]
    return Line(x, y, colour, width=style.get("width", 1.5), opacity=style.get("opacity", 1))


def cross(x: float, y: float, across: float, up: float, colour: str) -> Line:
    """Error bars around a point. Both measures are shares, so the bars stop at 0."""
    return strokes([(max(x - across, 0), x + across, y, y), (x, x, max(y - up, 0), y + up)], colour)


def level_line(x: Axis, y: float, text: str, side: str = "top left") -> list[Mark]:
    """A dashed line across the chart, labelled at its right end."""
    line = Line([x.low, x.high], [y, y], "ink", width=1.25, dashed=True)
    return [line, Label(x.high, y, text, side=side, gap=3)]
