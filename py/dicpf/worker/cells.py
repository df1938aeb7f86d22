"""What the demos' Python does for the reader's cells. Their code never comes here: it has its own worker."""

import io
from binascii import b2a_base64
from collections.abc import Iterator

import numpy as np

from dicpf.errors import DicpfError
from dicpf.figures.sketch import Sketch
from dicpf.figures.svg import drawing
from dicpf.office.blocks import ROUNDING
from dicpf.worker.protocol import Request, Update

PIECE = 1 << 20


def table(request: Request) -> Iterator[Update]:
    """The chosen table as an .npz file, in pieces of text that are small enough to send."""
    study, packed = request.study, io.BytesIO()
    table, blocks = study.table, study.blocks
    np.savez(
        packed,
        X=table.features,
        y=table.labels,
        s=table.group,
        columns=np.array(table.columns),
        training=table.shuffles[0, : table.train_rows],
        test=table.tests[0],
        offices=table.office_rows,
        atoms=blocks.atoms,
        owners=np.arange(blocks.offices).repeat(blocks.counts(np.inf)),
    )
    packed.seek(0)
    while piece := packed.read(PIECE):
        yield Update(values={"piece": b2a_base64(piece, newline=False).decode()}, progress=0)
    yield Update()


def settings(request: Request) -> Iterator[Update]:
    """`rho` is text, because it may be infinite. At 0 it allows for rounding, as the offices do."""
    study, rho = request.study, request.rho
    values = {"rho": str(max(rho, ROUNDING)), "penalty": study.penalty, "seed": request.seed}
    yield Update(values=values | {"passing": study.blocks.passing(rho).tolist()})


def plot(request: Request) -> Iterator[Update]:
    try:
        drawn = drawing(Sketch(**request.settings["sketch"]).chart())
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise DicpfError("That plot could not be drawn. Its numbers may be too large.") from error
    yield Update(values={"drawn": drawn})
