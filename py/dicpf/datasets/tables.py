"""The named tables: the authors' Crime files, and the bundled Crime, Credit, COMPAS and Income."""

import csv
import gzip
import json
import zipfile
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from dicpf.datasets import authors
from dicpf.errors import DicpfError
from dicpf.paths import DATA
from dicpf.table import Table, Wording, share_out

BUNDLED = ("crime", "credit", "compas", "income")
NAMES = ("authors", *BUNDLED)

SHA256 = {
    "crime": "3ea312bb705771f9aab52cf3e645b6d004ce1f9d876ac7cfadd5a9780f28745d",
    "credit": "01a8af7d01929fa7ffeee0e879c7efc8aaca89c063e1e6d7eb48bc489ab557e9",
    "compas": "59e91d4239b0d703fb835ae0b0bc4cc27e17d52bde8dca9701c36ae07b003475",
    "income": "33fc605573710860971a995f9ed80fff005b95a17c16de26c5945f8de9c31bd5",
}

WORDING = {
    "crime": Wording(
        title="Crime",
        row="community",
        rows="communities",
        private="whether about a quarter or more of residents are Black",
        group="About ¼ or more Black",
        others="Other communities",
        outcome="a high rate of reported violent crime",
    ),
    "credit": Wording(
        title="Credit",
        row="card holder",
        rows="card holders",
        private="whether the card holder has no university education on record",
        group="No university",
        others="University",
        outcome="a default on the next payment",
    ),
    "compas": Wording(
        title="COMPAS",
        row="defendant",
        rows="defendants",
        private="whether the defendant is recorded as not white",
        group="Not white",
        others="White",
        outcome="a new arrest within two years",
    ),
    "income": Wording(
        title="Income",
        row="worker",
        rows="workers",
        private="whether the worker is recorded as a woman",
        group="Women",
        others="Men",
        outcome="an income above $50,000 a year",
    ),
}


def load(name: str | None = None) -> Table:
    """The named table. With no name: the authors' files where they can be had, else the bundled Crime."""
    if name is None:
        try:
            return _authors()
        except authors.UnavailableError:
            return _bundled("crime")
    if name not in NAMES:
        raise DicpfError(f"There is no table called {name!r}. Choose from {', '.join(NAMES)}.")
    return _authors() if name == "authors" else _bundled(name)


def _descriptions(name: str) -> dict[str, str]:
    with (DATA / f"{name}_columns.csv").open(encoding="utf-8") as file:
        return {row["name"]: row["description"] for row in csv.DictReader(file)}


def _authors() -> Table:
    """As their scripts use it: features unscaled, and office a holding the first 664 rows of shuffle a."""
    with zipfile.ZipFile(authors.locate()) as archive:
        values = np.loadtxt(archive.open("communitycrime/crimecommunity.csv"), delimiter=",")
        index = np.loadtxt(archive.open("communitycrime/crimecommunity_index.csv"), delimiter=",")
    shuffles = np.ascontiguousarray(index.T, dtype=np.int32) - 1
    return Table(
        name="authors",
        features=np.ascontiguousarray(values[:, 1:100]),
        labels=values[:, -1] == 1,
        group=values[:, 0] == 1,
        columns=tuple(_descriptions("crime").values())[1:100],
        shuffles=shuffles,
        train_rows=1493,
        office_rows=shuffles[:3, :664],
        wording=WORDING["crime"],
        column_ids=tuple(_descriptions("crime"))[1:100],
    )


@cache
def _bundled(name: str) -> Table:
    path = authors.verified(DATA / f"{name}.csv.gz", SHA256[name])
    header, *lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    values = np.loadtxt(lines, delimiter=",")
    described = _descriptions(name)
    ids = tuple(header.split(",")[1:-1])
    if missing := [column for column in ids if column not in described]:
        raise DicpfError(f"{name}_columns.csv has no row named {missing[0]}. Change descriptions only.")
    columns = tuple(described[column] for column in ids)
    labels, group = values[:, -1] == 1, values[:, 0] == 1
    table = share_out(name, values[:, 1:-1], labels, group=group, columns=columns, wording=WORDING[name])
    return replace(table, column_ids=ids)


def cited() -> dict[str, Any]:
    """Figures that we quote and cannot compute, because they are about files that the build does not have."""
    return json.loads((DATA / "cited.json").read_text(encoding="utf-8"))
