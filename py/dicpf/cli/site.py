"""`dicpf build` and `dicpf serve`."""

import argparse
from pathlib import Path
from typing import Any

from dicpf.cli.options import add_command
from dicpf.datasets.tables import NAMES

EXAMPLES = """examples:
  dicpf serve
  dicpf build --data authors --out public"""


def add_commands(commands: Any) -> None:
    for name, about in ("build", "build the site"), ("serve", "build the site and serve it on this machine"):
        parser = add_command(commands, name, about, EXAMPLES)
        parser.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR", help="default: dist")
        parser.add_argument(
            "--data",
            choices=NAMES,
            help="the table that the page opens on (default: authors where it can be had, else crime)",
        )
        parser.add_argument("--relearn", action="store_true", help="learn the dictionaries again")
        parser.add_argument("--port", type=port, help="where to serve (default: 8000, or any free port)")
        if name == "build":
            parser.add_argument("--serve", action="store_true", help="serve the site once it is built")
        parser.set_defaults(command=run, serve=name == "serve")


def port(text: str) -> int:
    if not 0 <= (number := int(text)) <= 65535:
        raise argparse.ArgumentTypeError("must be from 0 to 65535")
    return number


def run(options: argparse.Namespace) -> None:
    # Imported here, so that the other commands start without the builder's libraries.
    from dicpf.builder.serve import serve
    from dicpf.builder.site import build

    build(options.out, options.data, relearn=options.relearn)
    if options.serve:
        serve(options.out, options.port)
