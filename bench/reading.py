"""Time and memory to read and prepare a user's file, by format and size."""

import csv
import io
import time
import tracemalloc

import numpy as np
import openpyxl

from dicpf.files import Choices, prepare, read


def made_up_rows(count: int, rng: np.random.Generator) -> list[tuple[object, ...]]:
    """A header and 30 columns: 26 of numbers, two of categories, the private column and the outcome."""
    columns: dict[str, np.ndarray] = {f"number {n}": rng.normal(50, 10, count).round(2) for n in range(26)}
    columns |= {f"category {n}": rng.choice(["red", "green", "blue"], count) for n in range(2)}
    columns |= {name: rng.integers(2, size=count) for name in ("private", "outcome")}
    return [tuple(columns), *zip(*(values.tolist() for values in columns.values()), strict=True)]


def as_csv(rows: list[tuple[object, ...]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def as_xlsx(rows: list[tuple[object, ...]]) -> bytes:
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(data)
    return data.getvalue()


def seconds(data: bytes) -> float:
    start = time.process_time()
    prepare(read(data, "made up"), Choices("outcome", "private"))
    return time.process_time() - start


def megabytes(data: bytes) -> float:
    """The peak of what Python and NumPy allocate; the workbook library's own memory is not seen."""
    tracemalloc.start()
    seconds(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


if __name__ == "__main__":
    for count in (2_000, 5_000, 20_000):
        rows = made_up_rows(count, np.random.default_rng(0))
        for kind, data in (("CSV", as_csv(rows)), ("xlsx", as_xlsx(rows))):
            best = min(seconds(data) for _ in range(3))
            print(f"{count:>6,} rows  {kind:<4}  {best:5.2f} s  {megabytes(data):3.0f} MB")
