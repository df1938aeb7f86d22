"""The job behind "Train the modeler"."""

from collections.abc import Iterator

from dicpf.arrays import for_json
from dicpf.evaluation.experiments import train
from dicpf.evaluation.measures import describe
from dicpf.figures.train import figures, verdict
from dicpf.worker.protocol import Request, Update, watch


def idle(request: Request) -> Iterator[Update]:
    yield Update(figures(request.study.table, request.study.do_nothing, None))


def run(request: Request) -> Iterator[Update]:
    study = request.study
    scores = (yield from watch(train(study, request.rho, request.recipe, request.rng()))).scores
    values = for_json(describe(scores))
    values["answer"] = verdict(values["error"], values["flag_no_one_error"])
    yield Update(figures(study.table, study.do_nothing, scores), values)
