"""A column as it was understood: numbers, dates, yes and no, or categories."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan
from typing import Literal

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.files.dates import date_text, read_dates
from dicpf.files.grid import BLANKS, Strings, cell_text, clean, number_text, value_key
from dicpf.files.numerals import read_numbers

Kind = Literal["number", "date", "yes/no", "category"]

FEW = 20  # values that a person can choose among
LARGEST = 1e300  # beyond it, a column's range could overflow
TRUTH = {
    **dict.fromkeys(["1", "1.0", "yes", "y", "true", "ja", "oui", "sí", "wahr", "vrai", "verdadero"], 1.0),
    **dict.fromkeys(["0", "0.0", "no", "n", "false", "nein", "non", "falsch", "faux", "falso"], 0.0),
}
IDENTIFYING = re.compile(r"(?i:(^|[\W_])(id|uuid|key|index|no|nr|number|code)\W*$|^id[\W_])|[a-z]I[Dd]$|^#$")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Floats  # by row: the number, days since 1970, or the index in `labels`; NaN for a blank
    labels: tuple[str, ...] = ()  # categories in order of first appearance, or (no, yes), as first spelled
    unread: Strings | None = None  # by row, the text of a blank that was not empty; None if all were
    convention: str = ""  # the decimal mark or the order of dates, where the file or the user has shown it

    @cached_property
    def blank(self) -> Bools:
        return np.isnan(self.values)

    @cached_property
    def levels(self) -> tuple[Floats, Ints]:
        """The distinct values, rising, and how many rows have each."""
        return np.unique(self.values[~self.blank], return_counts=True)

    @cached_property
    def marks(self) -> list[str]:
        """What stands in the blanks, such as “NA”, “about 5” or “-999”."""
        return (
            [] if self.unread is None else list(filter(None, dict.fromkeys(self.unread[self.blank].tolist())))
        )

    @property
    def distinct(self) -> int:
        return len(self.levels[0])

    @cached_property
    def middle(self) -> float:
        """The median, or the lower of the two middle values."""
        return float(np.quantile(self.values[~self.blank], 0.5, method="lower"))

    @property
    def ordered(self) -> bool:
        return self.kind in ("number", "date")

    @property
    def is_identifier(self) -> bool:
        """Mostly different in each row, and either text, a running count, or named like a code."""
        levels, filled = self.levels[0], int(self.levels[1].sum())
        if self.distinct <= max(FEW, filled / 2) or self.kind == "date":
            return False
        if self.kind == "category":
            return True
        counts_rows = self.distinct == filled and levels[-1] - levels[0] < 1.5 * filled
        return bool((levels % 1 == 0).all() and (counts_rows or IDENTIFYING.search(self.name)))

    def label(self, value: float) -> str:
        if self.labels:
            return self.labels[int(value)]
        return date_text(value) if self.kind == "date" else number_text(value)

    def parse(self, value: object) -> float:
        """A number or date that the user typed, read as the column's own cells are. NaN if it is in doubt."""
        reader = read_dates if self.kind == "date" else read_numbers
        readings = {name: float(each[0]) for name, each in reader([clean(cell_text(value))]).values.items()}
        if self.convention in readings:
            return readings[self.convention]
        first, second = readings.values()
        if self.kind == "date":
            return first if first == second else nan
        low, high = self.levels[0][[0, -1]] if self.distinct else (nan, nan)
        return second if low <= second <= high and not low <= first <= high else first

    def only(self, rows: Bools | Ints) -> "Column":
        if rows.dtype == bool and rows.all():
            return self
        return replace(
            self, values=self.values[rows], unread=None if self.unread is None else self.unread[rows]
        )

    def as_category(self) -> "Column":
        """Its numbers or dates as names, such as postcodes. Strays and codes are categories too."""
        if not self.ordered:
            return self
        places = np.where(self.blank, nan, np.searchsorted(self.levels[0], self.values))
        named = replace(self, kind="category", values=places, labels=tuple(map(self.label, self.levels[0])))
        return named.restored(mark for mark in self.marks if mark.casefold() not in BLANKS)

    def restored(self, texts: Iterable[object]) -> "Column":
        """With its marks that are among `texts` as values. Among numbers, only a number can be one."""
        wanted = {value_key(cell_text(text)) for text in texts}
        marks = [mark for mark in self.marks if value_key(mark) in wanted]
        if self.unread is None or not marks:
            return self
        if self.ordered:
            back, column = {mark: self.parse(mark) for mark in marks}, self
        else:
            spelled = {value_key(mark): mark for mark in marks}
            places = {key: place for place, key in enumerate(spelled, len(self.labels))}
            back = {mark: places[value_key(mark)] for mark in marks}
            column = replace(self, kind="category", labels=(*self.labels, *spelled.values()))
        values = self.values.copy()
        values[self.blank] = [back.get(mark, nan) for mark in self.unread[self.blank].tolist()]
        return replace(column, values=np.where(np.abs(values) > LARGEST, nan, values))
