"""The three buttons, each at its first press after loading; the slider; and memory."""

from statistics import median

from bench import report
from bench.stage import Press, Stage, press

# From the input to the end of that frame's painting, at every stop in turn.
DRAG = """async () => {
  const slider = document.getElementById("strictness"), times = [];
  slider.scrollIntoView();
  for (let stop = 0; stop <= slider.max; stop++) {
    times.push(await new Promise((resolve) => requestAnimationFrame(() => {
      const start = performance.now(), { port1, port2 } = new MessageChannel();
      slider.value = stop;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      port1.onmessage = () => resolve(performance.now() - start);
      port2.postMessage(null);
    })));
  }
  return times;
}"""

MEMORY = """async () => {
  const { scripts } = JSON.parse(document.getElementById("manifest").textContent);
  return (await import(new URL(`${scripts}python.js`, location.href))).engine.memory() / 1e6;
}"""


def first_presses(stage: Stage, demo: str, repeats: int, query: str = "") -> list[Press]:
    """Each on a page of its own, with another seed."""
    presses = []
    for seed in range(repeats):
        with stage.visit(f"?seed={seed}&{query}") as page:
            presses.append(press(page, f"{demo}.run"))
    return presses


def run(stage: Stage, repeats: int) -> None:
    longest = 0.0
    for demo, must, drawn_targets in ("train", 3, (1, 3)), ("sweep", 5, (3, 5)), ("attack", 3, None):
        theirs = stage.baseline(repeats)[demo]
        cases = [("", "", theirs)]
        if demo != "attack":
            cases.append((", released code", "mode=released", theirs))
        if demo == "train":
            cases.append((", no filter", "strictness=none", stage.baseline(repeats, every_block=True)[demo]))
        for name, query, baseline in cases:
            presses = first_presses(stage, demo, repeats, query)
            longest = max(longest, *(one.longest_task for one in presses))
            report.faster(demo.capitalize() + name, [one.job for one in presses], baseline, must, 10)
            if drawn_targets and not query:
                drawn = [one.drawn for one in presses]
                report.faster(
                    f"{demo.capitalize()}, click to finished chart", drawn, baseline, *drawn_targets
                )
    report.at_most(
        "Longest main-thread task in a job", max(longest, 50), "ms", 100, 50, "" if longest else "under"
    )
    with stage.visit() as page:
        times = page.evaluate(DRAG)
        report.at_most(
            "Slider, input to paint, slowest stop",
            max(times),
            "ms",
            16.7,
            ours=f"median {median(times):.1f} ms",
        )
        page.locator("#strictness").fill("10")
        sizes = []
        for count in range(100):
            press(page, ("train.run", "sweep.run", "attack.run")[count % 3])
            sizes.append(page.evaluate(MEMORY))
        report.at_most(
            "Wasm memory after 100 presses", sizes[-1], "MB", 300, ours=f"{sizes[9]:.0f} MB after 10"
        )
