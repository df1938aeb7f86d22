"""The genetic attack beside three guesses that need no model, and its population by generation."""

import numpy as np

from dicpf.attacks.genetic import GENERATIONS, POPULATION
from dicpf.evaluation.experiments import ATTACK_RUNS, Attacked
from dicpf.evaluation.exposure import Exposure
from dicpf.evaluation.measures import summarise
from dicpf.evaluation.sample import Sample
from dicpf.figures.bars import Bar, bar_chart
from dicpf.figures.chart import Axis, Boxes, Chart, Figure, Label, Line, Mark, round_ticks
from dicpf.figures.strips import placed
from dicpf.figures.words import percent
from dicpf.paper import privacy_loss
from dicpf.table import Table

# An accuracy this near to one half is called a coin's.
COIN_LIKE = 0.05


def figures(table: Table, known: Exposure, attacked: Attacked | None) -> dict[str, Figure]:
    return {"attack-bars": _bars(table, known, attacked), "attack-population": _population(attacked)}


def unsorted(
    sample: Sample, finding: str = "This is how the modeler sees the dots: alike, and in no order."
) -> Figure:
    """The test rows are in a shuffled order already."""
    return Figure(
        None,
        finding,
        [["Group", "Rows", "Picked"]],
        placed(sample, np.linspace(0, 1, len(sample.rows)), Axis(0, 1)),
    )


def _bars(table: Table, known: Exposure, attacked: Attacked | None) -> Figure:
    scores = attacked.accuracies if attacked else []
    runs = [Bar(score, "model", percent(score), inside=True) for score in scores]
    absent = "nothing to attack" if attacked else "not run yet"
    runs += [Bar(0, "model", "" if i else absent) for i in range(len(runs), ATTACK_RUNS)]
    others = [
        ("A coin toss", 0.5),
        (
            f"Lazy guess: {'everyone' if table.group.mean() > 0.5 else 'no one'} is in the group",
            known.lazy.accuracy,
        ),
        ("The best guess from one public column", known.most_accurate.accuracy),
    ]
    groups = [("The attack, five runs", runs)]
    groups += [(name, [Bar(score, "held", percent(score))]) for name, score in others]
    claim: list[Mark] = []
    if loss := privacy_loss(table):
        text = f"The paper: under {loss:.0%}"
        claim = [
            Line([loss] * 2, [-1, -1.2 - ATTACK_RUNS], "paper", width=1.5),
            Label(loss, -0.7, text, "paper", gap=0, size=12),
        ]
    rows = [(f"Attack, run {i + 1}", score) for i, score in enumerate(scores)] + others
    chart = bar_chart(groups, f"Share of the {table.wording.rows} guessed right", claim)
    body = [[name, percent(score)] for name, score in rows]
    return Figure(chart, _finding(known, attacked), [["Guess", "Accuracy"], *body])


def _finding(known: Exposure, attacked: Attacked | None) -> str:
    rivals = (
        f"The lazy guess is right {percent(known.lazy.accuracy)} of the time, and the best guess from one "
        f"public column {percent(known.most_accurate.accuracy)}."
    )
    if known.most_accurate.accuracy < known.lazy.accuracy:
        rivals += " That is lower because it must pick as many as the group holds."
    if attacked is None:
        return rivals
    if not attacked.runs:
        who = "everyone" if attacked.flags.all() else "no one"
        return f"The model flags {who}, so there is nothing to attack. {rivals}"
    mean = summarise(np.array(attacked.accuracies)).mean
    like = ", about as often as a coin" if abs(mean - 0.5) < COIN_LIKE else ""
    return f"On average the attack guesses right {percent(mean)} of the time{like}. {rivals}"


def _population(attacked: Attacked | None) -> Figure:
    run = attacked.runs[0] if attacked and attacked.runs else None
    sizes = run.sizes if run else [POPULATION]
    last = max(len(sizes) - 1, 20)
    x = Axis(-0.7, last + 0.7, [(t, f"{t:g}") for t in round_ticks(0, last)], "Generation", grid=False)
    y = Axis(0, POPULATION * 1.05, [(t, f"{t:g}") for t in round_ticks(0, POPULATION, 5)], "Guesses alive")
    hints = [f"Generation {i}: {size} guesses" for i, size in enumerate(sizes)]
    bars = Boxes([(i - 0.4, i + 0.4, 0, size) for i, size in enumerate(sizes)], "model", hints)
    finding = f"Each run starts from {POPULATION} random guesses."
    if run:
        finding = (
            f"In the first run the population is down to {sizes[-1]} by generation {len(sizes) - 1} of "
            f"{GENERATIONS}, and the answer comes from generation {run.generation}."
        )
    rows = [["Generation", "Guesses"], *([str(i), str(size)] for i, size in enumerate(sizes))]
    return Figure(Chart(x, y, [bars]), finding, rows)
