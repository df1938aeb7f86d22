"""`dicpf run` and `dicpf audit`: their options, handed to the Python API."""

import argparse
import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dicpf
from dicpf.datasets.tables import NAMES
from dicpf.errors import DicpfError
from dicpf.modeler.learner import MODES, STEPS

if TYPE_CHECKING:
    from dicpf.research.sources import Data

COMMANDS = {
    "run": "train the modeler in 50 trials, and report its gap and error",
    "audit": "attack the private column, with the paper's attack and the pattern attack",
}
EXAMPLES = """examples:
  dicpf {0} --data crime
  dicpf {0} --data credit --rho 0.005 --json
  dicpf {0} members.csv --label renewed --group student
  dicpf {0} members.xlsx --label renewed --group age --group-at-least 40 --leave-out branch"""

SETTINGS = ("rho", "penalty", "steps", "mode", "seed")
MANY = {"action": "extend", "nargs": "+"}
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
    "sheet": {"metavar": "NAME", "help": "the workbook's sheet to read"},
    "header_row": {"metavar": "N", "type": int, "help": "the row of column names, counted from 1"},
    "decimal": {"choices": ("point", "comma"), "help": "the decimal mark, where the file does not show it"},
    "dates": {"choices": ("day-first", "month-first"), "help": "how to read 01/02/2024"},
    "encoding": {"metavar": "NAME", "help": "such as cp1251; UTF and Western Windows text need none"},
}


def add_commands(commands: Any) -> None:
    for name, about in COMMANDS.items():
        parser = commands.add_parser(
            name,
            help=about,
            usage="%(prog)s [--data NAME | FILE --label COLUMN --group COLUMN] [options]",
            description=f"{about.capitalize()}.",
            epilog=EXAMPLES.format(name),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="your CSV, TSV or xlsx file")
        parser.add_argument("--data", choices=NAMES, help="default: authors where it can be had, else crime")
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        _add_settings(parser.add_argument_group("settings (the defaults are the page's)"), name)
        for_files = parser.add_argument_group("for a FILE")
        for option, details in FILE_FLAGS.items():
            for_files.add_argument(flag(option), **details)
        parser.set_defaults(command=execute, name=name)


def _add_settings(group: Any, command: str) -> None:
    modes = "the learner as the paper describes it (default), or as its code runs"
    if command == "audit":
        modes = "changes nothing here: the genetic attack always faces the released code's model"
    add = group.add_argument
    add(
        "--rho", type=threshold, help="largest |covariance| that passes, or none (0.01 on Crime, else scaled)"
    )
    add("--penalty", type=float, help="the learner's lambda (50, or training rows / 30 on a small table)")
    add("--steps", type=int, default=STEPS, metavar="N", help="coordinate steps (%(default)s)")
    add("--mode", choices=MODES, default="described", help=modes)
    add("--rounds", type=int, metavar="N", help="of K-SVD (1000 on Crime, 50 on a FILE, else 100)")
    add("--offices", type=int, metavar="N", help="2 to 10 (3, which the authors' files fix)")
    add("--seed", type=int, default=0, metavar="N", help="for the learner and the attacks (0)")


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def threshold(text: str) -> float:
    try:
        return math.inf if text.lower() == "none" else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be a number or none, not {text!r}") from None


def execute(options: argparse.Namespace) -> None:
    from dicpf.cli import reports
    from dicpf.research.settings import check

    settings = {name: getattr(options, name) for name in SETTINGS}
    check(**settings)
    data = _open(options)
    result = getattr(dicpf, options.name)(data, **settings)
    if options.json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        print(getattr(reports, options.name)(result, data.table))


def _open(options: argparse.Namespace) -> "Data":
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
    return _open_file(options.file, rounds=options.rounds, **offices, **given)


def _open_file(path: Path, **options: Any) -> "Data":
    from dicpf.files import AmbiguityError

    try:
        return dicpf.from_file(path, **options)
    except AmbiguityError as doubt:
        raise DicpfError(f"{doubt} Say so with {flag(doubt.option)}.") from doubt
