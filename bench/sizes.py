"""Large made-up tables that nothing was tuned to, in the page and on the command line."""

import io
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import report
from bench.made_up_files import as_csv, made_up_rows
from bench.sections import first_result
from bench.stage import Stage
from dicpf.builder import cache
from dicpf.paths import ROOT
from scripts.serving import hosted

FIRST_RELEASE = "b4e6883"
# A process of its own starts the command, because a child's peak memory counts its parent's at the fork.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, "-m", "dicpf.cli", *sys.argv[1:]], check=True, capture_output=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(time.perf_counter() - start, peak)
"""


def build_first_release(out: Path) -> None:
    """From the clone's history, with its own build script."""
    packed = subprocess.check_output(["git", "archive", "--format=zip", FIRST_RELEASE], cwd=ROOT)
    with TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(packed)).extractall(folder)
        command = [sys.executable, "build.py", "--data", "authors", "--out", str(out)]
        subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)


def in_page(stage: Stage, content: bytes) -> float:
    with stage.visit("#own") as page:
        return first_result(page, "table.csv", content)


def in_shell(rows: int, repeats: int) -> list[tuple[float, ...]]:
    """Each run's seconds, and each run's megabytes."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_bytes(as_csv(made_up_rows(rows, 50, seed=1)))
        command = [
            sys.executable,
            "-c",
            MEASURE,
            "run",
            str(path),
            "--label",
            "outcome",
            "--group",
            "private",
        ]
        runs = [map(float, subprocess.check_output(command).split()) for _ in range(repeats)]
        return list(zip(*runs, strict=True))


def run(stage: Stage, repeats: int) -> None:
    content = as_csv(made_up_rows(20_000, 100, seed=1))
    with hosted(cache.folder(f"release-{FIRST_RELEASE}", build_first_release)) as address:
        theirs = [in_page(replace(stage, address=address), content)]
    ours = [in_page(stage, content) for _ in range(repeats)]
    report.faster(
        "20,000 × 100 to its first result in the page, against the first release", ours, theirs, 3, 10
    )
    large, small = in_shell(200_000, repeats), in_shell(20_000, repeats)
    for index, (name, unit) in enumerate([("time", "s"), ("memory", "MB")]):
        title = f"`dicpf run` on 200,000 × 50, against 20,000 × 50: {name}"
        report.within(title, large[index], small[index], 12, unit=unit)
