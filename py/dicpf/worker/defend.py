"""The job behind "Add the noise"."""

from collections.abc import Iterator

from dicpf.errors import DicpfError
from dicpf.evaluation.audits import DRAWS, FLIPS, NO_DEFENCE, RESPONSES, Defended, defend
from dicpf.figures.defend import figures, median
from dicpf.progress import part
from dicpf.table import FEW_TRIALS
from dicpf.worker.leak import whitening_of
from dicpf.worker.protocol import Request, Update, defined, watch

KIND = "flip"
DEFENCES = {"flip": (NO_DEFENCE, *FLIPS), "response": (NO_DEFENCE, *RESPONSES)}


def _lazy_error(request: Request) -> float:
    return float(request.study.do_nothing.errors[:FEW_TRIALS].mean())


def idle(request: Request) -> Iterator[Update]:
    yield Update(figures([], _lazy_error(request)))


def run(request: Request) -> Iterator[Update]:
    """The learner is always the one described: the released code's models would hide the noise's cost."""
    if (defences := DEFENCES.get(request.settings.get("leak-defence", KIND))) is None:
        raise DicpfError("That is not one of the defences. Pick another.")
    study, rho, lazy, whitening = request.study, request.rho, _lazy_error(request), whitening_of(request)
    results = []
    for index, defence in enumerate(defences):
        work = defend(study, whitening, defence, rho, study.recipe, request.rng(), DRAWS)
        results.append((yield from watch(part(work, index, len(defences)))))
    values = {"levels": [_medians(result) for result in results], "flag_no_one_error": lazy}
    yield Update(figures(results, lazy), values)


def _medians(result: Defended) -> dict[str, float | None]:
    draws = {"auc": result.aucs, "gap": result.gaps, "error": result.errors, "flagged": result.flagged_shares}
    return {"level": result.defence.level} | {name: defined(median(values)) for name, values in draws.items()}
