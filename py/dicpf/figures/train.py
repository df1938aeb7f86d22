"""The trained models: gap against error, each group's rates, and the row beside the paper's."""

import math
from collections.abc import Sequence

from dicpf.evaluation.measures import Scores, Summary, summarise
from dicpf.figures.bars import Bar, bar_chart
from dicpf.figures.chart import Axis, Chart, Dots, Figure, Label, Mark, cross, level_line, percent_axis
from dicpf.figures.words import ERROR_AXIS, GAP_AXIS, decimal, percent, say
from dicpf.paper import Printed, comparable
from dicpf.table import Table

# Errors closer than this are called the same.
CLOSE = 0.005


def figures(table: Table, baseline: Scores, scores: Scores | None) -> dict[str, Figure]:
    """`baseline` is the rule that flags no one. With no `scores` yet, the figures show what is known."""
    lazy, paper = summarise(baseline.errors), comparable(table)
    means = (summarise(scores.gaps), summarise(scores.errors)) if scores else None
    return {
        "train-dots": _dots(scores, *means, lazy.mean, paper)
        if scores and means
        else _empty(lazy.mean, paper),
        "train-rates": _rates(table, scores or baseline, trained=scores is not None),
        "train-table": _beside_paper(means, lazy, paper),
    }


def verdict(error: float, other: float) -> str:
    """How one error compares with another: "better", "same" or "worse"."""
    if abs(error - other) < CLOSE:
        return "same"
    return "better" if error < other else "worse"


def frame(
    gaps: Sequence[float], errors: Sequence[float], lazy: float, paper: Printed | None
) -> tuple[Axis, Axis, list[Mark]]:
    """Axes of gap and error that hold the values, with the flag-no-one line and the paper's square."""
    gaps, errors = [*gaps, 0.05], [*errors, lazy - 0.02, lazy + 0.02]
    if paper:
        gaps.append(paper.gap + paper.gap_deviation)
        errors += [paper.error - paper.error_deviation, paper.error + paper.error_deviation]
    x, y = percent_axis(gaps, GAP_AXIS), percent_axis(errors, ERROR_AXIS, from_zero=False)
    above = paper is None or paper.error < lazy
    marks = level_line(x, lazy, f"Flag no one: {percent(lazy)}", "top left" if above else "bottom left")
    if paper:
        hint = f"The paper: gap {percent(paper.gap)}, error {percent(paper.error)}"
        marks += [
            cross(paper.gap, paper.error, paper.gap_deviation, paper.error_deviation, "paper"),
            Dots([paper.gap], [paper.error], "paper", [hint], "square", 11),
            Label(paper.gap, paper.error, "The paper", "paper", "bottom right" if above else "top right", 6),
        ]
    return x, y, marks


def _empty(lazy: float, paper: Printed | None) -> Figure:
    finding = (
        f"No model is trained yet. The score to beat is the dashed line: flagging no one leaves no gap, "
        f"and is wrong {percent(lazy)} of the time."
    )
    rows = [["Model", "Gap", "Error"], ["Flag no one", percent(0), percent(lazy)]]
    if paper:
        rows.append(["The paper", percent(paper.gap), percent(paper.error)])
    return Figure(Chart(*frame([], [], lazy, paper)), finding, rows)


def _dots(scores: Scores, gap: Summary, error: Summary, lazy: float, paper: Printed | None) -> Figure:
    trials = list(zip(scores.gaps.tolist(), scores.errors.tolist(), strict=True))
    flagged = scores.flagged.sum(axis=1).tolist()
    rows = [[str(i + 1), percent(g), percent(e), str(flagged[i])] for i, (g, e) in enumerate(trials)]
    shown = [i for i, (g, _) in enumerate(trials) if not math.isnan(g)]
    gaps, errors = [trials[i][0] for i in shown], [trials[i][1] for i in shown]
    x, y, marks = frame(gaps, errors, lazy, paper)
    hints = ["Model {}: gap {}, error {}".format(*rows[i]) for i in shown]
    marks.insert(0, Dots(gaps, errors, "model", hints, opacity=0.35))
    if shown:
        side = "top right" if x.place(gap.mean) < 0.7 else "top left"
        marks += [
            Dots([gap.mean], [error.mean], "model", symbol="diamond", size=14),
            Label(gap.mean, error.mean, say("Our average", "Our mean"), "model", side, 7),
        ]
    finding = _finding(scores, gap, error.mean, lazy)
    return Figure(Chart(x, y, marks), finding, [["Model", "Gap", "Error", "Rows flagged"], *rows])


