"""The benchmark. Every ratio is measured side by side in this one run, on the authors' files."""

import argparse
import platform
import sys

import numpy as np

from bench import buttons, cells, coins, drawing, learning, loading, methods, report, sections, sizes
from bench.stage import staged
from dicpf.datasets import dictionaries, tables
from dicpf.errors import DicpfError
from dicpf.evaluation.study import Study

PARTS = {
    "buttons": buttons.run,
    "loading": loading.run,
    "drawing": drawing.run,
    "learning": learning.run,
    "sections": sections.run,
    "methods": methods.run,
    "coins": coins.run,
    "cells": cells.run,
    "sizes": sizes.run,
}
REPEATS = {"buttons": 5, "loading": 5, "sizes": 2}


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmark.py", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--repeats", type=int, help="runs behind each median (default: 5, or fewer if slow)")
    options = parser.parse_args()
    if (options.repeats is not None and options.repeats < 1) or not set(options.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}, and there must be at least one repeat")
    table = tables.load("authors")
    with staged(Study(table, dictionaries.for_table(table))) as stage:
        print(
            f"Chromium {stage.browser.version}, Python {platform.python_version()}, NumPy {np.__version__}\n"
        )
        print(report.HEADER)
        for name in options.parts or PARTS:
            PARTS[name](stage, options.repeats or REPEATS.get(name, 3))


if __name__ == "__main__":
    try:
        main()
    except DicpfError as error:
        sys.exit(str(error))
