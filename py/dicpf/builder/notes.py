"""What the researcher notes quote: the findings of `dicpf reproduce`, mostly on the Crime table."""

from functools import partial
from typing import Any

from dicpf.builder.results import remembered
from dicpf.datasets import dictionaries
from dicpf.evaluation.study import Study
from dicpf.figures.chart import Figure
from dicpf.figures.learn import LINKED
from dicpf.figures.remade import FIGURES
from dicpf.figures.train import verdict
from dicpf.paper import TABLES
from dicpf.research import findings
from dicpf.research.findings import Finding
from dicpf.research.sources import Data

QUOTED = ("blocks", "train", "genetic", "steps", "penalty", "access", "pattern", "hidden", "defences")
# Where the notes' words change.
SMALL_GAP = 0.05
TELLING_AUC = 0.8


def context(study: Study) -> dict[str, Any]:
    found = {name: _finding(name, study) for name in QUOTED}
    return found | {
        "table": study.table.name,
        "heavy": f"lasso {study.penalty:g}",
        "holds": conclusions(found, f"lasso {study.penalty:g}"),
    }


def conclusions(found: dict[str, Finding], heavy: str) -> dict[str, bool]:
    """Whether the figures bear out each claim. `heavy` names the lasso at the paper's penalty."""
    paper, *ours, _ = found["train"]["models"].values()
    filtered, unfiltered = found["penalty"]["passing"], found["penalty"]["all"]
    alone = min(filtered["lasso 0.01"]["gap"], unfiltered[heavy]["gap"])
    plain, *noisy = found["defences"]["defences"].values()
    flips = [row for name, row in found["defences"]["defences"].items() if name.startswith("flip")]
    return {
        "reproduces": any(
            all(verdict(row[key], paper[key]) == "same" for key in ("gap", "error")) for row in ours
        ),
        "takes_both": filtered[heavy]["gap"] < SMALL_GAP < alone,
        "unmoved_unlinked": found["blocks"]["their_largest_correlation"] < LINKED,
        "leaks": found["pattern"]["guessers"]["knowing_rows"]["auc"] > TELLING_AUC,
        "flips_cost": all(row["gap"] > plain["gap"] + SMALL_GAP for row in flips),
        "ignoring_flatters": any(row["auc_ignoring_noise"] < TELLING_AUC < row["auc"] for row in noisy),
    }


def remade(studies: dict[str, Study]) -> dict[str, Any]:
    """The paper's three tables, and its figures on Crime."""
    return {name: _finding(name, studies["crime"]) for name in FIGURES} | {
        "methods": {name: _finding("methods", studies[name]) for name in TABLES},
        "heights": {name: height for name, (_, height) in FIGURES.items()},
    }


def figures(found: dict[str, Any]) -> dict[str, Figure]:
    return {f"notes-{name}": draw(found[name]) for name, (draw, _) in FIGURES.items()}


def _finding(name: str, study: Study) -> Finding:
    compute = partial(findings.compute, name, Data(study.table, dictionaries.default_rounds(study.table)))
    return remembered(f"finding.{name}", study, compute, [findings.__name__])
