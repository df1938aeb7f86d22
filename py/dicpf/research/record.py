"""`reproduce`: every finding on every table, as one record that holds no time and no path."""

import hashlib
import platform
from collections.abc import Iterable
from dataclasses import replace
from importlib import metadata
from typing import Any

import numpy as np

from dicpf.arrays import for_json
from dicpf.datasets.tables import BUNDLED, cited
from dicpf.errors import DicpfError
from dicpf.modeler.learner import STEPS
from dicpf.research import findings
from dicpf.research.settings import LARGEST_SEED, check_whole
from dicpf.research.sources import Data, checked_call, load
from dicpf.table import Table

FORMAT = 1


@checked_call
def reproduce(
    data: str | None = None, *, only: str | Iterable[str] = (), seed: int = 0, stored: bool = False
) -> dict[str, Any]:
    """The record for the named table, or for Crime, Credit, COMPAS and Income. It is ready for JSON.

    Dictionaries are learned afresh unless `stored` is set. Each finding starts from `seed`, so one
    that is asked for alone, with `only`, comes out as it does among the rest.
    """
    asked = {only} if isinstance(only, str) else set(only)
    if unknown := asked - findings.ABOUT.keys():
        raise DicpfError(
            f"There is no finding called {min(unknown)!r}. Choose from {', '.join(findings.ABOUT)}."
        )
    check_whole("seed", seed, 0, LARGEST_SEED)
    names = [name for name in findings.ABOUT if name in asked or not asked]
    opened = (replace(load(name), relearn=not stored) for name in ([data] if data else [None, *BUNDLED[1:]]))
    return {
        "format": FORMAT,
        "versions": _versions(),
        "seed": int(seed),
        "dictionaries": "stored" if stored else "learned afresh",
        "tables": {each.table.name: _entry(each, names, seed) for each in opened},
        "cited": cited(),
    }


def fingerprint(table: Table) -> str:
    """SHA-256 of the table and of who holds which rows, in bytes that are the same on every platform."""
    digest = hashlib.sha256(f"{table.features.shape} {table.office_rows.shape} {table.train_rows}".encode())
    digest.update(table.features.astype("<f8").tobytes())
    for array in table.labels, table.group, table.shuffles, table.office_rows:
        digest.update(array.astype("<i8").tobytes())
    return digest.hexdigest()


def _entry(data: Data, names: list[str], seed: int) -> dict[str, Any]:
    study = data.study
    settings = {
        "offices": len(data.table.office_rows),
        "rounds": data.rounds,
        "rho": study.rho(),
        "penalty": study.penalty,
        "steps": STEPS,
    }
    results = {name: findings.compute(name, data, seed) for name in names}
    return for_json({"data_sha256": fingerprint(data.table), "settings": settings, "results": results})


def _versions() -> dict[str, str | None]:
    try:
        ours = metadata.version("dicpf")
    except metadata.PackageNotFoundError:
        ours = None  # run from a checkout that is not installed
    return {"dicpf": ours, "python": platform.python_version(), "numpy": np.__version__}
