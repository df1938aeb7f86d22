"""All that the first step shows. It has no button, and runs once for each table."""

from collections.abc import Iterator

import numpy as np

from dicpf.arrays import Floats
from dicpf.evaluation.sample import Sample, fit_ordinary, proxies, pushes, sample
from dicpf.figures import problem
from dicpf.worker.protocol import Request, Update


def sample_of(request: Request) -> Sample:
    return request.derived("sample", lambda study: sample(study.table))


def proxies_of(request: Request) -> Floats:
    return request.derived("proxies", lambda study: proxies(study.table.features, group=study.table.group))


def idle(request: Request) -> Iterator[Update]:
    shown = sample_of(request)
    table = shown.table
    yield Update(progress=0.3)
    with_group = np.column_stack([table.features, table.group])
    told, seeing = fit_ordinary(table, with_group)
    yield Update(progress=0.6)
    models = {"off": (shown.model, table.features, shown.chances), "on": (told, with_group, seeing)}
    followed = {}
    for name, (model, features, chances) in models.items():
        rows = features[shown.rows]
        followed[name] = problem.followed(shown, rows, pushes(model, rows, rows.mean(axis=0)), chances)
    figures = {
        "problem-strips": problem.opening(shown),
        "problem-proxies": problem.stand_ins(table, proxies_of(request)),
    }
    yield Update(figures, {"models": problem.view(shown, seeing), "details": followed})
