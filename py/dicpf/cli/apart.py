"""`dicpf schema`, `office`, `train` and `predict`: the method with every party on a machine of its own."""

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dicpf
from dicpf.cli.options import FILE_FLAGS, add_command, flag, flags_named
from dicpf.cli.run import threshold

EPILOG = """the four steps:
  dicpf schema public.csv --id id --label repaid --out schema.json
  dicpf office north.csv --schema schema.json --group sex --group-values F --out north.json
  dicpf train public.csv --schema schema.json --from north.json south.json --out model.json
  dicpf predict model.json new.csv --out flags.csv"""
READING = ("sheet", "header_row", "no_header", "decimal", "dates", "encoding", "blank", "not_blank")
PUBLIC = "the modeler's table, which has no private column"


def add_commands(commands: Any) -> None:
    def command(name: str, about: str, execute: Callable[..., None], *flags: str) -> Callable[..., object]:
        """Options that are not given are not passed on, so the defaults are the Python API's."""
        parser = add_command(commands, name, about, EPILOG, argument_default=argparse.SUPPRESS)
        reading = parser.add_argument_group("reading the table")
        for option in *flags, *READING:
            group = parser if option in flags else reading
            group.add_argument(flag(option), required=option in ("label", "group"), **FILE_FLAGS[option])
        parser.set_defaults(command=lambda options: _call(execute, options))
        return parser.add_argument

    file: dict[str, Any] = {"type": Path, "required": True, "metavar": "FILE"}
    about = "fix how the public table's rows become features, for all offices alike"
    add = command(
        "schema", about, _schema, "label", "yes_values", "yes_at_least", "leave_out", "keep", "categories"
    )
    add("public", type=Path, metavar="PUBLIC", help=PUBLIC)
    add("--id", required=True, metavar="COLUMN", help="what tells rows apart, on every machine")
    add("--out", help="the schema", **file)

    about = "turn an office's private column into the one message that it sends"
    add = command("office", about, _office, "group", "group_values", "group_at_least", "group_below")
    add(
        "table",
        type=Path,
        metavar="FILE",
        help="ids and the private column; for blocks, the public columns too",
    )
    add("--schema", help="from dicpf schema", **file)
    add("--method", choices=("coins", "blocks"), help="flipped answers (default), or the paper's blocks")
    add("--epsilon", type=float, metavar="E", help="for coins; smaller is more private (1, which flips 27%%)")
    add("--rho", type=threshold, metavar="R", help="for blocks (a fourteenth of the largest |covariance|)")
    add("--out", help="the message. Answers that it already holds are kept", **file)

    add = command("train", "train a model on the public table and the offices' messages", _train)
    add("public", type=Path, metavar="PUBLIC", help=PUBLIC)
    add("--schema", help="from dicpf schema", **file)
    add("--from", dest="messages", action="extend", nargs="+", help="the offices' messages", **file)
    add("--allowed-gap", type=float, metavar="G", help="for coins: the gap to leave, as a fraction (0)")
    add("--share", type=float, metavar="S", help="for coins: the share of rows to flag, as a fraction")
    add(
        "--opposite",
        type=Path,
        action="extend",
        nargs="*",
        metavar="FILE",
        help="for coins: those of the messages that mean the other group",
    )
    add("--penalty", type=float, metavar="P", help="for blocks (by default it is searched for)")
    add("--out", help="the model", **file)

    add = command("predict", "give each row of a file a score and a flag", _predict)
    add("model", type=Path, metavar="MODEL", help="from dicpf train, or saved by the page")
    add("table", type=Path, metavar="FILE", help="the rows, with the model's public columns")
    add("--out", type=Path, metavar="FILE", help="CSV of the id, score and flag (default: standard output)")


def _call(execute: Callable[..., None], options: argparse.Namespace) -> None:
    with flags_named():
        execute(**{name: value for name, value in vars(options).items() if name != "command"})


def _schema(**options: Any) -> None:
    from dicpf.files.notices import counted, quoted_list

    schema = dicpf.make_schema(**options)
    names = quoted_list([column.name for column in schema.columns], len(schema.columns))
    print(f"Wrote {options['out']}, with {counted(len(schema.features), 'feature')} from {names}.")
    print("If one of those is private, name it after --leave-out.")


def _office(**options: Any) -> None:
    from dicpf.research.apart.sending import reveals

    message = dicpf.make_message(**options)
    _wrote(options["out"], reveals(message))


def _train(**options: Any) -> None:
    model = dicpf.train(**options)
    _wrote(options["out"], model.training.summary)


def _wrote(out: Path, about: str) -> None:
    print(f"Wrote {out}.", *re.split(r"(?<=\.) (?=[A-Z])", about), sep="\n")


def _predict(**options: Any) -> None:
    found = dicpf.predict(**options)
    if "out" in options:
        print(f"Wrote {options['out']}, with {found.flags.sum():,} of {len(found.ids):,} rows flagged.")
    else:
        sys.stdout.buffer.write(found.to_csv().encode())
