"""The paper's Figures 2 to 5, drawn from the findings of the same names. An undefined figure is NaN."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from dicpf.figures.bars import Bar, bar_chart
from dicpf.figures.chart import (
    Axis,
    Boxes,
    Chart,
    Dots,
    Figure,
    Label,
    Line,
    Mark,
    percent_axis,
    round_ticks,
    strokes,
)
from dicpf.figures.words import decimal, listed, percent

Found: TypeAlias = Mapping[str, Any]

ACCURACY = "Share of the private column guessed right"
LABEL_ROOM = 0.055  # the least distance between two curves' labels, as a share of the height
# A trend's curves: the key in a row, the label, the colour, and whether it is dashed.
CURVES = (
    ("fixed_share_gap", "Gap, share fixed", "gap", True),
    ("gap", "Gap", "gap", False),
    ("error", "Error", "error", False),
    ("flagged", "Flagged", "muted", False),
)


def figure2(found: Found) -> Figure:
    rows, line = found["genetic"], found["papers_line"]
    groups = [_attack(name, row) for name, row in rows.items()] + [_lazy(found)]
    scores = [row["accuracy"] for row in rows.values() if not math.isnan(row["accuracy"])]
    finding = f"The attack scores from {percent(min(scores))} to {percent(max(scores))}"
    if above := found["above_random_flags"]:
        finding += f", and more than on random flags only for {listed(above)}."
    else:
        finding += ", and on no model more than on random flags."
    chart = bar_chart(groups, ACCURACY)
    if line and not math.isnan(line):
        over = found["over_that_line"]
        finding += f" It passes the paper’s {line:.0%} for {listed(over) or 'none'}."
        bars = [box for mark in chart.marks if isinstance(mark, Boxes) for box in mark.boxes]
        claim: list[Mark] = [
            strokes([(line, line, bottom - 0.1, top + 0.1) for *_, bottom, top in bars], "paper"),
            Label(line, 0, f"The paper’s {line:.0%}", "paper", "top center", gap=2, size=12),
        ]
        chart = replace(chart, marks=[*chart.marks, *claim], margins=(20, *chart.margins[1:]))
    return Figure(chart, finding, _attack_table(rows))


def figure3(found: Found) -> Figure:
    genetic, pattern = found["genetic"], found["pattern"]
    groups = [_attack(f"Genetic, {name}", row) for name, row in genetic.items()]
    for name, row in pattern.items():
        colour = "held" if name == "shuffled column" else "model"
        groups.append((f"Pattern, {name}", [_bar(row["accuracy"], colour, "no pattern to read")]))
    more = "more" if found["genetic_finds_more_when_filtered"] else "no more"
    finding = (
        f"The genetic attack finds {more} with the filter ({percent(genetic['filtered']['accuracy'])}) than "
        f"without ({percent(genetic['unfiltered']['accuracy'])}). With it, the pattern attack has an AUC of "
        f"{decimal(pattern['filtered']['auc'], 2)}, against {decimal(pattern['shuffled column']['auc'], 2)} "
        "on shuffled columns."
    )
    table = _attack_table({f"Genetic, {name}": row for name, row in genetic.items()})
    table += [[f"Pattern, {name}", decimal(row["accuracy"]), "", "", ""] for name, row in pattern.items()]
    return Figure(bar_chart([*groups, _lazy(found)], ACCURACY), finding, table)


def _bar(accuracy: float, colour: str, absent: str = "") -> Bar:
    return (
        Bar(0, colour, absent)
        if math.isnan(accuracy)
        else Bar(accuracy, colour, percent(accuracy), inside=True)
    )


def _attack(name: str, row: Found) -> tuple[str, list[Bar]]:
    colour = "held" if name == "random flags" else "model"
    title = name if name.startswith("z-") else name[0].upper() + name[1:]
    about = f"{title}: error {percent(row['error'], 0)}, flags {percent(row['flagged'])}"
    return about, [_bar(row["accuracy"], colour, "nothing to attack")]


def _lazy(found: Found) -> tuple[str, list[Bar]]:
    return "The lazy guess", [_bar(found["lazy_guess"], "held")]


def _attack_table(rows: Found) -> list[list[str]]:
    keys = "accuracy", "gap", "error", "flagged"
    header = ["Attacked", *(key.capitalize() for key in keys)]
    return [header, *([name, *(decimal(row[key]) for key in keys)] for name, row in rows.items())]


def _trend(found: Found, by: str, across: str, letter: str, title: str) -> Figure:
    rows = list(found[by].values())
    counts = [row[across] for row in rows]
    low, high = min(counts), max(*counts, min(counts) + 1)
    room = (high - low) / 40
    x = Axis(low - room, high + room, [(tick, f"{tick:g}") for tick in round_ticks(low, high)], title)
    y = percent_axis([row[key] for row in rows for key, *_ in CURVES if row[key] >= 0], "Mean on test rows")
    marks: list[Mark] = []
    ceiling = y.high
    for key, text, colour, dashed in sorted(CURVES, key=lambda curve: -rows[-1][curve[0]]):
        defined = [(row[across], row[key]) for row in rows if not math.isnan(row[key])]
        xs, ys = [count for count, _ in defined], [value for _, value in defined]
        if defined:
            ceiling = min(ys[-1], ceiling - LABEL_ROOM * (y.high - y.low))
            marks += [
                Line(xs, ys, colour, dashed=dashed),
                Label(x.high, ceiling, text, colour, gap=4, size=12),
            ]
            marks += [Dots(xs, ys, colour, size=5)] * (key == "gap")
    first, last = rows[0], rows[-1]
    finding = (
        f"From {letter} = {first[across]:.3g} to {last[across]:.3g} the gap goes from "
        f"{percent(first['gap'])} to {percent(last['gap'])}, and the share flagged from "
        f"{percent(first['flagged'])} to {percent(last['flagged'])}. With that share fixed at "
        f"{percent(found['fixed_share'])}, the gap "
        f"{'rises' if found['rises_at_a_fixed_share'] else 'shows no clear rise'}."
    )
    table = [[by.capitalize(), letter, *(text for _, text, *_ in CURVES)]]
    table += [
        [name, f"{row[across]:.3g}", *(decimal(row[key]) for key, *_ in CURVES)]
        for name, row in found[by].items()
    ]
    return Figure(Chart(x, y, marks, margins=(10, 96, 26, 42)), finding, table)


# By the finding's name: what draws it, and how high.
FIGURES: dict[str, tuple[Callable[[Found], Figure], int]] = {
    "figure2": (figure2, 430),
    "figure3": (figure3, 290),
    "figure4": (lambda found: _trend(found, "penalty", "nonzero", "z", "Nonzero coefficients, z"), 320),
    "figure5": (lambda found: _trend(found, "rho", "atoms", "k", "Atoms sent, k"), 320),
}
