"""The exercises as the page loads them, the worksheet, and the teacher's page with its answer key."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from dicpf.builder import markup, results
from dicpf.builder.assets import Assets
from dicpf.evaluation.study import Study
from dicpf.worker.check import ReadersRun, latest_fitting
from dicpf.worker.exercises import EXERCISES
from dicpf.worker.exercises.general import BLOCK_COUNT
from dicpf.worker.exercises.questions import Exercise, Values
from dicpf.worker.exercises.story import PROBLEM

# What a lesson link can pick. These names are in teachers' links, so none may be dropped.
SECTIONS = (
    *("problem", "filter", "train", "sweep", "attack", "repair", "methods", "found", "matters"),
    *("meanings", "learn", "lab", "leak", "code", "own", "class", "notes", "glossary"),
)
# Those of the 45-minute plan.
PLANNED = ("problem", "filter", "train", "attack", "repair", "matters", "meanings", "class", "glossary")
MEGABYTE = 10**6


def add(assets: Assets, context: Mapping[str, Any]) -> dict[str, Any]:
    """Add the classroom's files, and return what the page's own section needs."""
    studies = context["studies"]
    shared = {
        **context,
        "exercises": list(EXERCISES.values()),
        "key": {name: key(one, studies[one.needs["table"]]) for name, one in EXERCISES.items()},
        # These two have no button, and so leave no run. Their counts come from the build.
        "given": {one.id: first_run(one, studies["crime"]) for one in (PROBLEM, BLOCK_COUNT)},
        "sections": SECTIONS,
        "planned": PLANNED,
        "link": link,
        "megabytes": sum(map(len, assets.files.values())) / MEGABYTE,
    }
    for name in "worksheet.html", "teacher.html":
        assets.files[name] = markup.render(name, shared)
    cards = assets.add("exercises.html", markup.render("exercises.html", shared))
    return {"classroom": {"cards": cards, "sections": SECTIONS}}


def link(settings: Mapping[str, str], section: str = "") -> str:
    return f"./?{urlencode({'v': 1, **settings})}{section and '#'}{section}"


def key(exercise: Exercise, study: Study) -> dict[str, str]:
    """The answers, by question, of a reader who follows the steps at the default seed."""
    fitting = latest_fitting(exercise, [first_run(exercise, study)])
    return {question.id: question.answer(fitting["values"]) for question in exercise.questions}


def first_run(exercise: Exercise, study: Study) -> ReadersRun:
    modules = ["dicpf.worker.exercises", results.module_of(exercise.job)]
    values = results.remembered(f"exercise-{exercise.id}", study, lambda: follow(exercise, study), modules)
    return {"settings": exercise.setup, "values": values}


def follow(exercise: Exercise, study: Study, seed: int = 0) -> Values:
    """Set the exercise up, make its presses, and give the values that the last one ends with."""
    payload = results.file_for(exercise.job, study)
    values: Values = {}
    for press in exercise.presses:
        settings = {**exercise.setup, **press, "seed": seed, "lab-records": values.get("records", "[]")}
        values = results.last_update(exercise.job, study, settings, payload).values
    return values
