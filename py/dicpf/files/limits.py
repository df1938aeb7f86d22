"""How large, and how small, a table may be."""

from dicpf.errors import DicpfError

MEGABYTE = 1_000_000

MAX_BYTES = 100 * MEGABYTE
MAX_ROWS = 50_000
MAX_FEATURES = 200
MAX_COLUMNS = 500  # some of a file's columns never become features
MAX_CELLS = 12_500_000
SPARE_ROWS = 100  # for titles, the header and totals
MAX_UNPACKED_BYTES = 600 * MEGABYTE

MIN_GROUP = 10  # rows in the group, and outside it
OFFICES = range(2, 11)

TOO_LARGE = f"The file is larger than the limit of {MAX_BYTES // MEGABYTE} MB. Keep fewer rows or columns."


def check_bytes(count: int) -> None:
    """Callers that know a file's size can ask before they load it."""
    if count > MAX_BYTES:
        raise DicpfError(TOO_LARGE)


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise DicpfError(f"The table has more than the limit of {MAX_ROWS:,} rows. Keep a sample of them.")
    if columns > MAX_COLUMNS:
        raise DicpfError(
            f"The table has more than the limit of {MAX_COLUMNS} columns, of which {MAX_FEATURES} "
            "can be features. Delete the ones that you do not need."
        )
    if rows * columns > MAX_CELLS:
        raise DicpfError(
            f"The table has more than the limit of {MAX_CELLS:,} cells. Keep fewer rows or columns."
        )
