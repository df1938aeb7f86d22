"""An xlsx workbook, from bytes to the rows of its sheets."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dicpf.errors import DicpfError
from dicpf.files import limits
from dicpf.files.grid import Grid, cell_text, clean, folded
from dicpf.files.notices import AmbiguityError, Note, quoted, quoted_list
from dicpf.files.unpacking import has_unsaved_formulas, survey

Place = tuple[int, int]  # a row and a column, from 0

# zipfile raises RuntimeError for a password or an unknown packing method.
DAMAGE = (BadZipFile, CalamineError, EOFError, ExpatError, LookupError, RuntimeError, ValueError, zlib.error)


@contextmanager
def damage_explained() -> Iterator[None]:
    try:
        yield
    except DicpfError:
        raise
    except DAMAGE as error:
        raise DicpfError("The workbook is damaged or incomplete. Save it again as xlsx or CSV.") from error


def measure(data: bytes) -> Iterator[float]:
    archive = ZipFile(BytesIO(data))
    if "xl/workbook.xml" not in archive.namelist():
        raise DicpfError(
            "The file is a zip archive or a document, not an xlsx workbook. "
            "Unpack it, or save the table as xlsx or CSV."
        )
    return survey(archive)


def open_book(data: bytes, wanted: str | None) -> tuple[CalamineWorkbook, list[str], tuple[str, ...]]:
    """For a file that was measured: the book, its sheets that may hold the table, and the names of all."""
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets = {each.name: each.visible for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet}
    names = tuple(map(clean, sheets))
    if wanted is None:
        return book, [name for name in sheets if sheets[name] == SheetVisibleEnum.Visible], names
    if found := [name for name in sheets if folded(name) == folded(wanted)]:
        return book, found[:1], names
    raise DicpfError(f"There is no sheet {quoted(clean(wanted))}. The workbook has {quoted_list(names)}.")


def read_sheet(book: CalamineWorkbook, name: str) -> tuple[Iterator[list[str]], int]:
    """The rows, and how many there are."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    if sheet.start is None or sheet.end is None:
        return iter(()), 0
    margin = [""] * sheet.start[1]  # rows come from row 1, but columns from the first that is used
    rows = (margin + list(map(cell_text, row)) for row in sheet.iter_rows())
    return _unmerged(rows, sheet.merged_cell_ranges), sheet.end[0] + 1


def _unmerged(rows: Iterator[list[str]], merged: list[tuple[Place, Place]]) -> Iterator[list[str]]:
    """A merged cell's value fills its rows. It does not spread sideways, as a title would become a header."""
    starting = defaultdict(list)
    for (top, left), (bottom, _) in merged:
        starting[top].append((left, bottom))
    carried: dict[int, tuple[int, str]] = {}  # by column: the last row, and the value
    for number, row in enumerate(rows):
        for left, (bottom, value) in carried.items():
            if number <= bottom:
                row[left] = value
        carried |= {left: (bottom, row[left]) for left, bottom in starting.pop(number, ()) if left < len(row)}
        yield row


def remarks(data: bytes, sheet: str, sheets: tuple[str, ...]) -> list[Note]:
    notes = [Note("reading", f"Read the sheet {quoted(sheet)}.")] * (len(sheets) > 1)
    unsaved = (
        "The workbook has formulas whose results were never saved, so those cells are blank. "
        "Open it in a spreadsheet program and save it again."
    )
    return notes + [Note("reading", unsaved)] * has_unsaved_formulas(ZipFile(BytesIO(data)))


def with_table(grids: dict[str, Grid]) -> str:
    """A sheet too small to train on, such as a page of notes, is no rival to one that is large enough."""
    rows = {name: int(((grid.cells != "").sum(axis=1) >= 3).sum()) for name, grid in grids.items()}
    tables = [clean(name) for name in grids if rows[name] > 2 * limits.MIN_GROUP]
    if len(tables) > 1:
        message = f"Several sheets hold a table: {quoted_list(tables)}. Choose the sheet to read."
        raise AmbiguityError(message, "sheet", tables)
    return max(grids, key=lambda name: (rows[name], len(grids[name].rows)))
