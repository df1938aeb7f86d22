"""`dicpf reproduce`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import dicpf
from dicpf.cli.options import add_command
from dicpf.datasets.tables import NAMES
from dicpf.research.findings import ABOUT
from dicpf.research.saving import check_writable, save

RECORD = Path("dicpf-record.json")
FINDINGS = "\n".join(f"  {name:10}{about}" for name, about in ABOUT.items())
EPILOG = f"""findings:
{FINDINGS}

examples:
  dicpf reproduce
  dicpf reproduce --data crime --out record.json
  dicpf reproduce --data crime --only penalty --stored"""


def add_commands(commands: Any) -> None:
    about = "make the page's numbers again from the raw tables, dictionaries included"
    parser = add_command(commands, "reproduce", about, EPILOG)
    add = parser.add_argument
    add("--data", choices=NAMES, help="one table (default: Crime, Credit, COMPAS and Income)")
    add("--only", choices=ABOUT, action="extend", nargs="+", metavar="NAME", help="these findings alone")
    add("--stored", action="store_true", help="use the stored dictionaries, which is far quicker")
    add("--seed", type=int, default=0, metavar="N", help="default: 0, as on the page")
    add(
        "--out", type=Path, metavar="FILE", help=f"the record (default: {RECORD}; none with --only or --json)"
    )
    add("--plots", type=Path, metavar="DIR", help="also draw methods and figure2 to figure5 there, as SVG")
    add("--json", action="store_true", help="print the record in place of the tables")
    parser.set_defaults(command=execute)


def execute(options: argparse.Namespace) -> None:
    from dicpf.cli import plots, reports

    out = options.out or (None if options.only or options.json else RECORD)
    if out:
        check_writable(out)
    if options.plots:
        plots.check_folder(options.plots)
        plots.check_findings(options.only)
    record = dicpf.reproduce(options.data, only=options.only or (), seed=options.seed, stored=options.stored)
    text = json.dumps(record, indent=2, allow_nan=False)
    if out:
        save(out, f"{text}\n")
    try:
        print(text if options.json else reports.record(record), flush=True)
    finally:  # a reader such as `head` may close the pipe
        if options.plots:
            plots.write(options.plots, plots.of_record(record))
    if out:
        print(f"Wrote {out}", file=sys.stderr)
