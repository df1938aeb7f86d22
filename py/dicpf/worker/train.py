"""The job behind "Train the modeler"."""

from collections.abc import Iterator

from dicpf.arrays import for_json
from dicpf.evaluation.runs import Outcome, over_splits
from dicpf.figures.train import figures, verdict
from dicpf.table import Table
from dicpf.worker.protocol import Request, Update, watch


def idle(request: Request) -> Iterator[Update]:
    yield Update(figures(request.study.table, request.study.do_nothing, None))


def run(request: Request) -> Iterator[Update]:
    outcome = yield from watch(over_splits(request.study, request.rho, request.recipe, request.rng()))
    yield shown(request.study.table, outcome)


def shown(table: Table, outcome: Outcome) -> Update:
    values = for_json(outcome.figures())
    values["answer"] = verdict(values["error"], values["do_nothing_error"])
    return Update(figures(table, outcome.beside["do_nothing"], outcome), values)
