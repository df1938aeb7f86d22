"""Gap and error across the sweep's settings, above bars for the blocks that pass."""

import math
from collections.abc import Sequence
from itertools import combinations

from dicpf.evaluation.measures import Scores
from dicpf.evaluation.study import OPENING, SWEEP, Study
from dicpf.figures.chart import (
    Axis,
    Boxes,
    Chart,
    Dots,
    Figure,
    Label,
    Line,
    Mark,
    Symbol,
    level_line,
    percent_axis,
)
from dicpf.figures.train import verdict
from dicpf.figures.words import BLOCKS, DoNothing, percent, say, threshold
from dicpf.paper import printed
from dicpf.table import FEW_TRIALS, TRIALS

# The strip of bars under the curves, as a share of the curves' height.
STRIP = 0.34
FEWER = f" Each point averages {FEW_TRIALS} models, not {TRIALS}, so figures shift a little."
NO_COST = "Trained to the end, a looser test costs no accuracy."
CLIMBS = "Even trained to the end, the error climbs in places."
Points = dict[int, float]


def figure(
    study: Study,
    lazy: DoNothing,
    scores: dict[float, Scores],
    *,
    whole: bool,
    beside: Sequence[float] | None = None,
) -> Figure:
    """`scores` has the settings that are done.

    For the finished models, `beside` holds the gaps and errors of the first chart, whose scale they share.
    """
    counts = [int(study.blocks.passing(study.rho(strictness)).sum()) for strictness in SWEEP]
    done = {SWEEP.index(strictness): result for strictness, result in sorted(scores.items())}
    errors = {i: float(result.errors.mean()) for i, result in done.items()}
    gaps = {i: gap for i, result in done.items() if not math.isnan(gap := result.estimate.gap)}
    curves = percent_axis(
        [*gaps.values(), *errors.values(), *(beside or ()), min(2 * lazy.error, lazy.error + 0.15)],
        "Gap and error",
    )
    y = Axis(-STRIP * curves.high, curves.high, curves.ticks, curves.title)
    x = _settings_axis(study)
    last = len(SWEEP) - 1
    error_on_top = errors.get(last, 1) >= gaps.get(last, 0)
    crowded = any(errors.get(i, 0) > lazy.error + 0.01 for i in range(len(SWEEP) // 3))
    marks = [
        *_strip(counts, y),
        *_papers_setting(study, y),
        level_line(x, lazy.error, "")[0],
        Label(x.low, lazy.error, lazy.label, side="bottom right" if crowded else "top right", gap=6),
        *_curve(errors, "Error", "error", "circle", above=error_on_top),
        *_curve(gaps, "Gap", "gap", "diamond", above=not error_on_top or gaps.get(last, 0) < curves.high / 6),
    ]
    rows = [[say("Limit", "ρ"), f"Passing {BLOCKS}", "Gap", "Error", "Models that flag no one or everyone"]]
    for i, strictness in enumerate(SWEEP):
        results = ["", "", ""]
        if i in done:
            constant = done[i].flagging_no_one + done[i].flagging_everyone
            results = [percent(done[i].estimate.gap), percent(errors[i]), str(constant)]
        rows.append([threshold(study.rho(strictness)), str(counts[i]), *results])
    finding = f"The looser the test, the more {BLOCKS} pass: from {counts[0]} to all {counts[-1]}."
    if whole:
        finding = _finding(gaps, errors, counts, lazy) + FEWER * (beside is None)
        if beside is not None:
            finding = f"{CLIMBS if climbs(list(errors.values())) else NO_COST} {finding}"
    elif beside is not None:
        finding = "The sweep then lets each of its models go on until no step would improve it."
    return Figure(Chart(x, y, marks), finding, rows)


def climbs(errors: Sequence[float]) -> bool:
    """Whether any setting is clearly worse than a stricter one. `errors` run from strict to loose."""
    return any(verdict(looser, stricter) == "worse" for stricter, looser in combinations(errors, 2))


def _settings_axis(study: Study) -> Axis:
    plain = {0: "strict", len(SWEEP) - 1: "loose"}
    ticks = [(i, say(plain.get(i, ""), threshold(study.rho(SWEEP[i])))) for i in range(0, len(SWEEP), 3)]
    title = say(
        "Strictness; grey bars count the blocks that pass", "Threshold ρ; grey bars count passing atoms"
    )
    return Axis(-0.6, len(SWEEP) - 0.4, ticks, title, grid=False)


def _strip(counts: list[int], y: Axis) -> list[Mark]:
    tops = [y.low - 0.62 * y.low * count / max(counts) for count in counts]
    boxes = Boxes([(i - 0.4, i + 0.4, y.low, top) for i, top in enumerate(tops)], "held")
    labels = [Label(i, top, str(counts[i]), "muted", "top center", 3, 10) for i, top in enumerate(tops)]
    return [boxes, *labels]


def _papers_setting(study: Study, y: Axis) -> list[Mark]:
    if not printed(study.table):
        return []
    # On the other tables the paper's ρ passes every block, as having no test does.
    x = SWEEP.index(OPENING) if study.table.is_crime else len(SWEEP) - 1
    text = say("The paper’s setting", "The paper’s ρ")
    return [
        Line([x, x], [0, y.high], "paper", width=1.25),
        Label(x, y.high, text, "paper", "bottom right" if study.table.is_crime else "bottom left", 4, 12),
    ]


def _curve(points: Points, name: str, colour: str, symbol: Symbol, *, above: bool) -> list[Mark]:
    if not points:
        return []
    x, y = list(points), list(points.values())
    hints = [f"{name} {percent(value)}" for value in y]
    label = Label(x[-1], y[-1], name, colour, "top center" if above else "bottom center", 9)
    return [Line(x, y, colour), Dots(x, y, colour, hints, symbol, 8), label]


def _finding(gaps: Points, errors: Points, counts: list[int], lazy: DoNothing) -> str:
    first, last, best = min(errors), max(errors), min(errors.values())
    gap_first, gap_last = (percent(gaps.get(i, math.nan)) for i in (first, last))
    sentence = (
        f"From a strict test to none, the gap goes from {gap_first} to {gap_last} "
        f"and the error from {percent(errors[first])} to {percent(errors[last])}. "
    )
    if percent(best) == percent(lazy.error) or best > lazy.error:
        sentence += f"None of the {len(counts)} settings beats {lazy.doing} ({percent(lazy.error)})."
    else:
        sentence += f"The lowest error is {percent(best)}, against {percent(lazy.error)} for {lazy.doing}."
    if empty := counts.count(0):
        sentence += f" At {empty} of the settings nothing passes, so nothing is trained."
    return sentence
