"""Values that are not what they seem: −999 for “not known”, and “NA” for North America."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicpf.arrays import Floats, Ints
from dicpf.files.columns import Column
from dicpf.files.drafts import blanked, number_column
from dicpf.files.notices import Note, named_rows, quoted, quoted_list, runs

# 96 to 99, 996 to 999 and so on, and 99.9 and its like.
NINES = [10**digits - less for digits in range(2, 12) for less in (1, 2, 3, 4, 0.1, 0.01)]
FEWEST_ROWS = 20  # with fewer, nothing can be called far off
SHORT_CODE = re.compile(r"[A-Z]{2,5}")
PLACE = re.compile(r"[A-Z]{2}|EMEA|APAC|LATAM")


def decoded(
    column: Column, rows: Ints, blank: Sequence[object], not_blank: Sequence[object], *, guess: bool
) -> tuple[Column, list[Note]]:
    """`blank` and `not_blank` are the user's word on any value, and overrule the guesses here."""
    if column.kind == "category":
        guess = guess and "na" not in [str(text).casefold() for text in blank]
        return _north_america(column) if guess else (column, [])
    if not column.ordered:
        return column, []
    told, spared = ([column.parse(text) for text in texts] for texts in (blank, not_blank))
    found = np.setdiff1d(_far_off(column) if guess else [], told + spared)
    notes = []
    if len(found):
        where = rows[np.isin(column.values, found)]
        text = (
            f"Column {quoted(column.name)} has {quoted_list([column.label(code) for code in found])} in "
            f"{named_rows(where)}, far from its other values. "
            "That looks like a code for “not known”, and counts as blank."
        )
        notes.append(Note("warning", text, runs(where), (column.name,)))
    return without(column, [*found, *told]), notes


def without(column: Column, codes: Sequence[float]) -> Column:
    if not (coded := np.isin(column.values, codes)).any():
        return column
    left = blanked(column, coded)
    if left.kind == "date":
        return left
    return replace(number_column(left.name, left.values, left.unread), convention=left.convention)


def _north_america(column: Column) -> tuple[Column, list[Note]]:
    codes = all(map(SHORT_CODE.fullmatch, column.labels)) and any(map(PLACE.fullmatch, column.labels))
    if not ("NA" in column.marks and codes and "YES" not in column.labels):
        return column, []
    text = f"In column {quoted(column.name)}, “NA” stands among other codes, so it is a value, not a blank."
    return column.restored(["NA"]), [Note("reading", text, columns=(column.name,))]


def _far_off(column: Column) -> Floats:
    """A run of nines far from the rest, a lone negative one, or any repeated value that is very far."""
    levels, counts = column.levels
    if counts.sum() < FEWEST_ROWS or len(levels) < 3:
        return levels[:0]
    nines = np.isin(np.abs(levels), NINES) & (column.kind == "number")
    found = np.zeros(len(levels), dtype=bool)
    if len(rest := levels[~nines]) > 1:
        found = nines & (_distance(levels, rest) > 3 * np.ptp(rest))
    if column.kind == "number" and levels[0] < 0 <= levels[1] and counts[0] > 1:
        apart = levels[1] - levels[0] > 3 * np.median(np.diff(levels[1:]))
        found[0] |= nines[0] or (levels[0] in (-1, -9) and apart and len(levels) > 3)
    if len(inner := levels[~found][1:-1]) >= 10:
        found |= (counts > 1) & (_distance(levels, inner) > 10 * np.ptp(inner))
    return levels[found]


def _distance(levels: Floats, rest: Floats) -> Floats:
    return np.maximum(rest[0] - levels, levels - rest[-1])
