"""How a column becomes features, as a value that can be saved and applied to another file.

A number, date or yes/no is one feature from 0 to 1. A category is one 0/1 feature for each value.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.files import codes
from dicpf.files.columns import LARGEST, Column, Kind
from dicpf.files.grid import BLANKS, number_text, value_key
from dicpf.files.notices import Note, named_rows, quoted, quoted_list, runs

REACH = 3  # a value further than this many times the bulk's range from the bulk does not set the scale


@dataclass(frozen=True)
class Encoding:
    name: str
    kind: Kind  # how the cells are read
    convention: str = ""
    categories: tuple[str, ...] = ()  # if there are any, the fields below play no part
    codes: tuple[float, ...] = ()  # numbers that stand for a blank
    filling: float = 0.0
    low: float = 0.0
    high: float = 1.0

    @property
    def features(self) -> list[str]:
        return [f"{self.name}: {category}" for category in self.categories] or [self.name]

    def encode(self, column: Column) -> Floats | Bools:
        """Rows × this column's features."""
        column = self._understood(column)
        if self.categories:
            return self._places(column)[:, None] == np.arange(len(self.categories))
        values = np.where(column.blank, self.filling, column.values).clip(self.low, self.high)
        return (values[:, None] - self.low) / (self.high - self.low)

    def remarks(self, column: Column, rows: Ints) -> list[Note]:
        """What `encode` does with blanks, and with values that it has no place for."""
        column = self._understood(column)
        odd = [mark for mark in column.marks if mark.casefold() not in BLANKS]
        if self.categories:
            remedy, beyond = "They are in none of its categories", ~column.blank & (self._places(column) < 0)
            outside = "which the model has not seen. Such rows are in none of its categories"
        else:
            remedy = (
                f"They are given {'the middle value, ' * column.ordered}{self._label(column, self.filling)}"
            )
            beyond = (column.values < self.low) | (column.values > self.high)
            ends = " to ".join(self._label(column, end) for end in (self.low, self.high))
            outside = f"beyond its usual range of {ends}. Such values count as the nearer end"
        notes, name = [], f"Column {quoted(column.name)}"
        if len(blanks := rows[column.blank]):
            strays = f", counting {quoted_list(odd, 3)}" * bool(odd)
            text = f"{name} has blanks in {named_rows(blanks)}{strays}. {remedy}."
            notes.append(Note("filled", text, runs(blanks), (column.name,)))
        if beyond.any():
            found = [column.label(level) for level in np.unique(column.values[beyond])[:1000]]
            shown = quoted_list(found, 3) if self.categories else found[0] if len(found) == 1 else "values"
            text = f"{name} has {shown} in {named_rows(rows[beyond])}, {outside}."
            notes.append(Note("warning", text, runs(rows[beyond]), (column.name,)))
        return notes

    def _understood(self, column: Column) -> Column:
        if self.categories:
            return column.as_category().restored(self.categories)
        return codes.without(column, self.codes)

    def _places(self, column: Column) -> Ints:
        """Each row's category; −1 for a blank or another value."""
        known = {value_key(category): place for place, category in enumerate(self.categories)}
        places = np.array([*(known.get(value_key(label), -1) for label in column.labels), -1])
        return places[np.where(column.blank, -1, column.values).astype(int)]

    def _label(self, column: Column, value: float) -> str:
        """Another file's numbers may all be 0 or 1, and have been taken for yes and no."""
        return column.label(value) if self.kind != "number" else number_text(value)


def fit(column: Column, kind: Kind) -> Encoding:
    """`kind` is how the column was read, before it was perhaps declared a category."""
    if column.kind == "category":
        levels = dict.fromkeys(column.values[~column.blank].tolist())  # by first appearance
        return Encoding(column.name, kind, column.convention, tuple(map(column.label, levels)))
    numbers = (column.parse(mark) for mark in column.marks[:1000])
    found = tuple(sorted({number for number in numbers if abs(number) <= LARGEST}))
    if column.kind == "yes/no":  # where yes is only ever ticked, a blank means no
        return Encoding(column.name, kind, codes=found, filling=column.middle * (column.distinct > 1))
    return Encoding(column.name, kind, column.convention, (), found, column.middle, *_usual_range(column))


def encode(encodings: Sequence[Encoding], columns: Sequence[Column]) -> Floats:
    features = np.empty((len(columns[0].values), sum(len(each.features) for each in encodings)))
    start = 0
    for encoding, column in zip(encodings, columns, strict=True):
        features[:, start : (start := start + len(encoding.features))] = encoding.encode(column)
    return features


def remarks(encodings: Sequence[Encoding], columns: Sequence[Column], rows: Ints) -> list[Note]:
    return [
        note for each, column in zip(encodings, columns, strict=True) for note in each.remarks(column, rows)
    ]


def width(column: Column) -> int:
    return column.distinct if column.kind == "category" else 1


def _usual_range(column: Column) -> tuple[float, float]:
    """The lowest and highest value, outliers aside. The bulk is all but the outer rows and values."""
    levels, counts = column.levels
    outer = counts.sum() // 100 + 1
    first, last = np.searchsorted(counts.cumsum(), [outer, counts.sum() - outer - 1], side="right").clip(
        0, len(levels) - 1
    )
    if len(levels) >= 5:  # where nearly all rows have one value, the others still have a scale
        trim = len(levels) // 50 + 1
        first, last = min(first, trim), max(last, len(levels) - 1 - trim)
    reach = REACH * (levels[last] - levels[first]) if last > first else np.inf
    usual = levels[(levels >= levels[first] - reach) & (levels <= levels[last] + reach)]
    return float(usual[0]), float(usual[-1])
