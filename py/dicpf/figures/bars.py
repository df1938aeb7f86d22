"""Horizontal bars with their names above them, which read as well on a phone as on a laptop."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicpf.figures.chart import Axis, Boxes, Chart, Label, Mark


@dataclass(frozen=True)
class Bar:
    share: float
    colour: str
    text: str = ""
    opacity: float = 1
    inside: bool = False  # keeps the text on the bar, clear of any line beyond it


def bar_chart(groups: Sequence[tuple[str, Sequence[Bar]]], title: str, extra: Sequence[Mark] = ()) -> Chart:
    """Named groups of bars on an axis from 0 to 100%. The chart's top is y = 0, and each bar is 1 high."""
    marks: list[Mark] = []
    boxes: dict[tuple[str, float], list[tuple[float, float, float, float]]] = {}
    y = 0.0
    for name, bars in groups:
        y -= 1.15
        marks.append(Label(0, y + 0.45, name))
        for bar in bars:
            boxes.setdefault((bar.colour, bar.opacity), []).append((0, bar.share, y - 0.86, y))
            marks.append(_value(bar, y - 0.43))
            y -= 1
        y -= 0.2
    ticks = [(quarter / 4, f"{25 * quarter}%") for quarter in range(5)]
    drawn = [Boxes(places, colour, opacity=opacity) for (colour, opacity), places in boxes.items()]
    axes = Axis(0, 1, ticks, title), Axis(y, 0, grid=False)
    return Chart(*axes, [*drawn, *extra, *marks], margins=(4, 20, 26, 12), halo=False)


def _value(bar: Bar, y: float) -> Label:
    """After the bar where a phone has room for it, and otherwise inside."""
    width = len(bar.text) * 0.024
    has_room = bar.share + width < 1.03 or bar.share < 0.5
    if has_room and not (bar.inside and bar.share > width):
        return Label(bar.share, y, bar.text, "muted", gap=6, size=12)
    pale = bar.opacity < 1 or bar.colour == "held"
    return Label(bar.share, y, bar.text, "ink" if pale else "card", "middle left", gap=6, size=12)
