"""The four ways to open a table: by name, from a file, from a data frame, or from arrays."""

import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, wraps
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from dicpf.arrays import Floats, Ints
from dicpf.datasets import dictionaries, tables
from dicpf.errors import DicpfError
from dicpf.evaluation.learning import learning
from dicpf.evaluation.study import Study
from dicpf.research.settings import MOST_ROUNDS, check_whole
from dicpf.research.watching import report, watched
from dicpf.table import Table, share_out

if TYPE_CHECKING:
    from dicpf.files import Sheet

P = ParamSpec("P")
T = TypeVar("T")

USUAL_OFFICES = 3
PIECE = 2**18  # bytes


@dataclass(frozen=True, eq=False)
class Data:
    """A table, and its dictionaries once something needs them. Use one for many runs: they are kept."""

    table: Table
    rounds: int
    notes: tuple[str, ...] = ()  # what the reader left out, filled in or assumed
    relearn: bool = False  # take no dictionary from a file

    @cached_property
    def study(self) -> Study:
        return Study(self.table, self._dictionaries(self.table.learning_rows, "The offices' dictionaries"))

    @cached_property
    def stand_ins(self) -> Floats:
        """The dictionaries of an attacker who does not know the offices' rows."""
        return self._dictionaries(self.table.stand_in_rows(), "The attacker's dictionaries")

    @property
    def is_stored(self) -> bool:
        """Whether the project holds dictionaries for this table, with these offices and rounds."""
        table = self.table
        usual = self.rounds == dictionaries.default_rounds(table) and len(table.office_rows) == USUAL_OFFICES
        return usual and not table.is_own

    def learn(self, office_rows: Ints, title: str, *, portable: bool = True) -> Floats:
        return watched(title, learning(self.table.features, office_rows, self.rounds, portable=portable))

    def _dictionaries(self, office_rows: Ints, title: str) -> Floats:
        """As on the page, built-in dictionaries have the authors' signs, and all others portable ones."""
        if self.is_stored and not self.relearn:
            return dictionaries.obtain(self.table.features, office_rows, self.rounds)
        return self.learn(office_rows, title, portable=not self.is_stored)


def checked_call(function: Callable[P, T]) -> Callable[P, T]:
    """A misspelt option gets a sentence, and so does a table that was not opened first."""
    names = list(inspect.signature(function).parameters)

    @wraps(function)
    def checked(*given: P.args, **options: P.kwargs) -> T:
        if options.keys() - names:
            from dicpf.files.notices import check_options

            check_options(options, names)
        if function.__annotations__.get("data") is Data and not isinstance(
            given[0] if given else options.get("data"), Data
        ):
            raise DicpfError(
                f'Open the table first, as in dicpf.{function.__name__}(dicpf.load("crime")), '
                "or with from_file, from_frame or from_arrays."
            )
        return function(*given, **options)

    return checked


@checked_call
def load(name: str | None = None, *, offices: int | None = None, rounds: int | None = None) -> Data:
    """One of authors, crime, credit, compas or income. By default the authors' files, or else crime."""
    table = tables.load(name)
    if offices is not None and offices != len(table.office_rows):
        table = _shared_among(table, offices)
    fell_back = name is None and table.name != "authors"
    notes = ("The authors' files cannot be had, so this is the bundled Crime table.",) * fell_back
    return _opened(table, rounds, notes)


def from_file(
    path: str | os.PathLike[str], *, label: str, group: str, rounds: int | None = None, **options: Any
) -> Data:
    """A CSV, TSV or xlsx file. `options` are those of `dicpf.files.read` and `dicpf.files.Choices`."""
    from dicpf.files import reading
    from dicpf.files.sheet import Reading

    how = _reading_options(options, Reading.names())
    sheet = watched("Reading", reading(contents(path), Path(path).name, **how))
    return _prepared(sheet, label, group, rounds, options)


def from_frame(frame: Any, *, label: str, group: str, rounds: int | None = None, **options: Any) -> Data:
    """A data frame, a structured array, or a mapping from names to columns. Options as for `from_file`."""
    from dicpf.files.opening import FOR_FRAMES, from_columns

    how = _reading_options(options, FOR_FRAMES)
    return _prepared(from_columns(frame, **how), label, group, rounds, options)


def from_arrays(features: Any, labels: Any, *, group: Any, rounds: int | None = None, **options: Any) -> Data:
    """`features` is rows × features. In `labels` and `group`, 1 or True means yes, or in the group."""
    columns = {"feature": features, "the label": labels, "the private column": group}
    return from_frame(columns, label="the label", group="the private column", rounds=rounds, **options)


def contents(named: str | os.PathLike[str]) -> bytes:
    """Never much more than the limit, whatever the file says of its size: it may be a pipe."""
    from dicpf.files import limits

    if not isinstance(named, str | os.PathLike):
        raise DicpfError(
            f"Give a file's path, not a {type(named).__name__}. A data frame goes to from_frame."
        )
    path = Path(named)
    if path.is_dir():
        raise DicpfError(f"{path} is a folder. Name a CSV, TSV or xlsx file.")
    try:
        with path.open("rb") as file:
            limits.check_bytes(path.stat().st_size)
            # In pieces, because one `read` sets aside all the room that it is asked for.
            return b"".join(islice(iter(lambda: file.read(PIECE), b""), limits.HERE.size // PIECE + 1))
    except OSError as error:
        raise DicpfError(f"{path} cannot be read: {error.strerror}.") from error


def _reading_options(options: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """Take them out, which leaves the choices. A misspelt one is refused before any long work."""
    from dicpf.files.choices import Choices
    from dicpf.files.notices import check_options

    check_options(options, ["rounds", *names, *(field.name for field in fields(Choices)[2:])])
    return {name: options.pop(name) for name in names if name in options}


def _prepared(sheet: "Sheet", label: str, group: str, rounds: int | None, choices: dict[str, Any]) -> Data:
    from dicpf.files import Choices, preparing

    prepared = watched("Preparing", preparing(sheet, Choices(label, group, **choices)))
    return _opened(prepared.table, rounds, tuple(note.text for note in prepared.notes))


def _opened(table: Table, rounds: int | None, notes: tuple[str, ...]) -> Data:
    if rounds is not None:
        check_whole("number of rounds", rounds, 0, MOST_ROUNDS)
    report(notes)
    return Data(table, dictionaries.default_rounds(table) if rounds is None else int(rounds), notes)


def _shared_among(table: Table, offices: int) -> Table:
    from dicpf.files.limits import OFFICES

    check_whole("number of offices", offices, OFFICES[0], OFFICES[-1])
    if table.name == "authors":
        raise DicpfError(
            "The authors' files fix which rows their three offices hold. "
            "For another number of offices, use the bundled table called crime."
        )
    shared = share_out(
        table.name,
        table.features,
        table.labels,
        group=table.group,
        columns=table.columns,
        wording=table.wording,
        offices=offices,
    )
    return replace(table, office_rows=shared.office_rows)
