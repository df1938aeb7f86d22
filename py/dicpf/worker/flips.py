"""One office's answers at every stop of "Answers flipped", so that dragging needs no Python."""

from collections.abc import Iterator

import numpy as np

from dicpf.figures import flips
from dicpf.office.coins import flip
from dicpf.worker.jobs import message
from dicpf.worker.protocol import Request, Update


def idle(request: Request) -> Iterator[Update]:
    """Every stop has the same coins, so dragging to the right only adds flips."""
    table = request.study.table
    held = table.group[table.office_rows[0]]
    true = held[max(held.argmax() - flips.SHOWN // 2, 0) :][: flips.SHOWN]  # a stretch with a yes in it
    by_stop = {
        name: {"repair-answers": flips.figure(true, flip(epsilon, np.random.default_rng(0), group=true))}
        for name, epsilon in flips.FLIPS.items()
    }
    details = {name: message(Update(figures))["figures"] for name, figures in by_stop.items()}
    yield Update(by_stop[flips.DEFAULT], {"details": details})
