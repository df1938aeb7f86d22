"""The picture that runs through the story: the same rows as dots, in one strip a group, placed by a score."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicpf.arrays import Floats
from dicpf.evaluation.measures import Scores
from dicpf.evaluation.sample import Sample
from dicpf.figures.chart import Axis, Figure, Readout, Strip, Strips
from dicpf.figures.words import percent, say
from dicpf.modeler.model import Model

EDGE = 2  # percent of a strip's width that is kept clear at either end
FEW = 0.01  # a smaller share flagged may be called almost no one
QUARTERS = [(quarter / 4, f"{quarter / 4:g}") for quarter in range(5)]
CHANCE_AXIS = Axis(0, 1, QUARTERS, say("The ordinary model’s score", "The ordinary model’s probability"))


def place(axis: Axis, values: Floats | Sequence[float]) -> list[float]:
    """Percent across a strip. Rounding down keeps a dot that is just short of a cut on its own side."""
    shares = np.clip((np.asarray(values, dtype=float) - axis.low) / (axis.high - axis.low), 0, 1)
    return (np.floor(10 * (EDGE + (100 - 2 * EDGE) * shares) + 1e-6) / 10).tolist()


def placed(sample: Sample, scores: Floats, axis: Axis) -> Strips:
    """The dots alone. `scores` has one for each of the sample's rows."""
    table, words = sample.table, sample.table.wording
    labels = table.labels[sample.rows]
    group, others = (
        Strip(name, place(axis, scores[drawn]), "".join("01"[label] for label in labels[drawn].tolist()))
        for name, drawn in zip((words.group, words.others), sample.drawn, strict=True)
    )
    values, texts = [value for value, _ in axis.ticks], [text for _, text in axis.ticks]
    return Strips(
        (group, others), list(zip(place(axis, values), texts, strict=True)), axis.title, words.outcome
    )


def marked(
    strips: Strips, lines: Sequence[float | None], name: str, tallies: Sequence[str], *, cut: bool
) -> Strips:
    """With a named line and a tally on each strip. A `cut` also shades all that lies beyond it."""
    group, others = (
        replace(strip, line=line, tally=tally)
        for strip, line, tally in zip(strips.strips, lines, tallies, strict=True)
    )
    return replace(strips, strips=(group, others), line_name=name, shaded=cut)


def flagged(strips: Strips, lines: Sequence[float], scores: Scores, trial: int = 0) -> Strips:
    """Cut at `lines`, the group's first, with each strip's count, and the gap built from the two."""
    sizes, flags, rates = (
        one[trial, ::-1].tolist() for one in (scores.sizes, scores.flagged, scores.flagged_rates)
    )
    tallies = [f"{flags[i]:,} of {sizes[i]:,} flagged: {percent(rates[i])}" for i in (0, 1)]
    wrong = f"{scores.wrong[trial].sum():,} of {sum(sizes):,} wrong"
    high, low = (round(100 * rate, 1) for rate in sorted(rates, reverse=True))
    rounded = "" if f"{high - low:.1f}%" in (percent(scores.gaps[trial]), "nan%") else "about "
    readouts = [
        Readout(
            "Gap",
            "gap",
            percent(scores.gaps[trial]),
            rounded + " − ".join(map(percent, sorted(rates, reverse=True))),
        ),
        Readout("Error", "error", percent(scores.errors[trial]), wrong),
    ]
    return replace(marked(strips, lines, "flagged", tallies, cut=True), readouts=readouts)


def counts_table(sample: Sample, scores: Scores, trial: int = 0) -> list[list[str]]:
    words = sample.table.wording
    columns = scores.sizes, scores.labelled, scores.flagged, scores.wrong
    rows = [
        [name, *(str(one[trial, i]) for one in columns)] for i, name in ((1, words.group), (0, words.others))
    ]
    return [["Group", "Tested", "With the outcome", "Flagged", "Wrong"], *rows]


def decisions(sample: Sample, scores: Floats, axis: Axis, subject: str, cut: float = 0.5) -> Figure:
    """One model's flags. `subject` names it at the start of a sentence."""
    counts = sample.count(scores >= cut)
    strips = flagged(placed(sample, scores, axis), place(axis, [cut, cut]), counts)
    return Figure(None, finding(sample, counts, subject), counts_table(sample, counts), strips)


def before(sample: Sample) -> Figure:
    """Where the dots stand until a button moves them."""
    return decisions(sample, sample.chances, CHANCE_AXIS, "Before you press: the ordinary model")


def trained(sample: Sample, model: Model) -> Figure:
    """The paper flags a large negative score too, so under its rule a dot is placed by its score's size."""
    scores, ticks = model.score(sample.features), [*QUARTERS[:-1], (1, "1 or more")]
    axis = Axis(0, 1, ticks, "The new model’s score" + say("", ", in absolute value") * model.by_size)
    return decisions(
        sample, np.abs(scores) if model.by_size else scores, axis, "The first of the fifty models", model.cut
    )


def finding(sample: Sample, scores: Scores, subject: str, trial: int = 0) -> str:
    others, group = scores.flagged_rates[trial].tolist()
    size, flags, outcomes = (int(one[trial].sum()) for one in (scores.sizes, scores.flagged, scores.labelled))
    rows = sample.table.wording.rows
    if flags == 0:
        return f"{subject} flags no one, so it misses all {outcomes:,} {rows} that have the outcome."
    if flags < min(FEW * size, outcomes / 10):
        return f"{subject} flags almost no one: only {flags:,}, though {outcomes:,} have the outcome."
    if flags == size:
        return f"{subject} flags everyone, even the {size - outcomes:,} {rows} without the outcome."
    if not scores.sizes[trial].all():
        return (
            f"{subject} flags {flags:,} of {size:,}. One group has no row in this test, so no gap is known."
        )
    return (
        f"{subject} flags {percent(group)} of the group and {percent(others)} of the others: "
        f"a gap of {percent(scores.gaps[trial])}."
    )
