"""The dots under a block's score: apart for one that is held back, overlapping for one that passes."""

from dataclasses import replace
from typing import Any

import numpy as np

from dicpf.arrays import Floats
from dicpf.evaluation.sample import BlockScores, Sample
from dicpf.evaluation.study import Study
from dicpf.figures import strips
from dicpf.figures.chart import Axis, Figure
from dicpf.figures.filter import heaviest
from dicpf.figures.words import BLOCK, say

AXIS = Axis(
    -2.6,
    2.6,
    [(-2.6, "low"), (2.6, "high")],
    say("The block’s score: a mix of public columns", "The atom’s score, standardised"),
)


def examples(study: Study, sample: Sample, scores: BlockScores, telling: Floats) -> dict[str, Figure]:
    """The block that parts the groups most, and the passing one that leans most on their best proxy."""
    blocks, column = study.blocks, int(np.argmax(telling.round(9)))
    passes = blocks.passing(study.rho(study.opening))
    # Apart among the dots too, or a rare column would win on a few rows that are not drawn.
    among_dots = np.subtract(*(side.sum(axis=1) / max(side.shape[1], 1) for side in scores.dots))
    apart = np.nan_to_num(np.minimum(np.abs(np.subtract(*scores.averages.T)), np.abs(among_dots)))
    held = int(np.argmax(np.where(passes, -1, apart).round(6)))
    passing = int(np.argmax(np.where(passes, np.abs(blocks.atoms[:, column]), -1).round(6)))
    (_, name), *_ = heaviest(blocks.atoms[held], study.table.columns)
    hint = f"The averages are apart, so its score hints at the group. It leans most on “{name}”."
    cancelled = f"It does use “{study.table.columns[column]}”, but other columns cancel that."
    uses = (
        abs(blocks.atoms[passing, column]) > 0.05
        and min(scores.pulls[passing]) > max(scores.pulls[passing]) / 2
    )
    close = f"The averages differ too little to fail the test. {cancelled if uses else ''}".strip()
    findings = {
        "filter-held": (held, f"On this table no {BLOCK} is held back." if passes[held] else hint),
        "filter-passes": (passing, close if passes[passing] else f"On this table no {BLOCK} passes."),
    }
    return {name: _figure(study, sample, scores, *shown) for name, shown in findings.items()}


def _figure(study: Study, sample: Sample, scores: BlockScores, block: int, finding: str) -> Figure:
    dots = strips.marked(
        strips.placed(sample, sample.chances, AXIS), _lines(scores, block), "average", ["", ""], cut=False
    )
    group, others = (
        replace(strip, places=strips.place(AXIS, side[block]))
        for strip, side in zip(dots.strips, scores.dots, strict=True)
    )
    weights = heaviest(study.blocks.atoms[block], study.table.columns, 5)
    rows = [["Column", "Weight"], *([name, weight] for weight, name in weights)]
    return Figure(None, finding, rows, replace(dots, strips=(group, others)))


def _lines(scores: BlockScores, block: int) -> list[float | None]:
    return [None if place != place else place for place in strips.place(AXIS, scores.averages[block])]


def by_bar(study: Study, scores: BlockScores) -> list[list[dict[str, Any]]]:
    """For each office, in the order of its bars: where the block puts the dots, and how its columns pull."""
    sizes, numbers = (
        study.blocks.by_office(one)
        for one in (np.abs(study.blocks.covariances), np.arange(len(scores.pulls)))
    )
    orders = [own[np.argsort(size, kind="stable")].tolist() for size, own in zip(sizes, numbers, strict=True)]
    places = [np.round(strips.place(AXIS, side)).astype(int).tolist() for side in scores.dots]
    pulls = np.nan_to_num(scores.pulls)
    shares = (pulls / pulls.max(axis=1, keepdims=True).clip(min=1e-9)).round(2).tolist()
    return [
        [
            {
                "places": [side[block] for side in places],
                "lines": _lines(scores, block),
                "pulls": [
                    (f"{pull:.2f}", share) for pull, share in zip(pulls[block], shares[block], strict=True)
                ],
            }
            for block in order
        ]
        for order in orders
    ]
