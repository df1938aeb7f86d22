"""The eleven methods and their yardsticks, a row each: our gap and error, joined to the paper's."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from dicpf.evaluation.comparison import YARDSTICKS, Point
from dicpf.figures.chart import Axis, Chart, Dots, Figure, Label, Line, Mark, Symbol, round_ticks, strokes
from dicpf.figures.words import ALL_OR_NONE, percent, say, spelled, spread
from dicpf.methods import ELEVEN
from dicpf.methods.method import Access, Method
from dicpf.methods.yardsticks import NOTHING
from dicpf.paper import Printed

HEIGHT = 640
LOOKS: dict[Access, tuple[str, Symbol]] = {
    Access.TRAINING: ("group", "circle"),
    Access.THIRD_PARTY: ("third", "diamond"),
    Access.OFFICES: ("model", "square"),
}
HEADINGS = {
    Access.TRAINING: say("These read the private column", "Non-private: s read in training"),
    Access.THIRD_PARTY: say("These ask a third party who holds it", "Semi-private: a third party holds s"),
    Access.OFFICES: say("This leaves it in the offices", "Private: s stays with the agents"),
}
OTHER_RECORDS = (
    "The paper’s COMPAS file holds other records than ProPublica’s, which we use, so its points are left out."
)
INDENT = 46  # pixels at the left of the gap's panel, for its figures
SECOND = 1.38  # where the error's panel starts; each panel is 1 wide
HEADING = 0.75  # of a row's height
SMALL_GAP = 0.05


def look(method: Method) -> tuple[str, Symbol]:
    return ("ink", "circle") if method in YARDSTICKS else LOOKS.get(method.access, ("model", "circle"))


def title(method: Method) -> str:
    return say(method.title, full_title(method))


def full_title(method: Method) -> str:
    return f"{method.title} ({method.name})" if method.name.isupper() else method.title


def whom(point: Point) -> str:
    """Who is flagged."""
    return ALL_OR_NONE.get(point.flagged) or percent(point.flagged)


def ring(x: float, y: float, hint: str) -> list[Mark]:
    """A point that the paper prints. It is hollow, and ours are filled."""
    return [Dots([x], [y], "paper", [hint], size=9), Dots([x], [y], "card", [hint], size=5)]


def setting(method: Method, value: float) -> str:
    knob = method.knob
    plain = f"{knob.name} {value:g}" if knob.name else ""
    return say(plain, f"{knob.symbol} = {value:g}") if knob.symbol else plain


@dataclass(frozen=True)
class Panel:
    """One measure's stretch of the chart's one axis."""

    name: str  # of the measure, in a Point and in a printed row
    start: float
    low: float
    high: float

    def place(self, row: Point | Printed) -> float:
        return self.start + (getattr(row, self.name) - self.low) / (self.high - self.low)

    def ticks(self) -> Iterator[tuple[float, str]]:
        for tick in round_ticks(self.low, self.high, 4):
            yield self.start + (tick - self.low) / (self.high - self.low), f"{100 * tick:g}%"


def figure(
    ours: Mapping[str, Point | str], printed: Mapping[str, Printed], *, other_records: bool = False
) -> Figure:
    """`ours` has, by name, the methods that have finished: a point, or the reason why there is none."""
    found = {name: each for name, each in ours.items() if isinstance(each, Point)}
    finding = " ".join([*_finding(ours, found, printed), *[OTHER_RECORDS] * other_records])
    return Figure(_chart(ours, found, printed), finding, _table(found, printed))


def _chart(ours: Mapping[str, Point | str], found: dict[str, Point], printed: Mapping[str, Printed]) -> Chart:
    rows: list[Point | Printed] = [*found.values(), *printed.values()]
    gaps, errors = [row.gap for row in rows if row.gap > 0], [row.error for row in rows] or [0.0, 0.5]
    room = max(max(errors) - min(errors), 0.04) / 12
    panels = (
        Panel("gap", 0, 0, 1.04 * max([*gaps, 0.1] if rows else [0.5])),
        Panel("error", SECOND, max(min(errors) - room, 0), max(max(errors), min(errors) + 0.04) + room),
    )
    marks: list[Mark] = [
        Label(0, 0.1, "Gap", "gap", "top right", size=14),
        Label(SECOND, 0.1, "Error", "error", "top right", size=14),
    ]
    kinds = [(HEADINGS[access], list(methods)) for access, methods in groupby(ELEVEN, lambda one: one.access)]
    y, tracks = 0.0, []
    for heading, methods in [*kinds, ("For comparison", list(YARDSTICKS))]:
        marks.append(Label(0, y - 0.5, heading, look(methods[0])[0], gap=-INDENT))
        y -= HEADING
        for method in methods:
            y -= 1
            marks += _row(method, ours.get(method.name), printed.get(method.name), panels, y + 0.26)
            tracks += [(panel.start, panel.start + 1, y + 0.26, y + 0.26) for panel in panels]
    ticks = [tick for panel in panels for tick in panel.ticks()]
    under: list[Mark] = [strokes(tracks, "grid", width=1)]
    if NOTHING.name in found:
        lazy = panels[1].place(found[NOTHING.name])
        # One dash for each row, so that the line crosses no label.
        dashes = [(lazy, lazy, level - 0.25, level + 0.2) for *_, level in tracks[::2]]
        under.append(strokes([(lazy, lazy, -0.7, -0.3), *dashes], "muted", width=1))
        side = "middle left" if lazy > SECOND + 0.6 else "middle right"
        marks.append(Label(lazy, -0.5, "do nothing", "muted", side, gap=4, size=11))
    if printed:
        marks.append(Label(SECOND + 1, 0.1, "○ the paper", "paper", "top left", size=12))
    x = Axis(0, SECOND + 1, ticks, "Further left is better", grid=False)
    return Chart(x, Axis(y, 0, grid=False), [*under, *marks], margins=(26, 12, 26, INDENT))


def _row(
    method: Method, ours: Point | str | None, paper: Printed | None, panels: tuple[Panel, Panel], y: float
) -> Iterator[Mark]:
    colour, symbol = look(method)
    yield Label(0, y + 0.44, title(method), gap=-INDENT, size=12)
    if isinstance(ours, str):
        yield Label(0, y, "cannot run on this table", "muted", gap=-INDENT, size=12)
    if isinstance(ours, Point):
        yield Label(SECOND + 1, y + 0.44, f"flags {whom(ours)}", "muted", "middle left", gap=-10, size=11)
    for panel in panels:
        point = ours if isinstance(ours, Point) and not math.isnan(panel.place(ours)) else None
        if paper and point:
            yield Line([panel.place(paper), panel.place(point)], [y, y], "paper", opacity=0.45)
        if paper:
            yield from ring(panel.place(paper), y, f"The paper prints {percent(getattr(paper, panel.name))}")
        if point:
            value = percent(getattr(point, panel.name))
            yield Label(panel.start, y, value, colour, "middle left", gap=9, size=12)
            hint = ", ".join(filter(None, [value, setting(method, point.setting)]))
            yield Dots([panel.place(point)], [y], colour, [hint], symbol)


def _finding(
    ours: Mapping[str, Point | str], found: dict[str, Point], printed: Mapping[str, Printed]
) -> Iterator[str]:
    if not ours:
        yield "So far, only what the paper prints." if printed else "Nothing has run yet."
        return
    ran = {method: found[method.name] for method in ELEVEN if method.name in found}
    if len(ours) < len(ELEVEN) + len(YARDSTICKS):
        yield "Running…"
        return
    lazy = found[NOTHING.name]
    fair = [method for method, point in ran.items() if point.gap <= SMALL_GAP]
    useful = sorted((method for method in fair if ran[method].error < lazy.error), key=lambda m: ran[m].error)
    if math.isnan(lazy.gap):
        yield "No trial has test rows from both groups, so there is no gap to show."
        return
    count = {0: "none", len(ELEVEN): "all"}.get(len(fair)) or spelled(len(fair))
    yield f"Over {spelled(lazy.trials)} trials, {count} of the methods kept the gap within {SMALL_GAP:.0%}."
    if useful:
        yield (
            f"The most accurate within it, “{useful[0].title}”, was wrong {percent(ran[useful[0]].error)} "
            f"of the time, and doing nothing {percent(lazy.error)}."
        )
    elif fair:
        yield f"None within it beat doing nothing, which was wrong {percent(lazy.error)} of the time."
    for method in (*ELEVEN, *YARDSTICKS):
        if isinstance(result := ours[method.name], str):
            yield f"“{method.title}” cannot run. {result}"
        elif result.trials < lazy.trials:
            yield f"“{method.title}” could be fitted in only {spelled(result.trials)} of the trials."


def measure(mean: float, se: float) -> str:
    return "undefined" if math.isnan(mean) else say(percent(mean), spread(mean, se))


MEASURES = [say("Gap", "Gap ± s.e."), say("Error", "Error ± s.e."), "Flagged", "Trials"]


def cells(point: Point) -> list[str]:
    """Under the headings `MEASURES`."""
    spreads = measure(point.gap, point.gap_se), measure(point.error, point.error_se)
    return [*spreads, percent(point.flagged), str(point.trials)]


def _table(found: dict[str, Point], printed: Mapping[str, Printed]) -> list[list[str]]:
    rows = [["Method", "Setting", *MEASURES, *["Printed gap", "Printed error"] * bool(printed)]]
    for method in (*ELEVEN, *YARDSTICKS):
        ours, paper = found.get(method.name), printed.get(method.name)
        row = [title(method), setting(method, ours.setting if ours else method.knob.default)]
        row += cells(ours) if ours else [""] * len(MEASURES)
        rows.append(row + ([percent(paper.gap), percent(paper.error)] if paper else ["", ""] * bool(printed)))
    return rows
