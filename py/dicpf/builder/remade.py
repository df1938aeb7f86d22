"""What the researcher notes show of the paper's tables and figures: findings of `dicpf reproduce`."""

from functools import partial
from typing import Any

from dicpf.builder.results import remembered
from dicpf.datasets import dictionaries
from dicpf.evaluation.study import Study
from dicpf.figures.chart import Figure
from dicpf.figures.remade import FIGURES
from dicpf.paper import TABLES
from dicpf.research.findings import Finding, remade
from dicpf.research.sources import Data


def context(studies: dict[str, Study]) -> dict[str, Any]:
    """The three tables, and the figures on Crime."""
    return {name: _finding(name, studies["crime"]) for name in FIGURES} | {
        "methods": {name: _finding("methods", studies[name]) for name in TABLES},
        "heights": {name: height for name, (_, height) in FIGURES.items()},
    }


def figures(found: dict[str, Any]) -> dict[str, Figure]:
    return {f"notes-{name}": draw(found[name]) for name, (draw, _) in FIGURES.items()}


def _finding(name: str, study: Study) -> Finding:
    compute = partial(getattr(remade, name), Data(study.table, dictionaries.default_rounds(study.table)), 0)
    return remembered(f"finding.{name}.{study.table.name}", study, compute, [remade.__name__])
