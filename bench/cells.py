"""The reader's own Python: its first cell against the page's cold start, and a later one."""

from statistics import median

from playwright.sync_api import Page

from bench import report
from bench.stage import Stage

LATER_RUNS = 5
SAVED = "localStorage[`dicpf:${location.pathname}:answers:1:code.cell-1`] = 'X.shape'"
# Milliseconds from unfolding the section, or else from the press, until the cell's result is on the page.
RUN = """async () => {
  const until = (found) => new Promise((resolve) => {
    const look = () => (found() ? resolve(found()) : setTimeout(look));
    look();
  });
  const start = performance.now();
  document.querySelector("#code details").open = true;
  const cell = await until(() => document.querySelector("#code .cell"));
  cell.querySelector("[name=run]").click();
  await until(() => cell.dataset.state !== "running");
  if (cell.dataset.state !== "done") throw new Error(cell.innerText);
  return performance.now() - start;
}"""


def _times(page: Page) -> tuple[float, float, float]:
    page.evaluate(SAVED)
    page.wait_for_load_state("networkidle")
    first = page.evaluate(RUN)
    return page.evaluate("readyAt"), first, median(page.evaluate(RUN) for _ in range(LATER_RUNS))


def run(stage: Stage, repeats: int) -> None:
    visits = []
    for _ in range(repeats):
        with stage.visit() as page:
            visits.append(_times(page))
    cold, first, later = zip(*visits, strict=True)
    report.within(
        "The first cell, with its editor and its Python, against the page's cold start", first, cold, 1
    )
    report.at_most("A later cell, from the press to its result", median(later), "ms", 50)
