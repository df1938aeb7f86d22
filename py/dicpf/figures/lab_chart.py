"""The lab's chart. Gaps are on a square-root axis, since most of the interest is at small ones."""

import math
from collections.abc import Mapping, Sequence
from itertools import takewhile

from dicpf.figures.chart import Area, Axis, Chart, Dots, Label, Line, Mark, round_ticks, strokes
from dicpf.figures.lab_results import ACCESS, Access, Record, Spot, Trace
from dicpf.figures.words import ERROR_AXIS, GAP_AXIS, in_plain, percent, say

HEIGHT = 420  # of the plotting area, in pixels; the template's figure is this plus the margins
NARROWEST = 270  # its width on a phone
ROW = 16  # pixels for each curve's name, in a band above the data
LETTER = 6.6  # pixels
ABOVE = 0.03  # the chart stops at an error this much worse than flagging no one
LARGEST_SHARE = 0.5  # beyond it, a curve turns back towards flagging everyone
GAP_TICKS = (0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 1)


def chart(records: Sequence[Record], traces: Mapping[str, Trace], lazy: float, paper: Spot | None) -> Chart:
    """`lazy` is the error of flagging no one."""
    ceiling = highest_error(lazy, paper)
    drawn = [one for one in records if not math.isnan(one.spot.gap)]
    curves = {ACCESS[name]: kept for name, one in traces.items() if (kept := _cropped(one, ceiling))}
    spots = [*(one.spot for one in drawn), *(spot for curve in curves.values() for spot in curve.values())]
    x, y = _axes([*spots, paper] if paper else spots, lazy, ceiling)
    marks = [_band(list(curve.values()), access.colour) for access, curve in curves.items()]
    marks += [mark for access, curve in curves.items() for mark in _curve(access, curve)]
    ends = {access: [*curve.values()][-1] for access, curve in curves.items()}
    marks += [*_names(ends, x, y), *_flag_no_one(lazy, list(ends.values()), x)]
    if paper:
        marks += _paper(paper, lazy)
    return Chart(x, y, [*marks, *_tries(drawn, x, y, ceiling)])


def highest_error(lazy: float, paper: Spot | None) -> float:
    return max(lazy, paper.error if paper else 0) + ABOVE


def _cropped(trace: Trace, ceiling: float) -> dict[float, Spot]:
    def fits(share: float) -> bool:
        spot = trace.spots[share]
        return share <= LARGEST_SHARE and spot.error <= ceiling and not math.isnan(spot.gap)

    return {share: trace.spots[share] for share in takewhile(fits, trace.spots)}


def _axes(spots: Sequence[Spot], lazy: float, ceiling: float) -> tuple[Axis, Axis]:
    right = 1.03 * math.sqrt(max([0.06, *(spot.gap + spot.gap_doubt for spot in spots)]))
    ticks: list[tuple[float, str]] = []
    for gap in GAP_TICKS:
        if gap <= right**2 and (not ticks or math.sqrt(gap) - ticks[-1][0] > 0.11 * right):
            ticks.append((math.sqrt(gap), f"{100 * gap:g}%"))
    title = GAP_AXIS + say(" (small ones stretched)", " (square-root scale)")
    low = min([lazy - 0.02, *(spot.error - spot.error_doubt for spot in spots)])
    low -= 0.04 * (ceiling - low)
    high = low + (ceiling - low) * HEIGHT / (HEIGHT - ROW * (len(ACCESS) + 0.5))
    levels = [(tick, f"{100 * tick:g}%") for tick in round_ticks(low, ceiling) if tick >= 0]
    return Axis(-0.04 * right, right, ticks, title), Axis(low, high, levels, ERROR_AXIS)


def _reach(spot: Spot) -> tuple[float, float]:
    """The ends of a gap's whisker, on the axis."""
    return math.sqrt(max(spot.gap - spot.gap_doubt, 0)), math.sqrt(spot.gap + spot.gap_doubt)


