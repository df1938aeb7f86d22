"""Rankings of the rows, in which a higher score means "more likely in the group"."""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.errors import DicpfError


def auc(scores: Floats, *, group: Bools) -> float:
    """The chance that a member outranks a non-member, a tie counting half.

    0.5 is a coin, and less means that the ranking is upside down. NaN when either side is empty.
    """
    members, others = scores[group], np.sort(scores[~group])
    if not len(members) or not len(others):
        return float("nan")
    beaten = others.searchsorted(members, "left") + others.searchsorted(members, "right")
    return float(beaten.mean()) / (2 * len(others))


def order(scores: Floats) -> Ints:
    """Row numbers from the highest score to the lowest. Tied rows keep the table's order."""
    return np.argsort(-scores, kind="stable")


def top(scores: Floats, share: float) -> Bools:
    """The guess of someone who knows the group's share: that share of the rows, from the top."""
    guess = np.zeros(len(scores), dtype=bool)
    guess[order(scores)[: round(share * len(scores))]] = True
    return guess


@dataclass(frozen=True)
class Verdict:
    """A ranking scored against the truth. The accuracies are those of its top rows, at the true share."""

    auc: float
    accuracy: float
    balanced_accuracy: float

    @property
    def is_reversed(self) -> bool:
        """The group came out nearer the bottom. The attacker cannot know that, so it is left as it is."""
        return self.auc < 0.5


def judge(scores: Floats, *, group: Bools) -> Verdict:
    """Rows that tie across the cut share its places, so that the table's order earns nothing."""
    members = int(group.sum())
    if members in (0, len(group)):
        raise DicpfError("A ranking can be scored only when some rows are in the group and some are not.")
    cut = np.sort(scores)[-members]
    above, tied = scores > cut, scores == cut
    found = float(group[above].sum() + group[tied].mean() * (members - above.sum()))
    missed = members - found  # as many outsiders take their places
    balanced = 1 - (missed / members + missed / (len(group) - members)) / 2
    return Verdict(auc(scores, group=group), 1 - 2 * missed / len(group), balanced)
