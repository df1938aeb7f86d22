"""Find the table in a grid: its header, its names, and the rows that are not data."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Ints
from dicpf.errors import DicpfError
from dicpf.files.grid import BLANKS, Grid, Strings, clean, extent, folded, squeezed
from dicpf.files.notices import AmbiguityError, Note, dropped_rows, named_rows, quoted, runs

SAMPLE_ROWS = 200
TITLE_ROWS = 50
NUMERIC = re.compile(r"[\W\d_]*\d[\W\d_]*([eET][\W\d]+Z?)?")  # numbers, dates and times in any style
TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean)\W*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Layout:
    names: dict[int, str]  # by place in the grid, for the columns that hold anything
    data: Bools  # which of the grid's rows are data
    notes: list[Note]


def find_table(grid: Grid, header_row: int | None, key: str | None) -> Layout:
    """`key` names a column of ids. A row that has an id is never left out for its other cells."""
    filled = grid.cells != ""
    if not filled.any():
        raise DicpfError("The file is empty. Choose one with a row of column names and rows of data.")
    if filled.sum(axis=1).max() < 2:
        raise DicpfError(
            "The file has only one column. If its cells hold whole rows, split them into columns."
        )
    if header_row is not None and header_row not in grid.rows:
        raise DicpfError(f"Row {header_row} is empty, so it cannot hold the column names.")
    header = (
        _find_header(grid, filled, key) if header_row is None else int(grid.rows.searchsorted(header_row))
    )
    data = np.arange(len(grid.rows)) > header
    notes = dropped_rows(grid.rows[:header], "above the column names")
    notes += dropped_rows(np.setdiff1d(np.arange(grid.rows[header], grid.rows[-1]), grid.rows, True), "empty")
    titles, length = _header_cells(grid, header, filled)
    keys = [place for place, title in enumerate(titles) if key and squeezed(title) == squeezed(key)]
    for reason, matches in _not_data(grid, header, filled, length, keys[0] if keys else None):
        notes += dropped_rows(grid.rows[data & matches], reason)
        data &= ~matches
    if not data.any():
        raise DicpfError("The file has column names but no rows of data below them.")
    notes += _short_rows(grid.rows[data & (grid.lengths < extent(titles))])
    places = [place for place, used in enumerate(filled[data].any(axis=0)) if used or titles[place]]
    names, renamed = unique_names([titles[place] or f"Column {place + 1}" for place in places])
    return Layout(dict(zip(places, names, strict=True)), data, notes + renamed)


def unique_names(titles: Sequence[str]) -> tuple[list[str], list[Note]]:
    """A repeated name gets a number: age, age (2)."""
    reserved = {title.casefold() for title in titles}
    used: set[str] = set()
    names, notes = [], []
    for title in titles:
        name, copy = title, 1
        while name.casefold() in (used if copy == 1 else used | reserved):
            copy += 1
            name = f"{title} ({copy})"
        if copy > 1:
            text = f"The name {quoted(title)} is repeated, so a later column is called {quoted(name)}."
            notes.append(Note("reading", text, columns=(name,)))
        used.add(name.casefold())
        names.append(name)
    return names, notes


def with_header(grid: Grid) -> Grid:
    """Under a made-up row 0 of names, as long as most rows are."""
    length = int(np.bincount(grid.lengths).argmax()) if len(grid.rows) else 0
    names = [
        f"Column {at + 1}" * bool(at < length and used)
        for at, used in enumerate((grid.cells != "").any(axis=0))
    ]
    cells = np.concatenate([np.array([names], grid.cells.dtype), grid.cells])
    return Grid(cells, np.append(0, grid.rows), np.append(length, grid.lengths))


def _find_header(grid: Grid, filled: Bools, key: str | None) -> int:
    """Of the rows down to the first that is as full as the data, the one with the most names."""
    counts = filled[:SAMPLE_ROWS].sum(axis=1)
    for row, cells in enumerate(grid.cells[:TITLE_ROWS].tolist() if key else ()):
        if counts[row] > 1 and squeezed(str(key)) in map(squeezed, cells):
            return row
    usual = np.quantile(counts[counts > 1], 0.5, method="higher")
    last = min(int(np.argmax(counts >= usual)), TITLE_ROWS)
    sample = grid.cells[:SAMPLE_ROWS]
    scores = [_count_names(sample, row) if counts[row] > max(1, usual // 3) else 0 for row in range(last + 1)]
    header = int(np.argmax(scores)) if any(scores) else last
    if scores[header] < min(counts[header] / 2, 3):
        row = int(grid.rows[header])
        raise AmbiguityError(
            f"Row {row} looks like data, not like column names. Say that the file has no header, "
            "or which row is the header row.",
            "header_row",
            grid.rows[: header + 1].tolist(),
        )
    return header


def _count_names(sample: Strings, row: int) -> int:
    """A name is no number, and does not come again in its own column unless the whole row does."""
    same = sample[row + 1 :] == sample[row]
    recurs = same[~same.all(axis=1)].any(axis=0)
    return sum(_is_word(cell) for cell in sample[row][~recurs].tolist())


def _is_word(cell: str) -> bool:
    return cell.casefold() not in BLANKS and not NUMERIC.fullmatch(cell[:100])


def _header_cells(grid: Grid, header: int, filled: Bools) -> tuple[list[str], int]:
    """Each column's title, and how many cells a row may have."""
    titles, length = [clean(cell) for cell in grid.cells[header].tolist()], int(grid.lengths[header])
    below = slice(header + 1, None)
    if len(titles) == length + 1 and filled[below, length].sum() > len(filled[below]) / 2:
        first = grid.cells[below, 0].tolist()
        if len(set(first)) == len(first) and (grid.lengths[below] == length + 1).all():
            return ["", *titles[:-1]], length + 1  # R writes row names with no title above them
    return titles, length


