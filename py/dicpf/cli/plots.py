"""`--plots DIR`: the page's own charts as SVG files, with no caption."""

import math
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dicpf.errors import DicpfError
from dicpf.evaluation.comparison import Point
from dicpf.figures import methods, svg
from dicpf.figures.chart import Figure
from dicpf.figures.remade import FIGURES
from dicpf.paper import TABLES

DRAWN = ("methods", *FIGURES)


def check_folder(folder: Path) -> None:
    """Asked first, so that minutes of work are not lost to a slip in the path."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (os.path.isdir(nearest) and os.access(nearest, os.W_OK)):  # noqa: PTH112 (Path.is_dir can raise)
        raise DicpfError(f"No plot can be written in {folder}. Give --plots the name of a folder.")


def check_findings(only: Sequence[str] | None) -> None:
    if only and not set(only) & set(DRAWN):
        raise DicpfError(f"None of those findings has a plot. These do: {', '.join(DRAWN)}.")


def of_record(record: dict[str, Any]) -> dict[str, tuple[Figure, int]]:
    """The plots of the findings that a record of `reproduce` holds."""
    plots = {}
    for table, entry in record["tables"].items():
        results = _undefined_as_nan(entry["results"])
        if found := results.get("methods"):
            ours = {
                name: row.get("refused") or Point(*(row[key] for key in Point._fields))
                for name, row in found["methods"].items()
            }
            printed = (
                {} if found["printed_on_other_records"] else TABLES.get(table.replace("authors", "crime"), {})
            )
            plots[f"{table}-methods"] = methods.figure(ours, printed), methods.HEIGHT
        for name, (draw, height) in FIGURES.items():
            if name in results:
                plots[f"{table}-{name}"] = draw(results[name]), height
    return plots


def _undefined_as_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _undefined_as_nan(item) for key, item in value.items()}
    return math.nan if value is None else value


def write(folder: Path, figures: Mapping[str, tuple[Figure, int]]) -> None:
    """`figures` has each with its height, by the file's name."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, (figure, height) in figures.items():
            if figure.chart:
                (folder / f"{name}.svg").write_bytes(svg.file(figure.chart, height).encode())
    except OSError as error:
        raise DicpfError(f"{error.filename or folder} cannot be written: {error.strerror}.") from error
    print(f"Plots written in {folder}: {len(figures)}", file=sys.stderr)
