"""The paper's eleven methods on one of its tables, as printed."""

import math
from collections.abc import Collection

from dicpf.figures.chart import Axis, Chart, Dots, Figure, Label, Line, Mark, Symbol, percent_axis
from dicpf.figures.placement import place
from dicpf.figures.words import ERROR_AXIS, GAP_AXIS, in_words, percent, say, spread
from dicpf.paper import Printed

HEIGHT = 400  # of the plotting area, in pixels; the template's figure is this plus the margins
STYLES: dict[str, tuple[str, Symbol]] = {
    "non-private": ("group", "circle"),
    "semi-private": ("third", "diamond"),
    "private": ("paper", "square"),
}
ORDINALS = ("", "second ", "third ", "fourth ", "fifth ")


def figure(methods: Collection[Printed], lazy: float, remark: str = "") -> Figure:
    """`lazy` is the error of flagging no one on the paper's edition of the table."""
    logs = [math.log10(method.gap) for method in methods]
    low, high = min(logs) - 0.3, max(logs) + 0.2
    ticks = [(math.log10(gap), f"{100 * gap:g}%") for gap in (0.003, 0.01, 0.03, 0.1, 0.3)]
    title = GAP_AXIS + say(" (each step about triples)", " (log scale)")
    x = Axis(low, high, [tick for tick in ticks if low <= tick[0] <= high], title)
    y = percent_axis([lazy, *(method.error for method in methods)], ERROR_AXIS, from_zero=False)
    marks: list[Mark] = [Line([low, high], [lazy, lazy], "ink", width=1, dashed=True, opacity=0.7)]
    labels = []
    for method, log in zip(methods, logs, strict=True):
        colour, symbol = STYLES[method.access]
        hint = f"{method.name}: {in_words(method)}"
        marks.append(Dots([log], [method.error], colour, [hint], symbol, 11 if symbol == "square" else 9))
        labels.append(Label(log, method.error, method.name, colour, gap=7, size=12))
    labels.append(Label(high, lazy, "Flag no one", gap=3, size=12))
    chart = Chart(x, y, [*marks, *place(labels, x, y, HEIGHT, [lazy])])
    return Figure(chart, f"{_finding(methods, lazy)} {remark}".strip(), _table(methods))


def _finding(methods: Collection[Printed], lazy: float) -> str:
    (ours,) = (method for method in methods if method.access == "private")
    rank = sum(method.gap < ours.gap for method in methods)
    return (
        f"As the paper prints it, z-Sparse has the {ORDINALS[rank]}smallest gap of the {len(methods)} "
        f"({percent(ours.gap)}). Its error, {percent(ours.error)}, is "
        f"{'lower' if ours.error < lazy else 'higher'} than that of flagging no one ({percent(lazy)})."
    )


def _table(methods: Collection[Printed]) -> list[list[str]]:
    return [["Method", "Access", "Gap", "Error"]] + [
        [one.name, one.access, spread(one.gap, one.gap_deviation), spread(one.error, one.error_deviation)]
        for one in methods
    ]


def other_records(theirs: float, ours: float) -> str:
    """Why flagging no one has two errors on COMPAS: one in the paper's file, and one in ours."""
    return (
        f"The paper’s COMPAS file holds other records than ProPublica’s, which this page uses. Flagging no "
        f"one is wrong for {percent(theirs)} of its rows and {percent(ours)} of ours, so do not compare them."
    )
