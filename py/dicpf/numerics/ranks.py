"""Places in an order, with ties shared out so that the table's own order never counts."""

import numpy as np

from dicpf.arrays import Bools, Floats


def share_below(values: Floats, among: Floats) -> Floats:
    """For each value, the share of `among` that it exceeds, a tie counting half."""
    ladder = np.sort(among)
    return (ladder.searchsorted(values, "left") + ladder.searchsorted(values, "right")) / (
        2 * len(ladder) or 1
    )


def hits(scores: Floats, marked: Bools) -> Floats:
    """How many marked rows are among the highest, taking as many as are marked: (…, rows) → (…)."""
    count = int(marked.sum())
    cut = np.partition(scores, -count)[..., -count, None]
    above, tied = scores > cut, scores == cut
    return (above & marked).sum(-1) + (tied & marked).sum(-1) / tied.sum(-1) * (count - above.sum(-1))


def wins(scores: Floats, marked: Bools) -> Floats:
    """The AUC, times the number of marked rows: (k, rows) → (k)."""
    return np.array([share_below(each[marked], each[~marked]).sum() for each in scores])
