"""The deeper sections, each at its first press, against the yardstick that it was set."""

from playwright.sync_api import Page

from bench import authors_recipe, report
from bench.learning import milliseconds
from bench.made_up_files import as_csv, as_xlsx, made_up_rows
from bench.stage import Stage, press

ROUNDS = 100
RECIPE_ROUNDS = 20
TIME_RANKINGS = """() => document.querySelector("#leak .run").addEventListener("click", (press) => {
  const note = () => (window.rankedAfter ??= performance.now() - press.timeStamp);
  new MutationObserver(note).observe(document.querySelector("#leak-order .finding"), { childList: true });
})"""
FIRST_RESULT = """() => new Promise((resolve) => {
  const finding = document.querySelector("#own-dots .finding");
  const look = () => finding.textContent.startsWith("On average") && resolve(performance.now() - givenAt);
  new MutationObserver(look).observe(finding, { childList: true });
})"""


def learn_round(page: Page) -> float:
    """Milliseconds a round, with the pictures being drawn."""
    page.get_by_role("button", name="Start learning").click()
    page.wait_for_selector("#learn[data-state=done]")
    return page.evaluate(
        "performance.getEntriesByName('dicpf:learn').map((m) => m.duration / m.detail.rounds)[0]"
    )


def first_result(page: Page, name: str, content: bytes) -> float:
    """Milliseconds from handing over a file until its first trained result is drawn."""
    page.wait_for_selector("#own-file:enabled", state="attached")
    page.evaluate("addEventListener('change', () => (window.givenAt ??= performance.now()), true)")
    page.set_input_files("#own-file", {"name": name, "mimeType": "text/plain", "buffer": content})
    page.select_option("#own-outcome-column", label="outcome")
    page.select_option("#own-private-column", label="private")
    page.click("#own-learn")
    return page.evaluate(FIRST_RESULT)


def run(stage: Stage, repeats: int) -> None:
    baseline = stage.baseline(repeats)
    rows = stage.study.table.features[stage.study.table.office_rows[0]]
    ours, theirs = [], []
    for _ in range(repeats):
        theirs.append(milliseconds(lambda: authors_recipe.learn(rows, RECIPE_ROUNDS)) / RECIPE_ROUNDS)
        with stage.visit(f"?learn-until={ROUNDS}#learn") as page:
            ours.append(learn_round(page))
    report.faster("A round of learning in the page, against the recipe in CPython", ours, theirs, 4)

    tries, attacks, tested = [], [], []
    for seed in range(repeats):
        with stage.visit(f"?seed={seed}#lab") as page:
            page.wait_for_load_state("networkidle")
            tries.append(press(page, "lab.run").job)
        with stage.visit(f"?seed={seed}#leak") as page:
            page.wait_for_load_state("networkidle")
            page.evaluate(TIME_RANKINGS)
            tested.append(press(page, "leak.run").job)
            attacks.append(page.evaluate("rankedAfter"))
    report.within("A lab try, against the baseline's Train", tries, baseline["train"], 1)
    report.within("Both pattern attacks, drawn, against the baseline's Sweep", attacks, baseline["sweep"], 1)
    report.within("The same with their 51 reruns for luck", tested, baseline["sweep"])

    made_up = made_up_rows(5000, 30)
    for kind, content in ("csv", as_csv(made_up)), ("xlsx", as_xlsx(table=made_up)):
        times = []
        for _ in range(repeats):
            with stage.visit("#own") as page:
                times.append(first_result(page, f"table.{kind}", content))
        name = f"5,000 × 30 {kind} to first result, against the baseline's Sweep"
        report.within(name, times, baseline["sweep"], 10)
