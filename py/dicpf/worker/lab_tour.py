"""The lab for readers without JavaScript: the build makes the four set tries and traces the curves."""

from collections.abc import Iterator
from dataclasses import replace

from dicpf.evaluation.tries import attempt, corners
from dicpf.figures.chart import Chart, Dots, Label, Line, Mark
from dicpf.figures.lab_results import Numbered
from dicpf.progress import finish
from dicpf.worker import lab, lab_curves
from dicpf.worker.protocol import Request, Update


def idle(request: Request) -> Iterator[Update]:
    yield Update()


def run(request: Request) -> Iterator[Update]:
    study = request.study
    records = [
        Numbered(**vars(finish(attempt(study, *settings, request.rng()))), number=number, seed=request.seed)
        for number, settings in enumerate(corners(study).values(), start=1)
    ]
    yield from lab_curves.run(request)
    curves = lab.drawn(replace(request, settings={**request.settings, "lab-curve": "none"}), [])["lab-chart"]
    light = replace(curves, chart=_light(curves.chart) if curves.chart else None)
    yield Update({"lab-tour-corners": lab.drawn(request, records)["lab-corners"], "lab-tour-chart": light})


def _light(chart: Chart) -> Chart:
    """Without the grid, the uncertainty and the hints, which would weigh on every reader's first paint."""

    def stays(mark: Mark) -> bool:
        if isinstance(mark, Label):
            return True
        return isinstance(mark, Dots) if mark.colour == "paper" else isinstance(mark, Line)

    marks = [
        replace(mark, hints=()) if isinstance(mark, Dots) else mark for mark in filter(stays, chart.marks)
    ]
    return Chart(replace(chart.x, grid=False), replace(chart.y, grid=False), marks)
