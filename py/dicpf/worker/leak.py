"""The job behind "Read the pattern"."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from dicpf.arrays import Floats
from dicpf.attacks import baselines
from dicpf.errors import DicpfError
from dicpf.evaluation import audits
from dicpf.evaluation.learning import learning
from dicpf.evaluation.study import Study
from dicpf.figures.leak import figures, verdicts
from dicpf.figures.leak_columns import other_columns
from dicpf.figures.leak_order import found
from dicpf.numerics.whitening import Whitening, whiten
from dicpf.office import dictionary
from dicpf.progress import Work
from dicpf.worker.payloads import unpack_arrays
from dicpf.worker.protocol import Request, Update, watch
from dicpf.worker.session import BUILT_IN

# The table's file that `run` is sent as its payload.
FILE = "stand-ins"
HIDDEN = "private"


def whitening_of(request: Request) -> Whitening:
    return request.derived("whitening", lambda study: whiten(study.table.features))


def idle(request: Request) -> Iterator[Update]:
    study = request.study
    yield Update(figures(study.table, len(study.blocks.atoms), None))


def run(request: Request) -> Iterator[Update]:
    study, rho, recipe = _hiding(request), request.rho, request.recipe
    whitening, blocks = whitening_of(request), len(study.blocks.atoms)
    has_pattern = 0 < study.blocks.passing(rho).sum() < blocks
    stand_ins = (yield from watch(_stand_ins(request))) if has_pattern else None
    audit = yield from watch(audits.audit(study, whitening, stand_ins, rho, recipe, request.rng()))
    first, group = audit.knowing_rows, study.table.group
    values = {name: asdict(verdict) if verdict else None for name, verdict in verdicts(audit).items()} | {
        "sent": audit.sent,
        "members": int(group.sum()),
        "found": found(first, group=group) if first else None,
    }
    yield Update(figures(study.table, blocks, audit), values)


def _hiding(request: Request) -> Study:
    study, choice = request.study, request.settings.get("leak-hidden", HIDDEN)
    table = study.table
    if choice == "private":
        return study
    if choice == "shuffled":
        return audits.hiding(study, group=baselines.shuffled(request.rng(), group=table.group))
    if (column := other_columns(table).get(choice)) is None:
        raise DicpfError("That is not one of the columns that can be hidden. Pick another.")
    return audits.hiding(study, group=baselines.top_share(table.features[:, column]))


def _stand_ins(request: Request) -> Work[Floats]:
    """The second attacker follows the offices' recipe, so it learns for as many rounds as they did.

    The build supplies those that match a built-in table's own dictionaries. Others are learned here, once.
    """
    table = request.study.table
    if request.rounds == BUILT_IN and table.name != "own":
        if request.payload is None:
            raise DicpfError("The second attacker’s dictionaries were not loaded. Reload the page.")
        return unpack_arrays(request.payload)[0]
    rounds = dictionary.OWN_ROUNDS if request.rounds == BUILT_IN else request.rounds
    learned: list[Floats] = request.derived("stand-ins", lambda _: [])
    if not learned:
        work = learning(table.features, table.stand_in_rows(), rounds, portable=True)
        learned[:] = yield from work
    return np.array(learned)
