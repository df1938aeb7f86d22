"""How large, and how small, a table may be."""

import sys
from dataclasses import dataclass

from dicpf.errors import DicpfError

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Room:
    rows: int
    cells: int  # of the file; there may be twice as many once categories have become features
    size: int  # of the file, in bytes

    @property
    def too_large(self) -> str:
        return f"The file is larger than the limit of {self.size // MEGABYTE} MB. Keep fewer rows or columns."


PAGE = Room(250_000, 12_500_000, 100 * MEGABYTE)
COMPUTER = Room(1_000_000, 60_000_000, 500 * MEGABYTE)
HERE = PAGE if sys.platform == "emscripten" else COMPUTER

MAX_FEATURES = 200
MAX_COLUMNS = 500  # some of a file's columns never become features
SPARE_ROWS = 100  # for titles, the header and totals

MIN_GROUP = 10  # rows in the group, and outside it
OFFICES = range(2, 11)


def check_bytes(count: int) -> None:
    """Callers that know a file's size can ask before they load it."""
    if count > HERE.size:
        raise DicpfError(HERE.too_large)


def check_shape(rows: int, columns: int) -> None:
    if rows > HERE.rows:
        more = f", or use the command line, which takes {COMPUTER.rows:,}" * (HERE is PAGE)
        raise DicpfError(
            f"The table has more than the limit of {HERE.rows:,} rows. Keep a sample of them{more}."
        )
    if columns > MAX_COLUMNS:
        raise DicpfError(
            f"The table has more than the limit of {MAX_COLUMNS} columns, of which {MAX_FEATURES} "
            "can be features. Delete the ones that you do not need."
        )
    if rows * columns > HERE.cells:
        raise DicpfError(
            f"The table has more than the limit of {HERE.cells:,} cells. Keep fewer rows or columns."
        )
