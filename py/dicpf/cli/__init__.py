"""The `dicpf` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from dicpf.errors import DicpfError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, without the usage that argparse would put before it."""
        self.exit(2, f"{self.prog}: {' '.join(message.splitlines())} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # users' words may not fit the locale
    try:
        try:
            options = _parser().parse_args(arguments)
            options.command(options)
        finally:
            sys.stdout.flush()
    except DicpfError as error:
        print(f"dicpf: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes once more as it exits, and would complain of the same output.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141
        print(
            f"dicpf: {error.filename or 'The output cannot be written'}: {error.strerror or error}.",
            file=sys.stderr,
        )
        return 1
    return 0


def _parser() -> Parser:
    # Imported here, so that Ctrl+C is quiet while NumPy loads too.
    from dicpf.cli import apart, compare, reproduce, run, site

    parser = Parser(prog="dicpf", description="Fair Without Asking: build the explainer, or run its method.")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for module in site, run, compare, apart, reproduce:
        module.add_commands(commands)
    return parser
