"""The jobs behind "Try your own file": read it, check the choices, learn, switch to it, and train.

The page numbers what it asks for, and names the number of what it shows. A job that is refused, or
cancelled however late, therefore changes nothing that is in use. `dicpf.files` is imported inside the
jobs, because the browser has it only once a file has been opened.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.evaluation.study import OPENING, Study
from dicpf.figures.filter import stop_name
from dicpf.figures.words import OFFICES, spelled
from dicpf.office import dictionary
from dicpf.progress import part
from dicpf.table import Table
from dicpf.worker import train as training
from dicpf.worker.protocol import Request, Update, watch

if TYPE_CHECKING:
    from dicpf.files import Note, Prepared, Sheet

FIGURES = {"own-dots": "train-dots", "own-rates": "train-rates"}


@dataclass(frozen=True, eq=False)
class Learned:
    table: Table
    dictionaries: Floats
    origin: dict[str, Any]  # how the table was made from the file, for the download


@dataclass
class Desk:
    """What the jobs hand on to each other: of each kind, the one in use and the newest."""

    sheets: dict[int, Sheet] = field(default_factory=dict)
    learned: dict[int, Learned] = field(default_factory=dict)
    checked: tuple[object, Prepared] | None = None  # the latest choices, and what they gave


def read(request: Request) -> Iterator[Update]:
    """The payload is the file. The values hold either the sheet or a question about it."""
    from dicpf.files import AmbiguityError, describe, reading

    desk, asked = _desk(request), request.settings["own"]
    desk.sheets = {number: sheet for number, sheet in desk.sheets.items() if number == asked.get("sheet")}
    try:
        sheet = yield from watch(reading(request.payload or b"", asked["name"], **asked["options"]))
    except AmbiguityError as doubt:
        yield Update(values={"question": str(doubt), "option": doubt.option, "answers": doubt.choices})
    else:
        desk.sheets[asked["number"]] = sheet
        yield Update(values={"sheet": describe(sheet) | {"notes": _shown(sheet.notes)}})


def check(request: Request) -> Iterator[Update]:
    """What the choices would make of the sheet."""
    prepared = yield from _prepare(request)
    table = prepared.table
    rows, features = table.features.shape
    offices, held = table.office_rows.shape
    summary = (
        f"That makes {rows:,} rows of {features} feature{'s' * (features > 1)}: {table.labels.sum():,} rows "
        f"count as yes, and {table.group.sum():,} are in the group. "
        f"Each of the {spelled(offices)} {OFFICES} holds {held:,}."
    )
    dropped = [name for note in prepared.notes if note.kind == "dropped columns" for name in note.columns]
    yield Update(values={"summary": summary, "notes": _shown(prepared.notes), "dropped": dropped})


def learn(request: Request) -> Iterator[Update]:
    """Learn the offices' dictionaries. The table is not in use until `adopt`."""
    desk, asked = _desk(request), request.settings["own"]
    in_use = int(request.settings.get("file", 0))
    desk.learned = {number: learned for number, learned in desk.learned.items() if number == in_use}
    prepared = yield from _prepare(request)
    table = prepared.table
    work = dictionary.learning(table.features, table.office_rows, dictionary.OWN_ROUNDS, portable=True)
    dictionaries = yield from watch(work)
    origin = {
        "file": table.wording.title,
        "reading": asked["options"],
        "choices": asked["choices"],
        "notes": [asdict(note) for note in prepared.notes],
    }
    desk.learned[asked["number"]] = Learned(table, dictionaries, origin)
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


def _prepare(request: Request) -> Generator[Update, None, Prepared]:
    from dicpf.files import Choices, preparing

    desk, asked = _desk(request), request.settings["own"]
    key = asked["sheet"], asked["choices"]
    if desk.checked and desk.checked[0] == key:
        return desk.checked[1]
    if asked["sheet"] not in desk.sheets:
        raise DicpfError("That file is not open any more. Open it again.")
    desk.checked = None
    work = preparing(desk.sheets[asked["sheet"]], Choices(**asked["choices"]))
    # Preparing is brief beside the learning that follows it, so it takes none of the progress bar.
    prepared = yield from watch(part(work, 0, math.inf))
    desk.checked = key, prepared
    return prepared


def _desk(request: Request) -> Desk:
    return request.session.shelf.setdefault("own", Desk())


def _in_use(request: Request) -> Learned:
    learned = _desk(request).learned.get(int(request.settings.get("file", 0)))
    if learned is None:
        raise DicpfError("Your file is not open any more. Open it again.")
    return learned


def _shown(notes: tuple[Note, ...]) -> list[dict[str, str]]:
    return [{"kind": note.kind, "text": note.text, "in_full": note.in_full} for note in notes]
