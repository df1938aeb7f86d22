"""Cells as text: every source becomes a grid of strings, so that one set of rules reads them all."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from dicpf.arrays import Bools, Ints
from dicpf.files import limits

Strings: TypeAlias = np.ndarray[Any, Any]

TEXT = np.dtypes.StringDType()
BATCH = 1000  # rows held as Python objects at one time
# Control characters other than white space, invisible marks, text-direction overrides and half characters.
INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)
# "None" and "unknown" are not here: they are real answers to many questions.
BLANKS = frozenset(
    {"", "-", "--", "–", "—", ".", "?", "na", "n/a", "n.a.", "nan", "-nan", "nat", "<na>", "null", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows of a file that hold anything."""

    cells: Strings  # rows × columns, padded with ""
    rows: Ints  # each row's number in the file, from 1
    lengths: Ints  # how many cells each row had before padding

    def column(self, rows: Bools, place: int) -> list[str]:
        return self.cells[rows, place].tolist()


def clean(text: str) -> str:
    """Without control characters or stray spaces."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def folded(text: str) -> str:
    """The form in which two spellings of one value are equal."""
    return unicodedata.normalize("NFKC", clean(text)).casefold().replace("’", "'")


def squeezed(name: str) -> str:
    """The form in which two spellings of a column's name are equal."""
    return re.sub(r"[ _-]", "", folded(name))


def value_key(text: str) -> str:
    """As `folded`, and without a last full stop: “Yes.” is “yes”."""
    return folded(text).removesuffix(".")


def number_text(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def cell_text(value: object) -> str:
    """A typed value as text that reads back as the same value."""
    if isinstance(value, timedelta):
        value = value / timedelta(hours=1)
    if isinstance(value, float):
        text = number_text(value)
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 could be thousands
    return "" if value is None else str(value)


def several(given: object) -> list[object]:
    """One name or value may stand for a list of one."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes) and getattr(given, "ndim", 1) != 0:
        return list(given)
    return [] if given is None else [given]


def batches(records: Iterable[list[str]]) -> Iterator[Grid]:
    """Pack the rows into arrays a few at a time, and stop as soon as they pass a limit."""
    filled, count, width = _filled(records), 0, 0
    while batch := list(islice(filled, BATCH)):
        numbers, lengths, rows = zip(*batch, strict=True)
        count, width = count + len(rows), max(width, *map(len, rows))
        limits.check_shape(count - limits.SPARE_ROWS, width)
        cells = np.array([row + [""] * (width - len(row)) for row in rows], TEXT)
        yield Grid(np.strings.strip(cells), np.array(numbers, np.int32), np.array(lengths, np.int32))


def joined(parts: list[Grid]) -> Grid:
    """`parts` is emptied on the way, so that no cell is held twice."""
    rows = np.concatenate([np.zeros(0, np.int32), *(part.rows for part in parts)])
    lengths = np.concatenate([rows[:0], *(part.lengths for part in parts)])
    cells = np.zeros((len(rows), parts[-1].cells.shape[1] if parts else 0), TEXT)
    while parts:
        last = parts.pop().cells
        cells[len(parts) * BATCH :][: len(last), : last.shape[1]] = last
    return Grid(cells, rows, lengths)


def _filled(records: Iterable[list[str]]) -> Iterator[tuple[int, int, list[str]]]:
    """Each row that holds anything, with its number and length, less the empty cells at its end."""
    characters = 0
    for number, row in enumerate(records, 1):
        if any(row[limits.MAX_COLUMNS :]):
            limits.check_shape(1, len(row))
        if text := "".join(row).strip():
            # A workbook can repeat a long text in many cells at no cost to its own size.
            limits.check_bytes(characters := characters + len(text))
            yield number, len(row), row if row[-1] else row[: extent(row[: limits.MAX_COLUMNS])]


def extent(row: list[str]) -> int:
    """How many cells there are up to the last that is filled."""
    return next(place for place in range(len(row), -1, -1) if not place or row[place - 1])
