"""Measure an xlsx file before it is opened.

The workbook library lays a sheet out in full, from its first cell to its last, with a copy of each
shared string in every cell that uses it. A small file can ask for gigabytes that way, and running out
of memory there ends the whole interpreter. This pass streams the file and keeps only counts.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from xml.parsers import expat
from zipfile import ZipFile, ZipInfo

from dicpf.errors import DicpfError
from dicpf.files import limits

CHUNK = 1 << 16
# Real sheets pack 5 to 30 times smaller; only small parts pack much tighter.
MAX_RATIO = 100
MAX_TIGHTLY_PACKED_BYTES = 10 * limits.MEGABYTE
MAX_PARTS = 2000
EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
MAX_UNPACKED_BYTES = 600 * limits.MEGABYTE
# A cell takes four times the room here that it does in a table, so the page's limits hold everywhere.
MAX_CELLS, MAX_CHARACTERS = limits.PAGE.cells, limits.PAGE.size
TOO_BIG = (
    f"The workbook unpacks to more than the limit of {MAX_CELLS:,} cells, "
    "or to far more than they would take. Save the table alone as CSV."
)
# A formula whose result is missing, and is not an empty text.
UNSAVED = re.compile(rb'<c(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def survey(archive: ZipFile) -> Iterator[float]:
    """Refuse what is too large. The archive is streamed, and this gives the share of it that is behind."""
    parts = archive.infolist()
    tight = sum(part.file_size for part in parts if part.file_size > MAX_RATIO * part.compress_size)
    total = sum(part.file_size for part in parts)
    if len(parts) > MAX_PARTS or tight > MAX_TIGHTLY_PACKED_BYTES or total > MAX_UNPACKED_BYTES:
        raise DicpfError(TOO_BIG)
    counts, done = _Survey(), 0
    # Shared strings go first, because the sheets are measured by their lengths.
    for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
        if part.filename.lower().endswith((".xml", ".rels")):
            _check_rows_quickly(archive, part)
            for size in counts.measure(archive, part):
                done += size
                yield done / total


def has_unsaved_formulas(archive: ZipFile) -> bool:
    """Judged by the top of each sheet. A program that leaves formulas uncomputed does so throughout."""
    sheets = [name for name in archive.namelist() if "/worksheets/" in name and name.endswith(".xml")]
    return any(UNSAVED.search(archive.open(name).read(4 * CHUNK)) for name in sheets)


def _check_rows_quickly(archive: ZipFile, part: ZipInfo) -> None:
    """Count the rows that end in a value. It may miss some, but is many times faster than parsing."""
    rows = 0
    with archive.open(part) as stream:
        while chunk := stream.read(CHUNK):
            rows += chunk.count(b"</v></c></row>") + chunk.count(b"</is></c></row>")
            limits.check_shape(rows - limits.SPARE_ROWS, 1)


@lru_cache(EXCEL_COLUMNS)
def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + int(letter, 36) - 9, letters[-4:], 0)


class _Survey:
    """Handlers for the XML parser. A part's root element decides which of them see the rest."""

    def __init__(self) -> None:
        self.string_lengths: list[int] = []
        self.characters = 0  # of shared strings, once for each use
        self.area = 0  # of the sheets measured so far

    def measure(self, archive: ZipFile, part: ZipInfo) -> Iterator[int]:
        """Yields the size of each piece that it has read."""
        self.row = self.column = self.last_row = self.last_column = 0
        self.cell: dict[str, str] = {}
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = self._refuse_entities
        self.parser.StartElementHandler = self._root
        with archive.open(part) as stream:
            while chunk := stream.read(CHUNK):
                self.parser.Parse(chunk, False)
                self._check()
                yield len(chunk)
        self.area += self.last_row * self.last_column

    def _check(self) -> None:
        area = self.last_row * self.last_column
        lowest = 2 * (limits.HERE.rows + limits.SPARE_ROWS)  # every other row may be empty
        if self.last_row > lowest or self.last_column > limits.MAX_COLUMNS or area > MAX_CELLS:
            raise DicpfError(
                f"A sheet unpacks to cells as far out as row {self.last_row:,} and column "
                f"{self.last_column:,}. A workbook may have {limits.HERE.rows:,} rows, "
                f"{limits.MAX_COLUMNS} columns and {MAX_CELLS:,} cells. "
                "Delete what lies there, or save the table as CSV."
            )
        too_many = max(self.area + area, len(self.string_lengths)) > MAX_CELLS
        off_the_sheet = self.row > EXCEL_ROWS or self.column > EXCEL_COLUMNS
        if too_many or off_the_sheet or self.characters > MAX_CHARACTERS:
            raise DicpfError(TOO_BIG)

    def _refuse_entities(self, *_: object) -> None:
        raise DicpfError(
            "The workbook defines XML entities, which no spreadsheet does and which can unpack "
            "without limit. Save it again as xlsx or CSV."
        )

    def _root(self, name: str, attributes: dict[str, str]) -> None:
        handlers = {"sst": self._in_strings, "worksheet": self._in_sheet}
        self.parser.StartElementHandler = handlers.get(name.rpartition(":")[2])
        if name.endswith("sst"):
            self.parser.CharacterDataHandler = self._string_text
            if int(attributes.get("uniqueCount", 0)) > MAX_CELLS:
                raise DicpfError(TOO_BIG)

    def _in_strings(self, name: str, _: dict[str, str]) -> None:
        if name.rpartition(":")[2] == "si":
            self.string_lengths.append(0)

    def _string_text(self, text: str) -> None:
        if self.string_lengths:
            self.string_lengths[-1] += len(text)

    def _in_sheet(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        if name == "c":
            self.cell = attributes
            self.column += 1
        elif name in ("v", "is"):  # cells that are only formatted take no room
            self._value()
        elif name == "mergeCell":
            self.area += 1
        elif name == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0

    def _value(self) -> None:
        row = self.row
        if address := self.cell.get("r"):
            letters = address.rstrip("0123456789")
            self.column = _column_number(letters)
            row = int(address[len(letters) :])
        if row > self.last_row:
            self.last_row = row
        if self.column > self.last_column:
            self.last_column = self.column
        self.parser.CharacterDataHandler = self._string_use if self.cell.get("t") == "s" else None

    def _string_use(self, text: str) -> None:
        if text.strip().isdecimal() and int(text) < len(self.string_lengths):
            self.characters += self.string_lengths[int(text)]
