"""The trained models: gap against error, each group's rates, and the row beside the paper's."""

import math
from collections.abc import Sequence

from dicpf.evaluation.measures import Scores, means, summarise
from dicpf.evaluation.runs import Outcome
from dicpf.figures.bars import Bar, bar_chart
from dicpf.figures.chart import Axis, Chart, Dots, Figure, Label, Mark, cross, level_line, percent_axis
from dicpf.figures.remarks import cautions
from dicpf.figures.words import ERROR_AXIS, GAP_AXIS, DoNothing, in_words, percent, say, spread
from dicpf.paper import Printed, comparable
from dicpf.table import Table

# Errors closer than this are called the same.
CLOSE = 0.005
AGAINST = {"better": "better than", "same": "about the same as", "worse": "worse than"}


def figures(table: Table, do_nothing: Scores, outcome: Outcome | None) -> dict[str, Figure]:
    """With no `outcome` yet, the figures show what is known."""
    lazy, paper = DoNothing.of(do_nothing), comparable(table)
    return {
        "train-dots": _dots(outcome, lazy, paper) if outcome else _empty(lazy, paper),
        "train-rates": _rates(table, outcome.scores if outcome else None),
        "train-table": _beside_yardsticks(outcome, do_nothing, paper),
    }


def verdict(error: float, other: float) -> str:
    """How one error compares with another: "better", "same" or "worse"."""
    if abs(error - other) < CLOSE:
        return "same"
    return "better" if error < other else "worse"


def frame(
    gaps: Sequence[float], errors: Sequence[float], lazy: DoNothing, paper: Printed | None
) -> tuple[Axis, Axis, list[Mark]]:
    """Axes of gap and error that hold the values, with the do-nothing line and the paper's square."""
    gaps, errors = [*gaps, 0.05], [*errors, lazy.error - 0.02, lazy.error + 0.02]
    if paper:
        gaps.append(paper.gap + paper.gap_deviation)
        errors += [paper.error - paper.error_deviation, paper.error + paper.error_deviation]
    x, y = percent_axis(gaps, GAP_AXIS), percent_axis(errors, ERROR_AXIS, from_zero=False)
    above = paper is None or paper.error < lazy.error
    marks = level_line(
        x, lazy.error, f"{lazy.label}: {percent(lazy.error)}", "top left" if above else "bottom left"
    )
    if paper:
        hint = f"The paper: {in_words(paper)}"
        marks += [
            cross(paper.gap, paper.error, paper.gap_deviation, paper.error_deviation, "paper"),
            Dots([paper.gap], [paper.error], "paper", [hint], "square", 11),
            Label(paper.gap, paper.error, "The paper", "paper", "bottom right" if above else "top right", 6),
        ]
    return x, y, marks


def _empty(lazy: DoNothing, paper: Printed | None) -> Figure:
    finding = (
        f"No model is trained yet. The score to beat is the dashed line: {lazy.doing} leaves no gap, "
        f"and is wrong {percent(lazy.error)} of the time."
    )
    rows = [["Model", "Gap", "Error"], [lazy.label, percent(0), percent(lazy.error)]]
    if paper:
        rows.append(["The paper", percent(paper.gap), percent(paper.error)])
    return Figure(Chart(*frame([], [], lazy, paper)), finding, rows)


def _dots(outcome: Outcome, lazy: DoNothing, paper: Printed | None) -> Figure:
    scores, mean, ordinary = outcome.scores, outcome.scores.estimate, outcome.beside["ordinary"].estimate
    trials = list(zip(scores.gaps.tolist(), scores.errors.tolist(), strict=True))
    flagged = scores.flagged.sum(axis=1).tolist()
    rows = [[str(i + 1), percent(g), percent(e), str(flagged[i])] for i, (g, e) in enumerate(trials)]
    shown = [i for i, (g, _) in enumerate(trials) if not math.isnan(g)]
    gaps, errors = [trials[i][0] for i in shown], [trials[i][1] for i in shown]
    x, y, marks = frame([*gaps, ordinary.gap if shown else 0], [*errors, ordinary.error], lazy, paper)
    hints = ["Model {}: gap {}, error {}".format(*rows[i]) for i in shown]
    marks.insert(0, Dots(gaps, errors, "model", hints, opacity=0.35))
    if shown:
        for point, name, colour in (
            (ordinary, "Ordinary model", "muted"),
            (mean, say("Our average", "Our mean"), "model"),
        ):
            side = ("top" if point is mean else "bottom") + (
                " right" if x.place(point.gap) < 0.7 else " left"
            )
            hint = f"{name}: {in_words(point)}"
            marks.append(Dots([point.gap], [point.error], colour, [hint], "diamond", 14))
            marks.append(Label(point.gap, point.error, name, colour, side, 7))
    return Figure(
        Chart(x, y, marks), _finding(outcome, lazy), [["Model", "Gap", "Error", "Rows flagged"], *rows]
    )


