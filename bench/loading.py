"""Bytes and time until the page can be read and until Python is ready, and the time to rebuild."""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from bench import report
from bench.stage import WATCH, Stage
from bench.startup import stock_cold_start
from dicpf.paths import ROOT


def zipped_size(stage: Stage, names: set[str]) -> int:
    return sum(len(gzip.compress((stage.site / name).read_bytes(), 6)) for name in names)


def requested(stage: Stage) -> tuple[set[str], set[str]]:
    """The files without which the first section's slider does nothing, and all until Python is ready."""
    urls: list[str] = []
    with stage.browser.new_context(service_workers="block") as context:
        context.on("request", lambda request: urls.append(request.url))  # the worker's too
        page = context.new_page()
        page.add_init_script(WATCH)
        page.goto(stage.address)
        page.evaluate("readyAt")
        names = {url.removeprefix(stage.address) or "index.html" for url in urls if url.startswith("http")}
    return {name for name in names if name == "index.html" or name.startswith("assets/js-")}, names


def rebuild_seconds() -> float:
    """In a copy of the checkout, after an edit to one template."""
    with TemporaryDirectory() as folder:
        for part in "py", "templates", "site", "data":
            shutil.copytree(ROOT / part, Path(folder, part))
        shutil.copy(ROOT / "LICENSE", folder)
        command = [sys.executable, "-m", "dicpf.cli", "build", "--data", "authors"]
        variables = os.environ | {"PYTHONPATH": str(Path(folder, "py"))}
        for _ in range(2):
            with Path(folder, "templates/sections/matters.html").open("a") as template:
                template.write("<p>An edit.</p>")
            start = perf_counter()
            subprocess.run(command, cwd=folder, env=variables, check=True, stdout=subprocess.DEVNULL)
        return perf_counter() - start


def run(stage: Stage, repeats: int) -> None:
    ours, stock = [], []
    for _ in range(repeats):
        stock.append(stock_cold_start(stage.browser, stage.site.parent / "stock"))
        with stage.visit() as page:
            ours.append(page.evaluate("readyAt"))
    report.within(
        "Cold start until a press is answered at once, against stock Pyodide", ours, stock, 0.6, 0.4
    )
    working, ready = requested(stage)
    report.at_most("Bytes until then, gzipped", zipped_size(stage, ready) / 1e6, "MB", 7.4, 6)
    report.at_most("First paint, gzipped", zipped_size(stage, {"index.html"}) / 1e3, "kB", 80, 60)
    report.at_most(
        "The same, with the scripts that work its sliders", zipped_size(stage, working) / 1e3, "kB", 80, 60
    )
    report.at_most("Rebuild after a template edit", rebuild_seconds(), "s", 5)
