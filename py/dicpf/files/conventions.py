"""Settle what 1.234 and 01/02/2024 mean: by an option, by the rest of the file, or by asking."""

from dataclasses import replace

import numpy as np

from dicpf.arrays import Ints
from dicpf.errors import DicpfError
from dicpf.files.columns import Column
from dicpf.files.drafts import Draft
from dicpf.files.notices import AmbiguityError, Note, quoted

# By the kind of column: the option that answers, its choices, the doubt, and what is asked for.
QUESTIONS = {
    "number": ("decimal", ("point", "comma"), "a decimal or thousands", "the decimal mark"),
    "date": ("dates", ("day-first", "month-first"), "either of two days", "the order of the dates"),
}


def settle(
    drafts: list[Draft], rows: Ints, given: dict[str, str | None], *, separator: str | None
) -> tuple[tuple[Column, ...], list[Note]]:
    """`separator` is None for typed cells, whose style says nothing about text in other columns.

    A draft that already has a convention, from an earlier file, falls back on it.
    """
    for option, choices, *_ in QUESTIONS.values():
        if given[option] not in (None, *choices):
            raise DicpfError(f"The option “{option}” is {' or '.join(choices)}.")
    elsewhere = set().union(*(draft.evidence for draft in drafts)) if separator else set()
    columns, notes = [], []
    for draft in drafts:
        column = draft.column
        if column.ordered:
            option, choices, *_ = QUESTIONS[column.kind]
            shown = set(choices) & (draft.evidence or elsewhere)
            choice = given[option] or (shown.pop() if len(shown) == 1 else "")
            if draft.alternatives:
                choice = choice or _implied(draft, separator) or _ask(draft, rows)
                column = replace(column, values=draft.alternatives[choice])
                if not given[option] and draft.evidence != {choice}:
                    notes += _reading(draft, column)
            column = replace(column, convention=choice or column.convention)
        columns.append(column)
    return tuple(columns), notes


def _implied(draft: Draft, separator: str | None) -> str | None:
    if draft.evidence:  # the column itself uses both conventions
        return None
    has_point = "." in draft.example[1]
    if draft.column.kind == "number" and separator == "," and has_point:
        return "point"
    if draft.column.convention or draft.column.kind == "date":
        return draft.column.convention
    # When every value is in doubt the two readings differ by a factor, which rescaling removes.
    point, comma = draft.alternatives.values()
    if np.allclose(point * (1000 if has_point else 0.001), comma, equal_nan=True):
        return "comma" if separator == ";" else "point"
    return None


def _ask(draft: Draft, rows: Ints) -> str:
    (row, text), (option, choices, doubt, request) = draft.example, QUESTIONS[draft.column.kind]
    where = f"In column {quoted(draft.column.name)}, {quoted(text)} (row {rows[row]})"
    message = f"{where} could be {doubt}, and the file does not show which. Choose {request}: "
    raise AmbiguityError(f"{message}{' or '.join(choices)}.", option, choices)


def _reading(draft: Draft, column: Column) -> list[Note]:
    """Say how a doubtful value was read, unless that was at face value."""
    row, text = draft.example
    if column.kind == "number" and "." in text and abs(column.values[row]) < 1000:
        return []
    sentence = (
        f"In column {quoted(column.name)}, {quoted(text)} was read as {column.label(column.values[row])}."
    )
    return [Note("reading", sentence, columns=(column.name,))]
