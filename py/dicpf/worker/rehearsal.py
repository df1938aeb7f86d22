"""A dry run of the first three buttons on a made-up table, whose results are thrown away.

A browser compiles a WebAssembly function when it is first called, and optimises it once it has run for a
while, which would otherwise make a first press two or three times slower than the rest.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dicpf.figures.svg import drawing
from dicpf.table import Wording, share_out
from dicpf.worker import attack, train
from dicpf.worker.protocol import Request, Update
from dicpf.worker.session import Session

ROWS, FEATURES = 400, 24


def rehearse() -> Iterator[Update]:
    values = np.random.default_rng(0).random((ROWS, FEATURES))
    labels, group = values[:, 0] > 0.5, values[:, 1] > 0.5
    table = share_out("crime", values, labels, group=group, columns=("",) * FEATURES, wording=Wording())
    table = replace(table, ordinary_counts=np.ones((len(table.shuffles), 2, 2, 2), dtype=int))
    session = Session()
    session.add("crime", table, np.array([np.eye(FEATURES)] * len(table.office_rows)))
    for job in attack.run, train.run, attack.run:
        for update in job(Request(session, {"strictness": "none"})):
            for figure in update.figures.values():
                if figure.chart:
                    drawing(figure.chart)
            yield Update(progress=0)
