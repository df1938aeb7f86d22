"""The lab's chart. Gaps are on a square-root axis, since most of the interest is at small ones."""

import math
from collections.abc import Mapping, Sequence
from itertools import takewhile

from dicpf.evaluation.frontiers import Curve
from dicpf.evaluation.measures import Estimate
from dicpf.figures.chart import Area, Axis, Chart, Dots, Label, Line, Mark, round_ticks, strokes
from dicpf.figures.lab_results import COLOURS, Numbered, in_words
from dicpf.figures.words import ERROR_AXIS, GAP_AXIS, DoNothing, percent, say
from dicpf.methods import share_methods
from dicpf.methods.method import Access, Method

HEIGHT = 420  # of the plotting area, in pixels; the template's figure is this plus the margins
NARROWEST = 270  # its width on a phone
ROW = 16  # pixels for each curve's name, in a band above the data
LETTER = 6.6  # pixels
ABOVE = 0.03  # the chart stops at an error this much worse than doing nothing
LARGEST_SHARE = 0.5  # beyond it, a curve turns back towards flagging everyone
GAP_TICKS = (0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 1)


def chart(
    records: Sequence[Numbered], traces: Mapping[Method, Curve], lazy: DoNothing, paper: Estimate | None
) -> Chart:
    ceiling = highest_error(lazy, paper)
    drawn = [one for one in records if not math.isnan(one.estimate.gap)]
    curves = {method: kept for method, one in traces.items() if (kept := _cropped(one, ceiling))}
    points = [
        *(one.estimate for one in drawn),
        *(point for curve in curves.values() for point in curve.values()),
    ]
    x, y = _axes([*points, paper] if paper else points, lazy, ceiling)
    marks = [_band(list(curve.values()), COLOURS[method.access]) for method, curve in curves.items()]
    marks += [mark for method, curve in curves.items() for mark in _curve(method, curve)]
    ends = {method: [*curve.values()][-1] for method, curve in curves.items()}
    marks += [*_names(ends, x, y), *_do_nothing(lazy, list(ends.values()), x)]
    if paper:
        marks += _paper(paper, lazy)
    return Chart(x, y, [*marks, *_tries(drawn, x, y, ceiling)])


def highest_error(lazy: DoNothing, paper: Estimate | None) -> float:
    return max(lazy.error, paper.error if paper else 0) + ABOVE


def _cropped(curve: Curve, ceiling: float) -> dict[float, Estimate]:
    def fits(share: float) -> bool:
        point = curve.points[share].estimate
        return share <= LARGEST_SHARE and point.error <= ceiling and not math.isnan(point.gap)

    return {share: curve.points[share].estimate for share in takewhile(fits, curve.points)}


def _axes(points: Sequence[Estimate], lazy: DoNothing, ceiling: float) -> tuple[Axis, Axis]:
    right = 1.03 * math.sqrt(max([0.06, *(point.gap + point.gap_se for point in points)]))
    ticks: list[tuple[float, str]] = []
    for gap in GAP_TICKS:
        if gap <= right**2 and (not ticks or math.sqrt(gap) - ticks[-1][0] > 0.11 * right):
            ticks.append((math.sqrt(gap), f"{100 * gap:g}%"))
    title = GAP_AXIS + say(" (small ones stretched)", " (square-root scale)")
    low = min([lazy.error - 0.02, *(point.error - point.error_se for point in points)])
    low -= 0.04 * (ceiling - low)
    high = low + (ceiling - low) * HEIGHT / (HEIGHT - ROW * (len(share_methods()) + 0.5))
    levels = [(tick, f"{100 * tick:g}%") for tick in round_ticks(low, ceiling) if tick >= 0]
    return Axis(-0.04 * right, right, ticks, title), Axis(low, high, levels, ERROR_AXIS)


def _reach(point: Estimate) -> tuple[float, float]:
    """The ends of a gap's whisker, on the axis."""
    return math.sqrt(max(point.gap - point.gap_se, 0)), math.sqrt(point.gap + point.gap_se)


def _band(points: Sequence[Estimate], colour: str) -> Mark:
    """The outline swept by each point's ellipse of one standard error, which shows it in both directions."""
    sides: tuple[list[tuple[float, float]], ...] = [], []
    for index, point in enumerate(points):
        before, after = points[max(index - 1, 0)], points[min(index + 1, len(points) - 1)]
        across = (before.error - after.error) * point.gap_se
        up = (after.gap - before.gap) * point.error_se
        length = math.hypot(across, up) or 1
        for side, sign in zip(sides, (1, -1), strict=True):
            gap = point.gap + sign * point.gap_se * across / length
            side.append((math.sqrt(max(gap, 0)), point.error + sign * point.error_se * up / length))
    x, y = zip(*sides[0], *reversed(sides[1]), strict=True)
    return Area(x, y, colour, opacity=0.1)


