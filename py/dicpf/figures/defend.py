"""A defence at rising levels of noise: how the attacker fares in each draw, and what the models pay."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicpf.arrays import Floats
from dicpf.evaluation.audits import Defence, Defended
from dicpf.figures.chart import Axis, Chart, Dots, Figure, Label, Mark, Symbol, percent_axis, strokes
from dicpf.figures.leak import AUC
from dicpf.figures.leak_order import auc_words
from dicpf.figures.words import BLOCK, percent, say, spelled

LEVELS = ("No noise", "Light noise", "Medium noise", "Heavy noise")
# Each cost's field in `Defended`, its name, its colour and its symbol.
COSTS: tuple[tuple[str, str, str, Symbol], ...] = (
    ("gaps", "gap", "gap", "diamond"),
    ("errors", "error", "error", "circle"),
    ("flagged_shares", "flagged", "ink", "square"),
)
MARGINS = (4, 20, 26, 12)
# An AUC below this ranks the group clearly last.
UPSIDE_DOWN = 0.4
# An AUC this near to one half is called a coin's, and a gap that grows by this much has widened.
COIN_LIKE, WIDER = 0.1, 0.05


def median(values: Floats) -> float:
    """Of the draws in which the value is defined; NaN when there is none."""
    known = _known(values)
    return (known[len(known) // 2] + known[(len(known) - 1) // 2]) / 2 if known else float("nan")


def figures(results: Sequence[Defended], lazy: float) -> dict[str, Figure]:
    """`results` has one item for each of LEVELS, or none before a run. `lazy` is flagging no one's error."""
    names = [_name(level, result.defence) for level, result in zip(LEVELS, results, strict=False)] or LEVELS
    return {"defend-attack": _attack(names, results), "defend-costs": _costs(names, results, lazy)}


def _known(values: Floats) -> list[float]:
    return sorted(values[~np.isnan(values)].tolist())


def _name(level: str, defence: Defence) -> str:
    if not defence.level:
        return level
    if defence.kind == "flip":
        return f"{level}: {defence.level:.0%} of decisions flipped"
    lies = f"{percent(defence.flipped)} of answers flipped"
    return f"{level}: {say(lies, f'ε = {defence.level:g}')}"


def _chart(x: Axis, names: Sequence[str], marks: list[Mark], line: float, text: str) -> Chart:
    """Level i fills the band from y = −i down to −i − 1, under a dashed line's label."""
    headings = [Label(x.low, -index - 0.14, name) for index, name in enumerate(names)]
    bands = strokes([(line, line, -index - 0.27, -index - 0.98) for index in range(len(names))], "muted")
    dashed = replace(bands, width=1.25, dashed=True)
    label = Label(
        line, 0.12, text, "muted", "middle center" if x.place(line) > 0.12 else "middle right", size=12
    )
    return Chart(x, Axis(-len(names), 0.24, grid=False), [dashed, *marks, *headings, label], MARGINS)


def _attack(names: Sequence[str], results: Sequence[Defended]) -> Figure:
    marks: list[Mark] = []
    rows = [["Defence", f"{AUC}: median", "Lowest", "Highest", "Draws with a pattern"]]
    for index, (name, result) in enumerate(zip(names, results, strict=False)):
        aucs, middle, y = _known(result.aucs), median(result.aucs), -index - 0.48
        if not aucs:
            marks.append(Label(0, y, "no pattern to read", "muted", size=12))
            rows.append([name, "", "", "", "0"])
            continue
        hints = [auc_words(auc) for auc in aucs]
        side = "middle left" if middle > 0.7 or 0.3 < middle < 0.5 else "middle right"  # clear of the coin
        marks += [
            Dots(aucs, [y] * len(aucs), "model", hints, size=11, opacity=0.45),
            strokes([(middle, middle, y + 0.14, y - 0.38)], "model", width=2),
            Label(middle, y - 0.3, f"{say('typical', 'median')} {auc_words(middle)}", "model", side, 6, 12),
        ]
        rows.append([name, auc_words(middle), hints[0], hints[-1], str(len(aucs))])
    ticks = [(quarter / 4, say(f"{25 * quarter}%", f"{quarter / 4:g}")) for quarter in range(5)]
    chart = _chart(Axis(0, 1, ticks, f"{AUC} of the first attacker"), names, marks, 0.5, "A coin")
    return Figure(chart, _attack_finding(results), rows)


