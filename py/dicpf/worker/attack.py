"""The job behind "Run the attack"."""

from collections.abc import Iterator

from dicpf.evaluation.experiments import attack
from dicpf.evaluation.exposure import Exposure
from dicpf.figures.attack import COIN_LIKE, figures, unsorted
from dicpf.worker.problem import sample_of
from dicpf.worker.protocol import Request, Update, watch


def exposure_of(request: Request) -> Exposure:
    return request.derived("exposure", lambda study: Exposure(study.table))


def idle(request: Request) -> Iterator[Update]:
    dots = {"attack-strips": unsorted(sample_of(request))}
    yield Update(figures(request.study.table, exposure_of(request), None) | dots)


def run(request: Request) -> Iterator[Update]:
    study, known = request.study, exposure_of(request)
    attacked = yield from watch(attack(study, request.rho, request.recipe, request.rng()))
    mean = sum(attacked.accuracies) / len(attacked.runs) if attacked.runs else None
    values = {
        "accuracies": attacked.accuracies,
        "accuracy": mean,
        "lazy": known.lazy.accuracy,
        "answer": _answer(mean),
    }
    yield Update(figures(study.table, known, attacked), values)


def _answer(accuracy: float | None) -> str | None:
    if accuracy is None or accuracy < 0.5 - COIN_LIKE:
        return None
    return "half" if accuracy < 0.625 else "most" if accuracy < 0.875 else "all"
