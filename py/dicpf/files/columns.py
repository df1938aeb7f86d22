"""Decide what a column holds: numbers, dates, yes and no, or categories."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import nan
from typing import Literal

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.files.cells import BLANKS, clean, number_text, value_key
from dicpf.files.dates import date_text, read_dates
from dicpf.files.numerals import Readings, read_numbers, read_plain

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
    unreadable: dict[int, str] = field(default_factory=dict)  # by row index: blanks that were not empty

    @cached_property
    def blank(self) -> Bools:
        return np.isnan(self.values)

    @cached_property
    def levels(self) -> tuple[Floats, Ints]:
        """The distinct values, rising, and how many rows have each."""
        return np.unique(self.values[~self.blank], return_counts=True)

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

    def only(self, rows: Bools) -> "Column":
        places = np.cumsum(rows) - 1
        unreadable = {int(places[row]): text for row, text in self.unreadable.items() if rows[row]}
        return replace(self, values=self.values[rows], unreadable=unreadable)


@dataclass(frozen=True, eq=False)
class Draft:
    """A column whose values may still depend on a convention, such as the decimal mark."""

    column: Column
    evidence: set[str] = field(default_factory=set)
    alternatives: dict[str, Floats] = field(default_factory=dict)  # empty when nothing is in doubt
    example: tuple[int, str] = (0, "")  # the index and text of the first doubtful cell


def draft_column(name: str, cells: list[str]) -> Draft:
    if plain := read_plain(cells):
        values, evidence = plain
        return Draft(number_column(name, values), evidence)
    codes_of: dict[str, int] = {}
    codes = np.array([codes_of.setdefault(cell, len(codes_of)) for cell in cells])
    texts = [text if (text := clean(cell)).casefold() not in BLANKS else "" for cell in codes_of]
    if yes_or_no := _yes_or_no(name, texts, codes):
        return Draft(yes_or_no)
    for kind, reader in (("number", read_numbers), ("date", read_dates)):
        # A glance at some of the rows spares parsing every line of free text.
        glance = [text for code in codes[:: len(codes) // 200 + 1] if (text := texts[code])]
        if glance and _unread(reader(glance)).mean() > 0.5:
            continue
        readings = reader(texts)
        if _fits(readings, texts, codes):
            return _ordered(name, "date" if kind == "date" else "number", readings, texts, codes)
    return Draft(_categories(name, texts, codes))


def number_column(name: str, values: Floats) -> Column:
    huge = np.abs(values) > LARGEST
    unreadable = {row: number_text(values[row]) for row in np.flatnonzero(huge).tolist()}
    values = np.where(huge, nan, values)
    if ((values == 0) | (values == 1) | np.isnan(values)).all():
        return Column(name, "yes/no", values, ("0", "1"), unreadable)
    return Column(name, "number", values, (), unreadable)


def _unread(readings: Readings) -> Bools:
    return np.isnan(next(iter(readings.values.values())))


def _fits(readings: Readings, texts: list[str], codes: Ints) -> bool:
    """A few strays do not make many numbers into text, but 1, 2, 3 and “4+” are categories."""
    filled = np.array([bool(text) for text in texts])
    strays = _unread(readings) & filled
    many = (filled & ~strays).sum() > FEW / 2
    return not strays.any() or bool(many and strays[codes].sum() <= 0.2 * filled[codes].sum())


def _ordered(name: str, kind: Kind, readings: Readings, texts: list[str], codes: Ints) -> Draft:
    alternatives = {convention: values[codes] for convention, values in readings.values.items()}
    first, second = alternatives.values()
    column = number_column(name, first) if kind == "number" else Column(name, kind, first)
    strays = {row: text for row in np.flatnonzero(column.blank).tolist() if (text := texts[codes[row]])}
    column = replace(column, unreadable=strays)
    doubtful = np.flatnonzero((first != second) & ~column.blank)
    if not len(doubtful):
        return Draft(column, readings.evidence)
    alternatives = {
        convention: np.where(column.blank, nan, each) for convention, each in alternatives.items()
    }
    example = int(doubtful[0]), texts[codes[doubtful[0]]]
    return Draft(replace(column, kind=kind, labels=()), readings.evidence, alternatives, example)


def _yes_or_no(name: str, texts: list[str], codes: Ints) -> Column | None:
    keys = [text.casefold().removesuffix(".") for text in texts]
    words = set(keys) - {""}
    truth = {"t": 1.0, "f": 0.0} if words == {"t", "f"} else TRUTH
    if not words <= truth.keys():
        return None
    values = [truth.get(key, nan) for key in keys]
    labels = tuple(texts[values.index(value)] if value in values else str(value) for value in (0, 1))
    return Column(name, "yes/no", np.array(values)[codes], labels)


def _categories(name: str, texts: list[str], codes: Ints) -> Column:
    """Numbered by first appearance, so that neither spelling nor case changes the order of the features."""
    found: dict[str, tuple[int, str]] = {}
    values = [found.setdefault(value_key(text), (len(found), text))[0] if text else nan for text in texts]
    labels = tuple(text for _, text in found.values())
    return Column(name, "category", np.array(values, dtype=float)[codes], labels)
