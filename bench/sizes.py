"""Made-up tables that nothing was tuned to, through the page, Python and the command line. One run each."""

import subprocess
import sys
import tracemalloc
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import dicpf
from bench import report
from bench.buttons import MEMORY
from bench.learning import milliseconds
from bench.made_up_files import as_csv, made_up_rows
from bench.sections import first_result
from bench.stage import Stage, press

# 200 rows are too few for three offices to learn 100 features, so that table has 60.
SIZES = [(rows, min(features, rows * 3 // 10)) for features, rows in product((10, 100), (200, 2000, 20_000))]
COLUMNS = [
    *("Rows × features", "Page: file to first result", "Train", "Sweep", "Attack", "Wasm memory"),
    *("Python: file to result", "Run again", "Peak memory", "`dicpf run`"),
]


def in_page(stage: Stage, path: Path) -> list[str]:
    with stage.visit("#own") as page:
        times = [first_result(page, path.name, path.read_bytes())]
        times += [press(page, f"{demo}.run").job for demo in ("train", "sweep", "attack")]
        return [*(f"{report.number(time)} ms" for time in times), f"{page.evaluate(MEMORY):.0f} MB"]


def in_python(path: Path) -> list[str]:
    opened = []

    def from_file() -> None:
        opened.append(dicpf.from_file(path, label="outcome", group="private"))
        dicpf.run(opened[-1])

    times = milliseconds(from_file), milliseconds(lambda: dicpf.run(opened[0], seed=1))
    tracemalloc.start()
    from_file()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [*(f"{report.number(time)} ms" for time in times), f"{peak / 1e6:.0f} MB"]


def in_shell(path: Path) -> str:
    command = [
        sys.executable,
        "-m",
        "dicpf.cli",
        "run",
        str(path),
        "--label",
        "outcome",
        "--group",
        "private",
    ]
    return (
        f"{report.number(milliseconds(lambda: subprocess.run(command, check=True, capture_output=True)))} ms"
    )


def run(stage: Stage, repeats: int) -> None:
    print()
    report.line(*COLUMNS)
    report.line(*["---"] * len(COLUMNS))
    with TemporaryDirectory() as folder:
        for rows, features in SIZES:
            path = Path(folder, "table.csv")
            path.write_bytes(as_csv(made_up_rows(rows, features, seed=1)))
            report.line(f"{rows:,} × {features}", *in_page(stage, path), *in_python(path), in_shell(path))
