"""The schema: how rows become features, fixed once from the public table so that every machine agrees."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.exchange.documents import Document, require
from dicpf.files import features
from dicpf.files.choices import Choices, sides, split
from dicpf.files.columns import FEW, Kind
from dicpf.files.features import Encoding
from dicpf.files.grid import cell_text, clean, several
from dicpf.files.notices import Note, named_rows, quoted
from dicpf.files.opening import interpreting
from dicpf.files.preparation import answered_rows, check_outcome, check_size, screening
from dicpf.files.sheet import Reading, Sheet, Source
from dicpf.progress import Work

# What programs do to an id on the way: pandas writes 17.0, and ="007" keeps its zeros in a spreadsheet.
DRESSED = re.compile(r'(\d+)\.0+|="(.*)"')


@dataclass(frozen=True)
class LabelRule:
    """The outcome, as the user chose it."""

    name: str
    yes_values: tuple[str, ...] = ()
    yes_at_least: str | None = None


@dataclass(frozen=True)
class Schema(Document):
    KIND = "schema"

    id: str | None  # None only in a model from the page, for a file that has no ids
    label: LabelRule
    columns: tuple[Encoding, ...]
    blank: tuple[str, ...] = ()  # as in `Reading`
    not_blank: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        names = [self.id, self.label.name, *(column.name for column in self.columns)]
        require(
            self.columns and len(set(names)) == len(names), "it needs columns, each with a name of its own"
        )
        for column in self.columns:
            usable = column.categories or (column.kind != "category" and column.low < column.high)
            require(usable, f"column {quoted(column.name)} has neither categories nor a range")

    @classmethod
    def of(
        cls, key: str | None, label: str, columns: Sequence[Encoding], choices: Choices, how: Reading
    ) -> "Schema":
        cut = None if choices.yes_at_least is None else cell_text(choices.yes_at_least)
        return cls(
            key,
            LabelRule(label, texts(choices.yes_values), cut),
            tuple(columns),
            texts(how.blank),
            texts(how.not_blank),
        )

    @property
    def features(self) -> list[str]:
        return [name for column in self.columns for name in column.features]

    def reading(self, source: Source, how: Reading, *others: str, all_columns: bool = True) -> Work[Sheet]:
        """Its columns, read as they were in the public table, and some `others`, read as in any file."""
        known: dict[str, tuple[Kind | None, str]] = {
            column.name: (column.kind, column.convention)
            for column in self.columns
            if all_columns or source.has(column.name)
        }
        how = replace(
            how, blank=self.blank + texts(how.blank), not_blank=self.not_blank + texts(how.not_blank)
        )
        return interpreting(source, how, known | dict.fromkeys(others, (None, "")))

    def encode(self, sheet: Sheet) -> tuple[Floats, list[Note]]:
        """Rows × features, and what was done with blanks and with values that the public table lacked."""
        columns = [sheet.column(each.name) for each in self.columns]
        for each, column in zip(self.columns, columns, strict=True):
            if not column.distinct and len(column.marks) > FEW / 2:
                raise DicpfError(
                    f"Column {quoted(each.name)} was of the kind {quoted(each.kind)} in the public table, "
                    f"but in {quoted(sheet.name)} it holds nothing but values like {quoted(column.marks[0])}."
                )
        return features.encode(self.columns, columns), features.remarks(self.columns, columns, sheet.rows)


def texts(given: object) -> tuple[str, ...]:
    return tuple(map(cell_text, several(given)))


def making(source: Source, how: Reading, key: str, choices: Choices) -> Work[tuple[Schema, list[Note]]]:
    """A column that is left out is not even read, so nothing in the schema can depend on it."""
    key, label = source.find(key), source.find(choices.outcome)
    if key == label:
        raise DicpfError(f"{quoted(key)} cannot be both the id and the outcome.")
    ids(source, key)
    unwanted = {key, *map(source.find, texts(choices.leave_out))} - {label}
    sheet = yield from interpreting(
        source, how, {name: (None, "") for name in source.cells if name not in unwanted}
    )
    yes = split(sheet.column(label), "count as yes", choices.yes_values, choices.yes_at_least)
    used, notes = answered_rows(sheet, {"outcome": yes.column})
    check_outcome(sheet, yes, yes.members[used])
    keep, categories = (
        [name for name in texts(names) if source.find(name) not in unwanted]
        for names in (choices.keep, choices.categories)
    )
    choices = replace(choices, leave_out=(), keep=keep, categories=categories)
    public = yield from screening(sheet, used, [yes.column], choices, yes.members[used], group=None)
    check_size(public, int(used.sum()))
    notes = [*sheet.notes, *notes, *sides(yes, "count as yes"), *public.notes]
    return Schema.of(key, label, public.encodings, choices, how), notes


def ids(source: Source, key: str) -> list[str]:
    """Each row's id, as text, by which an office's answer finds its row. All are there, and all differ."""
    found = [
        text if not (dressed := DRESSED.fullmatch(text)) else dressed[1] or dressed[2]
        for text in map(clean, source.texts(key))
    ]
    ((commonest, count),) = Counter(found).most_common(1)
    if "" in found or count > 1:
        fault = "" if "" in found else commonest
        rows = named_rows(source.rows[np.array([text == fault for text in found])])
        what = f"{quoted(fault)} is the id of {rows}" if fault else f"the id is blank in {rows}"
        raise DicpfError(
            f"In {quoted(source.name)}, {what}. Each row needs an id of its own in {quoted(key)}."
        )
    return found
