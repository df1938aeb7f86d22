"""The rows in each attacker's order: first as the attacker sees them, then with the true group revealed."""

from collections.abc import Callable, Sequence

import numpy as np

from dicpf.arrays import Floats
from dicpf.evaluation.audits import Attacks, Ranked
from dicpf.evaluation.ranking import order
from dicpf.figures.chart import Axis, Boxes, Chart, Figure, Label, Line, Mark
from dicpf.figures.words import BLOCK, BLOCKS, OFFICES, decimal, percent, say
from dicpf.table import Table

ATTACKERS = (f"First attacker: knows the {OFFICES}’ rows", f"Second attacker: sees only the {BLOCKS} sent")
COLUMNS = 40
FILLED = 0.86  # of a column's width
PITCH = 1.45  # from one attacker's lane to the next; a lane is 1 high

# Gives, for each row in the attacker's order, a height from 0 to 1.
Heights = Callable[[Floats], Floats]


def figures(table: Table, blocks: int, audit: Attacks | None) -> dict[str, Figure]:
    """`table.group` is the column that was hidden, and `blocks` the number tested."""
    rankings: Sequence[Ranked | None] = (
        list(audit.rankings.values()) if audit and audit.rankings else [None, None]
    )
    scores = [ranked.scores if ranked and not ranked.is_blank else None for ranked in rankings]
    blank = "no pattern to read" if audit else "not run yet"
    absent = ["no column fits the pattern" if ranked else blank for ranked in rankings]
    veiled = _figure(table, scores, absent, "model", _rescaled, _what_was_seen(table, blocks, audit))
    members = table.group.astype(float)
    truth = _what_was_found(table, audit) if audit and audit.rankings else veiled.finding
    revealed = _figure(table, scores, absent, "group", lambda score: members[order(score)], truth)
    return {"leak-order": veiled, "leak-truth": revealed}


def auc_words(auc: float) -> str:
    return say(percent(auc), decimal(auc, 3))


def hidden_words(table: Table) -> str:
    return f"The {OFFICES} hide {table.wording.private}."


def _rescaled(scores: Floats) -> Floats:
    return (scores[order(scores)] - scores.min()) / np.ptp(scores)


def _figure(
    table: Table, scores: list[Floats | None], absent: list[str], colour: str, heights: Heights, finding: str
) -> Figure:
    rows = len(table.group)
    edges = np.unique(np.linspace(0, rows, COLUMNS + 1).round().astype(int))
    spans = list(zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True))
    lanes = [None if score is None else np.add.reduceat(heights(score), edges[:-1]) for score in scores]
    shares = [None if lane is None else (lane / np.diff(edges)).tolist() for lane in lanes]
    marks: list[Mark] = []
    for index, lane in enumerate(shares):
        floor = -PITCH * index
        marks += [Boxes([(0, rows, floor, floor + 1)], "wash"), Label(0, floor + 1.14, ATTACKERS[index])]
        if lane is None:
            marks.append(Label(rows / 2, floor + 0.5, absent[index], "muted", "middle center", size=12))
        else:
            marks += [_columns(spans, lane, floor, colour), *_cut(table, floor)]
    ends = [(0.12 * rows, "most likely"), (0.88 * rows, "least likely")]
    x = Axis(0, rows, ends, f"All {rows:,} {table.wording.rows}, in the attacker’s order", grid=False)
    measure = "share truly in the group" if colour == "group" else "the score that the attacker gives them"
    chart = Chart(x, Axis(-PITCH, 1.3, title=f"Height: {measure}", grid=False), marks, (4, 8, 26, 8))
    body = [
        [f"{start + 1:,} to {end:,}", *(percent(lane[index]) if lane else "" for lane in shares)]
        for index, (start, end) in enumerate(spans if any(shares) else [])
    ]
    return Figure(chart, finding, [["Places in the order", *ATTACKERS], *body])


def _columns(spans: list[tuple[int, int]], shares: list[float], floor: float, colour: str) -> Boxes:
    drawn = [(start, end, share) for (start, end), share in zip(spans, shares, strict=True) if share]
    boxes = [(start, start + FILLED * (end - start), floor, floor + share) for start, end, share in drawn]
    hints = [f"Places {start + 1:,} to {end:,}: {percent(share)}" for start, end, share in drawn]
    return Boxes(boxes, colour, hints)


def _cut(table: Table, floor: float) -> list[Mark]:
    members = int(table.group.sum())
    side = "middle right" if table.group.mean() < 0.5 else "middle left"
    return [
        Line([members, members], [floor, floor + 1], "ink", width=1.25, dashed=True),
        Label(members, floor + 0.9, f"top {members:,}", side=side, gap=6, size=12),
    ]


def _what_was_seen(table: Table, blocks: int, audit: Attacks | None) -> str:
    if audit is None:
        return f"Neither attacker is told the answer for any {table.wording.row}, or what any column means."
    if audit.sent in (0, blocks):
        which, remedy = ("Every", "Tighten") if audit.sent else ("No", "Loosen")
        return f"{which} {BLOCK} passes, so there is no pattern to read. {remedy} the test."
    seen = f"{hidden_words(table)} They sent {audit.sent:,} of their {blocks:,} {BLOCKS}."
    if all(ranked.is_blank for ranked in audit.rankings.values()):
        return f"{seen} Neither attacker finds a column that explains which."
    return f"{seen} The attackers worked from that and the public columns. Are they right?"


def _what_was_found(table: Table, audit: Attacks) -> str:
    members, share = int(table.group.sum()), float(table.group.mean())
    picks = f"Each attacker gets {members:,} picks to find the group’s {members:,} {table.wording.rows}."
    sentences = [hidden_words(table), picks]
    for name, ranked in zip(("The first attacker", "The second"), audit.rankings.values(), strict=True):
        if ranked.is_blank:
            sentences.append(f"{name} finds no column that fits the pattern.")
        else:
            verdict = f", and {ranked.luck.verdict}" if ranked.luck else ""
            sentences.append(f"{name} finds {ranked.found:,}{verdict}.")
    sentences.append(f"Picking at random would find about {round(members * share):,}.")
    if any(ranked.luck and ranked.luck.is_upside_down for ranked in audit.rankings.values()):
        larger = "; it bets on a small group, and this is the larger one" if share > 0.5 else ""
        sentences.append(f"An attacker has to guess which end is which{larger}.")
    return " ".join(sentences)
