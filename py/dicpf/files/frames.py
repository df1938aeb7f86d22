"""Columns that are already in memory: a data frame, a structured array, or a mapping."""

from functools import partial
from typing import Any

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.files import limits
from dicpf.files.grid import cell_text, clean
from dicpf.files.layout import unique_names
from dicpf.files.notices import quoted
from dicpf.files.sheet import Source

EXACT = 2**53  # whole numbers beyond it, such as long ids, would change as floats


def source(table: Any, name: str) -> Source:
    items = _items(table)
    named = [each for title, values in items for each in _split(clean(str(title)), values)]
    lengths = {len(values) for _, values in named}
    if len(lengths) > 1:
        raise DicpfError(f"The columns differ in length, from {min(lengths):,} to {max(lengths):,} rows.")
    if not any(lengths):
        raise DicpfError("The table is empty.")
    limits.check_shape(max(lengths), len(named))
    _check_indexes(items)
    names, renamed = unique_names([title or f"Column {at}" for at, (title, _) in enumerate(named, 1)])
    cells = {title: partial(_cells, values) for title, (_, values) in zip(names, named, strict=True)}
    return Source(clean(name), dict(cells), np.arange(1, max(lengths) + 1), tuple(renamed))


def _items(table: Any) -> list[tuple[object, Any]]:
    if hasattr(table, "items"):
        return list(table.items())
    names = getattr(getattr(table, "dtype", None), "names", None)
    names = names or getattr(table, "column_names", None) or getattr(table, "columns", None)
    if names is None:
        raise DicpfError("Give a data frame, or a mapping from column names to arrays.")
    return [(name, table[name]) for name in names]


def _check_indexes(items: list[tuple[object, Any]]) -> None:
    """pandas pairs rows by index and NumPy by position. Where the two disagree, neither is assumed."""
    indexes = [
        (str(title), each.index) for title, each in items if hasattr(getattr(each, "index", None), "equals")
    ]
    for title, index in indexes[1:]:
        if not index.equals(indexes[0][1]):
            raise DicpfError(
                f"{quoted(indexes[0][0])} and {quoted(title)} have different indexes, "
                "so it is not clear which rows belong together. "
                "Align them with .loc, or pass .to_numpy() to pair them by position."
            )


def _split(title: str, values: Any) -> list[tuple[str, np.ndarray]]:
    array = (
        values
        if np.ma.isMaskedArray(values)
        else np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    )
    if array.ndim == 1:
        return [(title, array)]
    if array.ndim != 2:
        raise DicpfError(f"Column {quoted(title)} must hold one value for each row.")
    if array.shape[1] == 1:
        return [(title, array[:, 0])]
    titles = getattr(values, "columns", None)
    titles = [f"{title} {at + 1}" for at in range(array.shape[1])] if titles is None else titles
    return [(clean(str(each)), column) for each, column in zip(titles, array.T, strict=True)]


def _cells(values: np.ndarray) -> list[str] | Floats:
    """What is masked is blank."""
    if values.dtype.kind == "m":
        values = values / np.timedelta64(1, "h")
    if values.dtype.kind in "bf" or (values.dtype.kind in "iu" and not (np.abs(values) > EXACT).any()):
        return np.ma.filled(values.astype(float), np.nan)
    return [
        cell_text(cell) for cell in (values.astype(str) if values.dtype.kind in "MS" else values).tolist()
    ]
