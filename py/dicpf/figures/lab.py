"""The lab's figures: the chart, the list of tries, the latest one in detail, and the curves side by side."""

import math
from collections.abc import Mapping, Sequence

from dicpf.evaluation.frontiers import Curve
from dicpf.evaluation.measures import Estimate
from dicpf.evaluation.study import Study
from dicpf.figures import lab_corners
from dicpf.figures.chart import Figure
from dicpf.figures.lab_chart import chart, highest_error
from dicpf.figures.lab_results import Numbered, in_cells
from dicpf.figures.train import AGAINST, verdict
from dicpf.figures.words import (
    BLOCK,
    BLOCKS,
    DoNothing,
    decimal,
    in_words,
    listed,
    percent,
    say,
    spelled,
    threshold,
)
from dicpf.methods import share_methods
from dicpf.methods.method import SHARES, Method
from dicpf.modeler.learner import Recipe
from dicpf.paper import comparable
from dicpf.table import FEW_TRIALS, TRIALS, Table

BEATS = {
    "both": "That beats the paper on both counts.",
    "gap": "That beats the paper on the gap, but not on the error.",
    "error": "That beats the paper on the error, but not on the gap.",
    "neither": "The paper is ahead on both counts.",
}


def figures(
    study: Study,
    records: Sequence[Numbered],
    traces: Mapping[Method, Curve],
    followed: Method | None,
    lazy: DoNothing,
) -> dict[str, Figure]:
    """`traces` holds the curves that are ready."""
    table, paper = study.table, target(study.table)
    finding = _finding(records[-1], lazy, paper) if records else _invitation(lazy, paper)
    return {
        "lab-chart": Figure(
            chart(records, traces, followed, lazy, paper), finding, _numbers(records, traces, lazy, paper)
        ),
        "lab-corners": lab_corners.figure(lab_corners.filled(study, records)),
        "lab-tries": _listed(records, paper),
        "lab-access": _access(traces, compared_share(table), paper),
        "lab-groups": _in_detail(table, records[-1] if records else None),
    }


def target(table: Table) -> Estimate | None:
    if not (paper := comparable(table)):
        return None
    root = TRIALS**0.5
    return Estimate(paper.gap, paper.gap_deviation / root, paper.error, paper.error_deviation / root)


def beats(point: Estimate, paper: Estimate | None) -> str | None:
    """On which means a result is at least as good as the paper's: a key of BEATS."""
    if paper is None or math.isnan(point.gap):
        return None
    if point.gap <= paper.gap:
        return "both" if point.error <= paper.error else "gap"
    return "error" if point.error <= paper.error else "neither"


def compared_share(table: Table) -> float:
    """The curves are compared where they flag about a third as many rows as have the outcome."""
    wanted = table.labels[table.shuffles[0, : table.train_rows]].mean() / 3
    return min(SHARES[1:], key=lambda share: abs(share - wanted))


def _invitation(lazy: DoNothing, paper: Estimate | None) -> str:
    if paper:
        return f"No try yet. To beat the paper, land below and to the left of its square: {in_words(paper)}."
    return (
        "No try yet. The paper has no result on these records, so aim for a small gap, "
        f"with an error below that of {lazy.doing} ({percent(lazy.error)} in these tests)."
    )


def _finding(latest: Numbered, lazy: DoNothing, paper: Estimate | None) -> str:
    point, measures = latest.estimate, latest.measures
    against = AGAINST[verdict(point.error, lazy.error)]
    yardstick = f"{lazy.doing} ({percent(lazy.error)} in these tests)"
    sentences = [f"Try {latest.number}: {in_words(point)}, {against} {yardstick}."]
    if beaten := beats(point, paper):
        sentences.append(BEATS[beaten])
    if measures["flagged"] in (0, 1):
        whom = "everyone" if measures["flagged"] else "no one at all"
        sentences.append(f"All {measures['trials']} models flag {whom}.")
    else:
        sentences.append(f"The models flag {percent(measures['flagged'])} of the rows.")
    if latest.unfinished:
        sentences.append("They are unfinished: the learner ran out of steps.")
    if point.error > highest_error(lazy, paper) and not math.isnan(point.gap):
        sentences.append("The arrow marks an error that is off the chart.")
    if undefined := measures["undefined_gaps"]:
        sentences.append(f"The gap leaves out {undefined} of the tests, in which a group had no row.")
    return " ".join(sentences)


