"""The eleven methods: in the page on Crime, and `compare` on made-up tables of growing size."""

import time
import tracemalloc

import numpy as np

import dicpf
from bench import report
from bench.stage import Stage, press

ROWS = (20_000, 200_000)
FEATURES = 10
CANCEL_AT = (0.1, 0.3, 0.5, 0.7, 0.9)  # as shares of a whole run

# From the press until the chart has a point more than the printed ones.
WATCH_FIRST = """() => {
  const card = document.querySelector('[data-job="methods.run"]');
  const dots = () => card.querySelectorAll(".scripted .drawing circle").length, before = dots();
  card.querySelector(".run").addEventListener("click", ({ timeStamp }) => new MutationObserver(() => {
    if (dots() > before) window.firstPoint ??= performance.now() - timeStamp;
  }).observe(card, { childList: true, subtree: true }));
}"""

# From Cancel until Python has done another job, so the work has really stopped.
CANCEL = """async (wait) => {
  const { scripts } = JSON.parse(document.getElementById("manifest").textContent);
  const python = await import(new URL(`${scripts}python.js`, location.href));
  const card = document.querySelector('[data-job="methods.run"]');
  card.querySelector(".run").click();
  await new Promise((resolve) => setTimeout(resolve, wait));
  const start = performance.now();
  card.querySelector(".cancel").click();
  await python.run("knob.idle");
  return performance.now() - start;
}"""


def compared(rows: int) -> tuple[float, float]:
    """Milliseconds of processor time, and peak megabytes, for two trials of every method at every setting."""
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(rows, 4))
    features = causes @ rng.normal(size=(4, FEATURES)) + rng.normal(size=(rows, FEATURES))
    group, labels = (causes[:, :2] + causes[:, :1] + rng.normal(size=(rows, 2)) / 2 > 0.3).T
    data = dicpf.from_arrays(features, labels, group=group)
    tracemalloc.start()
    start = time.process_time()
    dicpf.compare(data, trials=2)
    spent, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1000 * spent, peak / 1e6


def in_page(stage: Stage, repeats: int) -> None:
    baseline, firsts, wholes = stage.baseline(repeats), [], []
    for seed in range(repeats):
        with stage.visit(f"?seed={seed}#methods") as page:
            page.wait_for_load_state("networkidle")
            page.evaluate(WATCH_FIRST)
            wholes.append(press(page, "methods.run").drawn)
            firsts.append(page.evaluate("firstPoint"))
    report.within("The first of eleven methods, against the baseline's Train", firsts, baseline["train"], 1)
    report.within("All eleven methods, against the baseline's Sweep", wholes, baseline["sweep"], 5, 2)
    with stage.visit("#methods") as page:
        waits = [page.evaluate(CANCEL, share * min(wholes)) for share in CANCEL_AT]
    report.at_most(f"Cancelling them, slowest of {len(waits)} moments", max(waits), "ms", 250)


def run(stage: Stage, repeats: int) -> None:
    in_page(stage, repeats)
    (few_time, few_peak), (many_time, many_peak) = map(compared, ROWS)
    growth, sizes = ROWS[1] / ROWS[0], f"{ROWS[1]:,} rows against {ROWS[0]:,}"
    # Linear, with half as much again for tables that outgrow the processor's cache.
    report.within(f"`compare`, {sizes}", [many_time], [few_time], 1.5 * growth, growth)
    report.at_most(
        "Its peak memory, the same", many_peak / few_peak, "times", growth, ours=f"{many_peak:.0f} MB"
    )
