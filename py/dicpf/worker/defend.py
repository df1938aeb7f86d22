"""The job behind "Add the noise"."""

from collections.abc import Iterator

from dicpf.arrays import for_json
from dicpf.errors import DicpfError
from dicpf.evaluation.audits import FLIPS, NO_DEFENCE, RESPONSES, defend
from dicpf.figures.defend import figures
from dicpf.figures.words import DoNothing
from dicpf.table import FEW_TRIALS
from dicpf.worker.leak import hiding, whitening_of
from dicpf.worker.protocol import Request, Update, watch

KIND = "flip"
DEFENCES = {"flip": (NO_DEFENCE, *FLIPS), "response": (NO_DEFENCE, *RESPONSES)}


def _lazy(request: Request) -> DoNothing:
    return DoNothing.of(request.study.do_nothing, FEW_TRIALS)


def idle(request: Request) -> Iterator[Update]:
    yield Update(figures(request.study.table, [], _lazy(request)))


def run(request: Request) -> Iterator[Update]:
    """The learner is always the one described: the released code's models would hide the noise's cost."""
    if (defences := DEFENCES.get(request.settings.get("leak-defence", KIND))) is None:
        raise DicpfError("That is not one of the defences. Pick another.")
    study, rho, lazy, whitening = hiding(request), request.rho, _lazy(request), whitening_of(request)
    results = []
    for index, defence in enumerate(defences):
        work = defend(study, whitening, defence, rho, request.study.recipe, request.rng())
        results.append((yield from watch(work, index, len(defences))))
        yield Update(figures(study.table, results, lazy), progress=(index + 1) / len(defences))
    levels = [
        {"level": each.defence.level, "shuffles_as_good": each.luck.matched} | for_json(each.medians)
        for each in results
    ]
    yield Update(figures(study.table, results, lazy), {"levels": levels, "do_nothing_error": lazy.error})
