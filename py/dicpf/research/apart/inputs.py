"""What the four steps take: a table as a path or a data frame, and a document as a path or itself."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from dicpf.errors import DicpfError
from dicpf.exchange.documents import Document
from dicpf.exchange.message import Message
from dicpf.exchange.schema import Schema
from dicpf.files import frames
from dicpf.files.notices import check_options
from dicpf.files.opening import extracting, for_frames
from dicpf.files.sheet import Reading, Source
from dicpf.research.saving import PathLike, check_writable
from dicpf.research.sources import contents
from dicpf.research.watching import watched

D = TypeVar("D", bound=Document)


def table(
    given: Any, key: str | None, options: dict[str, Any], others: Sequence[str] = ()
) -> tuple[Source, Reading]:
    """`others` names the options that are not about reading."""
    check_options(options, [*others, *Reading.names()])
    options = {name: value for name, value in options.items() if name not in others}
    if not isinstance(given, str | os.PathLike):
        return frames.source(given, "Your table"), for_frames(options)
    how = Reading(**options)
    return watched("Reading", extracting(contents(given), Path(given).name, how, key)), how


def document(kind: type[D], given: D | PathLike) -> D:
    if isinstance(given, kind):
        return given
    if not isinstance(given, str | os.PathLike):
        raise DicpfError(f"Give a {kind.KIND} or the path of one, not a {type(given).__name__}.")
    if Path(given).is_dir():
        raise DicpfError(f"{given} is a folder, not a {kind.KIND}.")
    return kind.from_json(contents(given), str(given))


def id_column(schema: Schema) -> str:
    if schema.id is None:
        raise DicpfError(
            "The schema names no id column, by which answers would find their rows. Make it again."
        )
    return schema.id


def check_out(out: PathLike | None, *inputs: object) -> None:
    """Flipped answers can never be made again, so no other kind of file takes their place."""
    if out is None:
        return
    check_writable(out, *inputs)
    try:
        old = document(Message, out) if Path(out).is_file() else None
    except DicpfError:
        return
    if old and old.answers:
        raise DicpfError(
            f"{out} holds an office's flipped answers, which would be lost. Choose another name."
        )
