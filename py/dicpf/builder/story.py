"""What the story's templates are given beyond the buttons' own figures: the dots, the sequels, and Income."""

import json
from typing import Any

from dicpf.builder import results
from dicpf.datasets import dictionaries
from dicpf.evaluation.runs import gaps_with_others
from dicpf.evaluation.standings import LEARNERS
from dicpf.evaluation.study import Study
from dicpf.figures import flips, problem, repair
from dicpf.figures.chart import Figure
from dicpf.progress import finish
from dicpf.worker.payloads import pack
from dicpf.worker.protocol import Update

# The modules of dicpf.worker that have no button, and so only an `idle`. See site/js/buttonless.js.
BUTTONLESS = ("problem", "filter", "flips")
# The jobs that follow a button's own. See site/js/sequel.js.
SEQUELS = {"sweep": "to_the_end.run", "attack": "pattern.run", "repair": "repair.finish"}


def context(studies: dict[str, Study], opening: str) -> dict[str, Any]:
    return {
        "named": " ".join(studies),
        "problem": results.outcome("problem.idle", studies[opening]).values,
        "cut_offs": problem.stops(),
        "flips": flips.slider(),
        "other_offices": {name: _gaps_with_other_offices(study) for name, study in studies.items()},
        "income": _sequel("repair", studies, opening).values,
    }


def _gaps_with_other_offices(study: Study) -> dict[str, list[float]]:
    def compute() -> dict[str, list[float]]:
        others = dictionaries.other_offices(study.table)
        return {
            name: finish(gaps_with_others(study, others, *study.settings(asked), seed=0))
            for name, asked in LEARNERS.items()
        }

    return results.remembered("other offices", study, compute, ["dicpf.evaluation.standings"])


def on_income(income: Study) -> dict[str, Figure]:
    figures = results.figures(["repair.idle"], income) | {"repair-estimate": repair.estimate(None)}
    return {name.replace("repair", "income"): figure for name, figure in figures.items()}


def sequels(studies: dict[str, Study], opening: str) -> dict[str, Figure]:
    """For readers without JavaScript."""
    updates = [_sequel(demo, studies, opening) for demo in SEQUELS]
    return {name: figure for update in updates for name, figure in update.figures.items()}


def _sequel(demo: str, studies: dict[str, Study], opening: str) -> Update:
    income = studies["income"]
    before = results.outcome(f"{demo}.run", studies[opening]).values
    payload = pack(income.table, income.dictionaries) if demo == "repair" else None
    return results.outcome(SEQUELS[demo], studies[opening], payload, before=before)


def details(study: Study) -> dict[str, bytes]:
    """By section: what its script needs once the reader points at something."""
    found = {name: results.outcome(f"{name}.idle", study).values["details"] for name in BUTTONLESS}
    return {name: json.dumps(value, separators=(",", ":")).encode() for name, value in found.items()}