def _band(spots: Sequence[Spot], colour: str) -> Mark:
    """The outline swept by each point's ellipse of one standard error, which shows it in both directions."""
    sides: tuple[list[tuple[float, float]], ...] = [], []
    for index, spot in enumerate(spots):
        before, after = spots[max(index - 1, 0)], spots[min(index + 1, len(spots) - 1)]
        across = (before.error - after.error) * spot.gap_doubt
        up = (after.gap - before.gap) * spot.error_doubt
        length = math.hypot(across, up) or 1
        for side, sign in zip(sides, (1, -1), strict=True):
            gap = spot.gap + sign * spot.gap_doubt * across / length
            side.append((math.sqrt(max(gap, 0)), spot.error + sign * spot.error_doubt * up / length))
    x, y = zip(*sides[0], *reversed(sides[1]), strict=True)
    return Area(x, y, colour, opacity=0.1)


def _curve(access: Access, spots: Mapping[float, Spot]) -> list[Mark]:
    x, y = [math.sqrt(spot.gap) for spot in spots.values()], [spot.error for spot in spots.values()]
    hints = [f"{access.name}, flagging {percent(share, 0)}: {spot.words}" for share, spot in spots.items()]
    line = Line(x, y, access.colour, width=1.75, dashed=access.dashed)
    return [line, Dots(x[-1:], y[-1:], access.colour, size=5), Dots(x, y, access.colour, hints, opacity=0)]


def _names(ends: Mapping[Access, Spot], x: Axis, y: Axis) -> list[Mark]:
    """Each name is a flag on a pole from its curve's end. The taller poles' flags pass over the shorter."""

    def flies_left(access: Access) -> bool:
        return (1 - x.place(math.sqrt(ends[access].gap))) * NARROWEST < LETTER * len(in_plain(access.name))

    def rank(access: Access) -> tuple[int, float]:
        return (0, -ends[access].gap) if flies_left(access) else (1, ends[access].gap)

    marks: list[Mark] = []
    for row, access in enumerate(sorted(ends, key=rank), start=len(ACCESS) - len(ends)):
        at, top = math.sqrt(ends[access].gap), y.high - (y.high - y.low) * ROW * row / HEIGHT
        side = "middle left" if flies_left(access) else "middle right"
        marks.append(strokes([(at, at, ends[access].error, top)], access.colour, width=0.75, opacity=0.6))
        marks.append(Label(at, top, access.name, access.colour, side, gap=4, size=12))
    return marks


def _flag_no_one(lazy: float, ends: Sequence[Spot], x: Axis) -> list[Mark]:
    """The label stops short of a pole that stands near the right edge."""
    poles = [math.sqrt(end.gap) for end in ends if x.place(math.sqrt(end.gap)) > 0.85]
    line = Line([x.low, x.high], [lazy, lazy], "ink", width=1.25, dashed=True)
    return [line, Label(min([x.high, *poles]), lazy, "Flag no one", side="top left", gap=4, size=12)]


def _whiskers(spots: Sequence[Spot], colour: str) -> Mark:
    across = [(*_reach(spot), spot.error, spot.error) for spot in spots]
    up = [(gap**0.5, gap**0.5, error - doubt, error + doubt) for gap, _, error, doubt in spots]
    return strokes(across + up, colour, width=1.25)


def _paper(paper: Spot, lazy: float) -> list[Mark]:
    at, below = math.sqrt(paper.gap), paper.error < lazy
    tip = paper.error + (-1 if below else 1) * paper.error_doubt
    return [
        _whiskers([paper], "paper"),
        Dots([at], [paper.error], "paper", [f"The paper: {paper.words}"], "square", 11),
        Label(at, tip, "The paper", "paper", "bottom center" if below else "top center", 3),
    ]


def _tries(records: Sequence[Record], x: Axis, y: Axis, ceiling: float) -> list[Mark]:
    """The latest is the largest. One whose error is off the chart sits at its top, with an arrow."""
    if not records:
        return []
    places = [(math.sqrt(one.spot.gap), min(one.spot.error, ceiling)) for one in records]
    across, up = zip(*places, strict=True)
    hints = [f"Try {one.number}: {one.spot.words}" for one in records]
    marks = [
        _whiskers([one.spot for one in records if one.spot.error <= ceiling], "model"),
        Dots(across, up, "model", hints, size=9, opacity=0.75),
        Dots(across[-1:], up[-1:], "model", symbol="diamond", size=14),
    ]
    for crowd in _crowds([(x.place(a) * NARROWEST, y.place(b) * HEIGHT) for a, b in places]):
        numbers = [
            f"{records[i].number}{'↑' * (records[i].spot.error > ceiling)}" for i in reversed(crowd[:3])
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