def _curve(method: Method, points: Mapping[float, Estimate]) -> list[Mark]:
    x, y = [math.sqrt(point.gap) for point in points.values()], [point.error for point in points.values()]
    hints = [
        f"{method.title}, flagging {percent(share, 0)}: {in_words(point)}" for share, point in points.items()
    ]
    line = Line(x, y, COLOURS[method.access], width=1.75, dashed=method.access is Access.DECISIONS)
    return [
        line,
        Dots(x[-1:], y[-1:], COLOURS[method.access], size=5),
        Dots(x, y, COLOURS[method.access], hints, opacity=0),
    ]


def _names(ends: Mapping[Method, Estimate], x: Axis, y: Axis) -> list[Mark]:
    """Each name is a flag on a pole from its curve's end. The taller poles' flags pass over the shorter."""

    def flies_left(method: Method) -> bool:
        return (1 - x.place(math.sqrt(ends[method].gap))) * NARROWEST < LETTER * len(method.title)

    def rank(method: Method) -> tuple[int, float]:
        return (0, -ends[method].gap) if flies_left(method) else (1, ends[method].gap)

    marks: list[Mark] = []
    for row, method in enumerate(sorted(ends, key=rank), start=len(share_methods()) - len(ends)):
        at, top = math.sqrt(ends[method].gap), y.high - (y.high - y.low) * ROW * row / HEIGHT
        side = "middle left" if flies_left(method) else "middle right"
        marks.append(
            strokes([(at, at, ends[method].error, top)], COLOURS[method.access], width=0.75, opacity=0.6)
        )
        marks.append(Label(at, top, method.title, COLOURS[method.access], side, gap=4, size=12))
    return marks


def _do_nothing(lazy: DoNothing, ends: Sequence[Estimate], x: Axis) -> list[Mark]:
    """The label stops short of a pole that stands near the right edge."""
    poles = [math.sqrt(end.gap) for end in ends if x.place(math.sqrt(end.gap)) > 0.85]
    line = Line([x.low, x.high], [lazy.error] * 2, "ink", width=1.25, dashed=True)
    return [line, Label(min([x.high, *poles]), lazy.error, lazy.label, side="top left", gap=4, size=12)]


def _whiskers(points: Sequence[Estimate], colour: str) -> Mark:
    across = [(*_reach(point), point.error, point.error) for point in points]
    up = [(gap**0.5, gap**0.5, error - se, error + se) for gap, _, error, se in points]
    return strokes(across + up, colour, width=1.25)


def _paper(paper: Estimate, lazy: DoNothing) -> list[Mark]:
    at, below = math.sqrt(paper.gap), paper.error < lazy.error
    tip = paper.error + (-1 if below else 1) * paper.error_se
    return [
        _whiskers([paper], "paper"),
        Dots([at], [paper.error], "paper", [f"The paper: {in_words(paper)}"], "square", 11),
        Label(at, tip, "The paper", "paper", "bottom center" if below else "top center", 3),
    ]


def _tries(records: Sequence[Numbered], x: Axis, y: Axis, ceiling: float) -> list[Mark]:
    """The latest is the largest. One whose error is off the chart sits at its top, with an arrow."""
    if not records:
        return []
    places = [(math.sqrt(one.estimate.gap), min(one.estimate.error, ceiling)) for one in records]
    across, up = zip(*places, strict=True)
    hints = [f"Try {one.number}: {in_words(one.estimate)}" for one in records]
    marks = [
        _whiskers([one.estimate for one in records if one.estimate.error <= ceiling], "model"),
        Dots(across, up, "model", hints, size=9, opacity=0.75),
        Dots(across[-1:], up[-1:], "model", symbol="diamond", size=14),
    ]
    for crowd in _crowds([(x.place(a) * NARROWEST, y.place(b) * HEIGHT) for a, b in places]):
        numbers = [
            f"{records[i].number}{'↑' * (records[i].estimate.error > ceiling)}" for i in reversed(crowd[:3])
        ]
        text = "… " * (len(crowd) > 3) + ", ".join(numbers)
        side = "top right" if x.place(across[crowd[0]]) < 0.85 else "top left"
        marks.append(Label(*places[crowd[0]], text, "model", side, 5))
    return marks


def _crowds(pixels: Sequence[tuple[float, float]]) -> list[list[int]]:
    """Marks too near each other for a label each share one, led by the latest."""
    crowds: list[list[int]] = []
    for index in reversed(range(len(pixels))):
        near = (crowd for crowd in crowds if math.dist(pixels[crowd[0]], pixels[index]) < ROW)
        if crowd := next(near, None):
            crowd.append(index)
        else:
            crowds.append([index])
    return crowds
