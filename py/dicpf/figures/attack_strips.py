"""The dots in the pattern attacker's order: first in one grey strip, as it sees them, and then revealed."""

from dataclasses import replace

import numpy as np

from dicpf.evaluation.audits import Ranked
from dicpf.evaluation.exposure import Exposure
from dicpf.evaluation.sample import Sample
from dicpf.figures import strips
from dicpf.figures.attack import unsorted
from dicpf.figures.chart import Axis, Figure, Readout
from dicpf.figures.words import BLOCK, percent
from dicpf.numerics.ranks import share_below

ORDER = Axis(0, 1, [(0, "least likely in the group"), (1, "most likely")], "The attacker’s order")
NO_PATTERN = f"There is no pattern to read: it takes some {BLOCK} that passes and some that does not."
NOTHING_FOUND = "No hidden column explains this pattern better than chance, so the attack has no order."


def figure(sample: Sample, known: Exposure, ranked: Ranked | None) -> Figure:
    """The counts are of the whole table, since the attacker needs no training rows."""
    if ranked is None or ranked.is_blank:
        return unsorted(sample, NOTHING_FOUND if ranked else NO_PATTERN)
    table, right = sample.table, ranked.verdict.accuracy
    members, rows = int(table.group.sum()), len(table.group)
    counts = [(ranked.found, members), (members - ranked.found, rows - members)]
    places = share_below(ranked.scores, ranked.scores)
    cut = np.sort(places)[-members]
    tallies = [f"{picked:,} of {size:,} picked" for picked, size in counts]
    dots = strips.placed(sample, places[sample.rows], ORDER)
    dots = strips.marked(dots, strips.place(ORDER, [cut, cut]), "picked", tallies, cut=True)
    readouts = [
        Readout("Attack", "model", percent(right), "right, given no true answers"),
        Readout("Proxy", "held", percent(known.most_accurate.accuracy), "right, given half of them"),
    ]
    finding = (
        f"It picks {members:,} {table.wording.rows}, and {ranked.found:,} of them really are in the group."
    )
    if ranked.luck:
        finding += f" It {ranked.luck}."
    names = table.wording.group, table.wording.others
    body = [[name, str(size), str(picked)] for name, (picked, size) in zip(names, counts, strict=True)]
    return Figure(None, finding, [["Group", "Rows", "Picked"], *body], replace(dots, readouts=readouts))
