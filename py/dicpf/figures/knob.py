"""One method's gap against its error as its knob turns, beside the yardsticks."""

import math
from collections.abc import Iterator, Mapping, Sequence

from dicpf.evaluation.comparison import YARDSTICKS, Point, default_among
from dicpf.figures.chart import Chart, Dots, Figure, Label, Line, Mark, percent_axis
from dicpf.figures.methods import MEASURES, cells, look, ring, setting, whom
from dicpf.figures.placement import place
from dicpf.figures.words import ERROR_AXIS, GAP_AXIS, in_words, percent, spelled
from dicpf.methods.method import Method
from dicpf.methods.yardsticks import NOTHING
from dicpf.paper import Printed

HEIGHT = 340
PLOT_HEIGHT = HEIGHT - 36  # less the margins
APART = 0.1  # an end of the curve is labelled if it is this share of the chart from the default


def empty() -> Figure:
    x, y = percent_axis([0.5], GAP_AXIS), percent_axis([0.5], ERROR_AXIS)
    invitation = "Pick a method to see how it works, and what its knob can do."
    return Figure(Chart(x, y, []), invitation, [["Setting", *MEASURES]])


def figure(
    method: Method,
    curve: Sequence[Point],
    yardsticks: Mapping[str, Point | str],
    paper: Printed | None,
    *,
    refusal: str = "",
    running: bool = False,
) -> Figure:
    """`curve` runs from the loosest setting to the tightest. `refusal` says why it is empty, if it is."""
    beside = {one: point for one in YARDSTICKS if isinstance(point := yardsticks[one.name], Point)}
    how = f"{method.title}. {method.words} Who sees the private column: {method.access.value}."
    result = "" if running else _result(curve, beside[NOTHING]) if curve else f"It cannot run. {refusal}"
    rows = [[setting(method, point.setting), *cells(point)] for point in curve]
    rows += [[one.title, *cells(point)] for one, point in beside.items()]
    chart = _chart(method, [point for point in curve if not math.isnan(point.gap)], beside, paper, running)
    return Figure(chart, f"{how} {result}".strip(), [[method.title, *MEASURES], *rows])


def _chart(
    method: Method, curve: list[Point], beside: dict[Method, Point], paper: Printed | None, running: bool
) -> Chart:
    lazy = beside[NOTHING].error
    others = {one: point for one, point in beside.items() if one is not NOTHING and not math.isnan(point.gap)}
    shown: list[Point | Printed] = [*curve, *others.values(), *filter(None, [paper])]
    x = percent_axis([0, *(each.gap for each in shown)], GAP_AXIS)
    y = percent_axis([lazy, *(each.error for each in shown)], ERROR_AXIS, from_zero=False)
    marks: list[Mark] = [Line([x.low, x.high], [lazy, lazy], "ink", width=1, dashed=True, opacity=0.7)]
    labels = [Label(x.high, lazy, NOTHING.title, side="top left", gap=3, size=12)]
    for one, point in others.items():
        marks.append(Dots([point.gap], [point.error], "ink", [f"{one.title}: {in_words(point)}"], size=8))
        labels.append(Label(point.gap, point.error, one.title, gap=7, size=12))
    if curve:
        marks += _curve(method, curve, None if running else paper)
    if paper:
        marks += ring(paper.gap, paper.error, f"The paper: {in_words(paper)}")
        labels.append(Label(paper.gap, paper.error, "The paper", "paper", gap=7, size=12))
    if curve and not running:
        usual = default_among(curve, method)
        labels.append(
            Label(usual.gap, usual.error, f"{method.name}, default", look(method)[0], gap=9, size=12)
        )
        for end, text in (curve[0], "loosest"), (curve[-1], "tightest"):
            if math.dist(*((x.place(each.gap), y.place(each.error)) for each in (end, usual))) > APART:
                labels.append(Label(end.gap, end.error, text, look(method)[0], gap=7, size=12))
    return Chart(x, y, [*marks, *(labels if running else place(labels, x, y, PLOT_HEIGHT, [lazy]))])


def _curve(method: Method, curve: list[Point], paper: Printed | None) -> Iterator[Mark]:
    """The default is the large mark, and the printed point is joined to it."""
    (colour, symbol), usual = look(method), default_among(curve, method)
    gaps, errors = [point.gap for point in curve], [point.error for point in curve]
    hints = [f"{setting(method, point.setting)}: {in_words(point)}" for point in curve]
    if paper:
        yield Line([paper.gap, usual.gap], [paper.error, usual.error], "paper", width=1.5, opacity=0.45)
    yield Line(gaps, errors, colour)
    yield Dots(gaps, errors, colour, hints, symbol, size=7)
    yield Dots([usual.gap], [usual.error], colour, [hints[curve.index(usual)]], symbol, size=12)


def _result(curve: Sequence[Point], lazy: Point) -> str:
    defined = [point for point in curve if not math.isnan(point.gap)]
    if not defined:
        return "No trial has test rows from both groups, so there is no gap to show."
    widest = max(defined, key=lambda point: point.gap)
    least = min(defined, key=lambda point: (point.gap, point.error))
    start = f"Over {spelled(lazy.trials)} trials, its knob"
    if percent(widest.gap) == percent(least.gap):
        return f"{start} leaves the gap at {percent(least.gap)}, and it flags {whom(least)}."
    return (
        f"{start} takes the gap from {percent(widest.gap)} to {percent(least.gap)}, and the error from "
        f"{percent(widest.error)} to {percent(least.error)}. It then flags {whom(least)}."
    )
