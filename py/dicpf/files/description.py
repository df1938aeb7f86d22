"""A sheet as plain data, for the form on which the user makes their choices."""

from dataclasses import asdict
from typing import Any

import numpy as np

from dicpf.errors import DicpfError
from dicpf.files import limits
from dicpf.files.columns import FEW, Column
from dicpf.files.grid import BLANKS, cell_text
from dicpf.files.notices import Note, quoted
from dicpf.files.preparation import check_length
from dicpf.files.screening import unusable
from dicpf.files.sheet import Sheet

PREVIEW_ROWS = 8
LONGEST_PREVIEW = 80


def describe(sheet: Sheet) -> dict[str, Any]:
    """Ready for `json.dumps`. The preview shows the values as they were understood."""
    return {
        "name": sheet.name,
        "sheet": sheet.sheet,
        "sheets": list(sheet.sheets),
        "rows": len(sheet.rows),
        "columns": [_describe_column(column) for column in sheet.columns],
        "preview": [
            {"row": row, "cells": [_cell(column, index) for column in sheet.columns]}
            for index, row in enumerate(sheet.rows[:PREVIEW_ROWS].tolist())
        ],
        "notes": [asdict(note) for note in sheet.notes],
    }


def obstacles(sheet: Sheet) -> list[Note]:
    """What can be seen to stand in the way before any choice is made."""
    try:
        check_length(sheet, len(sheet.rows))
    except DicpfError as refusal:
        return [Note("warning", str(refusal))]
    notes = []
    for column in filter(unusable, sheet.columns):
        has = (
            f"the one value {quoted(column.label(column.middle))}"
            if column.distinct
            else "no value in any row"
        )
        text = (
            f"In {quoted(sheet.name)}, column {quoted(column.name)} has {has}, "
            "so it cannot be the outcome, the private column or a public column."
        )
        notes.append(Note("warning", text, columns=(column.name,)))
    return notes


def _cell(column: Column, index: int) -> str:
    if not column.blank[index]:
        return column.label(column.values[index])[:LONGEST_PREVIEW]
    text = "" if column.unread is None else column.unread[index]
    return "" if text.casefold() in BLANKS else text[:LONGEST_PREVIEW]


def _describe_column(column: Column) -> dict[str, Any]:
    return {
        "name": column.name,
        "kind": column.kind,
        "distinct": column.distinct,
        "blanks": int(column.blank.sum()),
        "identifier": column.is_identifier,
        "unusable": unusable(column),
        "values": _values(column),
        "default": [column.label(1)] if column.kind == "yes/no" else [],
        "range": _range(column) if column.ordered else None,
    }


def _values(column: Column) -> list[dict[str, Any]]:
    """Categories with the commonest first; numbers and dates rising, and only if they are few."""
    levels, counts = column.levels
    if column.ordered and column.distinct > FEW:
        return []
    order = np.argsort(-counts, kind="stable") if column.kind == "category" else np.arange(len(levels))
    shown = order[: FEW if column.is_identifier else limits.MAX_FEATURES]
    return [{"value": _typed(column, levels[at]), "count": int(counts[at])} for at in shown]


def _range(column: Column) -> dict[str, str]:
    ends = {"low": column.levels[0][0], "middle": column.middle, "high": column.levels[0][-1]}
    return {name: _typed(column, value) for name, value in ends.items()}


def _typed(column: Column, value: float) -> str:
    """As the form may hand it back: in a file with decimal commas, 1.234 would be taken for thousands."""
    return (
        cell_text(float(value))
        if column.convention == "comma" and column.kind == "number"
        else column.label(value)
    )