def _attack_finding(results: Sequence[Defended]) -> str:
    if not results:
        return "Each dot will be one draw of the noise. The nearer to the coin, the less the attacker learns."
    read = [(level, result) for level, result in zip(LEVELS, results, strict=True) if _known(result.aucs)]
    if not read:
        return "There is no pattern to read at this strictness, with noise or without."
    medians = {level.lower(): median(result.aucs) for level, result in read}
    ends = dict.fromkeys([next(iter(medians)), next(reversed(medians))])
    steps = " and ".join(f"{auc_words(medians[level])} with {level}" for level in ends)
    sentence = f"{_stopped_by(medians)} {say('Its typical score', 'Its median AUC')} is {steps}."
    if turned := sum(int((result.aucs < UPSIDE_DOWN).sum()) for result in results):
        draws = "one draw" if turned == 1 else f"{spelled(turned)} draws"
        sentence += f" In {draws} its order is upside down, not hidden."
    return sentence


def _stopped_by(medians: dict[str, float]) -> str:
    level = next((level for level, auc in medians.items() if abs(auc - 0.5) < COIN_LIKE), None)
    if level is None:
        return "No amount tried brings the attack near a coin."
    if level == LEVELS[0].lower():
        return "The attack is near a coin even without noise."
    return f"It takes {level} to bring the attack near a coin."


def _costs(names: Sequence[str], results: Sequence[Defended], lazy: float) -> Figure:
    highest = [value for result in results for cost in COSTS for value in _known(getattr(result, cost[0]))]
    # The room on the right is for the labels.
    x = percent_axis([1.4 * max([lazy, *highest])], f"{say('Typical', 'Median')} draw, and the range of all")
    marks = [mark for lane in range(len(COSTS)) for mark in _cost_marks(results, lane)]
    header = ["Defence", *(f"{name.capitalize()}: median (range)" for _, name, _, _ in COSTS)]
    rows = [
        [name, *(_spread(getattr(result, field)) for field, *_ in COSTS)]
        for name, result in zip(names, results, strict=False)
    ]
    empty = [index for index, result in enumerate(results) if not _known(result.errors)]
    marks += [Label(0, -index - 0.48, f"no {BLOCK} is sent", "muted", size=12) for index in empty]
    chart = _chart(x, names, marks, lazy, "Error of flagging no one")
    return Figure(chart, _cost_finding(results, lazy), [header, *rows])


def _cost_marks(results: Sequence[Defended], lane: int) -> list[Mark]:
    field, name, colour, symbol = COSTS[lane]
    draws = {-index - 0.38 - 0.2 * lane: getattr(result, field) for index, result in enumerate(results)}
    points = [(y, median(values), _known(values)) for y, values in draws.items() if _known(values)]
    if not points:
        return []
    return [
        strokes([(known[0], known[-1], y, y) for y, _, known in points], colour, width=3, opacity=0.35),
        Dots([middle for _, middle, _ in points], [y for y, _, _ in points], colour, symbol=symbol, size=8),
        *(
            Label(known[-1], y, f"{name} {percent(middle)}", colour, gap=8, size=12)
            for y, middle, known in points
        ),
    ]


def _spread(values: Floats) -> str:
    known = _known(values)
    return f"{percent(median(values))} ({percent(known[0])} to {percent(known[-1])})" if known else ""


def _change(before: Floats, after: Floats) -> str:
    old, new = percent(median(before)), percent(median(after))
    return f"stays at {old}" if old == new else f"goes from {old} to {new}"


def _cost_finding(results: Sequence[Defended], lazy: float) -> str:
    baseline = f"Flagging no one has no gap, and an error of {percent(lazy)}."
    trained = [
        (level, result) for level, result in zip(LEVELS, results, strict=False) if _known(result.errors)
    ]
    if len(trained) < 2:
        return f"Too little is sent to compare the models. {baseline}" if results else baseline
    (first, before), (last, after) = trained[0], trained[-1]
    gap, error = _change(before.gaps, after.gaps), _change(before.errors, after.errors)
    widens = median(after.gaps) - median(before.gaps) > WIDER
    return (
        f"{'The noise widens the gap. ' if widens else ''}From {first.lower()} to {last.lower()}, "
        f"the gap {gap} and the error {error}. Flagging no one has an error of {percent(lazy)}."
    )
