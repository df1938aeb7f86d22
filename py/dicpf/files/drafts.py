"""Decide what a column holds: numbers, dates, yes and no, or categories."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from math import nan

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.files.columns import FEW, LARGEST, TRUTH, Column, Kind
from dicpf.files.dates import read_dates
from dicpf.files.grid import Strings, clean, value_key
from dicpf.files.numerals import Readings, read_numbers, read_plain


@dataclass(frozen=True, eq=False)
class Draft:
    """A column whose values may still depend on a convention, such as the decimal mark."""

    column: Column
    evidence: set[str] = field(default_factory=set)
    alternatives: dict[str, Floats] = field(default_factory=dict)  # empty when nothing is in doubt
    example: tuple[int, str] = (0, "")  # the index and text of the first doubtful cell


def draft_column(name: str, cells: list[str], blanks: Collection[str], kind: Kind | None = None) -> Draft:
    """`blanks` are the markers, folded. A `kind` is taken as given, and what does not fit it is blank."""
    if kind not in ("category", "date") and (plain := read_plain(cells)):
        values, evidence = plain
        return Draft(number_column(name, values), evidence)
    codes_of: dict[str, int] = {}
    codes = np.array([codes_of.setdefault(cell, len(codes_of)) for cell in cells])
    written = list(map(clean, codes_of))
    texts = ["" if text.casefold() in blanks else text for text in written]
    draft = _draft(name, texts, codes, kind)
    if not draft.column.blank.any():
        return draft
    unread = np.where(draft.column.blank, np.array(written, object)[codes], "")
    return replace(draft, column=replace(draft.column, unread=unread))


def number_column(name: str, values: Floats, unread: Strings | None = None) -> Column:
    column = Column(name, "number", values, unread=unread)
    if (huge := np.abs(values) > LARGEST).any():
        column = blanked(column, huge)
    if ((column.values == 0) | (column.values == 1) | np.isnan(column.values)).all():
        return replace(column, kind="yes/no", labels=("0", "1"))
    return column


def blanked(column: Column, rows: Bools) -> Column:
    unread = np.full(len(rows), "", object) if column.unread is None else column.unread.copy()
    levels, places = np.unique(column.values[rows], return_inverse=True)
    unread[rows] = np.array([column.label(level) for level in levels], object)[places]
    return replace(column, values=np.where(rows, nan, column.values), unread=unread)


def _draft(name: str, texts: list[str], codes: Ints, known: Kind | None) -> Draft:
    if known in (None, "yes/no") and (yes_or_no := _yes_or_no(name, texts, codes, insist=bool(known))):
        return Draft(yes_or_no)
    glance = [text for code in codes[:: len(codes) // 200 + 1] if (text := texts[code])]
    for kind, reader in (("number", read_numbers), ("date", read_dates)):
        # A glance at some of the rows spares parsing every line of free text.
        if known == kind or not (known or (glance and _unread(reader(glance)).mean() > 0.5)):
            readings = reader(texts)
            if known or _fits(readings, texts, codes):
                return _ordered(name, "date" if kind == "date" else "number", readings, texts, codes)
    return Draft(_categories(name, texts, codes))


def _unread(readings: Readings) -> Bools:
    return np.isnan(next(iter(readings.values.values())))


def _fits(readings: Readings, texts: list[str], codes: Ints) -> bool:
    """A few strays or a rare “unknown” do not make numbers into text, but 1, 2, 3, “4+” are categories."""
    filled = np.array([bool(text) for text in texts])
    strays = _unread(readings) & filled
    count, rows, levels = strays[codes].sum(), filled[codes].sum(), (filled & ~strays).sum()
    if not count or levels > FEW / 2:
        return bool(count <= 0.2 * rows)
    words = not any(re.search(r"\d", texts[code]) for code in np.flatnonzero(strays))
    return bool(words and levels > 1 and count <= 0.05 * rows)


def _ordered(name: str, kind: Kind, readings: Readings, texts: list[str], codes: Ints) -> Draft:
    alternatives = {convention: values[codes] for convention, values in readings.values.items()}
    first, second = alternatives.values()
    column = number_column(name, first) if kind == "number" else Column(name, kind, first)
    doubtful = np.flatnonzero((first != second) & ~column.blank)
    if not len(doubtful):
        return Draft(column, readings.evidence)
    alternatives = {
        convention: np.where(column.blank, nan, each) for convention, each in alternatives.items()
    }
    example = int(doubtful[0]), texts[codes[doubtful[0]]]
    return Draft(replace(column, kind=kind, labels=()), readings.evidence, alternatives, example)


def _yes_or_no(name: str, texts: list[str], codes: Ints, *, insist: bool) -> Column | None:
    keys = [text.casefold().removesuffix(".") for text in texts]
    words = set(keys) - {""}
    truth = TRUTH | {"t": 1.0, "f": 0.0} if insist or words == {"t", "f"} else TRUTH
    if not (insist or words <= truth.keys()):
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
