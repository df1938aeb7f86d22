"""The sequel to the sweep: its problems solved exactly, unless they were already, and the four squares."""

from collections.abc import Iterator
from dataclasses import replace

from dicpf.evaluation.experiments import sweep, train
from dicpf.evaluation.tries import corners
from dicpf.figures import lab_corners, squares
from dicpf.table import FEW_TRIALS
from dicpf.worker.protocol import Request, Update, watch
from dicpf.worker.sweep import blank_sequel, curves


def run(request: Request) -> Iterator[Update]:
    study, points = request.study, request.settings["before"]["points"].values()
    beside = [value for point in points for value in point.values() if value is not None]
    shown = blank_sequel(request, beside)
    yield Update(shown, progress=0)
    if study.recipe.steps:
        done = 0
        for swept in sweep(study, replace(study.recipe, steps=None), request.rng()):
            news = (
                curves(request, swept, whole=swept.share == 1, beside=beside)
                if len(swept.scores) > done
                else {}
            )
            shown, done = shown | news, len(swept.scores)
            yield Update(news, progress=0)
    found, flagged = {}, {}
    for name, (rho, recipe) in corners(study).items():
        scores = (yield from watch(train(study, rho, recipe, request.rng(), FEW_TRIALS))).scores
        found[name], flagged[name] = scores.estimate, float(scores.flagged_shares.mean())
        shown["sweep-squares"] = squares.figure(
            found, flagged, lab_corners.finding(found) if len(found) == 4 else ""
        )
        yield Update({"sweep-squares": shown["sweep-squares"]}, progress=0)
    yield Update(shown)
