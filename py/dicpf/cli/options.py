"""What the commands share: the form of their help, and the options that name a table or read a file."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dicpf
from dicpf.datasets.tables import NAMES
from dicpf.errors import DicpfError

if TYPE_CHECKING:
    from dicpf.research.sources import Data

USAGE = "%(prog)s [--data NAME | FILE --label COLUMN --group COLUMN] [options]"
MANY: dict[str, Any] = {"action": "extend", "nargs": "+"}
# Each flag but the first two is named after an option of `dicpf.files.read` or a field of its `Choices`.
FILE_FLAGS: dict[str, dict[str, Any]] = {
    "label": {"metavar": "COLUMN", "help": "the outcome; in a 0/1 column, 1 means yes"},
    "group": {"metavar": "COLUMN", "help": "the private column; in a 0/1 column, 1 means in the group"},
    "yes_values": {"metavar": "VALUE", "help": "the outcome's values that count as yes", **MANY},
    "yes_at_least": {"metavar": "CUT", "help": "or the number or date from which it does"},
    "group_values": {"metavar": "VALUE", "help": "the private column's values that form the group", **MANY},
    "group_at_least": {"metavar": "CUT", "help": "or the number or date at which the group starts"},
    "group_below": {"metavar": "CUT", "help": "or the one before which it ends"},
    "leave_out": {"metavar": "COLUMN", "help": "columns not to use", **MANY},
    "keep": {
        "metavar": "COLUMN",
        "help": "columns to use though they look like identifiers or copies",
        **MANY,
    },
    "categories": {"metavar": "COLUMN", "help": "columns whose numbers are names, such as postcodes", **MANY},
    "sheet": {"metavar": "NAME", "help": "the workbook's sheet to read"},
    "header_row": {"metavar": "N", "type": int, "help": "the row of column names, counted from 1"},
    "no_header": {"action": "store_const", "const": True, "help": "no row has names: use Column 1 and so on"},
    "decimal": {"choices": ("point", "comma"), "help": "the decimal mark, where the file does not show it"},
    "dates": {"choices": ("day-first", "month-first"), "help": "how to read 01/02/2024"},
    "encoding": {"metavar": "NAME", "help": "such as cp1251; UTF and Western Windows text need none"},
    "blank": {"metavar": "VALUE", "help": "more values that stand for a blank", **MANY},
    "not_blank": {
        "metavar": "VALUE",
        "help": "values that do not, though they look it, such as NA or 999",
        **MANY,
    },
}


def add_command(commands: Any, name: str, about: str, epilog: str, **more: Any) -> argparse.ArgumentParser:
    more |= {"formatter_class": argparse.RawDescriptionHelpFormatter, "epilog": epilog}
    return commands.add_parser(name, help=about, description=f"{about.capitalize()}.", **more)


def add_table_options(parser: argparse.ArgumentParser) -> None:
    """All that `open_table` reads."""
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="your CSV, TSV or xlsx file")
    add("--data", choices=NAMES, help="default: authors where it can be had, else crime")
    add("--rounds", type=int, metavar="N", help="of K-SVD (1000 on Crime, 50 on a FILE, else 100)")
    add("--offices", type=int, metavar="N", help="2 to 10 (3, which the authors' files fix)")
    for_files = parser.add_argument_group("for a FILE")
    for option, details in FILE_FLAGS.items():
        for_files.add_argument(flag(option), **details)


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def open_table(options: argparse.Namespace) -> "Data":
    given = {name: value for name in FILE_FLAGS if (value := getattr(options, name)) is not None}
    if options.file is None:
        if given:
            first = flag(next(iter(given)))
            raise DicpfError(f"{first} needs a FILE. Put the file's name before the options.")
        return dicpf.load(options.data, offices=options.offices, rounds=options.rounds)
    if options.data:
        raise DicpfError("Give either a FILE or --data, not both.")
    if missing := [flag(name) for name in ("label", "group") if name not in given]:
        raise DicpfError(f"A FILE needs {' and '.join(missing)}, followed by the name of a column.")
    offices = {} if options.offices is None else {"offices": options.offices}
    with flags_named():
        return dicpf.from_file(options.file, rounds=options.rounds, **offices, **given)


@contextmanager
def flags_named() -> Iterator[None]:
    """A question about a file ends with the flag that answers it."""
    from dicpf.files import AmbiguityError

    try:
        yield
    except AmbiguityError as doubt:
        either = "--no-header or " * (doubt.option == "header_row")
        raise DicpfError(f"{doubt} Say so with {either}{flag(doubt.option)}.") from doubt
