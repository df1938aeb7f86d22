"""An xlsx workbook, from bytes to the grid of one sheet."""

import zlib
from io import BytesIO
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dicpf.errors import DicpfError
from dicpf.files import limits
from dicpf.files.cells import Grid, cell_text, clean, folded, gather
from dicpf.files.messages import AmbiguityError, quoted, quoted_list
from dicpf.files.unpacking import check_unpacked_size
from dicpf.progress import Work, part

# zipfile raises RuntimeError for a password or an unknown packing method.
DAMAGE = (BadZipFile, CalamineError, EOFError, ExpatError, LookupError, RuntimeError, ValueError, zlib.error)


def read_workbook(data: bytes, sheet: str | None) -> Work[tuple[Grid, str, tuple[str, ...]]]:
    """The cells, their sheet's name, and the names of all sheets."""
    try:
        book = yield from part(_open(data), 0, 2)
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets]
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        wanted, grids = visible if sheet is None else [_find(sheet, names)], {}
        for index, name in enumerate(wanted, len(wanted)):
            grids[name] = yield from part(_grid(book, name), index, 2 * len(wanted))
        name = _with_table(grids)
    except DicpfError:
        raise
    except DAMAGE as error:
        raise DicpfError("The workbook is damaged or incomplete. Save it again as xlsx or CSV.") from error
    return grids[name], clean(name), tuple(map(clean, names))


def _open(data: bytes) -> Work[CalamineWorkbook]:
    with ZipFile(BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise DicpfError(
                "The file is a zip archive or a document, not an xlsx workbook. "
                "Unpack it, or save the table as xlsx or CSV."
            )
        yield from check_unpacked_size(archive)
    return CalamineWorkbook.from_filelike(BytesIO(data))


def _find(wanted: str, names: list[str]) -> str:
    for name in names:
        if folded(name) == folded(wanted):
            return name
    shown = [clean(name) for name in names]
    raise DicpfError(f"There is no sheet {quoted(clean(wanted))}. The workbook has {quoted_list(shown)}.")


def _grid(book: CalamineWorkbook, name: str) -> Work[Grid]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is None or sheet.end is None:
        return (yield from gather([], 0))
    margin = [""] * sheet.start[1]  # rows come from row 1, but columns from the first that is used
    records = (margin + list(map(cell_text, row)) for row in sheet.iter_rows())
    return (yield from gather(records, sheet.end[0] + 1))


def _with_table(grids: dict[str, Grid]) -> str:
    """A sheet too small to train on, such as a page of notes, is no rival to one that is large enough."""
    rows = {name: int(((grid.cells != "").sum(axis=1) >= 3).sum()) for name, grid in grids.items()}
    tables = [clean(name) for name in grids if rows[name] > 2 * limits.MIN_GROUP]
    if len(tables) > 1:
        message = f"Several sheets hold a table: {quoted_list(tables)}. Choose the sheet to read."
        raise AmbiguityError(message, "sheet", tables)
    return max(grids, key=lambda name: (rows[name], len(grids[name].rows)))
