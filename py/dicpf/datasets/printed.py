"""Figures quoted from elsewhere: the paper's tables, and facts about files that the build does not have."""

import csv
import json
from typing import Any

from dicpf.figures.methods import Method
from dicpf.paths import DATA


def methods(table: str) -> list[Method]:
    """The paper's eleven rows for "crime", "credit" or "compas"."""
    with (DATA / "paper_tables.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["table"] == table]
    numbers = ("gap", "gap_sd", "error", "error_sd")
    return [Method(row["method"], row["access"], *(float(row[key]) for key in numbers)) for row in rows]


def cited() -> dict[str, Any]:
    return json.loads((DATA / "cited.json").read_text(encoding="utf-8"))
