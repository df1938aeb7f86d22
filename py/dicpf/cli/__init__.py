"""The `dicpf` command."""

import argparse
import sys
from collections.abc import Sequence
from typing import NoReturn

from dicpf.cli import site
from dicpf.errors import DicpfError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, without the usage that argparse would put before it."""
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = Parser(prog="dicpf", description="Fair Without Asking: build the explainer, or run its method.")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    site.add_commands(commands)
    options = parser.parse_args(arguments)
    try:
        options.command(options)
    except DicpfError as error:
        print(f"dicpf: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
