"""What the two fair PCA methods share: leading eigenvectors, and how many of them to keep."""

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.methods.method import Knob

PENALTY = 1.0
KNOB = Knob("summaries kept", (49, 20, 9, 5, 3, 2, 1), default=9, symbol="k")


def ranked(matrix: Floats) -> Floats:
    """A symmetric matrix's eigenvectors as rows, strongest first."""
    return np.ascontiguousarray(np.linalg.eigh(matrix).eigenvectors.T[::-1])


def checked(count: float, features: int) -> int:
    """Keeping every direction would hide nothing."""
    if count >= features:
        raise DicpfError(f"It needs at least {count + 1:g} features, and this table has {features}.")
    return int(count)
