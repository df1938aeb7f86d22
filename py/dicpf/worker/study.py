"""Opening a table: what the page needs to switch to it, and the sums that its demos share."""

from collections.abc import Iterator

from dicpf.figures import filter as filter_figure
from dicpf.figures.facts import facts
from dicpf.packing import unpack
from dicpf.worker.learning import learn_chosen
from dicpf.worker.protocol import Request, Update, watch


def load(request: Request) -> Iterator[Update]:
    """The payload, sent only the first time, is the packed table."""
    if request.payload is not None:
        request.session.add(request.table_name, *unpack(request.payload))
    yield from watch(learn_chosen(request))
    study = request.study
    view = filter_figure.view(study) | {"contents": filter_figure.contents(study)}
    yield Update(values={"facts": facts(study), "filter": view})


def prepare(request: Request) -> Iterator[Update]:
    """Work that depends only on the table, done before any button is pressed."""
    modeler = request.study.modeler
    yield Update(progress=0.5)
    yield Update(values={"kept": modeler.couplings is not None})
