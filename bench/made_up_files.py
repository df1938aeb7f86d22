"""Seeded files of any size, for the benchmark and the tests."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np
import openpyxl

Rows = Iterable[Sequence[object]]


def made_up_rows(count: int, features: int, seed: int = 0) -> list[list[object]]:
    """A header, then rows of related numbers, a "private" column and an "outcome"."""
    rng = np.random.default_rng(seed)
    causes = rng.normal(size=(count, 4))
    numbers = (causes @ rng.normal(size=(4, features)) + rng.normal(size=(count, features))).round(2)
    answers = np.where(causes[:, :2] + rng.normal(size=(count, 2)) / 2 > 0.3, "yes", "no")
    header: list[object] = [*(f"number {n + 1}" for n in range(features)), "private", "outcome"]
    return [header, *(left + right for left, right in zip(numbers.tolist(), answers.tolist(), strict=True))]


def as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def as_xlsx(**sheets: Rows) -> bytes:
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()
