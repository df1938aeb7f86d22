"""The job behind "Check my answers". It judges them against the reader's own run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

import numpy as np

from dicpf.errors import DicpfError
from dicpf.evaluation.sample import fit_ordinary
from dicpf.figures.problem import OPENING_CUT
from dicpf.figures.words import listed
from dicpf.worker.exercises import EXERCISES
from dicpf.worker.exercises.questions import Exercise
from dicpf.worker.problem import sample_of
from dicpf.worker.protocol import Request, Update

ReadersRun: TypeAlias = Mapping[str, Any]  # its "settings" and its "values"

NAMES = {
    "table": "data",
    "rounds": "set of blocks",
    "strictness": "strictness",
    "mode": "learner",
    "learn-until": "last round",
    "flipped": "share of answers flipped",
    "leak-hidden": "hidden column",
    "leak-defence": "defence",
}
AGAIN = "Press “Set this up”, and follow the steps."


def run(request: Request) -> Iterator[Update]:
    """Judge `answers`, by question, to `exercise`. `runs` are those of its demo, oldest first."""
    exercise = EXERCISES[request.settings["exercise"]]
    runs, answers = request.settings["runs"], request.settings["answers"]
    used = latest_fitting(exercise, runs)
    verdicts = {one.id: one.judge(answers.get(one.id, ""), used["values"]) for one in exercise.questions}
    right = sum(verdict.mark == "right" for verdict in verdicts.values())
    summary = "All correct." if right == len(verdicts) else f"{right} of {len(verdicts)} right so far."
    if right < len(verdicts) and used is not runs[-1]:
        summary += " Your latest run does not fit this exercise, so an earlier one was used."
    marks = {name: asdict(verdict) for name, verdict in verdicts.items()}
    yield Update(values={"verdicts": marks, "summary": summary, "seed": used["settings"].get("seed", "")})


def latest_fitting(exercise: Exercise, runs: Sequence[ReadersRun]) -> ReadersRun:
    if not runs:
        raise DicpfError(f"There is no run of yours to check against yet. {AGAIN}")
    for one in reversed(runs):
        if not _differences(exercise, one) and exercise.finished(one["values"]):
            return one
    if differences := _differences(exercise, runs[-1]):
        raise DicpfError(f"Your run was at other settings: check the {listed(differences)}. {AGAIN}")
    raise DicpfError(f"Your run does not cover all that this exercise asks for. {AGAIN}")


def slider(request: Request) -> Iterator[Update]:
    """What the filter's panels show as the reader drags. They need no button, and so leave no run."""
    study = request.study
    counts = [study.blocks.counts(study.rho(stop)) for stop in study.stops]
    values = {"opening": study.blocks.counts(study.rho()), "tightest": next(filter(all, counts))}
    yield Update(values=values)


def ordinary(request: Request) -> Iterator[Update]:
    """The first step's two gaps, which need no button either."""
    shown = sample_of(request)
    _, seeing = fit_ordinary(shown.table, np.column_stack([shown.table.features, shown.table.group]))
    gaps = shown.count(np.array([shown.chances, seeing]) >= OPENING_CUT).gaps.tolist()
    yield Update(values=dict(zip(("blind", "seeing"), gaps, strict=True)))


def _differences(exercise: Exercise, one: ReadersRun) -> list[str]:
    return [NAMES[name] for name, value in exercise.needs.items() if one["settings"].get(name) != value]
