"""The programming tasks as a Jupyter notebook: for students, or solved for their teacher."""

import json
from typing import Any

from dicpf.builder.page import LEVELS
from dicpf.cells.tasks import TASKS

OPENING = """\
# Fair Without Asking: the tasks{solved}

Write each function, and try it on a real table. Then `check` calls it on made-up rows that it has not \
seen, and says which case it fails.

This notebook needs the `dicpf` package. Install it with `pip install .` in a copy of the project's source.

`X` holds the public features, a row for each case. `y` is the outcome and `s` the private column, both \
True or False. An office holds the rows in `offices[i]` and the atoms in `dictionaries[i]`, one a column. \
Those that pass the test at `rho` are `sent`, and the rest are `withheld`."""
SET_UP = """\
import numpy as np

import dicpf
from dicpf import plain
from dicpf.cells import check, plot

np.set_printoptions(legacy="1.25")  # 0.5, and not np.float64(0.5)
study = dicpf.load("crime").study  # or "compas", "credit" or "income"
table, rho, rng = study.table, study.rho(), np.random.default_rng(0)
X, y, s, columns = table.features, table.labels, table.group, table.columns
training, test = np.split(table.shuffles[0], [table.train_rows])
offices, dictionaries = table.office_rows, study.dictionaries
atoms, passing = study.blocks.atoms, study.blocks.passing(rho)
sent, withheld = atoms[passing].T, atoms[~passing].T"""


def notebook(*, solved: bool) -> bytes:
    cells = [_text(OPENING.format(solved=", solved" * solved)), _code(SET_UP)]
    for task in TASKS.values():
        level = list(LEVELS.values())[task.level - 1]
        hint = f"<details><summary>Hint</summary>\n\n{task.hint}\n\n</details>"
        cells.append(_text(f"## {task.title}\n\n*{level}.* {task.text}\n\n{hint}"))
        cells += [
            _code(task.solution if solved else task.starter),
            _code(f'check("{task.name}", {task.name})'),
        ]
    whole = {
        "cells": [cell | {"id": f"cell-{number}", "metadata": {}} for number, cell in enumerate(cells)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(whole, indent=1, ensure_ascii=False).encode()


def _text(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": source}


def _code(source: str) -> dict[str, Any]:
    return {"cell_type": "code", "source": source, "execution_count": None, "outputs": []}
