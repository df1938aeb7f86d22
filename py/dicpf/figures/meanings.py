"""Which kind of fair? The dots under two cut-offs, and each aim's counts for the two groups."""

import math
from dataclasses import replace

from dicpf.evaluation.aims import AIMS, CUTS, NEAR, CutPairs, cuts_of
from dicpf.evaluation.sample import Sample
from dicpf.figures import strips
from dicpf.figures.bars import Bar, bar_chart
from dicpf.figures.chart import Figure, Label
from dicpf.figures.words import listed, percent, say

NAMES = {
    "shares": say("equal shares", "demographic parity"),
    "mistakes": say("equal mistakes", "equalised odds"),
    "meaning": say("the same meaning", "predictive parity"),
}
RATES = {
    "flagged": say("Equal shares: flagged", "Parity: flagged"),
    "false_positive": say("Equal mistakes: wrongly flagged", "Equalised odds: false positives"),
    "false_negative": say("Equal mistakes: missed", "Equalised odds: false negatives"),
    "precision": say("Same meaning: flags that are right", "Predictive parity: precision"),
}
SIDES = ((1, "group"), (0, "others"))
BAND = 3.35  # the height that `bar_chart` gives a name and two bars


def stops() -> list[dict[str, str]]:
    return [{"value": f"{cut:g}", "label": f"{cut:.2f}"} for cut in CUTS]


def figures(sample: Sample, pairs: CutPairs, pair: int, aim: str | None) -> dict[str, Figure]:
    """`aim` is the one that the pair was chosen for, if a button chose it."""
    dots = strips.placed(sample, sample.chances, strips.CHANCE_AXIS)
    cut = strips.flagged(dots, strips.place(strips.CHANCE_AXIS, cuts_of(pair)), pairs.scores, pair)
    table = strips.counts_table(sample, pairs.scores, pair)
    return {
        "meanings-strips": Figure(None, _price(pairs, pair), table, replace(cut, readouts=())),
        "meanings-aims": _aims(sample, pairs, pair, _verdict(pairs, pair, aim)),
    }


def _price(pairs: CutPairs, pair: int) -> str:
    error, lazy = float(pairs.scores.errors[pair]), pairs.do_nothing_error
    worth = "a useful model" if pairs.useful[pair] else "of little use" if error < lazy else "of no use"
    return f"The error is {percent(error)}, against {percent(lazy)} for doing nothing: this is {worth}."


def _aims(sample: Sample, pairs: CutPairs, pair: int, finding: str) -> Figure:
    words = sample.table.wording
    groups, marks, rows = [], [], [["Rate", words.group, words.others, "Points apart"]]
    for index, (rate, name) in enumerate(RATES.items()):
        part, whole = (counts[pair].tolist() for counts in pairs.fractions[rate])
        shares, apart = pairs.rates[rate][pair].tolist(), float(pairs.differences[rate][pair])
        texts = [
            f"{part[i]:,} of {whole[i]:,}: {percent(shares[i])}" if whole[i] else "none to count"
            for i, _ in SIDES
        ]
        bars = [
            Bar(shares[i] if whole[i] else 0, colour, text)
            for (i, colour), text in zip(SIDES, texts, strict=True)
        ]
        points = "" if math.isnan(apart) else f"{100 * apart:.1f}"
        sign, colour = ("✓", "pass") if apart <= NEAR else ("✗", "ink")
        marks.append(Label(1, -0.7 - BAND * index, f"{sign} {points}", colour, "middle left", gap=-14))
        groups.append((name, bars))
        rows.append([name, *texts, points])
    title = f"Beside each ✓ or ✗: how many points apart. Up to {100 * NEAR:.0f} counts as equal"
    return Figure(bar_chart(groups, title, marks), finding, rows)


def _verdict(pairs: CutPairs, pair: int, aim: str | None) -> str:
    met = pairs.met(pair)
    unmet = [NAMES[each] for each in AIMS if each not in met]
    if not unmet:
        state = "All three aims are met" + ("." if pairs.useful[pair] else ", but not by a useful model.")
    elif met:
        state = f"Met: {listed([NAMES[each] for each in met])}. Not met: {listed(unmet)}."
    else:
        state = "None of the three aims is met."
    if aim in AIMS and aim not in met:
        return f"No two cut-offs meet that aim on these rows, and these come nearest. {state}"
    if aim != "all":
        return state
    if not pairs.useful.any():
        return f"On this table no cut-offs make a useful model. {state}"
    if not unmet:
        return f"{state} That takes groups with much the same outcomes, or luck in small counts."
    return (
        f"Of {len(pairs.useful):,} pairs of cut-offs, {pairs.useful.sum():,} make a useful model, and none "
        f"of those meets all three aims. This one comes nearest. {state}"
    )