def _finding(outcome: Outcome, lazy: DoNothing) -> str:
    mean, ordinary = outcome.scores.estimate, outcome.beside["ordinary"].estimate
    low, high = summarise(outcome.scores.gaps).interval
    luck = outcome.scores.luck_gap
    # Only over fresh offices does an interval cover all that a second run would change.
    likely = (
        f" (likely {percent(low)} to {percent(high)})" if len(outcome.settings) > 1 and low == low else ""
    )
    return " ".join(
        [
            f"On average the gap is {percent(mean.gap)}{likely} and the error is {percent(mean.error)}, "
            f"{AGAINST[verdict(mean.error, lazy.error)]} {lazy.doing} ({percent(lazy.error)}).",
            f"Ordinary models average {percent(ordinary.gap)} and {percent(ordinary.error)}.",
            *([f"Luck alone would give a gap of {percent(luck)}."] if luck >= 0.0005 else []),
            *cautions(outcome),
        ]
    )


def _rates(table: Table, scores: Scores | None) -> Figure:
    """The outcome is counted on the whole table, and the flags are averaged over the trials' test rows."""
    groups, rows = [], [["Group", "Rows", "With the outcome", "Share flagged in testing"]]
    truths, flags = [], means(scores.flagged_rates)[::-1] if scores else [math.nan] * 2
    sides = (table.group, table.wording.group, "group"), (~table.group, table.wording.others, "others")
    for (members, name, colour), flagged in zip(sides, flags, strict=True):
        size, labelled = int(members.sum()), int(table.labels[members].sum())
        truths.append(labelled / size)
        bars = [
            Bar(truths[-1], colour, f"outcome {percent(truths[-1])} ({labelled:,})", opacity=0.35),
            Bar(
                0 if math.isnan(flagged) else flagged,
                colour,
                f"flagged {percent(flagged)}" if scores else "flagged: not trained yet",
            ),
        ]
        groups.append((f"{name} ({size:,} in the table)", bars))
        rows.append([name, str(size), str(labelled), percent(flagged) if scores else ""])
    group, others = flags if scores else truths
    rates = f"{percent(group)} of the group (“{table.wording.group}”) and {percent(others)} of the others"
    if scores:
        finding = f"On average the models flag {rates}. {_luck(scores, abs(group - others))}"
    else:
        finding = (
            f"The outcome occurs in {rates}{': a large gap already' if abs(group - others) >= 0.1 else ''}."
        )
    return Figure(bar_chart(groups, "Share of each group"), finding.strip(), rows)


def _luck(scores: Scores, difference: float) -> str:
    """Why the mean gap is more than the difference between the mean rates, and what luck alone would give."""
    if not (gap := scores.estimate.gap) > 0:
        return ""
    sways = f"Single tests lean either way, so their gaps average more: {percent(gap)}. "
    luck = f"As many flags, given at random, would show a gap of {percent(scores.luck_gap)}."
    return (sways if gap - difference > 0.0005 else "") + luck


def _beside_yardsticks(outcome: Outcome | None, do_nothing: Scores, paper: Printed | None) -> Figure:

    def cells(scores: Scores) -> list[str]:
        return [spread(one.mean, one.deviation) for one in map(summarise, (scores.gaps, scores.errors))]

    rows = [
        ["Mean ± deviation", "Gap", "Error"],
        ["This run", *(cells(outcome.scores) if outcome else ["not run"] * 2)],
    ]
    if paper:
        theirs = spread(paper.gap, paper.gap_deviation), spread(paper.error, paper.error_deviation)
        rows.append([f"The paper, Table {paper.table}", *theirs])
    rows.append([DoNothing.of(do_nothing).label, "0", cells(do_nothing)[1]])
    if outcome:
        rows.append(["Ordinary model", *cells(outcome.beside["ordinary"])])
    return Figure(None, "", rows)
