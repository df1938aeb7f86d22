"""Rankings of the rows, in which a higher score means "more likely in the group"."""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError
from dicpf.numerics.ranks import hits, share_below


def auc(scores: Floats, *, group: Bools) -> float:
    """The chance that a member outranks a non-member, a tie counting half.

    0.5 is a coin, and less means that the ranking is upside down. NaN when either side is empty.
    """
    if group.all() or not group.any():
        return float("nan")
    return float(share_below(scores[group], scores[~group]).mean())


def order(scores: Floats) -> Ints:
    """Row numbers from the highest score to the lowest. Tied rows keep the table's order."""
    return np.argsort(-scores, kind="stable")


@dataclass(frozen=True)
class Verdict:
    """A ranking scored against the truth. The accuracies are those of its top rows, at the true share."""

    auc: float
    accuracy: float
    balanced_accuracy: float


def judge(scores: Floats, *, group: Bools) -> Verdict:
    """Rows that tie across the cut share its places, so that the table's order earns nothing."""
    members = int(group.sum())
    if members in (0, len(group)):
        raise DicpfError("A ranking can be scored only when some rows are in the group and some are not.")
    missed = members - float(hits(scores, group))  # as many outsiders take their places
    balanced = 1 - (missed / members + missed / (len(group) - members)) / 2
    return Verdict(auc(scores, group=group), 1 - 2 * missed / len(group), balanced)
