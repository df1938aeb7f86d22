"""The lab's figures: the chart, the list of tries, the latest one in detail, and the curves side by side."""

import math
from collections.abc import Mapping, Sequence

from dicpf.evaluation.frontiers import SHARES
from dicpf.evaluation.study import Study
from dicpf.evaluation.tries import Settings
from dicpf.figures import lab_corners
from dicpf.figures.chart import Figure
from dicpf.figures.lab_chart import chart, highest_error
from dicpf.figures.lab_results import ACCESS, Record, Spot, Trace, printed_spot
from dicpf.figures.train import verdict
from dicpf.figures.words import BLOCK, BLOCKS, decimal, listed, percent, say, spelled, threshold
from dicpf.numerics.linear import LAB_TRIALS
from dicpf.paper import comparable
from dicpf.table import Table

AGAINST = {"better": "better than", "same": "about the same as", "worse": "worse than"}
BEATS = {
    "both": "That beats the paper on both counts.",
    "gap": "That beats the paper on the gap, but not on the error.",
    "error": "That beats the paper on the error, but not on the gap.",
    "neither": "The paper is ahead on both counts.",
}


def figures(
    study: Study, records: Sequence[Record], traces: Mapping[str, Trace], lazy: float
) -> dict[str, Figure]:
    """`traces` holds the curves that are ready, and `lazy` is the error of flagging no one."""
    table, paper = study.table, target(study.table)
    finding = _finding(records[-1], lazy, paper) if records else _invitation(lazy, paper)
    return {
        "lab-chart": Figure(
            chart(records, traces, lazy, paper), finding, _numbers(records, traces, lazy, paper)
        ),
        "lab-corners": lab_corners.figure(lab_corners.filled(study, records)),
        "lab-tries": _listed(records),
        "lab-access": _access(traces, compared_share(table), paper),
        "lab-groups": _in_detail(table, records[-1] if records else None),
    }


def target(table: Table) -> Spot | None:
    paper = comparable(table)
    return printed_spot(paper) if paper else None


def beats(spot: Spot, paper: Spot | None) -> str | None:
    """On which means a result is at least as good as the paper's: a key of BEATS."""
    if paper is None or math.isnan(spot.gap):
        return None
    if spot.gap <= paper.gap:
        return "both" if spot.error <= paper.error else "gap"
    return "error" if spot.error <= paper.error else "neither"


def compared_share(table: Table) -> float:
    """The curves are compared where they flag about a third as many rows as have the outcome."""
    wanted = table.labels[table.shuffles[0, : table.train_rows]].mean() / 3
    return min(SHARES[1:], key=lambda share: abs(share - wanted))


def _invitation(lazy: float, paper: Spot | None) -> str:
    if paper:
        return f"No try yet. To beat the paper, land below and to the left of its square: {paper.words}."
    return (
        "No try yet. The paper has no result on these records, so aim for a small gap, "
        f"with an error below that of flagging no one ({percent(lazy)})."
    )


def _finding(latest: Record, lazy: float, paper: Spot | None) -> str:
    spot = latest.spot
    against = AGAINST[verdict(spot.error, lazy)]
    sentences = [f"Try {latest.number}: {spot.words}, {against} flagging no one ({percent(lazy)})."]
    if beaten := beats(spot, paper):
        sentences.append(BEATS[beaten])
    if latest.silent == latest.trials:
        sentences.append(f"All {latest.trials} models flag no one at all.")
    else:
        sentences.append(f"The models flag {percent(latest.flagged)} of the rows.")
    if spot.error > highest_error(lazy, paper) and not math.isnan(spot.gap):
        sentences.append("The arrow marks an error that is off the chart.")
    if latest.undefined:
        sentences.append(f"The gap leaves out {latest.undefined} of the tests, in which a group had no row.")
    return " ".join(sentences)


def _numbers(
    records: Sequence[Record], traces: Mapping[str, Trace], lazy: float, paper: Spot | None
) -> list[list[str]]:
    rows = [["Model", "Gap", "Error"], ["Flag no one", percent(0), percent(lazy)]]
    if paper:
        rows.append(["The paper", *paper.cells])
    rows += [[f"Try {one.number} ({_described(one)})", *one.spot.cells] for one in records]
    for name, trace in traces.items():
        called = ACCESS[name].name
        rows += [
            [f"{called}, flagging {percent(share, 0)}", *spot.cells] for share, spot in trace.spots.items()
        ]
        if trace.own_rule:
            rows.append([f"{called}, by the paper’s rule", *trace.own_rule.cells])
    return rows


