"""Choose a side for each point's label, so that labels cover neither points nor each other at any width."""

from collections.abc import Sequence
from dataclasses import replace

from dicpf.figures.chart import Axis, Label

Box = tuple[float, float, float, float]  # left, right, bottom, top, in pixels

SIDES = (
    *("middle right", "middle left", "top center", "bottom center"),
    *("top right", "bottom right", "top left", "bottom left"),
)
WIDTHS = (250, 400, 600, 820)
LETTER = 0.68  # the width of a capital, as a share of the font size
DOT = 5


def place(
    labels: Sequence[Label], x: Axis, y: Axis, height: float, lines: Sequence[float] = ()
) -> list[Label]:
    """Move one label at a time to its least crowded side until none moves. `lines` are levels to keep off."""

    def box(label: Label, width: float) -> Box:
        return _text_box(label, x.place(label.x) * width, y.place(label.y) * height)

    def obstacles(others: list[Label], width: float) -> list[Box]:
        points = [(x.place(other.x) * width, y.place(other.y) * height) for other in others]
        levels = [
            (0.0, width, y.place(level) * height - 0.3, y.place(level) * height + 0.3) for level in lines
        ]
        edges = [(-999.0, 0.0, 0.0, height), (width + 12, width + 999, 0.0, height)]
        dots = [(px - DOT, px + DOT, py - DOT, py + DOT) for px, py in points]
        return [*dots, *levels, *edges, *(box(other, width) for other in others)]

    def crowding(label: Label, others: list[Label]) -> float:
        return sum(_overlap(box(label, w), obstacle) for w in WIDTHS for obstacle in obstacles(others, w))

    placed = list(labels)
    for _ in range(len(placed)):
        before = list(placed)
        for i, label in enumerate(placed):
            others = placed[:i] + placed[i + 1 :]
            placed[i] = min(
                (replace(label, side=side) for side in SIDES), key=lambda one: crowding(one, others)
            )
        if placed == before:
            break
    return placed


def _text_box(label: Label, x: float, y: float) -> Box:
    vertical, horizontal = label.side.split()
    width, height = LETTER * label.size * len(label.text), label.size + 1
    left = {"right": x + label.gap, "left": x - label.gap - width, "center": x - width / 2}[horizontal]
    bottom = {"top": y + label.gap, "bottom": y - label.gap - height, "middle": y - height / 2}[vertical]
    return left, left + width, bottom, bottom + height


def _overlap(a: Box, b: Box) -> float:
    return max(min(a[1], b[1]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[2], b[2]), 0)
