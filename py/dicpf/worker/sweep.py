"""The job behind "Sweep the threshold"."""

from collections.abc import Iterator
from time import perf_counter

from dicpf.evaluation.experiments import Swept, sweep
from dicpf.evaluation.measures import summarise
from dicpf.figures.chart import Figure
from dicpf.figures.filter import stop_name
from dicpf.figures.sweep import figure
from dicpf.figures.train import verdict
from dicpf.figures.words import DoNothing
from dicpf.table import FEW_TRIALS
from dicpf.worker.protocol import Request, Update, defined

# Finished points are sent ahead once the reader has waited this many seconds for them.
PATIENCE = 0.15


def _figures(request: Request, swept: Swept, *, finished: bool) -> dict[str, Figure]:
    lazy = DoNothing.of(request.study.do_nothing, FEW_TRIALS)
    return {"sweep-curves": figure(request.study, lazy, swept.scores, finished=finished)}


def idle(request: Request) -> Iterator[Update]:
    yield Update(_figures(request, Swept(0, {}), finished=False))


def run(request: Request) -> Iterator[Update]:
    shown, since = 0, perf_counter()
    for swept in sweep(request.study, request.recipe, request.rng()):
        if len(swept.scores) > shown and swept.share < 1 and perf_counter() - since > PATIENCE:
            yield Update(_figures(request, swept, finished=False), progress=swept.share)
            shown, since = len(swept.scores), perf_counter()
        else:
            yield Update(progress=swept.share)
    points = {
        stop_name(strictness): {"gap": defined(summarise(scores.gaps).mean), "error": scores.errors.mean()}
        for strictness, scores in swept.scores.items()
    }
    answer = verdict(
        swept.scores[max(swept.scores)].errors.mean(), swept.scores[min(swept.scores)].errors.mean()
    )
    yield Update(_figures(request, swept, finished=True), {"points": points, "answer": answer})
