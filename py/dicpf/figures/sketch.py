"""A plot from a reader's own code. Only numbers and two titles describe it, so it can hold no markup."""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Floats
from dicpf.figures import svg
from dicpf.figures.chart import Axis, Chart, Dots, Label, Line, Mark, round_ticks

MOST_POINTS = 2000
COLOURS = {"all": "model", "others": "others", "group": "group"}


@dataclass(frozen=True, repr=False)
class Sketch:
    series: dict[str, list[list[float]]]  # x and y, under names from COLOURS
    joined: bool
    x_title: str
    y_title: str

    def chart(self) -> Chart:
        series = {
            name: np.array(points, dtype=float)[:, :MOST_POINTS] for name, points in self.series.items()
        }
        across, up = np.hstack(list(series.values()))
        x, y = _axis(across, self.x_title), _axis(up, self.y_title)
        marks: list[Mark] = []
        for name, points in series.items():
            (xs, ys), colour, is_group = points.tolist(), COLOURS[name], name == "group"
            if self.joined:
                marks.append(Line(xs, ys, colour, dashed=name == "others"))
            else:
                marks.append(
                    Dots(xs, ys, colour, symbol="diamond" if is_group else "circle", size=6, opacity=0.6)
                )
        if "all" not in series:
            group, others = ("—", "- -") if self.joined else ("◆", "●")
            marks.append(Label(x.low, y.high, f"{group} In the group", "group", "top right"))
            marks.append(Label(x.high, y.high, f"{others} Everyone else", "others", "top left"))
        return Chart(x, y, marks, (22, 18, 26, 52))

    def _repr_svg_(self) -> str:
        """What a notebook shows."""
        return svg.file(self.chart())


def _axis(values: Floats, title: str) -> Axis:
    low, high = float(values.min()), float(values.max())
    room = (high - low) * 0.04 or abs(low) * 0.1 or 1
    ticks = [(tick, f"{tick:g}") for tick in round_ticks(low - room, high + room)]
    return Axis(low - room, high + room, ticks, title)
