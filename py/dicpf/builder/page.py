"""What the templates are given."""

import json
from importlib import import_module
from typing import Any

from dicpf.attacks.genetic import GENERATIONS, POPULATION
from dicpf.builder import notes, results, story
from dicpf.datasets.tables import cited
from dicpf.evaluation.study import OPENING, STRICTER, SWEEP, Study
from dicpf.figures import filter as filter_figure
from dicpf.figures import meanings, printed
from dicpf.figures.chart import Figure
from dicpf.figures.facts import facts
from dicpf.figures.words import threshold
from dicpf.modeler.learner import STEPS
from dicpf.paper import PRINTED, TABLES
from dicpf.worker.jobs import message

LEVELS = {
    "general": "General",
    "school": "High school",
    "undergraduate": "Undergraduate",
    "graduate": "Graduate",
    "researcher": "Researcher",
}
# The modules of dicpf.worker whose `idle` and `run` give the templates their figures.
DEMOS = (
    "train",
    "sweep",
    "attack",
    "repair",
    "methods",
    "knob",
    "learn",
    "rebuild",
    "lab",
    "lab_tour",
    "leak",
    "defend",
)


def context(studies: dict[str, Study], opening: str) -> dict[str, Any]:
    """`studies` are the tables in the picker, and the page opens on `opening`."""
    study = studies[opening]
    view, redone = filter_figure.view(study), notes.remade(studies)
    return story.context(studies, opening) | {
        "levels": LEVELS,
        "studies": studies,
        "opening": opening,
        "facts": facts(study),
        "facts_by_table": {name: facts(one) for name, one in studies.items()},
        "crime": facts(studies["crime"]),
        "on_authors_files": studies["crime"].table.name == "authors",
        "pair_cuts": meanings.stops(),
        "filter": view,
        "stop": view["stops"][study.stops.index(OPENING)],
        "strictnesses": [threshold(stop) for stop in sorted(STRICTER + SWEEP)],
        "workers": {name: import_module(f"dicpf.worker.{name}") for name in DEMOS},
        "idle": results.figures((f"{demo}.idle" for demo in (*DEMOS, "meanings", *story.BUTTONLESS)), study)
        | story.on_income(studies["income"])
        | _printed(studies["compas"])
        | notes.figures(redone),
        "remade": redone,
        "computed": results.figures((f"{demo}.run" for demo in DEMOS), study)
        | story.sequels(studies, opening),
        "on_crime": results.outcome("train.run", studies["crime"]).values,
        "steps": STEPS,
        "population": POPULATION,
        "generations": GENERATIONS,
        "paper": PRINTED,
        "paper_methods": TABLES,
        "cited": cited(),
    }


def idle_charts(study: Study) -> bytes:
    """The pictures that `learn` shows from when it is unfolded until Python answers."""
    charts = {job: message(results.outcome(job, study))["figures"] for job in ("learn.idle", "rebuild.idle")}
    return json.dumps(charts, separators=(",", ":")).encode()


def _printed(compas: Study) -> dict[str, Figure]:
    lazy = cited()["flag_no_one_error"]
    remarks = {"compas": printed.other_records(lazy["compas"], compas.table.labels.mean())}
    return {
        f"methods-{name}": printed.figure(rows.values(), lazy[name], remarks.get(name, ""))
        for name, rows in TABLES.items()
    }