def _not_data(
    grid: Grid, header: int, filled: Bools, length: int, key: int | None
) -> list[tuple[str, Bools]]:
    """Each reason to leave a row out, with the rows to which it applies."""
    spilling = filled[:, length:].any(axis=1) & (np.arange(len(filled)) > header)
    if spilling.sum() > (max(0.1 * len(filled), 1) if key is None else 0):
        raise DicpfError(
            f"There are more cells than column names in {named_rows(grid.rows[spilling])}. "
            "Name every column, and put quotation marks around values that hold the separator, such as 1,5."
        )
    lone = filled.sum(axis=1) == 1
    units = _units(grid, header)
    if key is not None:
        # A footnote comes last, and has spaces where no id has any. Every id has a letter or a digit.
        ids, top = grid.cells[:, key], slice(header + 1, header + 2)
        spaced = np.strings.find(ids, " ") >= 0
        end = np.flatnonzero(~lone)[-1] + 1
        footnote = spaced & (np.arange(len(ids)) >= end) & ~spaced[header + 1 : end].any()
        lone &= footnote | (np.strings.strip(ids, string.punctuation) == "")
        has_number = any(NUMERIC.fullmatch(cell[:100]) for cell in grid.cells[top].ravel().tolist())
        units[top] = ~filled[top, key] & (units[top] | (not has_number))
    return [
        ("more cells than there are column names; look for a stray separator", spilling),
        ("a repeat of the column names", (grid.cells == grid.cells[header]).all(axis=1)),
        ("only one cell is filled", lone),
        ("a total, not a case", _totals(grid, filled)),
        ("words above columns of numbers, such as units", units),
    ]


def _totals(grid: Grid, filled: Bools) -> Bools:
    """Rows near the end that begin with a word like “Total”, unless that is one of the column's values."""
    found = np.zeros(len(filled), dtype=bool)
    for row in range(max(len(filled) - 5, 0), len(filled)):
        column = grid.cells[:, np.argmax(filled[row])]
        found[row] = bool(TOTAL.fullmatch(folded(column[row]))) and (column == column[row]).sum() == 1
    return found


def _units(grid: Grid, header: int) -> Bools:
    """The row under the header, if it has words, and no number, where the next rows have numbers."""
    found = np.zeros(len(grid.rows), dtype=bool)
    columns = grid.cells[header + 1 : header + 7].T.tolist()
    tops = [
        top for top, *rest in filter(None, columns) if rest and all(NUMERIC.fullmatch(c[:100]) for c in rest)
    ]
    if sum(map(_is_word, tops)) >= 2 and not any(NUMERIC.fullmatch(top[:100]) for top in tops):
        found[header + 1] = True
    return found


def _short_rows(rows: Ints) -> list[Note]:
    if not len(rows):
        return []
    text = f"There are fewer cells than column names in {named_rows(rows)}. The last ones count as blank."
    return [Note("warning", text, runs(rows))]
