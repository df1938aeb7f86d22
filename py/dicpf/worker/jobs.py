"""The worker's entry. The job "train.run" is the function `run` of the module `dicpf.worker.train`."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from importlib import import_module
from time import perf_counter
from typing import Any

from dicpf.figures.chart import Figure
from dicpf.figures.svg import drawing
from dicpf.worker.protocol import Request, Update
from dicpf.worker.session import Session

# Seconds between two reports of bare progress.
PACE = 0.1
SESSION = Session()


def find(name: str) -> Callable[[Request], Iterator[Update]]:
    module, function = name.split(".")
    return getattr(import_module(f"dicpf.worker.{module}"), function)


def start(job: str, params: dict[str, Any], payload: bytes | None) -> Iterator[dict[str, Any] | None]:
    """The job's updates as JSON. None sends nothing, and is only a chance to cancel."""
    sent = perf_counter()
    for update in find(job)(Request(SESSION, params, payload)):
        if update.figures or update.values or update.progress is None or perf_counter() - sent > PACE:
            yield message(update)
            sent = perf_counter()
        else:
            yield None


def message(update: Update) -> dict[str, Any]:
    figures = {name: _figure(figure) for name, figure in update.figures.items()}
    return {"figures": figures, "values": update.values, "progress": update.progress}


def _figure(figure: Figure) -> dict[str, Any]:
    words = {"finding": figure.finding, "table": figure.table}
    if figure.strips:
        return words | {"strips": asdict(figure.strips), "x": figure.strips.title}
    if (chart := figure.chart) is None:
        return words
    return words | {"plot": drawing(chart), "x": chart.x.title, "y": chart.y.title}
