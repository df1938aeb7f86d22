"""The jobs that follow the form of "Try your own file": learn, switch to the table, and train."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.evaluation.learning import learning
from dicpf.evaluation.study import OPENING, Study
from dicpf.figures.filter import stop_name
from dicpf.office import dictionary
from dicpf.table import Table
from dicpf.worker import own_file
from dicpf.worker import train as training
from dicpf.worker.protocol import Request, Update, watch

FIGURES = {"own-dots": "train-dots", "own-rates": "train-rates"}


@dataclass(frozen=True, eq=False)
class Learned:
    table: Table
    dictionaries: Floats
    origin: dict[str, Any]  # how the table was made from the file, for the download


def learn(request: Request) -> Iterator[Update]:
    """Learn the offices' dictionaries. The table is not in use until `adopt`."""
    learned, asked = _learned(request), request.settings["own"]
    for number in learned.keys() - {int(request.settings.get("file", 0))}:
        del learned[number]
    prepared = yield from own_file.chosen(request)
    table = prepared.table
    work = learning(table.features, table.office_rows, dictionary.OWN_ROUNDS, portable=True)
    dictionaries = yield from watch(work)
    origin = {
        "file": table.wording.title,
        "reading": asked["options"],
        "choices": asked["choices"],
        "notes": [asdict(note) for note in prepared.notes],
    }
    learned[asked["number"]] = Learned(table, dictionaries, origin)
    opening = Study(table, dictionaries).opening
    yield Update(values={"loosened": None if opening == OPENING else stop_name(opening)})


def adopt(request: Request) -> Iterator[Update]:
    """Make the table that the setting "file" numbers the one that every demo knows as "own"."""
    learned = _in_use(request)
    if request.session.tables.get("own") is not learned.table:
        request.session.add("own", learned.table, learned.dictionaries)
    yield Update()


def untrained(request: Request) -> Iterator[Update]:
    for update in training.idle(request):
        yield Update({ours: update.figures[theirs] for ours, theirs in FIGURES.items()})


def train(request: Request) -> Iterator[Update]:
    """The same run as "Train the modeler", with a record of it to download."""
    for update in training.run(request):
        if update.progress is not None:
            yield update
        else:
            figures = {ours: update.figures[theirs] for ours, theirs in FIGURES.items()}
            yield Update(figures, {**update.values, "record": _record(request, update)})


def _record(request: Request, trained: Update) -> dict[str, Any]:
    """Under the names that `dicpf run --json` uses. With no test, `rho` is None."""
    study, rho = request.study, request.rho
    rows, features = study.table.features.shape
    return {
        "rows": rows,
        "features": features,
        "blocks_passed": study.blocks.counts(rho),
        **{key: trained.values[key] for key in ("gap", "error", "flag_no_one_error")},
        "rho": rho if math.isfinite(rho) else None,
        **asdict(request.recipe),
        "rounds": request.rounds or dictionary.OWN_ROUNDS,
        "seed": int(request.settings.get("seed", 0)),
        **_in_use(request).origin,
    }


def _learned(request: Request) -> dict[int, Learned]:
    """By the page's numbers: the table in use, and the newest."""
    return request.session.shelf.setdefault("own", {})


def _in_use(request: Request) -> Learned:
    learned = _learned(request).get(int(request.settings.get("file", 0)))
    if learned is None:
        raise DicpfError("Your file is not open any more. Open it again.")
    return learned
