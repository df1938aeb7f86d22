"""Opening a table: what the page needs to switch to it, and the sums that its demos share."""

from collections.abc import Iterator

import numpy as np

from dicpf.figures import filter as filter_figure
from dicpf.figures.facts import facts
from dicpf.worker.attack import exposure_of
from dicpf.worker.learning import learn_chosen
from dicpf.worker.payloads import unpack
from dicpf.worker.problem import sample_of
from dicpf.worker.protocol import Request, Update, watch
from dicpf.worker.rehearsal import rehearse

WORKING_NUMBERS = 3_000_000


def load(request: Request) -> Iterator[Update]:
    """The payload, sent only the first time, is the packed table. The page may have it `drawn` already."""
    if request.payload is not None:
        request.session.add(request.table_name, *unpack(request.payload))
    yield from watch(learn_chosen(request))
    if request.settings.get("drawn"):
        yield Update()
        return
    study = request.study
    view = filter_figure.view(study) | {"contents": filter_figure.contents(study)}
    yield Update(values={"facts": facts(study), "filter": view})


def prepare(request: Request) -> Iterator[Update]:
    """Work that depends only on the table, done before any button is pressed."""
    if not request.session.shelf.get("rehearsed"):
        request.session.shelf["rehearsed"] = True
        yield from rehearse()
    _ = exposure_of(request).most_accurate
    study = request.study
    sample_of(request)
    yield Update(progress=0.5)
    study.keep_couplings()
    np.ones(WORKING_NUMBERS)  # has the heap grow now, and not during a press
    yield Update(values={"kept": study.couplings is not None})


def pause(request: Request) -> Iterator[Update]:
    """Does nothing. Its answer tells the page that a job it has stopped is out of the way."""
    yield Update()
