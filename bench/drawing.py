"""The main thread: its longest task, from the browser's trace, and each slider from input to paint."""

import json
from collections.abc import Callable
from functools import partial

from playwright.sync_api import Page

from bench import report
from bench.stage import Stage, press

FRAME = 16.7
DEMOS = ("train", "sweep", "attack", "repair")
SLIDERS = {"cut-off": "Cut-off", "strictness": "Strictness", "flipped": "Answers flipped"}

# From the input to the end of that frame's painting, at every stop in turn.
DRAG = """async (id) => {
  const slider = document.getElementById(id), times = [];
  slider.scrollIntoView({ behavior: "instant" });
  await new Promise((resolve) => setTimeout(resolve, 200));
  for (let stop = 0; stop <= slider.max; stop++) {
    times.push(await new Promise((resolve) => requestAnimationFrame(() => {
      const start = performance.now(), { port1, port2 } = new MessageChannel();
      slider.value = stop;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      port1.onmessage = () => resolve(performance.now() - start);
      port2.postMessage(null);
    })));
  }
  return Math.max(...times);
}"""


def longest_task(stage: Stage, page: Page, work: Callable[[], object]) -> float:
    """In milliseconds. A page's own scripts are told only of tasks over 50."""
    stage.browser.start_tracing(page=page, categories=["toplevel"])
    work()
    events = json.loads(stage.browser.stop_tracing())["traceEvents"]
    main = {(one["pid"], one["tid"]) for one in events if one.get("args", {}).get("name") == "CrRendererMain"}
    return max(one.get("dur", 0) for one in events if (one["pid"], one.get("tid")) in main) / 1000


def press_all(page: Page) -> None:
    """With what follows each result unasked, such as the dots' moves."""
    for demo in DEMOS:
        press(page, f"{demo}.run")
        page.wait_for_selector(f"#{demo}:not(:has([aria-busy=true]))")
        page.wait_for_timeout(600)


def run(stage: Stage, repeats: int) -> None:
    longest, unfolding = [], []
    drags: dict[tuple[str, int], list[float]] = {(name, rate): [] for rate in (1, 4) for name in SLIDERS}
    for seed in range(repeats):
        with stage.visit(f"?seed={seed}") as page:
            longest.append(longest_task(stage, page, partial(press_all, page)))
            processor = page.context.new_cdp_session(page)
            for (name, rate), times in drags.items():
                processor.send("Emulation.setCPUThrottlingRate", {"rate": rate})
                times.append(page.evaluate(DRAG, name))
            processor.send("Emulation.setCPUThrottlingRate", {"rate": 1})
            graduate = page.get_by_role("radio", name="Graduate", exact=True)
            unfolding.append(longest_task(stage, page, graduate.check))
    report.at_most("Longest main-thread task in the four presses", longest, "ms", 50, 30)
    report.at_most("The same in a change of level that unfolds every section", unfolding, "ms", 50, 30)
    for (name, rate), times in drags.items():
        slowed, targets = ("", (FRAME, None)) if rate == 1 else (f", slowed {rate} times", (None, FRAME))
        report.at_most(f"{SLIDERS[name]}, input to paint at its slowest stop{slowed}", times, "ms", *targets)
