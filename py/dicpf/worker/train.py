"""The job behind "Train the modeler"."""

from collections.abc import Iterator

import numpy as np

from dicpf.evaluation.experiments import train
from dicpf.evaluation.measures import Scores, score, summarise
from dicpf.evaluation.study import Study
from dicpf.figures.train import figures, verdict
from dicpf.worker.protocol import Request, Update, defined, watch


def flag_no_one(request: Request) -> Scores:
    def make(study: Study) -> Scores:
        tests = study.table.tests
        return score(np.zeros(tests.shape, bool), study.table.labels[tests], group=study.table.group[tests])

    return request.derived("flag no one", make)


def idle(request: Request) -> Iterator[Update]:
    yield Update(figures(request.study.table, flag_no_one(request), None))


def run(request: Request) -> Iterator[Update]:
    study, baseline = request.study, flag_no_one(request)
    trained = yield from watch(train(study, request.rho, request.recipe, request.rng()))
    scores = trained.scores
    error, lazy = summarise(scores.errors).mean, summarise(baseline.errors).mean
    values = {
        "gap": defined(summarise(scores.gaps).mean),
        "error": error,
        "flag_no_one_error": lazy,
        "silent": scores.silent,
        "tested": scores.sizes.sum(axis=0).tolist(),
        "flagged": scores.flagged.sum(axis=0).tolist(),
        "answer": verdict(error, lazy),
    }
    yield Update(figures(study.table, baseline, scores), values)
