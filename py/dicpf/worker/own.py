"""The jobs that follow the form of "Try your own file": learn, switch to the table, and train."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from dicpf.arrays import for_json
from dicpf.errors import DicpfError
from dicpf.evaluation import repairs, runs
from dicpf.evaluation.learning import learning
from dicpf.evaluation.study import OPENING, Asked, Study
from dicpf.figures import beside
from dicpf.figures.remarks import on_settings, remarks
from dicpf.figures.words import threshold
from dicpf.modeler.learner import Mode
from dicpf.office import dictionary
from dicpf.worker import own_file
from dicpf.worker import train as training
from dicpf.worker.protocol import Request, Update, watch

FIGURES = {"own-dots": "train-dots", "own-rates": "train-rates"}


@dataclass(frozen=True, eq=False)
class Learned:
    study: Study
    origin: dict[str, Any]  # how the table was made from the file, for the download


def learn(request: Request) -> Iterator[Update]:
    """Learn the offices' dictionaries. The table is not in use until `adopt`."""
    learned, asked = _learned(request), request.settings["own"]
    for number in learned.keys() - {int(request.settings.get("file", 0))}:
        del learned[number]
    prepared = yield from own_file.chosen(request)
    table = prepared.table
    work = learning(table.features, table.learning_rows, dictionary.OWN_ROUNDS, portable=True)
    dictionaries = yield from watch(work)
    origin = {
        "file": table.wording.title,
        "reading": asked["options"],
        "choices": asked["choices"],
        "notes": [asdict(note) for note in prepared.notes],
    }
    study = Study(table, dictionaries)
    learned[asked["number"]] = Learned(study, origin)
    yield Update(values={"opening": threshold(study.opening), "loosened": study.opening != OPENING})


def adopt(request: Request) -> Iterator[Update]:
    """Make the table that the setting "file" numbers the one that every demo knows as "own"."""
    study = _in_use(request).study
    if request.session.tables.get("own") is not study.table:
        request.session.add("own", study.table, study.dictionaries)
        request.study.kept.update(study.kept)
    yield Update()


def untrained(request: Request) -> Iterator[Update]:
    for update in map(_renamed, training.idle(request)):
        yield Update({**update.figures, "own-beside": beside.figure(None)}, update.values)


def train(request: Request) -> Iterator[Update]:
    """What `dicpf run FILE` does, shown a draw at a time, with a record of it to download.

    At the stop where the slider opened, each draw chooses its own threshold. Any other stop is kept.
    """
    study, rounds = request.study, request.rounds or dictionary.OWN_ROUNDS
    mode: Mode | None = "released" if request.recipe.mode == "released" else None
    asked = Asked(None if request.rho == study.rho() else request.rho, mode=mode)
    done: list[runs.Outcome] = []
    shown = 0
    for share in runs.over_draws(study, asked, request.seed, rounds, done):
        if shown < len(done) < runs.DRAWS:
            shown = len(done)
            yield Update(_renamed(training.shown(study.table, runs.joined(done))).figures, progress=share)
        else:
            yield Update(progress=share)
    outcome = yield from watch(
        repairs.with_coins(runs.joined(done), study.table, repairs.Flipping(), request.seed)
    )
    record = runs.provenance(study, asked, request.seed, rounds) | outcome.figures()
    said = remarks(outcome) + on_settings(outcome, study, asked)
    record |= {"remarks": said, "each_trial": outcome.each_trial()} | _in_use(request).origin
    last = _renamed(training.shown(study.table, outcome))
    yield Update(
        {**last.figures, "own-beside": beside.figure(outcome)}, {**last.values, "record": for_json(record)}
    )


def _renamed(update: Update) -> Update:
    return Update({ours: update.figures[theirs] for ours, theirs in FIGURES.items()}, update.values)


def _learned(request: Request) -> dict[int, Learned]:
    """By the page's numbers: the table in use, and the newest."""
    return request.session.shelf.setdefault("own", {})


def _in_use(request: Request) -> Learned:
    learned = _learned(request).get(int(request.settings.get("file", 0)))
    if learned is None:
        raise DicpfError("Your file is not open any more. Open it again.")
    return learned
