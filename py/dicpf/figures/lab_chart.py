"""The lab's chart. Gaps are on a square-root axis, since most of the interest is at small ones."""

import math
from collections.abc import Mapping, Sequence
from itertools import takewhile

from dicpf.evaluation.frontiers import Curve
from dicpf.evaluation.measures import Estimate
from dicpf.figures.chart import Area, Axis, Chart, Dots, Label, Line, Mark, level_line, round_ticks, strokes
from dicpf.figures.lab_results import Numbered, colour_of
from dicpf.figures.words import ERROR_AXIS, GAP_AXIS, DoNothing, in_words, percent, say
from dicpf.methods.method import Access, Method

HEIGHT = 420  # of the plotting area, in pixels; the template's figure is this plus the margins
NARROWEST = 270  # its width on a phone
ROW = 16  # pixels for a line of text
ABOVE = 0.03  # the chart stops at an error this much worse than doing nothing
LARGEST_SHARE = 0.5  # beyond it, a curve turns back towards flagging everyone
GAP_TICKS = (0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 1)


def chart(
    records: Sequence[Numbered],
    traces: Mapping[Method, Curve],
    followed: Method | None,
    lazy: DoNothing,
    paper: Estimate | None,
) -> Chart:
    """Six curves are a tangle, so one is `followed` and the rest are faint. With None, all are alike."""
    ceiling = highest_error(lazy, paper)
    drawn = [one for one in records if not math.isnan(one.estimate.gap)]
    curves = {method: kept for method, one in traces.items() if (kept := _cropped(one, ceiling))}
    points = [
        *(one.estimate for one in drawn),
        *(point for curve in curves.values() for point in curve.values()),
    ]
    x, y = _axes([*points, paper] if paper else points, lazy, ceiling)
    look = (1.25, 0.35) if followed else (1.75, 1)
    marks = [
        mark
        for method, curve in curves.items()
        if method is not followed
        for mark in _curve(method, curve, *look)
    ]
    marks += level_line(x, lazy.error, lazy.label)
    if followed in curves:
        marks += _followed(followed, curves[followed], x)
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
    room = (ceiling - low) * 1.5 * ROW / HEIGHT  # for a label below the lowest mark, and above the highest
    low, high = low - room, ceiling + room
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
    return Area(x, y, colour, opacity=0.15)


def _curve(method: Method, points: Mapping[float, Estimate], width: float, opacity: float = 1) -> list[Mark]:
    x, y = [math.sqrt(point.gap) for point in points.values()], [point.error for point in points.values()]
    hints = [
        f"{method.title}, flagging {percent(share, 0)}: {in_words(point)}" for share, point in points.items()
    ]
    colour, dashed = colour_of(method), method.access is Access.DECISIONS
    return [Line(x, y, colour, width, dashed, opacity), Dots(x, y, colour, hints, opacity=0)]


def _followed(method: Method, points: Mapping[float, Estimate], x: Axis) -> list[Mark]:
    """The curve in front, with its band, a dot for each share, and its name at its most accurate point."""
    colour, (share, best) = colour_of(method), min(points.items(), key=lambda item: item[1].error)
    across, up = (
        [math.sqrt(point.gap) for point in points.values()],
        [point.error for point in points.values()],
    )
    side = "bottom " + ("right", "center", "left")[min(int(3 * x.place(math.sqrt(best.gap))), 2)]
    name = f"{method.title}, flagging {percent(share, 0)}"
    return [
        _band(list(points.values()), colour),
        Dots(across, up, colour, size=5),
        Dots([math.sqrt(best.gap)], [best.error], colour),
        *_curve(method, points, 2.25),
        Label(math.sqrt(best.gap), best.error - best.error_se, name, colour, side, 4, 12),
    ]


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
