"""CSV, TSV and their kin, from bytes to rows of cells."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from charset_normalizer import from_bytes

from dicpf.errors import DicpfError
from dicpf.files import limits
from dicpf.files.grid import BATCH, extent
from dicpf.files.notices import Note, quoted

DELIMITERS = "\t;,|"
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SAMPLE_LINES = 200
MAX_LINES = 2_200_000  # a spreadsheet may write out all of its rows, and every other line may be empty
LINE = re.compile(r"[^\r\n]+(?:\r*\n|\r)?|\r?\n|\r")
MARKUP = re.compile(r"""\s*(\{\s*["}]|\[\s*[\[\]{"]|<(!doctype|\?xml|html|table))""", re.IGNORECASE)
NO_TABLE = (
    "The file holds no table. It needs a row of column names and then a row for each case, "
    "with commas, semicolons, tabs or spaces between the cells."
)


def read_delimited(data: bytes, encoding: str | None) -> tuple[Iterator[list[str]], int, str, list[Note]]:
    """The rows, how many there are at most, the separator, and what the user should know of the reading."""
    # A table is not prose, and judging it as prose misreads valid UTF-8. With a sample of one
    # character, the first encoding that decodes the whole file wins.
    allowed = [_known(encoding)] if encoding else ENCODINGS
    match = from_bytes(data, steps=1, chunk_size=1, threshold=10, cp_isolation=allowed).best()
    if match is None:
        expected = f"the encoding {quoted(encoding)}" if encoding else "a known encoding"
        raise DicpfError(f"The file is not text in {expected}. Save the table as “CSV UTF-8” or as xlsx.")
    text = str(match)
    count = _count_lines(text)
    delimiter, width = _delimiter(text)
    if count > limits.HERE.rows or count * width > limits.HERE.cells:  # counting is quicker than reading
        for batch, row in enumerate(islice(filter(any, _records(text, delimiter)), 0, None, BATCH)):
            limits.check_shape(batch * BATCH - limits.SPARE_ROWS, extent(row))
    guess = Note("reading", "Read as Western Windows text. If letters look wrong, save as “CSV UTF-8”.")
    return (
        _records(text, delimiter),
        count,
        delimiter,
        [guess] * (match.encoding == "cp1252" and not encoding),
    )


def _known(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise DicpfError(f"There is no encoding {quoted(encoding)}. Give one such as cp1251.") from None


def _count_lines(text: str) -> int:
    if not text or text.isspace():
        raise DicpfError("The file is empty. Choose one with a row of column names and rows of data.")
    if text.count("\0") > len(text) / 4:
        raise DicpfError(
            "The file is not text, or is UTF-16 with no byte-order mark. Save it as “CSV UTF-8”."
        )
    if MARKUP.match(text):
        raise DicpfError("The file holds JSON, XML or a web page, not a table. Save it as CSV or xlsx.")
    count = max(text.count("\n"), text.count("\r") - text.count("\r\r\n")) + 1
    if count > MAX_LINES:
        limits.check_shape(count, 1)
    return count


def _lines(text: str, kept: list[str], delimiter: str = "") -> Iterator[str]:
    """One at a time. Each is also added to `kept`."""
    for found in LINE.finditer(text):
        if len(line := found[0]) > limits.MEGABYTE:
            raise DicpfError(
                "A line of the file is over a million characters long, too long for a table's row."
            )
        kept.append(line.strip() + "\n" if delimiter == " " else line)
        yield kept[-1]


def _delimiter(text: str) -> tuple[str, int]:
    """The one that cuts the most lines into the same number of cells, and that number."""
    sample = [line[:20_000] for line in islice(filter(str.strip, _lines(text, [])), SAMPLE_LINES)]
    best = max(DELIMITERS, key=lambda delimiter: _agreeing(sample, delimiter))
    share, width = _agreeing(sample, best)
    # Prose has spaces too, and so have names and dates, so spaces must make the better case by far.
    spaced_share, spaced_width = _agreeing([line.strip() for line in sample], " ")
    if spaced_share > max(0.9, share) and (share < 0.3 or spaced_width > width):
        return " ", spaced_width
    if share < 0.3:
        raise DicpfError(NO_TABLE)
    return best, width


def _agreeing(sample: list[str], delimiter: str) -> tuple[float, int]:
    """The share of records that have the commonest width above 1, and that width."""
    widths: list[int] = []
    try:
        widths.extend(map(len, csv.reader(sample, delimiter=delimiter, skipinitialspace=True)))
    except csv.Error:
        widths.append(1)  # judged by the records before the fault, which `_records` will name
    common = Counter(width for width in widths if width > 1).most_common(1)
    return (common[0][1] / len(widths), common[0][0]) if common else (0, 0)


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    spanned: list[str] = []
    reader = csv.reader(_lines(text, spanned, delimiter), delimiter=delimiter, skipinitialspace=True)
    try:
        for record in reader:
            if len(spanned) > 1:  # a stray quotation mark would silently swallow the rows after it
                next(csv.reader(spanned, delimiter=delimiter, skipinitialspace=True, strict=True))
            spanned.clear()
            yield record
    except csv.Error as error:
        raise DicpfError(
            f"Line {reader.line_num - len(spanned) + 1} has a quotation mark that is not closed, "
            "or a cell too long to read. Mend that line, or save the file again from a spreadsheet."
        ) from error
