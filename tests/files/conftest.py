"""One clean table, and ways to save it."""

import csv
import io
from datetime import date, timedelta

import numpy as np
import pytest

from bench import made_up_files
from dicpf.files import Choices, prepare, read


@pytest.fixture
def rows():
    """The header, then 90 typed rows. Tests may change them."""
    rng = np.random.default_rng(0)
    towns = ["Zürich", "São Paulo", "Besançon, Doubs", "A Coruña"]
    return [["âge", "income", "joined", "town", "owner", "student", "renewed"]] + [
        [
            int(rng.integers(18, 70)),
            round(float(rng.uniform(-2000, 90_000)), 2),
            date(2022, 1, 1) + timedelta(int(rng.integers(700))),
            towns[rng.integers(4)],
            ["no", "yes"][rng.integers(2)],
            ["no", "yes"][rng.integers(2)],
            int(rng.integers(2)),
        ]
        for _ in range(90)
    ]


@pytest.fixture
def as_csv():
    def save(rows, encoding="utf-8", **dialect):
        text = io.StringIO()
        csv.writer(text, **dialect).writerows(rows)
        return text.getvalue().encode(encoding)

    return save


@pytest.fixture
def as_xlsx():
    return made_up_files.as_xlsx


@pytest.fixture
def prepared(as_csv):
    """Rows or bytes, prepared with the clean table's choices and any others."""

    def run(source, **choices):
        sheet = read(source if isinstance(source, bytes) else as_csv(source), "club.csv")
        return prepare(sheet, Choices(**{"outcome": "renewed", "private": "student"} | choices))

    return run
