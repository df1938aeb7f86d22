"""Settle what 1.234 and 01/02/2024 mean: by an option, by the rest of the file, or by asking."""

from dataclasses import dataclass, replace

import numpy as np

from dicpf.arrays import Ints
from dicpf.errors import DicpfError
from dicpf.files.columns import Column, Draft
from dicpf.files.messages import AmbiguityError, Note, quoted


@dataclass(frozen=True)
class Question:
    option: str
    choices: tuple[str, str]
    doubt: str
    request: str


QUESTIONS = {
    "number": Question("decimal", ("point", "comma"), "a decimal or thousands", "the decimal mark"),
    "date": Question("dates", ("day-first", "month-first"), "either of two days", "the order of the dates"),
}


def settle(
    drafts: list[Draft], rows: Ints, given: dict[str, str | None], *, separator: str | None
) -> tuple[tuple[Column, ...], list[Note]]:
    """`separator` is None for typed cells, whose style says nothing about text in other columns."""
    for question in QUESTIONS.values():
        if given[question.option] not in (None, *question.choices):
            raise DicpfError(f"The option “{question.option}” is {' or '.join(question.choices)}.")
    elsewhere = set().union(*(draft.evidence for draft in drafts)) if separator else set()
    columns, notes = [], []
    for draft in drafts:
        column = draft.column
        if draft.alternatives:
            question = QUESTIONS[column.kind]
            choice = given[question.option] or _shown_by(question, draft.evidence)
            choice = choice or _implied(draft, question, elsewhere, separator) or _ask(draft, question, rows)
            column = replace(column, values=draft.alternatives[choice])
            if not given[question.option] and draft.evidence != {choice}:
                notes += _reading(draft, column)
        columns.append(column)
    return tuple(columns), notes


def _shown_by(question: Question, evidence: set[str]) -> str | None:
    shown = [choice for choice in question.choices if choice in evidence]
    return shown[0] if len(shown) == 1 else None


def _implied(draft: Draft, question: Question, elsewhere: set[str], separator: str | None) -> str | None:
    if draft.evidence:  # the column itself uses both conventions
        return None
    if choice := _shown_by(question, elsewhere):
        return choice
    if draft.column.kind == "date":
        return None
    has_point = "." in draft.example[1]
    if separator == "," and has_point:
        return "point"
    # When every value is in doubt the two readings differ by a factor, which rescaling removes.
    point, comma = draft.alternatives.values()
    if np.allclose(point * (1000 if has_point else 0.001), comma, equal_nan=True):
        return "comma" if separator == ";" else "point"
    return None


def _ask(draft: Draft, question: Question, rows: Ints) -> str:
    row, text = draft.example
    raise AmbiguityError(
        f"In column {quoted(draft.column.name)}, {quoted(text)} (row {rows[row]}) could be {question.doubt}, "
        f"and the file does not show which. Choose {question.request}: {' or '.join(question.choices)}.",
        question.option,
        question.choices,
    )


def _reading(draft: Draft, column: Column) -> list[Note]:
    """Say how a doubtful value was read, unless that was at face value."""
    row, text = draft.example
    if column.kind == "number" and "." in text and abs(column.values[row]) < 1000:
        return []
    sentence = (
        f"In column {quoted(column.name)}, {quoted(text)} was read as {column.label(column.values[row])}."
    )
    return [Note("reading", sentence, columns=(column.name,))]
