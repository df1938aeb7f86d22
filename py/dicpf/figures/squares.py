"""Four squares: the gap and the error with the filter and the penalty each on or off."""

from collections.abc import Mapping

from dicpf.evaluation.measures import Estimate
from dicpf.figures.chart import Axis, Boxes, Chart, Figure, Label, Mark
from dicpf.figures.words import ALL_OR_NONE, percent, say

TEST, CAUTION = say("Test", "Filter"), say("caution", "penalty")
# Each square's left and top, and its name.
SQUARES = {
    "both": (0, 2, f"{TEST} and {CAUTION}"),
    "filter": (1, 2, f"{TEST} alone"),
    "penalty": (0, 1, f"{say('Caution', 'Penalty')} alone"),
    "neither": (1, 1, "Neither"),
}
MARGIN, INSET = 0.025, 0.08


def figure(points: Mapping[str, Estimate], flagged: Mapping[str, float], finding: str = "") -> Figure:
    """Both hold the squares that are done. `flagged` is the mean share of rows flagged."""
    longest = max([0.1, *(value for one in points.values() for value in (one.gap, one.error) if value > 0)])
    marks: list[Mark] = []
    rows = [["Switched on", "Gap", "Error", "Flagged"]]
    for key, (left, top, name) in SQUARES.items():
        marks.append(Boxes([(left + MARGIN, left + 1 - MARGIN, top - 1 + MARGIN, top - MARGIN)], "wash"))
        marks.append(Label(left + INSET, top - 0.15, name, size=15))
        if key not in points:
            continue
        point, start = points[key], left + INSET
        for measure, value, y in ("gap", point.gap, top - 0.42), ("error", point.error, top - 0.68):
            length = 0.005 + (1 - 2 * INSET) * (value / longest if value > 0 else 0)
            marks.append(Boxes([(start, start + length, y - 0.08, y)], measure))
            marks.append(Label(start, y, f"{measure.capitalize()} {percent(value)}", measure, "top right", 0))
        whom = ALL_OR_NONE.get(flagged[key], percent(flagged[key]))
        marks.append(Label(start, top - 0.87, f"flags {whom}", "muted"))
        rows.append([name, percent(point.gap), percent(point.error), percent(flagged[key])])
    chart = Chart(
        Axis(MARGIN, 2 - MARGIN, title=say("Caution: only strong patterns count", "")),
        Axis(0, 2),
        marks,
        margins=(0, 0, 0, 0),
        halo=False,
    )
    if len(points) < len(SQUARES):
        return Figure(chart, "The sweep also trains twenty models for each square.", rows)
    catch = " The catch: no one is flagged." if flagged["both"] == 0 else ""
    return Figure(chart, finding + catch, rows)
