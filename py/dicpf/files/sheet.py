"""The two ways in: the bytes of a file, or columns that are already in memory."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np

from dicpf.arrays import Ints
from dicpf.errors import DicpfError
from dicpf.files import limits
from dicpf.files.cells import Grid, batches, cell_text, clean, folded, joined
from dicpf.files.columns import Column, Draft, draft_column, number_column
from dicpf.files.conventions import settle
from dicpf.files.layout import find_table, unique_names
from dicpf.files.messages import Note, quoted, quoted_list
from dicpf.progress import Work, finish, part

OTHER_FORMATS = {
    (b"%PDF",): "a PDF document",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "an image",
    (b"\xd0\xcf\x11\xe0",): "an old Office file (.xls), or a workbook with a password",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ"): "a compressed archive",
    (b"PAR1\x15", b"SQLite format", b"\x93NUMPY", b"{\\rtf"): "in another program's own format",
}


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table as read, before any choice is made."""

    name: str
    columns: tuple[Column, ...]
    rows: Ints  # each row's number as the user sees it in their file
    notes: tuple[Note, ...] = ()
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    def column(self, name: str) -> Column:
        """By its exact name, or else forgiving case, then spaces, hyphens and underscores."""
        for form in (str, folded, _squeezed):
            found = [column for column in self.columns if form(column.name) == form(str(name))]
            if len(found) == 1:
                return found[0]
        names = {_squeezed(column.name): column.name for column in self.columns}
        close = get_close_matches(_squeezed(str(name)), names, n=1)
        hint = f" Did you mean {quoted(names[close[0]])}?" if close else ""
        known = quoted_list([column.name for column in self.columns], 30)
        # The wrong sheet or encoding may be the cause.
        how = "".join(f" {note.text}" for note in self.notes if note.kind == "reading" and not note.columns)
        raise DicpfError(
            f"There is no column {quoted(clean(str(name)))}.{hint} The columns are {known}.{how}"
        )


def read(data: bytes, name: str, **options: Any) -> Sheet:
    """Read a CSV, TSV or xlsx file. Its content decides the format; `name` is only its title.

    Where the file is ambiguous this raises `AmbiguityError`, which names the option to set: `sheet`,
    `header_row` (from 1), `decimal` ("point" or "comma") or `dates` ("day-first" or "month-first").
    Text that is not in a common encoding needs `encoding`.
    """
    return finish(reading(data, name, **options))


def reading(
    data: bytes,
    name: str,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
) -> Work[Sheet]:
    """`read`, a step at a time."""
    _check_format(data)
    # Each format's library is imported only for a file that needs it.
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        if encoding is not None:
            raise DicpfError("The file is a workbook, which needs no encoding. Leave that option out.")
        grid, sheet, sheets = yield from part(_workbook(data, sheet), 0, 2)
        separator, notes = None, [Note("reading", f"Read the sheet {quoted(sheet)}.")] * (len(sheets) > 1)
    else:
        from dicpf.files.delimited import read_delimited

        if sheet is not None:
            raise DicpfError("The file is not a workbook, so it has no sheets. Leave that option out.")
        records, count, separator, notes = read_delimited(data, encoding)
        grid, sheets = (yield from part(_gather(records, count), 0, 2)), ()
    layout = find_table(grid, header_row)
    rows = grid.rows[layout.data]
    limits.check_shape(len(rows), len(layout.names))
    drafts: list[Draft] = []
    for at, title in layout.names.items():
        yield (1 + len(drafts) / len(layout.names)) / 2
        drafts.append(draft_column(title, grid.cells[layout.data, at].tolist()))
    columns, readings = settle(drafts, rows, {"decimal": decimal, "dates": dates}, separator=separator)
    return Sheet(clean(name), columns, rows, (*notes, *layout.notes, *readings), sheet, sheets)


def from_columns(
    table: Any, name: str = "Your table", *, decimal: str | None = "point", dates: str | None = None
) -> Sheet:
    """A data frame, a structured array, or a mapping from names to columns. Rows are counted from 1.

    A two-dimensional value stands for several columns: {"x": X} gives “x 1”, “x 2” and so on.
    """
    named = [each for title, values in _items(table) for each in _split(clean(str(title)), values)]
    lengths = {len(values) for _, values in named}
    if len(lengths) > 1:
        raise DicpfError(f"The columns differ in length, from {min(lengths):,} to {max(lengths):,} rows.")
    if not any(lengths):
        raise DicpfError("The table is empty.")
    rows = np.arange(1, max(lengths) + 1)
    limits.check_shape(len(rows), len(named))
    names, renamed = unique_names([title or f"Column {at}" for at, (title, _) in enumerate(named, 1)])
    drafts = [_draft(title, values) for title, (_, values) in zip(names, named, strict=True)]
    columns, readings = settle(drafts, rows, {"decimal": decimal, "dates": dates}, separator=None)
    return Sheet(clean(name), columns, rows, (*renamed, *readings))


def _workbook(data: bytes, wanted: str | None) -> Work[tuple[Grid, str, tuple[str, ...]]]:
    from dicpf.files import workbook

    with workbook.damage_explained():
        yield from (share / 2 for share in workbook.measure(data))
        (book, likely, names), grids = workbook.open_book(data, wanted), {}
        for index, name in enumerate(likely, len(likely)):
            grids[name] = yield from part(_gather(*workbook.read_sheet(book, name)), index, 2 * len(likely))
        name = workbook.with_table(grids)
    return grids[name], clean(name), names


def _gather(records: Iterable[list[str]], count: int) -> Work[Grid]:
    parts = []
    for batch in batches(records):
        parts.append(batch)
        yield batch.rows[-1] / count
    return joined(parts)


def _check_format(data: bytes) -> None:
    limits.check_bytes(len(data))
    for signatures, description in OTHER_FORMATS.items():
        if data.startswith(signatures):
            raise DicpfError(
                f"The file is {description}, which cannot be read. Save the table as CSV or xlsx."
            )


def _squeezed(name: str) -> str:
    return re.sub(r"[ _-]", "", folded(name))


def _items(table: Any) -> list[tuple[object, Any]]:
    if hasattr(table, "items"):
        return list(table.items())
    names = getattr(getattr(table, "dtype", None), "names", None)
    names = names or getattr(table, "column_names", None) or getattr(table, "columns", None)
    if names is None:
        raise DicpfError("Give a data frame, or a mapping from column names to arrays.")
    return [(name, table[name]) for name in names]


def _split(title: str, values: Any) -> list[tuple[str, np.ndarray]]:
    array = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    if array.ndim == 1:
        return [(title, array)]
    if array.ndim != 2:
        raise DicpfError(f"Column {quoted(title)} must hold one value for each row.")
    if array.shape[1] == 1:
        return [(title, array[:, 0])]
    titles = getattr(values, "columns", None)
    titles = [f"{title} {at + 1}" for at in range(array.shape[1])] if titles is None else titles
    return [(clean(str(each)), column) for each, column in zip(titles, array.T, strict=True)]


def _draft(name: str, values: np.ndarray) -> Draft:
    if values.dtype.kind in "biuf":
        return Draft(number_column(name, values.astype(float)))
    cells = values.astype(str) if values.dtype.kind in "MS" else values
    return draft_column(name, [cell_text(cell) for cell in cells.tolist()])
