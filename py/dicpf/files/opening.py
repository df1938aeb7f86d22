"""The two ways in, a file's bytes and columns in memory, with the progress of reading them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from dicpf.errors import DicpfError
from dicpf.files import codes, frames, limits
from dicpf.files.columns import Kind
from dicpf.files.conventions import settle
from dicpf.files.drafts import Draft, draft_column, number_column
from dicpf.files.grid import BLANKS, Grid, batches, cell_text, clean, joined, several
from dicpf.files.layout import find_table, with_header
from dicpf.files.notices import Note, check_options
from dicpf.files.sheet import Reading, Sheet, Source
from dicpf.progress import Work, finish, part

OTHER_FORMATS = {
    (b"%PDF",): "a PDF document",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "an image",
    (b"\xd0\xcf\x11\xe0",): "an old Office file (.xls), or a workbook with a password",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ"): "a compressed archive",
    (b"PAR1\x15", b"SQLite format", b"\x93NUMPY", b"{\\rtf"): "in another program's own format",
}
FOR_FRAMES = ("decimal", "dates", "blank", "not_blank")


def read(data: bytes, name: str, **options: Any) -> Sheet:
    """Read a CSV, TSV or xlsx file. Its content decides the format; `name` is only its title.

    The options are the fields of `Reading`. Where the file is ambiguous this raises `AmbiguityError`,
    which names the one to set.
    """
    return finish(reading(data, name, **options))


def reading(data: bytes, name: str, **options: Any) -> Work[Sheet]:
    """`read`, a step at a time."""
    check_options(options, Reading.names())
    how = Reading(**options)
    source = yield from part(extracting(data, name, how), 0, 2)
    return (yield from part(interpreting(source, how), 1, 2))


def from_columns(table: Any, name: str = "Your table", **options: Any) -> Sheet:
    """A data frame, a structured array, or a mapping from names to columns. Rows are counted from 1.

    A two-dimensional value stands for several columns: {"x": X} gives “x 1”, “x 2” and so on.
    """
    return finish(interpreting(frames.source(table, name), for_frames(options)))


def for_frames(options: Mapping[str, Any]) -> Reading:
    check_options(options, FOR_FRAMES)
    return Reading(**{"decimal": "point", **options})


def extracting(data: bytes, name: str, how: Reading, key: str | None = None) -> Work[Source]:
    """The file's table as text. `key` names a column of ids, if every row that has one is to be kept."""
    limits.check_bytes(len(data))
    for signatures, what in OTHER_FORMATS.items():
        if data.startswith(signatures):
            raise DicpfError(f"The file is {what}, which cannot be read. Save the table as CSV or xlsx.")
    # Each format's library is imported only for a file that needs it.
    is_workbook = data.startswith((b"PK\x03\x04", b"PK\x05\x06"))
    grid, notes, about = yield from (_workbook if is_workbook else _text)(data, how)
    if how.no_header and how.header_row is not None:
        raise DicpfError("Say either which row is the header row, or that there is none, not both.")
    grid = with_header(grid) if how.no_header else grid
    layout = find_table(grid, 0 if how.no_header else how.header_row, key)
    rows = grid.rows[layout.data]
    limits.check_shape(len(rows), len(layout.names))
    cells = {title: partial(grid.column, layout.data, at) for at, title in layout.names.items()}
    return Source(clean(name), dict(cells), rows, (*notes, *layout.notes), **about)


def interpreting(
    source: Source, how: Reading, known: Mapping[str, tuple[Kind | None, str]] | None = None
) -> Work[Sheet]:
    """`known` names the only columns to read, each with its kind and convention in an earlier file."""
    wanted = dict.fromkeys(source.cells, (None, "")) if known is None else known
    blank, not_blank = several(how.blank), several(how.not_blank)
    markers = (BLANKS | _markers(blank)) - _markers(not_blank)
    drafts: list[Draft] = []
    for name, (kind, convention) in wanted.items():
        yield len(drafts) / len(wanted)
        cells = source.cells[source.find(name)]()
        if isinstance(cells, list) or kind in ("category", "date"):
            draft = draft_column(
                name, cells if isinstance(cells, list) else source.texts(name), markers, kind
            )
        else:
            draft = Draft(number_column(name, cells))
        drafts.append(replace(draft, column=replace(draft.column, convention=convention)))
    given = {"decimal": how.decimal, "dates": how.dates}
    settled, notes = settle(drafts, source.rows, given, separator=source.separator)
    columns = []
    for column, (kind, _) in zip(settled, wanted.values(), strict=True):
        column, remarks = codes.decoded(column, source.rows, blank, not_blank, guess=not kind)
        columns.append(column)
        notes += remarks
    return Sheet(
        source.name, tuple(columns), source.rows, (*source.notes, *notes), source.sheet, source.sheets
    )


def _markers(values: list[object]) -> set[str]:
    return {clean(cell_text(value)).casefold() for value in values}


def _text(data: bytes, how: Reading) -> Work[tuple[Grid, list[Note], dict[str, Any]]]:
    from dicpf.files.delimited import read_delimited

    if how.sheet is not None:
        raise DicpfError("The file is not a workbook, so it has no sheets. Leave that option out.")
    records, count, separator, notes = read_delimited(data, how.encoding)
    return (yield from _gather(records, count)), notes, {"separator": separator}


def _workbook(data: bytes, how: Reading) -> Work[tuple[Grid, list[Note], dict[str, Any]]]:
    from dicpf.files import workbook

    if how.encoding is not None:
        raise DicpfError("The file is a workbook, which needs no encoding. Leave that option out.")
    with workbook.damage_explained():
        yield from (share / 2 for share in workbook.measure(data))
        (book, likely, names), grids = workbook.open_book(data, how.sheet), {}
        for index, name in enumerate(likely, len(likely)):
            grids[name] = yield from part(_gather(*workbook.read_sheet(book, name)), index, 2 * len(likely))
        name = workbook.with_table(grids)
        return (
            grids[name],
            workbook.remarks(data, clean(name), names),
            {"sheet": clean(name), "sheets": names},
        )


def _gather(records: Iterable[list[str]], count: int) -> Work[Grid]:
    parts = []
    for batch in batches(records):
        parts.append(batch)
        yield min(int(batch.rows[-1]) / count, 1)
    return joined(parts)
