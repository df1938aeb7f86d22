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
from dicpf.figures.leak import figures
from dicpf.figures.leak_columns import other_columns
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
    """The rankings are shown as soon as they are made. The test for luck takes longer, and follows."""
    study, rho, blocks = hiding(request), request.rho, len(request.study.blocks.atoms)
    attackers = {}
    if 0 < study.blocks.passing(rho).sum() < blocks:
        stand_ins = yield from watch(_stand_ins(request))
        attackers = audits.both_attackers(study, whitening_of(request), rho, stand_ins)
    attacks = yield from watch(audits.audit(study, attackers, rho, request.recipe, request.rng()), 0, 10)
    yield Update(figures(study.table, blocks, attacks), progress=0.1)
    work = audits.with_luck(attacks, study, attackers, rho, request.rng())
    attacks = yield from watch(work, 1 / 9, 10 / 9)
    first = attacks.rankings.get("knowing_rows")
    values = {name: asdict(verdict) if verdict else None for name, verdict in attacks.verdicts.items()} | {
        "sent": attacks.sent,
        "members": int(study.table.group.sum()),
        "found": first.found if first else None,
        "shuffles_as_good": first.luck.matched if first and first.luck else None,
    }
    yield Update(figures(study.table, blocks, attacks), values)


def hiding(request: Request) -> Study:
    """The study in which the offices hide the column that the reader has picked."""
    study, choice = request.study, request.settings.get("leak-hidden", HIDDEN)
    table = study.table
    if choice == "private":
        return study
    if choice == "shuffled":
        group = request.rng().permutation(table.group)
        return audits.hiding(study, "a shuffled copy of the private column", group=group)
    if (column := other_columns(table).get(choice)) is None:
        raise DicpfError("That is not one of the columns that can be hidden. Pick another.")
    name = f"which {table.wording.rows} are highest in “{table.columns[column]}”"
    return audits.hiding(study, name, group=baselines.top_share(table.features[:, column]))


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
