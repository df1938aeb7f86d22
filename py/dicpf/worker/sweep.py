"""The job behind "Sweep the threshold"."""

from collections.abc import Iterator
from time import perf_counter

from dicpf.arrays import for_json
from dicpf.evaluation.experiments import Swept, sweep
from dicpf.figures import squares
from dicpf.figures.chart import Figure
from dicpf.figures.sweep import figure
from dicpf.figures.train import verdict
from dicpf.figures.words import DoNothing, threshold
from dicpf.table import FEW_TRIALS
from dicpf.worker.protocol import Request, Update

# Finished points are sent ahead once the reader has waited this many seconds for them.
PATIENCE = 0.15


def curves(
    request: Request, swept: Swept, *, whole: bool, beside: list[float] | None = None
) -> dict[str, Figure]:
    lazy, name = (
        DoNothing.of(request.study.do_nothing, FEW_TRIALS),
        "curves" if beside is None else "finished",
    )
    return {f"sweep-{name}": figure(request.study, lazy, swept.scores, whole=whole, beside=beside)}


def blank_sequel(request: Request, beside: list[float]) -> dict[str, Figure]:
    return curves(request, Swept(0, {}), whole=False, beside=beside) | {
        "sweep-squares": squares.figure({}, {})
    }


def idle(request: Request) -> Iterator[Update]:
    yield Update(curves(request, Swept(0, {}), whole=False) | blank_sequel(request, []))


def run(request: Request) -> Iterator[Update]:
    shown, since = 0, perf_counter()
    for swept in sweep(request.study, request.recipe, request.rng()):
        if len(swept.scores) > shown and swept.share < 1 and perf_counter() - since > PATIENCE:
            yield Update(curves(request, swept, whole=False), progress=swept.share)
            shown, since = len(swept.scores), perf_counter()
        else:
            yield Update(progress=swept.share)
    points = {threshold(stop): scores.estimate._asdict() for stop, scores in swept.scores.items()}
    answer = verdict(*(swept.scores[end(swept.scores)].estimate.error for end in (max, min)))
    yield Update(curves(request, swept, whole=True), {"points": for_json(points), "answer": answer})
