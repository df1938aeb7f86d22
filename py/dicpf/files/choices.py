"""What the user decides, and how a column becomes yes or no."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from dicpf.arrays import Bools
from dicpf.errors import DicpfError
from dicpf.files.columns import FEW, TRUTH, Column
from dicpf.files.grid import cell_text, clean, several, value_key
from dicpf.files.notices import Note, counted, listed, quoted

LONGEST_SIDE = 42  # characters that fit above a bar on a phone


@dataclass(frozen=True)
class Choices:
    """Columns go by name. Give values or a cut for each; a yes/no column needs neither."""

    outcome: str
    private: str
    yes_values: Sequence[object] = ()
    group_values: Sequence[object] = ()
    yes_at_least: float | str | None = None  # a number, or a date such as "2024-03-01"
    group_at_least: float | str | None = None
    group_below: float | str | None = None
    leave_out: Sequence[str] = ()
    keep: Sequence[str] = ()  # columns to use although they look like an identifier or a copy
    offices: int = 3
    categories: Sequence[str] = ()  # columns whose numbers are names, such as postcodes


@dataclass(frozen=True, eq=False)
class Split:
    members: Bools  # false for a blank
    inside: str  # the two sides in words
    outside: str
    column: Column  # in which a marker that the user named, such as “NA”, is a value


def split(column: Column, role: str, values: object, at_least: object, below: object = None) -> Split:
    """`role` ends the question “which values …”, as in “count as yes”."""
    wanted = several(values)
    if at_least is None and below is None:
        return _by_values(column.restored(wanted), role, wanted)
    if wanted:
        raise DicpfError(f"For {quoted(column.name)}, give either values or a cut, not both.")
    if column.kind == "category":
        raise DicpfError(
            f"{quoted(column.name)} does not hold numbers, so it has no cut. {_offer(column, role)}"
        )
    return _by_cut(column, at_least, below)


def sides(made: Split, role: str) -> list[Note]:
    """Which values fell on each side, where there are more than two: one may be another spelling."""
    column = made.column
    if column.kind != "category" or column.distinct < 3:
        return []
    levels, counts = column.levels
    chosen = np.isin(levels, column.values[made.members])
    order = np.argsort(-counts, kind="stable")
    inside, outside = (
        listed(
            [
                f"{quoted(column.label(levels[at]))} ({counted(counts[at], 'row')})"
                for at in order[side[order]]
            ]
        )
        for side in (chosen, ~chosen)
    )
    text = f"In {quoted(column.name)}, these values {role}: {inside}. These do not: {outside or 'none'}."
    return [Note("reading", text, columns=(column.name,))]


def _by_values(column: Column, role: str, wanted: list[object]) -> Split:
    if not wanted and column.kind != "yes/no":
        raise DicpfError(_offer(column, role))
    chosen = sorted({_level(column, role, value) for value in wanted} or {1.0})
    rest = [level for level in column.levels[0] if level not in chosen]
    inside, outside = (_side(column, _either(column, side)) for side in (chosen, rest))
    return Split(
        np.isin(column.values, chosen), inside, outside if len(rest) <= 3 else "Everyone else", column
    )


def _by_cut(column: Column, at_least: object, below: object) -> Split:
    low = -np.inf if at_least is None else _cut(column, at_least)
    high = np.inf if below is None else _cut(column, below)
    members = (column.values >= low) & (column.values < high)
    plain = column if column.ordered else Column(column.name, "number", column.values)
    above, under = ("from", "before") if column.kind == "date" else ("at least", "under")
    if at_least is not None and below is not None:
        inside = _side(column, f"{above} {plain.label(low)} and {under} {plain.label(high)}")
        return Split(members, inside, "Everyone else", column)
    upper, lower = (
        _side(column, f"{word} {plain.label(low if below is None else high)}") for word in (above, under)
    )
    return Split(members, upper, lower, column) if below is None else Split(members, lower, upper, column)


def _side(column: Column, values: str) -> str:
    """As in “age: under 40”. A long name gives way first, since the values tell the sides apart."""
    name = _shortened(column.name, max(LONGEST_SIDE - len(values), LONGEST_SIDE // 4))
    return f"{name}: {_shortened(values, LONGEST_SIDE - len(name))}"


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def _either(column: Column, levels: Sequence[float]) -> str:
    labels = [column.label(level) for level in levels[:FEW]]
    return (
        " or ".join(labels) if len(levels) <= 3 else f"{', '.join(labels[:2])} or {len(levels) - 2:,} others"
    )


def _cut(column: Column, value: object) -> float:
    cut = column.parse(value)
    if not np.isfinite(cut):
        form = "a date such as 2024-03-01" if column.kind == "date" else "a number"
        raise DicpfError(
            f"The cut for {quoted(column.name)} must be {form}, not {quoted(clean(str(value)))}."
        )
    return cut


def _level(column: Column, role: str, value: object) -> float:
    text, labels = value_key(cell_text(value)), [value_key(label) for label in column.labels]
    if text in labels:
        return labels.index(text)
    level = column.parse(value) if column.ordered else TRUTH.get(text, nan)
    if column.kind == "category" or level not in column.levels[0]:
        raise DicpfError(
            f"No row has {quoted(clean(str(value)))} in {quoted(column.name)}. {_offer(column, role)}"
        )
    return level


def _offer(column: Column, role: str) -> str:
    levels, counts = column.levels
    if column.ordered and column.distinct > FEW:
        low, middle, high = map(column.label, (levels[0], column.middle, levels[-1]))
        return (
            f"{quoted(column.name)} runs from {low} to {high}. "
            f"Say which values {role} with a cut, such as at least {middle}."
        )
    order = range(len(levels)) if column.ordered else np.argsort(-counts, kind="stable")
    values = listed([quoted(column.label(levels[at])) for at in order], FEW)
    return f"Choose which values of {quoted(column.name)} {role}. It has {values}."