def _finding(scores: Scores, gap: Summary, error: float, lazy: float) -> str:
    trials, silent = len(scores.errors), scores.flagging_no_one
    against = {"better": "better than", "same": "about the same as", "worse": "worse than"}[
        verdict(error, lazy)
    ]
    sentence = (
        f"On average the gap is {percent(gap.mean)} and the error is {percent(error)}, "
        f"{against} flagging no one ({percent(lazy)}). "
    )
    if silent == trials:
        sentence += f"The catch: all {trials} models flag no one at all."
    elif silent:
        catch = "The catch: " if silent > trials / 2 else ""
        sentence += (
            f"{catch}{silent} of the {trials} models {'flag' if silent > 1 else 'flags'} no one at all."
        )
    else:
        sentence += f"Each of the {trials} models flags someone."
    if gap.undefined:
        sentence += f" The gap leaves out {gap.undefined} of the tests, in which a group had no row."
    return sentence


def _rates(table: Table, scores: Scores, *, trained: bool) -> Figure:
    """Counts are summed over all the trials' test rows."""
    sizes, labelled, flagged = (
        c.sum(axis=0).tolist() for c in (scores.sizes, scores.labelled, scores.flagged)
    )
    names = table.wording.others, table.wording.group
    groups, rows = [], [["Group", "Tested", "With the outcome", "Flagged"]]
    for i, colour in (1, "group"), (0, "others"):
        truth, flags = labelled[i] / max(sizes[i], 1), flagged[i] / max(sizes[i], 1)
        counted = f"flagged {percent(flags)} ({flagged[i]:,})"
        bars = [
            Bar(truth, colour, f"outcome {percent(truth)} ({labelled[i]:,})", opacity=0.35),
            Bar(flags, colour, counted if trained else "flagged: not trained yet"),
        ]
        groups.append((f"{names[i]} ({sizes[i]:,} tested)", bars))
        rows.append([names[i], str(sizes[i]), str(labelled[i]), str(flagged[i]) if trained else ""])
    others, group = ((flagged if trained else labelled)[i] / max(sizes[i], 1) for i in (0, 1))
    rates = f"{percent(group)} of the group (“{names[1]}”) and {percent(others)} of the others"
    if trained:
        finding = f"The models flag {rates}: a difference of {percent(abs(group - others))}."
    else:
        remark = ": a large gap already" if abs(group - others) >= 0.1 else ""
        finding = f"The outcome occurs in {rates}{remark}."
    return Figure(bar_chart(groups, "Share of those tested, all tests together"), finding, rows)


def _beside_paper(means: tuple[Summary, Summary] | None, lazy: Summary, paper: Printed | None) -> Figure:
    def spread(mean: float, deviation: float) -> str:
        return "undefined" if math.isnan(mean) else f"{decimal(mean)} ± {decimal(deviation)}"

    ours = [spread(summary.mean, summary.deviation) for summary in means] if means else ["not run"] * 2
    rows = [["Mean ± deviation", "Gap", "Error"], ["This run", *ours]]
    if paper:
        theirs = spread(paper.gap, paper.gap_deviation), spread(paper.error, paper.error_deviation)
        rows.append([f"The paper, Table {paper.table}", *theirs])
    rows.append(["Flag no one", "0", spread(lazy.mean, lazy.deviation)])
    return Figure(None, "", rows)
