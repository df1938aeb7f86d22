"""The jobs behind the form of "Try your own file": read the file, and check the choices about it.

The page numbers what it asks for, and names the number of what it shows. A job that is refused, or
cancelled however late, therefore changes nothing that is in use. `dicpf.files` is imported inside the
jobs, because the browser has it only once a file has been opened.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dicpf.errors import DicpfError
from dicpf.figures.words import OFFICES, spelled
from dicpf.worker.protocol import Request, Update, watch

if TYPE_CHECKING:
    from dicpf.exchange.model import SavedModel
    from dicpf.files import Note, Prepared, Sheet
    from dicpf.files.sheet import Reading


@dataclass(frozen=True, eq=False)
class Opened:
    sheet: Sheet
    data: bytes
    how: Reading
    models: dict[str, SavedModel] = field(default_factory=dict)  # by the choices that they were saved with


@dataclass
class Desk:
    """What the jobs hand on to each other."""

    sheets: dict[int, Opened] = field(default_factory=dict)  # the one on the form, and the newest
    checked: tuple[object, Prepared] | None = None  # the latest choices, and what they gave


def read(request: Request) -> Iterator[Update]:
    """The payload is the file. The values hold either the sheet or a question about it."""
    from dicpf.files import AmbiguityError, describe, reading
    from dicpf.files.description import obstacles
    from dicpf.files.sheet import Reading

    desk, asked = _desk(request), request.settings["own"]
    desk.sheets = {number: sheet for number, sheet in desk.sheets.items() if number == asked.get("sheet")}
    try:
        sheet = yield from watch(reading(request.payload or b"", asked["name"], **asked["options"]))
    except AmbiguityError as doubt:
        yield Update(values={"question": str(doubt), "option": doubt.option, "answers": doubt.choices})
    else:
        desk.sheets[asked["number"]] = Opened(sheet, request.payload or b"", Reading(**asked["options"]))
        yield Update(values={"sheet": describe(sheet) | {"notes": _shown((*obstacles(sheet), *sheet.notes))}})


def check(request: Request) -> Iterator[Update]:
    """What the choices would make of the sheet."""
    prepared = yield from chosen(request)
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


def chosen(request: Request) -> Generator[Update, None, Prepared]:
    """The table that the form's choices make of its sheet."""
    from dicpf.files import Choices, preparing

    desk, asked = _desk(request), request.settings["own"]
    key = asked["sheet"], asked["choices"]
    if desk.checked and desk.checked[0] == key:
        return desk.checked[1]
    sheet, desk.checked = opened(request).sheet, None
    work = preparing(sheet, Choices(**asked["choices"]))
    # Preparing is brief beside the learning that follows it, so it takes none of the progress bar.
    prepared = yield from watch(work, 0, math.inf)
    desk.checked = key, prepared
    return prepared


def opened(request: Request) -> Opened:
    if (found := _desk(request).sheets.get(request.settings["own"]["sheet"])) is None:
        raise DicpfError("That file is not open any more. Open it again.")
    return found


def _desk(request: Request) -> Desk:
    return request.session.shelf.setdefault("own_file", Desk())


def _shown(notes: tuple[Note, ...]) -> list[dict[str, str]]:
    return [{"kind": note.kind, "text": note.text, "in_full": note.in_full} for note in notes]
