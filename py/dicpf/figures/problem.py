"""The ordinary model at every stop of the cut-off, so that dragging needs no Python."""

from dataclasses import asdict
from typing import Any

import numpy as np

from dicpf.arrays import Floats
from dicpf.evaluation.measures import Scores
from dicpf.evaluation.sample import Sample
from dicpf.figures import strips
from dicpf.figures.bars import Bar, bar_chart
from dicpf.figures.chart import Figure
from dicpf.figures.words import percent, say
from dicpf.table import Table

CUTS = np.arange(1, 20) / 20
OPENING_CUT = 0.5
BLIND = "Never told who is in the group, the model"
# Two gaps this close are called much the same.
SLIGHT = 0.05
PROXIES, REASONS = 4, 3
LONGEST_NAME = 52  # what a phone has room for
# How telling a column must be to be called a stand-in, and a weak one.
STRONG, WEAK = 0.75, 0.58


def stops() -> list[dict[str, str]]:
    return [{"value": f"{cut:g}", "label": f"flag from {cut:.2f} up"} for cut in CUTS]


def view(sample: Sample, seeing: Floats) -> dict[str, Any]:
    """Without the private column ("off"), and with it ("on"), whose probabilities are `seeing`."""
    blind, told = (sample.count(chances >= CUTS[:, None]) for chances in (sample.chances, seeing))
    return {"off": _model(sample, sample.chances, blind, None), "on": _model(sample, seeing, told, blind)}


def _model(sample: Sample, chances: Floats, counts: Scores, blind: Scores | None) -> dict[str, Any]:
    dots, readings = strips.placed(sample, chances, strips.CHANCE_AXIS), []
    for stop, line in enumerate(strips.place(strips.CHANCE_AXIS, CUTS)):
        cut = strips.flagged(dots, [line, line], counts, stop)
        readings.append(
            {
                "line": line,
                "tallies": [strip.tally for strip in cut.strips],
                "readouts": [asdict(readout) for readout in cut.readouts],
                "finding": _finding(sample, counts, blind, stop),
                "table": strips.counts_table(sample, counts, stop),
            }
        )
    return {"places": [strip.places for strip in dots.strips], "stops": readings}


def _finding(sample: Sample, counts: Scores, blind: Scores | None, stop: int) -> str:
    if blind is None:
        return strips.finding(sample, counts, BLIND, stop)
    gap, before = counts.gaps[stop], blind.gaps[stop]
    alike = ": much the same" if abs(gap - before) < SLIGHT else ""
    return f"With the private column the gap is {percent(gap)}, and without it {percent(before)}{alike}."


def opening(sample: Sample) -> Figure:
    return strips.decisions(sample, sample.chances, strips.CHANCE_AXIS, BLIND, OPENING_CUT)


def followed(sample: Sample, features: Floats, pushes: Floats, chances: Floats) -> list[list[dict[str, Any]]]:
    """For each dot of each strip: its score, and the columns that moved it most.

    All three arrays are for the sample's rows. A column beyond the table's own is the private one.
    """
    names = (*sample.table.columns, "In the group (private)")
    is_high = features > features.mean(axis=0)
    is_yes_no = ((features == 0) | (features == 1)).all(axis=0)

    def reason(row: int, column: int) -> tuple[str, str, float]:
        words = ("no", "yes") if is_yes_no[column] else ("low", "high")
        value = features[row, column] if is_yes_no[column] else is_high[row, column]
        return names[column], words[int(value)], round(float(pushes[row, column] / largest), 2) + 0.0

    largest = np.abs(pushes[np.concatenate(sample.drawn)]).max() or 1
    return [
        [
            {
                "score": f"{np.floor(100 * chances[row]) / 100:.2f}",
                "reasons": [reason(row, column) for column in np.argsort(-np.abs(pushes[row]))[:REASONS]],
            }
            for row in drawn.tolist()
        ]
        for drawn in sample.drawn
    ]


def stand_ins(table: Table, telling: Floats) -> Figure:
    """`telling` is how often each column alone puts a member and a non-member in order."""
    best = np.argsort(-telling.round(9), kind="stable")[:PROXIES].tolist()
    rows = [(table.columns[i], float(telling[i]), "group") for i in best] + [("A coin toss", 0.5, "held")]
    # A user's names can be of any length. The table has them in full.
    short = [name if len(name) <= LONGEST_NAME else f"{name[:LONGEST_NAME]}…" for name, _, _ in rows]
    groups = [
        (name, [Bar(share, colour, percent(share))])
        for name, (_, share, colour) in zip(short, rows, strict=True)
    ]
    name, share, _ = rows[0]
    lead = (
        "The secret shows through"
        if share >= STRONG
        else "There are hints"
        if share >= WEAK
        else "No single column gives much away"
    )
    finding = (
        f"{lead}: given one {table.wording.row} from each strip, “{name}” alone tells which is which "
        f"{percent(share)} of the time."
    )
    title = say("Pairs told apart", "Pairs ranked correctly")
    body = [[name, percent(share)] for name, share, _ in rows]
    return Figure(bar_chart(groups, title), finding, [["Column", title], *body])
