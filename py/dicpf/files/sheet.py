"""A table on its way in: first as cells under names, then as columns that were understood."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches

from dicpf.arrays import Floats, Ints
from dicpf.errors import DicpfError
from dicpf.files.columns import Column
from dicpf.files.grid import clean, folded, number_text, squeezed
from dicpf.files.notices import Note, quoted, quoted_list


@dataclass(frozen=True)
class Reading:
    """What a user can say about how their file is to be read."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1
    no_header: bool = False
    encoding: str | None = None
    decimal: str | None = None  # "point" or "comma"
    dates: str | None = None  # "day-first" or "month-first"
    blank: Sequence[object] = ()  # more values that stand for a blank, in any column
    not_blank: Sequence[object] = ()  # values that never do

    @classmethod
    def names(cls) -> list[str]:
        return [each.name for each in fields(cls)]


@dataclass(frozen=True, eq=False)
class Source:
    """Cells as they were written, fetched a column at a time: texts, or an array where they are numbers."""

    name: str
    cells: dict[str, Callable[[], list[str] | Floats]]
    rows: Ints  # each row's number as the user sees it in their file
    notes: tuple[Note, ...] = ()
    separator: str | None = None  # None unless the cells come from text
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    def find(self, name: str) -> str:
        return find(name, self.cells, self.notes)

    def has(self, name: str) -> bool:
        return squeezed(name) in map(squeezed, self.cells)

    def texts(self, name: str) -> list[str]:
        cells = self.cells[self.find(name)]()
        return (
            cells
            if isinstance(cells, list)
            else [number_text(cell) * (cell == cell) for cell in cells.tolist()]
        )


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table as read, before any choice is made."""

    name: str
    columns: tuple[Column, ...]
    rows: Ints
    notes: tuple[Note, ...] = ()
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    def column(self, name: object) -> Column:
        named = {column.name: column for column in self.columns}
        return named[find(str(name), named, self.notes)]


def find(name: str, names: Collection[str], notes: Sequence[Note]) -> str:
    """The exact name, or else forgiving case, then spaces, hyphens and underscores."""
    if name in names:
        return name
    for form in (folded, squeezed):
        if len(found := [each for each in names if form(each) == form(name)]) == 1:
            return found[0]
    plain = {squeezed(each): each for each in names}
    hint = "".join(
        f" Did you mean {quoted(plain[close])}?" for close in get_close_matches(squeezed(name), plain, n=1)
    )
    raise DicpfError(
        f"There is no column {quoted(clean(name))}.{hint} "
        f"The columns are {quoted_list(list(names), 30)}.{causes(notes)}"
    )


def causes(notes: Sequence[Note]) -> str:
    """What was said of the whole file, such as its sheet or encoding, since it may explain a refusal."""
    return "".join(f" {note.text}" for note in notes if note.kind == "reading" and not note.columns)
