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
from dicpf.files.messages import Note, quoted

DELIMITERS = "\t;,|"
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SAMPLE_LINES = 200
MAX_LINES = 1_100_000  # a spreadsheet may write out all of its 1,048,576 rows, empty or not
MARKUP = re.compile(r"""\s*(\{\s*["}]|\[\s*[\[\]{"]|<(!doctype|\?xml|html|table))""", re.IGNORECASE)
NO_TABLE = (
    "The file holds no table. It needs a row of column names and then a row for each case, "
    "with commas, semicolons or tabs between the cells."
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
    lines = _lines(str(match))
    delimiter = _delimiter(lines)
    guess = Note("reading", "Read as Western Windows text. If letters look wrong, save as “CSV UTF-8”.")
    return (
        _records(lines, delimiter),
        len(lines),
        delimiter,
        [guess] * (match.encoding == "cp1252" and not encoding),
    )


def _known(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise DicpfError(f"There is no encoding {quoted(encoding)}. Give one such as cp1251.") from None


def _lines(text: str) -> list[str]:
    if not text or text.isspace():
        raise DicpfError("The file is empty. Choose one with a row of column names and rows of data.")
    if text.count("\0") > len(text) / 4:
        raise DicpfError(
            "The file is not text, or is UTF-16 with no byte-order mark. Save it as “CSV UTF-8”."
        )
    if MARKUP.match(text):
        raise DicpfError("The file holds JSON, XML or a web page, not a table. Save it as CSV or xlsx.")
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        limits.check_shape(MAX_LINES, 1)
    lines = re.findall(r"[^\r\n]+(?:\r*\n|\r)?|\r?\n|\r", text)
    if max(map(len, lines)) > limits.MEGABYTE:
        raise DicpfError("A line of the file is over a million characters long, too long for a table's row.")
    return lines


def _delimiter(lines: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells."""
    sample = [line[:20_000] for line in islice(filter(str.strip, lines), SAMPLE_LINES)]
    agreeing = {delimiter: _agreeing(sample, delimiter) for delimiter in DELIMITERS}
    best = max(agreeing, key=agreeing.__getitem__)
    if agreeing[best][0] < 0.3:
        raise DicpfError(NO_TABLE)
    return best


def _agreeing(sample: list[str], delimiter: str) -> tuple[float, int]:
    """The share of records that have the commonest width above 1, and that width."""
    widths: list[int] = []
    try:
        widths.extend(map(len, csv.reader(sample, delimiter=delimiter, skipinitialspace=True)))
    except csv.Error:
        widths.append(1)  # judged by the records before the fault, which `_records` will name
    common = Counter(width for width in widths if width > 1).most_common(1)
    return (common[0][1] / len(widths), common[0][0]) if common else (0, 0)


def _records(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for record in reader:
            if reader.line_num > start + 1:
                # A stray quotation mark would silently swallow the rows after it.
                spanned = lines[start : reader.line_num]
                next(csv.reader(spanned, delimiter=delimiter, skipinitialspace=True, strict=True))
            start = reader.line_num
            yield record
    except csv.Error as error:
        raise DicpfError(
            f"Line {start + 1} has a quotation mark that is not closed, or a cell too long to read. "
            "Mend that line, or save the file again from a spreadsheet."
        ) from error
