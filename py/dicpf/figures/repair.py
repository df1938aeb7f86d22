"""The repair: the dots under coin flips, five ways to decide side by side, and the modeler's own estimate."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from dicpf.evaluation.repairs import Repaired
from dicpf.evaluation.sample import Sample
from dicpf.evaluation.standings import Standing
from dicpf.figures import strips
from dicpf.figures.chart import Axis, Boxes, Chart, Dots, Figure, Label, Line, Mark, round_ticks
from dicpf.figures.train import AGAINST, verdict
from dicpf.figures.words import percent
from dicpf.table import FEW_TRIALS

NAMES = {
    "do_nothing": "Doing nothing",
    "ordinary": "The ordinary model",
    "recipe": "DicPF, by the paper’s recipe",
    "finished": "DicPF, finished and tuned",
    "coins": "Coin flips (ours)",
}
SUBJECTS = {
    "repaired": "With coin flips, the first model",
    "fell back": "Here a repair would cost too much, so the first model falls back on doing nothing. It",
    "no gap shown": "These answers cannot show a gap, so the ordinary model is kept, fair or not. It",
}
ENDINGS = {
    "fell back": "fell back on doing nothing",
    "no gap shown": "saw no clear gap and kept the ordinary model",
    "refused": "had too few answers to try",
}
# The board's two columns each have 1 of its width, and the longest bar takes this much.
LONGEST = 0.66


def dots(sample: Sample, repaired: Repaired | None, refusal: str = "") -> Figure:
    """The first trial's model, with its cut in the middle, as the ordinary model's is."""
    if repaired is None or repaired.trials[0] != 0:
        before = strips.before(sample)
        return replace(before, finding=(repaired.refusals[0] if repaired else refusal) or before.finding)
    model = repaired.models[0]
    low, high = model.cut - 0.7, model.cut + 0.7
    axis = Axis(low, high, [(low, "low"), (high, "high")], "The score, steered by the flipped answers")
    return strips.decisions(sample, repaired.test_scores[0], axis, SUBJECTS[model.status], model.cut)


def board(standings: Mapping[str, Standing]) -> Figure:
    """Those of `NAMES` that are not in `standings` yet are left blank. A gap of None is undefined."""
    values = {
        key: [math.nan if one[m] is None else one[m] for m in ("gap", "error")]
        for key, one in standings.items()
    }
    gap_scale, error_scale = (
        LONGEST / max([0.01, *(pair[side] for pair in values.values() if pair[side] > 0)]) for side in (0, 1)
    )
    marks: list[Mark] = [Label(0, 0.25, "Gap", "gap", size=15), Label(1, 0.25, "Error", "error", size=15)]
    for place, (key, name) in enumerate(NAMES.items()):
        y = -place - 0.68
        if key == "coins":
            marks.insert(0, Boxes([(-0.03, 2, y - 0.34, y + 0.64)], "wash"))
        marks.append(Label(0, y + 0.4, name, "coins" if key == "coins" else "ink"))
        for left, value, scale, colour in zip(
            (0, 1), values.get(key, ()), (gap_scale, error_scale), ("gap", "error"), strict=False
        ):
            end = left + 0.006 + (value * scale if value > 0 else 0)
            marks += [
                Boxes([(left, end, y - 0.17, y + 0.17)], colour),
                Label(end, y, percent(value), colour, gap=5),
            ]
    chart = Chart(
        Axis(-0.03, 2, title="Shorter is better. DicPF is the paper’s method."),
        Axis(-len(NAMES) - 0.05, 0.5),
        marks,
        margins=(0, 0, 2, 0),
        halo=False,
    )
    rows = [[name, *map(percent, values[key])] for key, name in NAMES.items() if key in values]
    return Figure(chart, _finding(standings, values), [["Way", "Gap", "Error"], *rows])


def _finding(standings: Mapping[str, Standing], values: Mapping[str, Sequence[float]]) -> str:
    trials, (gap, error), (_, lazy) = (
        standings["ordinary"]["trials"],
        values["ordinary"],
        values["do_nothing"],
    )
    if "coins" not in standings:
        return "The aim: a gap as small as doing nothing’s, with an error as small as the ordinary model’s."
    new_gap, new_error = values["coins"]
    sentence = (
        f"Over {trials} tests, coin flips take the gap from {percent(gap)} to {percent(new_gap)}, "
        f"and the error from {percent(error)} to {percent(new_error)}, "
        f"{AGAINST[verdict(new_error, lazy)]} doing nothing ({percent(lazy)})."
    )
    counts = standings["coins"]["statuses"]
    endings = [
        f"{ending} in {counts[status]} of them" for status, ending in ENDINGS.items() if counts[status]
    ]
    return f"{sentence} The modeler {'; and '.join(endings) or 'never fell back'}."


def estimate(guesses: Sequence[Sequence[float]] | None) -> Figure:
    """Each is the modeler's range for a model's signed gap, and then the truth on that model's test rows."""
    shown = guesses or []
    reach = 1.35 * max([0.04, *(abs(value) for guess in shown for value in guess)])
    ticks = [
        (tick, f"{100 * tick:+g}%".replace("-", "−").replace("+0%", "0"))
        for tick in round_ticks(-reach, reach, 5)
    ]
    x = Axis(0.3, FEW_TRIALS + 0.7, title="One model after another", grid=False)
    y = Axis(-reach, reach, ticks, "The group’s share flagged, less the others’")
    places = list(range(1, len(shown) + 1))
    marks: list[Mark] = [
        Boxes(
            [(at - 0.25, at + 0.25, low, high) for at, (low, high, _) in zip(places, shown, strict=True)],
            "coins",
            opacity=0.35,
        ),
        Line([x.low, x.high], [0, 0], "muted", width=1),
        Dots(places, [truth for *_, truth in shown], "gap", symbol="diamond"),
        Label(x.low, reach, "▮ the modeler’s range", "coins", "bottom right"),
        Label(x.high, reach, "◆ the true gap", "gap", "bottom left"),
    ]
    held = sum(low <= truth <= high for low, high, truth in shown)
    finding = f"The modeler’s range holds the true gap for {held} of {len(shown)} models."
    if not shown:
        finding = (
            "The modeler gives a range for each model’s gap." if guesses is None else "No model was repaired."
        )
    rows = [[str(at), *map(percent, guess)] for at, guess in zip(places, shown, strict=True)]
    return Figure(
        Chart(x, y, marks, margins=(4, 4, 4, 42)), finding, [["Model", "From", "To", "True gap"], *rows]
    )