def _numbers(
    records: Sequence[Numbered], traces: Mapping[Method, Curve], lazy: DoNothing, paper: Estimate | None
) -> list[list[str]]:
    rows = [["Model", "Gap", "Error"], [lazy.label, percent(0), percent(lazy.error)]]
    if paper:
        rows.append(["The paper", *in_cells(paper)])
    rows += [[f"Try {one.number} ({_described(one)})", *in_cells(one.estimate)] for one in records]
    return rows + [
        [f"{method.title}, flagging {percent(share, 0)}", *in_cells(scores.estimate)]
        for method, curve in traces.items()
        for share, scores in curve.points.items()
    ]


def _described(record: Numbered) -> str:
    recipe = record.recipe
    rho = "no filter" if math.isinf(record.rho) else f"ρ\xa0{threshold(record.rho)}"
    passing = say("", f"{rho}, ") + f"{record.blocks:,}\xa0{BLOCKS if record.blocks > 1 else BLOCK}"
    return ", ".join([passing, say("caution", "λ") + f"\xa0{recipe.penalty:.4g}", *_extras(recipe)])


def _extras(recipe: Recipe) -> list[str]:
    extras = [f"{recipe.steps:,}\xa0step{'s' * (recipe.steps > 1)}"] if recipe.steps else []
    if recipe.intercept:
        extras.append("intercept")
    if recipe.rule != "size":
        extras.append("high scores only" if isinstance(recipe.rule, str) else f"top {100 * recipe.rule:g}%")
    return extras


def _listed(records: Sequence[Numbered], paper: Estimate | None) -> Figure:
    def called(one: Numbered) -> str:
        seed = f", seed {one.seed}" if one.recipe.steps else ""  # an exact solution uses none
        won = ". ★ Beats the paper" if beats(one.estimate, paper) == "both" else ""
        return f"Try {one.number}: {_described(one)}{seed}{won}"

    rows = [[called(one), *in_cells(one.estimate)] for one in reversed(records)]
    return Figure(None, "", [["Settings", "Gap", "Error"], *(rows or [["None yet", "", ""]])])


def _access(traces: Mapping[Method, Curve], share: float, paper: Estimate | None) -> Figure:
    def cells(method: Method) -> list[str]:
        if method not in traces:
            return ["…", "…"]
        points = traces[method].points
        return in_cells(points[share].estimate) if share in points else ["no model", ""]

    rows = [[method.title, *cells(method)] for method in share_methods()]
    finding = (
        _access_finding(traces, paper) if len(traces) == len(rows) else "The curves are still to be traced."
    )
    return Figure(None, finding, [[f"Flagging the top {percent(share, 0)}", "Gap", "Error"], *rows])


def _access_finding(traces: Mapping[Method, Curve], paper: Estimate | None) -> str:
    sentences = ["Each line is one point of a curve, where all flag about the same share of rows."]
    if paper:
        matching = [
            f"“{method.title}”"
            for method, curve in traces.items()
            if any(beats(scores.estimate, paper) == "both" for scores in curve.points.values())
        ]
        which = "every curve" if len(matching) == len(traces) else listed(matching)
        sentences = [
            f"There is a point that matches the paper on both counts on {which}."
            if matching
            else "No point on any of these curves matches the paper on both counts."
        ]
    for method, curve in traces.items():
        if 0 < curve.trials < FEW_TRIALS:
            count = spelled(curve.trials)
            sentences.append(f"“{method.title}” rests on {count} of the tests: the rest gave no model.")
    return " ".join(sentences)


def _in_detail(table: Table, latest: Numbered | None) -> Figure:
    header = ["Flagged", "Error", "True-positive rate"]
    names = (1, table.wording.group), (0, table.wording.others)
    if latest is None:
        rows = [[name, "…", "…", "…"] for _, name in names]
        return Figure(None, "Make a try to see it beside Theorem 6’s bound.", [["Group", *header], *rows])
    found = latest.measures
    flagged = found["flagged_outside"], found["flagged_in_group"]
    measures = flagged, found["group_errors"], found["true_positive_rates"]
    rows = [[name, *(percent(measure[index]) for measure in measures)] for index, name in names]
    return Figure(None, _bound(latest), [[f"Try {latest.number}", *header], *rows])


def _bound(latest: Numbered) -> str:
    if math.isnan(latest.bound):
        return "One of the groups has no test row, so neither the gap nor Theorem 6’s bound is defined."
    measured = (
        f"Measured on the test rows, the gap is {decimal(latest.score_gap, 3)} in mean score "
        f"and {decimal(latest.estimate.gap, 3)} in flags."
    )
    if math.isinf(latest.bound):
        return f"With no filter, Theorem 6 gives no bound. {measured}"
    empty = ". Above 1, it says nothing" if latest.bound >= 1 else ""
    size = f"{latest.bound:,.1f}" if latest.bound >= 10 else decimal(latest.bound, 3)
    return f"Theorem 6’s bound averages {size}, with {latest.nonzero:.1f} atoms in use{empty}. {measured}"
