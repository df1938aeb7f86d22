"""What the reader's own worker keeps: the chosen table, and the names that their cells have made."""

import builtins
import io
import json
import sys
import warnings
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import asdict
from functools import wraps
from typing import Any

import numpy as np

from dicpf import plain
from dicpf.cells import checks, plotting
from dicpf.cells.running import execute, explain, is_out_of_memory

MOST_PLOTS = 8


class Interpreter:
    def __init__(self) -> None:
        self._table: dict[str, Any] = {}
        self._shared: dict[str, Any] = {}  # what the free cells see
        self._bound: dict[str, Any] = {}  # the settings that they were last given
        self._unchanged: dict[str, object] = {}  # each step's result, by its code and settings
        self._plots: list[dict[str, Any]] = []

    def open(self, packed: bytes) -> None:
        """Take up the table that the job "cells.table" sent."""
        self._table = dict(np.load(io.BytesIO(packed)))
        self._bound, self._unchanged = {}, {}

    def run(self, request: str) -> str:
        """Both are JSON. The request holds `code` and `settings`, and the kind of cell: see `_run`."""
        self._plots = []
        # Otherwise a warning is shown only the first time.
        warnings.simplefilter("always", RuntimeWarning)
        try:
            result = self._run(**json.loads(request))
        except BaseException as error:
            result = _failure(error)
        return json.dumps(result | {"plots": self._plots})

    def _run(
        self, code: str, settings: dict[str, Any], task: str = "", check: bool = False, original: str = ""
    ) -> dict[str, Any]:
        """Free cells share their names. A `task`, or a step with its `original` code, starts afresh."""
        if original:
            return {"value": self._compare(code, original, settings)}
        if not task and settings != self._bound:
            self._shared |= self._names(settings)
            self._bound = settings
        names = self._names(settings) if task else self._shared
        value = execute(code, names)
        result: dict[str, Any] = {"value": "" if value is None else repr(value)}
        if check:
            grade = checks.check(task, names.get(task))
            result |= {"passed": grade.passed, "verdict": grade.text}
            result |= _failure(grade.error) if grade.error else {}
        return result

    def _compare(self, code: str, original: str, settings: dict[str, Any]) -> str:
        def result_of(text: str) -> object:
            return execute(text, vars(plain) | self._names(settings))

        theirs, key = result_of(code), json.dumps([original, settings])
        if not isinstance(theirs, dict):
            return "" if theirs is None else repr(theirs)
        if key not in self._unchanged:
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                self._unchanged[key] = theirs if code == original else result_of(original)
        return side_by_side(theirs, self._unchanged[key])

    def _names(self, settings: dict[str, Any]) -> dict[str, Any]:
        """All that a cell begins with. The arrays are copies, so no cell can spoil another's."""

        @wraps(plotting.plot)
        def plot(*values: Any, **options: Any) -> None:
            if len(self._plots) == MOST_PLOTS:
                raise ValueError(f"One run can show at most {MOST_PLOTS} plots.")
            self._plots.append(asdict(plotting.plot(*values, **options)))

        table = {name: array.copy() for name, array in self._table.items()}
        atoms, owners, passing = table.pop("atoms"), table.pop("owners"), np.array(settings["passing"], bool)
        return table | {
            "__name__": "__main__",
            "np": np,
            "plain": plain,
            "plot": plot,
            "columns": table["columns"].tolist(),
            "dictionaries": [atoms[owners == office].T for office in range(len(table["offices"]))],
            "sent": atoms[passing].T,
            "withheld": atoms[~passing].T,
            "rho": float(settings["rho"]),
            "penalty": settings["penalty"],
            "rng": np.random.default_rng(settings["seed"]),
        }


def _failure(error: BaseException) -> dict[str, Any]:
    return {"outOfMemory": True} if is_out_of_memory(error) else {"error": explain(error)}


def side_by_side(theirs: Mapping[Any, Any], ours: Any) -> str:
    def cell(value: object) -> str:
        return f"{value:.4f}" if isinstance(value, float) else str(value)

    rows = [("", "Yours", "Page’s code")]
    rows += [
        (str(name), cell(theirs.get(name, "–")), cell(ours.get(name, "–"))) for name in {**ours, **theirs}
    ]
    width = max(len(name) for name, _, _ in rows)
    return "\n".join(f"{name:<{width}} {left:>8} {right:>12}" for name, left, right in rows)


def start() -> Interpreter:
    """Make this Python feel like a notebook's. Only the reader's own worker calls this."""

    def no_keyboard(_: str = "") -> str:
        raise RuntimeError("A cell cannot wait for typing. Put the value in the code instead.")

    sys.modules["plain"] = plain
    vars(builtins)["input"] = no_keyboard
    warnings.formatwarning = lambda message, kind, *_, **__: f"{kind.__name__}: {message}\n"
    np.set_printoptions(legacy="1.25", linewidth=90)  # 0.5, and not np.float64(0.5)
    return Interpreter()
