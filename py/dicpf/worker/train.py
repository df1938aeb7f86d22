"""The job behind "Train the modeler"."""

from collections.abc import Iterator

from dicpf.arrays import for_json
from dicpf.evaluation.runs import Outcome, over_splits
from dicpf.figures import strips
from dicpf.figures.train import figures, verdict
from dicpf.table import Table
from dicpf.worker.problem import sample_of
from dicpf.worker.protocol import Request, Update, watch


def idle(request: Request) -> Iterator[Update]:
    dots = {"train-strips": strips.before(sample_of(request))}
    yield Update(dots | figures(request.study.table, request.study.do_nothing, None))


def run(request: Request) -> Iterator[Update]:
    outcome = yield from watch(over_splits(request.study, request.rho, request.recipe, request.rng()))
    update = shown(request.study.table, outcome)
    dots = {"train-strips": strips.trained(sample_of(request), outcome.first)} if outcome.first else {}
    yield Update({**dots, **update.figures}, update.values)


def shown(table: Table, outcome: Outcome) -> Update:
    values = for_json(outcome.figures())
    values["answer"] = verdict(values["error"], values["do_nothing_error"])
    return Update(figures(table, outcome.beside["do_nothing"], outcome), values)
