"""A defence at rising levels of noise: how the attacker fares in each draw, and what the models pay."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from dicpf.arrays import Floats
from dicpf.evaluation.audits import Defence, Defended
from dicpf.evaluation.luck import SHUFFLES, median
from dicpf.figures.chart import Axis, Chart, Dots, Figure, Label, Mark, Symbol, percent_axis, strokes
from dicpf.figures.leak import AUC
from dicpf.figures.leak_order import auc_words, hidden_words
from dicpf.figures.words import BLOCK, DoNothing, percent, say
from dicpf.table import Table

LEVELS = ("No noise", "Light noise", "Medium noise", "Heavy noise")
# Each cost's field in `Defended`, its name, its colour and its symbol.
COSTS: tuple[tuple[str, str, str, Symbol], ...] = (
    ("gaps", "gap", "gap", "diamond"),
    ("errors", "error", "error", "circle"),
    ("flagged_shares", "flagged", "ink", "square"),
)
TYPICAL = say("Typical", "Median")
MARGINS = (4, 20, 26, 12)
WIDER = 0.05  # a gap that grows by this much has widened


def figures(table: Table, results: Sequence[Defended], lazy: DoNothing) -> dict[str, Figure]:
    """`results` has one item for each of LEVELS that is finished."""
    names = [_name(level, result.defence) for level, result in zip(LEVELS, results, strict=False)]
    names += LEVELS[len(names) :]
    return {"defend-attack": _attack(table, names, results), "defend-costs": _costs(names, results, lazy)}


def _known(values: Floats) -> list[float]:
    return sorted(values[~np.isnan(values)].tolist())


def _name(level: str, defence: Defence) -> str:
    if not defence.level:
        return level
    if defence.kind == "flip":
        return f"{level}: {defence.level:.0%} of decisions flipped"
    lies = f"{percent(defence.flipped)} of answers flipped"
    return f"{level}: {say(lies, f'ε = {defence.level:g}')}"


def _chart(
    x: Axis, names: Sequence[str], marks: list[Mark], line: float, text: str, depth: float = 0.98
) -> Chart:
    """Level i fills the band from y = −i down to −i − 1, under a dashed line's label."""
    headings = [Label(x.low, -index - 0.14, name) for index, name in enumerate(names)]
    bands = strokes([(line, line, -index - 0.27, -index - depth) for index in range(len(names))], "muted")
    dashed = replace(bands, width=1.25, dashed=True)
    label = Label(
        line, 0.12, text, "muted", "middle center" if x.place(line) > 0.12 else "middle right", size=12
    )
    return Chart(x, Axis(-len(names), 0.24, grid=False), [dashed, *marks, *headings, label], MARGINS)


def _attack(table: Table, names: Sequence[str], results: Sequence[Defended]) -> Figure:
    marks: list[Mark] = []
    rows = [["Defence", f"{AUC}: median", "Lowest", "Highest", "Shuffled columns", "Of those, as good"]]
    for index, (name, result) in enumerate(zip(names, results, strict=False)):
        luck, y = result.luck, -index - 0.4
        aucs, controls, middle = _known(luck.aucs), _known(luck.controls), median(luck.aucs)
        if not aucs:
            marks.append(Label(0, y, "no pattern to read", "muted", size=12))
            rows.append([name, *[""] * 5])
            continue
        hints = [auc_words(auc) for auc in aucs]
        shuffled = [f"A shuffled column: {auc_words(auc)}" for auc in controls]
        marks += [
            Dots(controls, [y - 0.2] * len(controls), "muted", shuffled, "diamond", 7, opacity=0.6),
            Dots(aucs, [y] * len(aucs), "model", hints, size=11, opacity=0.45),
            strokes([(middle, middle, y + 0.1, y - 0.1)], "model", width=2),
            Label(
                1, y - 0.42, f"{TYPICAL} {auc_words(middle)}: {luck.verdict}", "model", "middle left", 0, 12
            ),
        ]
        spread = _spread(luck.controls, auc_words)
        rows.append([name, auc_words(middle), hints[0], hints[-1], spread, f"{luck.matched} of {SHUFFLES}"])
    ticks = [(quarter / 4, say(f"{25 * quarter}%", f"{quarter / 4:g}")) for quarter in range(5)]
    chart = _chart(Axis(0, 1, ticks, f"{AUC} of the first attacker"), names, marks, 0.5, "A coin", 0.68)
    return Figure(chart, _attack_finding(table, results), rows)


def _attack_finding(table: Table, results: Sequence[Defended]) -> str:
    if len(results) < len(LEVELS):
        return "Each round dot will be one draw of the noise, and each grey diamond a shuffled column."
    read = [(level, each.luck) for level, each in zip(LEVELS, results, strict=True) if _known(each.luck.aucs)]
    if not read:
        return "There is no pattern to read at this strictness, with noise or without."
    turns = [next(run) for _, run in groupby(read, lambda pair: pair[1].verdict)]
    (level, luck), *later = turns
    sentences = [hidden_words(table), f"With {level.lower()} the first attacker {luck}."]
    sentences += [f"With {level.lower()} it {luck}." for level, luck in later]
    return " ".join(sentences if later else [*sentences, "No amount tried changes that."])


def _costs(names: Sequence[str], results: Sequence[Defended], lazy: DoNothing) -> Figure:
    highest = [value for result in results for cost in COSTS for value in _known(getattr(result, cost[0]))]
    # The room on the right is for the labels.
    x = percent_axis([1.4 * max([lazy.error, *highest])], f"{TYPICAL} draw, and the range of all")
    marks = [mark for lane in range(len(COSTS)) for mark in _cost_marks(results, lane)]
    header = ["Defence", *(f"{name.capitalize()}: median (range)" for _, name, _, _ in COSTS)]
    rows = [
        [name, *(_spread(getattr(result, field)) for field, *_ in COSTS)]
        for name, result in zip(names, results, strict=False)
    ]
    empty = [index for index, result in enumerate(results) if not _known(result.errors)]
    marks += [Label(0, -index - 0.48, f"no {BLOCK} is sent", "muted", size=12) for index in empty]
    chart = _chart(x, names, marks, lazy.error, f"Error of {lazy.doing}")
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


def _spread(values: Floats, words: Callable[[float], str] = percent) -> str:
    known = _known(values)
    return f"{words(median(values))} ({words(known[0])} to {words(known[-1])})" if known else ""


def _change(before: Floats, after: Floats) -> str:
    old, new = percent(median(before)), percent(median(after))
    return f"stays at {old}" if old == new else f"goes from {old} to {new}"


def _cost_finding(results: Sequence[Defended], lazy: DoNothing) -> str:
    baseline = f"{lazy.doing.capitalize()} has no gap, and an error of {percent(lazy.error)}."
    trained = [
        (level, result) for level, result in zip(LEVELS, results, strict=False) if _known(result.errors)
    ]
    if len(results) < len(LEVELS):
        return baseline
    if len(trained) < 2:
        return f"Too little is sent to compare the models. {baseline}"
    (first, before), (last, after) = trained[0], trained[-1]
    gap, error = _change(before.gaps, after.gaps), _change(before.errors, after.errors)
    widens = median(after.gaps) - median(before.gaps) > WIDER
    return (
        f"{'The noise widens the gap. ' if widens else ''}From {first.lower()} to {last.lower()}, "
        f"the gap {gap} and the error {error}. "
        f"{lazy.doing.capitalize()} has an error of {percent(lazy.error)}."
    )
