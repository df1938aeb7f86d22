"""`dicpf run` and `dicpf audit`: their options, handed to the Python API."""

import argparse
import json
import math
from typing import Any

import dicpf
from dicpf.cli.options import USAGE, add_command, add_table_options, open_table
from dicpf.modeler.learner import STEPS

COMMANDS = {
    "run": "train the modeler in many trials, and report its gap and error beside their yardsticks",
    "audit": "attack the private column, with the paper's attack and the pattern attack",
}
EXAMPLES = """examples:
  dicpf {0} --data crime
  dicpf {0} --data credit --rho 0.005 --json
  dicpf {0} members.csv --label renewed --group student
  dicpf {0} members.xlsx --label renewed --group age --group-at-least 40 --leave-out branch"""

SETTINGS = ("rho", "penalty", "steps", "mode", "intercept", "seed")
FLIPPING = ("epsilon", "allowed_gap", "share")


def add_commands(commands: Any) -> None:
    for name, about in COMMANDS.items():
        parser = add_command(commands, name, about, EXAMPLES.format(name), usage=USAGE)
        add_table_options(parser)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        _add_settings(parser.add_argument_group("settings (the defaults are the page's)"), name)
        if name == "run":
            _add_coin_flips(parser)
        parser.set_defaults(command=execute, name=name)


def _add_settings(group: Any, command: str) -> None:
    add = group.add_argument
    add(
        "--rho", type=threshold, help="largest |covariance| that passes, or none (0.01 on Crime, else scaled)"
    )
    add(
        "--penalty", type=float, help="the learner's lambda (chosen on a FILE's training rows, else up to 50)"
    )
    add("--steps", type=steps, metavar="N", help=f"of the paper's learner, or converge ({STEPS})")
    modes = "as the paper describes it (for a named table), as its code runs, or finished (for a FILE)"
    add("--mode", choices=("described", "released", "finished"), help=modes)
    if command == "run":
        add("--intercept", action="store_true", help="give the paper's learner an intercept")
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="for the learner, the coins, the attacks and a FILE's later draws (0)",
    )


def _add_coin_flips(parser: argparse.ArgumentParser) -> None:
    methods = "the paper's blocks (the default), or flipped answers"
    parser.add_argument("--method", choices=("blocks", "coins"), default="blocks", help=methods)
    add = parser.add_argument_group("for coin flips, which also run beside blocks on a FILE").add_argument
    add("--epsilon", type=float, metavar="E", help="smaller is more private (1, which flips 27%% of answers)")
    add("--allowed-gap", type=float, metavar="G", help="the gap to leave, as a fraction (0)")
    add("--share", type=float, metavar="S", help="the share of rows to flag, as a fraction")


def threshold(text: str) -> float:
    try:
        return math.inf if text.lower() == "none" else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be a number or none, not {text!r}") from None


def steps(text: str) -> int | str:
    try:
        return "converge" if text.lower() == "converge" else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be a whole number or converge, not {text!r}") from None


def execute(options: argparse.Namespace) -> None:
    from dicpf.cli import reports
    from dicpf.research.settings import check, check_flipping, check_method

    settings = {name: getattr(options, name) for name in SETTINGS if name in options}
    asked = check(**settings)
    if options.name == "run":
        flipping = {name: getattr(options, name) for name in FLIPPING}
        check_flipping(**flipping)
        check_method(options.method, asked)
        settings |= flipping | {"method": options.method}
    data = open_table(options)
    result = getattr(dicpf, options.name)(data, **settings)
    if options.json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        print(getattr(reports, options.name)(result, data.table))
