"""Names for the kinds of array that the method passes around, and their way into JSON."""

import math
from typing import Any, TypeAlias

import numpy as np

Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
Bools: TypeAlias = np.ndarray[Any, np.dtype[np.bool_]]
Ints: TypeAlias = np.ndarray[Any, np.dtype[np.integer[Any]]]


def for_json(value: Any) -> Any:
    """Only JSON's own types. An undefined figure, or an infinite threshold, becomes None."""
    if isinstance(value, np.ndarray | np.generic):
        return for_json(value.tolist())
    if hasattr(value, "_asdict"):  # a named tuple
        return for_json(value._asdict())
    if isinstance(value, dict):
        return {key: for_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [for_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
