"""Cells as text: every source becomes a grid of strings, so that one set of rules reads them all."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from dicpf.arrays import Ints
from dicpf.files import limits
from dicpf.progress import Work

Strings: TypeAlias = np.ndarray[Any, Any]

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


def clean(text: str) -> str:
    """Without control characters or stray spaces."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def folded(text: str) -> str:
    """The form in which two spellings of one value are equal."""
    return unicodedata.normalize("NFKC", clean(text)).casefold().replace("’", "'")


def value_key(text: str) -> str:
    """As `folded`, and without a last full stop: “Yes.” is “yes”."""
    return folded(text).removesuffix(".")


def number_text(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def cell_text(value: object) -> str:
    """A typed value as text that reads back as the same value."""
    if isinstance(value, float):
        text = number_text(value)
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 could be thousands
    return "" if value is None else str(value)


def gather(records: Iterable[list[str]], most: int) -> Work[Grid]:
    """Pack up to `most` rows into an array a batch at a time, and stop as soon as they pass a limit."""
    filled = ((number, row) for number, row in enumerate(records, 1) if "".join(row).strip())
    batches, rows, lengths, width = [], [], [], 0
    while batch := list(islice(filled, BATCH)):
        rows += [number for number, _ in batch]
        lengths += [len(row) for _, row in batch]
        width = max(width, *(_width(row) for _, row in batch))
        limits.check_shape(len(rows) - limits.SPARE_ROWS, width)
        padded = [row if len(row) == width else (row + [""] * width)[:width] for _, row in batch]
        batches.append(np.array(padded, dtype=np.dtypes.StringDType()))
        yield rows[-1] / most
    cells = np.zeros((len(rows), width), dtype=np.dtypes.StringDType())
    for start, packed in zip(range(0, len(rows), BATCH), batches, strict=True):
        cells[start : start + BATCH, : packed.shape[1]] = np.strings.strip(packed)
        yield rows[-1] / most
    return Grid(cells, np.array(rows, dtype=np.int32), np.array(lengths, dtype=np.int32))


def _width(row: list[str]) -> int:
    """Spreadsheets can write thousands of empty cells after the last real one."""
    return (
        limits.MAX_COLUMNS + 1 if any(row[limits.MAX_COLUMNS :]) else _last_filled(row[: limits.MAX_COLUMNS])
    )


def _last_filled(row: list[str]) -> int:
    return next(place for place in range(len(row), -1, -1) if not place or row[place - 1])
