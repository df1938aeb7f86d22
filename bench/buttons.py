"""The story's buttons, each pressed on a new page the moment that it is ready; and memory."""

from bench import report
from bench.stage import Press, Stage, press

MEMORY = """async () => {
  const { scripts } = JSON.parse(document.getElementById("manifest").textContent);
  return (await import(new URL(`${scripts}python.js`, location.href))).engine.memory() / 1e6;
}"""


def first_presses(stage: Stage, demo: str, repeats: int, query: str = "") -> list[Press]:
    """Each on a page of its own, with another seed."""
    presses = []
    for seed in range(repeats):
        with stage.visit(f"?seed={seed}&{query}", f"{demo}.run") as page:
            presses.append(press(page, f"{demo}.run"))
    return presses


def run(stage: Stage, repeats: int) -> None:
    baseline = stage.baseline(repeats)
    for demo, must, goal in ("train", 6, 10), ("sweep", 10, 20), ("attack", 6, 10):
        presses = first_presses(stage, demo, repeats)
        report.faster(demo.capitalize(), [one.job for one in presses], baseline[demo], must, goal)
        if demo == "train":
            drawn = [one.drawn for one in presses]
            report.faster("Train, click to finished chart", drawn, baseline[demo], 3, 5)
    coins = [one.job for one in first_presses(stage, "repair", repeats)]
    report.within("Train on coin flips, against the baseline's Sweep", coins, baseline["sweep"], 1, 0.3)
    with stage.visit("?strictness=0.05") as page:
        sizes = []
        for count in range(60):
            press(page, ("train.run", "sweep.run", "attack.run")[count % 3])
            sizes.append(page.evaluate(MEMORY))
        report.at_most(
            "Wasm memory after 60 presses", sizes[-1], "MB", 300, ours=f"{sizes[5]:.0f} MB after 6"
        )
