"""`dicpf compare`."""

import argparse
from pathlib import Path
from typing import Any

import dicpf
from dicpf.cli.options import MANY, USAGE, add_command, add_table_options, open_table
from dicpf.table import FEW_TRIALS

ABOUT = "trace the paper's eleven methods, and find each one's least error at a small gap"
EXAMPLES = """examples:
  dicpf compare --data crime
  dicpf compare --data compas --methods FRR DFRR z-Sparse --latex
  dicpf compare members.csv --label renewed --group student --csv --plots plots"""
FORMATS = {
    "json": "one JSON object",
    "csv": "every figure as CSV",
    "latex": "the least errors as a LaTeX table",
}


def add_commands(commands: Any) -> None:
    parser = add_command(commands, "compare", ABOUT, EXAMPLES, usage=USAGE)
    add_table_options(parser)
    add = parser.add_argument
    add("--methods", metavar="NAME", default=[], help="these alone, such as FRR or z-Sparse", **MANY)
    add("--trials", type=int, default=FEW_TRIALS, metavar="N", help="2 to 50 (%(default)s)")
    add("--seed", type=int, default=0, metavar="N", help="for random draws (0)")
    add("--plots", type=Path, metavar="DIR", help="also write the page's charts there, as SVG")
    formats = parser.add_mutually_exclusive_group()
    for name, about in FORMATS.items():
        formats.add_argument(
            f"--{name}", dest="format", action="store_const", const=name, help=f"print {about}"
        )
    parser.set_defaults(command=execute, format="text")


def execute(options: argparse.Namespace) -> None:
    from dicpf.cli import comparisons, plots
    from dicpf.research.comparing import check

    settings = {"methods": options.methods, "trials": options.trials, "seed": options.seed}
    check(**settings)
    if options.plots:
        plots.check_folder(options.plots)
    data = open_table(options)
    result = dicpf.compare(data, **settings)
    try:
        print(getattr(comparisons, f"as_{options.format}")(result), flush=True)
    finally:  # a reader such as `head` may close the pipe
        if options.plots:
            plots.write(options.plots, comparisons.figures(result, data.table))
