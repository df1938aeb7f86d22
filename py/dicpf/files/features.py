"""A column as features: a number stays one, and a category becomes one 0/1 feature for each value."""

import numpy as np

from dicpf.arrays import Floats, Ints
from dicpf.files.columns import Column
from dicpf.files.messages import Note, named_rows, quoted, runs

SQUEEZED = 1e-4  # the share of the range under which ordinary values can no longer be told apart


def width(column: Column) -> int:
    return column.distinct if column.kind == "category" else 1


def feature_names(column: Column) -> list[str]:
    if column.kind != "category":
        return [column.name]
    return [f"{column.name}: {column.label(level)}" for level in _in_order(column)]


def encode(column: Column) -> Floats:
    """Rows × the column's features, not yet rescaled."""
    if column.kind == "category":
        return (column.values[:, None] == _in_order(column)).astype(float)
    return np.where(column.blank, _filling(column), column.values)[:, None]


def remarks(column: Column, rows: Ints) -> list[Note]:
    """What was done about blanks, and values that spoil the rescaling."""
    notes = [_blanks(column, rows[column.blank])] if column.blank.any() else []
    if column.unreadable:
        strays = rows[sorted(column.unreadable)]
        text = (
            f"Column {quoted(column.name)} has no usable {'date' if column.kind == 'date' else 'number'} in "
            f"{named_rows(strays)}, such as {quoted(column.unreadable[min(column.unreadable)])}. "
            "These count as blank."
        )
        notes.append(Note("warning", text, runs(strays), (column.name,)))
    return notes + _outliers(column, rows) if column.ordered else notes


def _in_order(column: Column) -> list[float]:
    """By first appearance among the rows that are used."""
    return list(dict.fromkeys(column.values[~column.blank].tolist()))


def _filling(column: Column) -> float:
    """The middle value. Where yes is only ever ticked, a blank means no."""
    return 0.0 if column.kind == "yes/no" and column.distinct == 1 else column.middle


def _blanks(column: Column, rows: Ints) -> Note:
    if column.kind == "category":
        remedy = "They are in none of its categories"
    else:
        remedy = f"They are given {'the middle value, ' * column.ordered}{column.label(_filling(column))}"
    text = f"Column {quoted(column.name)} has blanks in {named_rows(rows)}. {remedy}."
    return Note("filled", text, runs(rows), (column.name,))


def _outliers(column: Column, rows: Ints) -> list[Note]:
    levels = column.levels[0]
    trim = len(levels) // 20 + 1
    if len(levels) < 5 or levels[-1 - trim] - levels[trim] > SQUEEZED * (levels[-1] - levels[0]):
        return []
    extreme = max(levels[0], levels[-1], key=lambda level: abs(level - levels[trim]))
    where = rows[column.values == extreme]
    text = (
        f"Column {quoted(column.name)} has {column.label(extreme)} in {named_rows(where)}, so far from "
        "the other values that they all look alike once rescaled. Mend it if it is a mistake."
    )
    return [Note("warning", text, runs(where), (column.name,))]