def _described(record: Record) -> str:
    settings = record.settings
    rho = "no filter" if math.isinf(settings.rho) else f"ρ\xa0{threshold(settings.rho)}"
    passing = say("", f"{rho}, ") + f"{record.blocks:,}\xa0{BLOCKS if record.blocks > 1 else BLOCK}"
    return ", ".join([passing, say("caution", "λ") + f"\xa0{settings.penalty:.4g}", *_extras(settings)])


def _extras(settings: Settings) -> list[str]:
    extras = [f"{settings.steps:,}\xa0step{'s' * (settings.steps > 1)}"] if settings.steps else []
    if settings.intercept:
        extras.append("intercept")
    if settings.rule != "size":
        extras.append(
            "high scores only" if isinstance(settings.rule, str) else f"top {100 * settings.rule:g}%"
        )
    return extras


def _listed(records: Sequence[Record]) -> Figure:
    rows = [[f"Try {one.number}: {_described(one)}", *one.spot.cells] for one in reversed(records)]
    return Figure(None, "", [["Settings", "Gap", "Error"], *(rows or [["None yet", "", ""]])])


def _access(traces: Mapping[str, Trace], share: float, paper: Spot | None) -> Figure:
    def cells(name: str) -> list[str]:
        if name not in traces:
            return ["…", "…"]
        return traces[name].spots[share].cells if traces[name].spots else ["nothing passes", ""]

    rows = [[access.name, *cells(name)] for name, access in ACCESS.items()]
    finding = (
        _access_finding(traces, paper) if len(traces) == len(ACCESS) else "The curves are still to be traced."
    )
    return Figure(None, finding, [[f"Flagging the top {percent(share, 0)}", "Gap", "Error"], *rows])


def _access_finding(traces: Mapping[str, Trace], paper: Spot | None) -> str:
    sentences = ["Each line is one point of a curve, where all five flag about the same share of rows."]
    if paper:
        matching = [
            f"“{ACCESS[name].name}”"
            for name, trace in traces.items()
            if any(beats(spot, paper) == "both" for spot in trace.spots.values())
        ]
        which = "every curve" if len(matching) == len(traces) else listed(matching)
        sentences = [
            f"There is a point that matches the paper on both counts on {which}."
            if matching
            else "No point on any of these curves matches the paper on both counts."
        ]
    for name, trace in traces.items():
        if 0 < trace.trials < LAB_TRIALS:
            name, count = ACCESS[name].name, spelled(trace.trials)
            sentences.append(f"“{name}” rests on {count} of the tests: in the rest, nothing passes.")
    return " ".join(sentences)


def _in_detail(table: Table, latest: Record | None) -> Figure:
    header = ["Flagged", "Error", "True-positive rate"]
    names = (1, table.wording.group), (0, table.wording.others)
    if latest is None:
        rows = [[name, "…", "…", "…"] for _, name in names]
        return Figure(None, "Make a try to see it beside Theorem 6’s bound.", [["Group", *header], *rows])
    measures = latest.flagged_rates, latest.errors, latest.true_positive_rates
    rows = [[name, *(percent(measure[index]) for measure in measures)] for index, name in names]
    return Figure(None, _bound(latest), [[f"Try {latest.number}", *header], *rows])


def _bound(latest: Record) -> str:
    if math.isnan(latest.bound):
        return "One of the groups has no test row, so neither the gap nor Theorem 6’s bound is defined."
    measured = (
        f"Measured on the test rows, the gap is {decimal(latest.score_gap, 3)} in mean score "
        f"and {decimal(latest.spot.gap, 3)} in flags."
    )
    if math.isinf(latest.bound):
        return f"With no filter, Theorem 6 gives no bound. {measured}"
    empty = ". Above 1, it says nothing" if latest.bound >= 1 else ""
    size = f"{latest.bound:,.1f}" if latest.bound >= 10 else decimal(latest.bound, 3)
    return f"Theorem 6’s bound averages {size}, with {latest.nonzero:.1f} atoms in use{empty}. {measured}"
