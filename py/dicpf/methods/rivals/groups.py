"""How the two groups differ on average, which is all that most of the rivals read of the private column."""

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.errors import DicpfError
from dicpf.methods.method import Trial
from dicpf.numerics.linear import weighted_sum


def contrast(group: Bools) -> Floats:
    """A weight for each row, such that `contrast @ values` is the group's mean less the others'."""
    members = group_size(group)
    return np.where(group, 1 / members, -1 / (len(group) - members))


def mean_difference(trial: Trial) -> Floats:
    """δ: the group's mean features less the others'."""
    return weighted_sum(contrast(trial.group), trial.features)


def group_size(group: Bools) -> int:
    if group.all() or not group.any():
        raise DicpfError("It needs training rows from both groups.")
    return int(group.sum())
