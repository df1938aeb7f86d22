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
from dicpf.builder.site import build
from dicpf.evaluation.study import Study
from scripts import browsers
from scripts.serving import hosted

HERE = Path(__file__).parent

# Notes when Python is ready. A link may open another table, for which a press would still wait.
WATCH = """
window.readyAt = new Promise((resolve) => new MutationObserver(() => {
  const { engine, opening } = document.documentElement.dataset;
  if (engine !== "loading" && opening === undefined) resolve(performance.now());
}).observe(document, { subtree: true, attributeFilter: ["data-engine", "data-opening"] }));
"""

PRESS = """async (job) => {
  const card = document.querySelector(`[data-job="${job}"]`);
  card.scrollIntoView({ behavior: "instant" });
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const start = performance.now();
  card.querySelector(".run").click();
  await new Promise((resolve) => new MutationObserver((_, observer) => {
    if (card.dataset.state !== "running") resolve(observer.disconnect());
  }).observe(card, { attributeFilter: ["data-state"] }));
  const drawn = performance.now() - start;
  if (card.dataset.state !== "done") throw new Error(card.querySelector(".status").textContent);
  return [performance.getEntriesByName(`dicpf:${card.dataset.measure}`).at(-1).duration, drawn];
}"""


@dataclass(frozen=True)
class Press:
    """Milliseconds from the request to the result, and from the click until that is drawn."""

    job: float
    drawn: float


def press(page: Page, job: str) -> Press:
    return Press(*page.evaluate(PRESS, job))


@dataclass(frozen=True)
class Stage:
    browser: Browser
    site: Path
    address: str
    study: Study

    @contextmanager
    def visit(self, query: str = "", job: str = "") -> Iterator[Page]:
        """A first visit, with nothing cached, once it is ready. The reader waits at the `job`'s card."""
        with self.browser.new_context(service_workers="block") as context:
            page = context.new_page()
            page.set_default_timeout(600_000)
            page.add_init_script(WATCH)
            page.wait_for_timeout(SETTLE)
            page.goto(self.address + query)
            if job:
                page.locator(f'[data-job="{job}"]').evaluate(
                    "it => it.scrollIntoView({ behavior: 'instant' })"
                )
            page.evaluate("readyAt")
            yield page

    def baseline(self, repeats: int) -> dict[str, list[float]]:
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
            "covariances": blocks.covariances.tolist(),
        }
        timed = "(job) => { const start = performance.now(); jobs[job](); return performance.now() - start; }"
        with self.browser.new_context() as context:
            page = context.new_page()
            page.add_script_tag(path=HERE / "baseline.js")
            page.evaluate("(text) => { window.jobs = baseline(JSON.parse(text)); }", json.dumps(given))
            jobs = "train", "sweep", "attack"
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
