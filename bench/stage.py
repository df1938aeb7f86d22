"""The built site in Chromium, beside the JavaScript baseline in the same browser."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from bench.startup import SETTLE
from dicpf.builder.serve import hosted
from dicpf.builder.site import build
from dicpf.evaluation.study import Study
from scripts import browsers

HERE = Path(__file__).parent

# Notes every long task, when Python is ready, and when it has also made the table's sums.
WATCH = """
window.longTasks = [];
new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: "longtask" });
window.readyAt = new Promise((resolve) => new MutationObserver(() => {
  if (document.documentElement.dataset.engine !== "loading") resolve(performance.now());
}).observe(document, { subtree: true, attributeFilter: ["data-engine"] }));
window.preparedAt = readyAt.then(() => new Promise((resolve) => new MutationObserver(() => {
  resolve(performance.now());
}).observe(document.documentElement, { attributeFilter: ["data-opening"] })));
"""

PRESS = """async (job) => {
  const card = document.querySelector(`[data-job="${job}"]`);
  card.scrollIntoView();
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const start = performance.now();
  card.querySelector(".run").click();
  await new Promise((resolve) => new MutationObserver((_, observer) => {
    if (card.dataset.state !== "running") resolve(observer.disconnect());
  }).observe(card, { attributeFilter: ["data-state"] }));
  const drawn = performance.now() - start;
  if (card.dataset.state !== "done") throw new Error(card.querySelector(".status").textContent);
  await new Promise((resolve) => setTimeout(resolve, 60));
  const { duration } = performance.getEntriesByName(`dicpf:${card.dataset.measure}`).at(-1);
  const during = longTasks.filter((task) => task.startTime + task.duration > start);
  return [duration, drawn, Math.max(0, ...during.map((task) => task.duration))];
}"""


@dataclass(frozen=True)
class Press:
    """Milliseconds. `longest_task` is 0 when no task reached the 50 at which the browser reports one."""

    job: float
    drawn: float
    longest_task: float


def press(page: Page, job: str) -> Press:
    return Press(*page.evaluate(PRESS, job))


@dataclass(frozen=True)
class Stage:
    browser: Browser
    site: Path
    address: str
    study: Study

    @contextmanager
    def visit(self, query: str = "") -> Iterator[Page]:
        """A first visit, with nothing cached, at the moment when the table's sums are made."""
        with self.browser.new_context(service_workers="block") as context:
            page = context.new_page()
            page.set_default_timeout(600_000)
            page.add_init_script(WATCH)
            page.wait_for_timeout(SETTLE)
            page.goto(self.address + query)
            page.evaluate("preparedAt")
            yield page

    def baseline(self, repeats: int, *, every_block: bool = False) -> dict[str, list[float]]:
        """Milliseconds for each of its three jobs, after a run that lets its code be optimised."""
        table, blocks = self.study.table, self.study.blocks
        given = {
            "rows": len(table.labels),
            "features": len(table.columns),
            "X": table.features.ravel().tolist(),
            "y": table.labels.astype(int).tolist(),
            "s": table.group.astype(int).tolist(),
            "shuffles": table.shuffles.tolist(),
            "trainRows": table.train_rows,
            "atoms": blocks.atoms.tolist(),
            "covariances": (blocks.covariances * (not every_block)).tolist(),
        }
        timed = "(job) => { const start = performance.now(); jobs[job](); return performance.now() - start; }"
        with self.browser.new_context() as context:
            page = context.new_page()
            page.add_script_tag(path=HERE / "baseline.js")
            page.evaluate("(text) => { window.jobs = baseline(JSON.parse(text)); }", json.dumps(given))
            jobs = ["train"] if every_block else ["train", "sweep", "attack"]
            return {job: [page.evaluate(timed, job) for _ in range(repeats + 1)][1:] for job in jobs}


@contextmanager
def staged(study: Study) -> Iterator[Stage]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Path(folder, "site")
        with redirect_stdout(sys.stderr):
            build(site, "authors")
        program = browsers.installed("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=browsers.CHROMIUM_FLAGS)
        with hosted(site) as address:
            yield Stage(browser, site, address, study)
