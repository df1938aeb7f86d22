"""The filter's panels, and what they say at every stop of the slider, so that dragging needs no Python."""

import math
from typing import Any

import numpy as np

from dicpf.arrays import Floats
from dicpf.evaluation.study import OPENING, Study
from dicpf.figures.chart import Axis
from dicpf.figures.words import BLOCK, BLOCKS, OFFICES, listed, say, spelled, threshold
from dicpf.paper import printed

DECADES = 7
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def view(study: Study) -> dict[str, Any]:
    """Each office's bars, the grid lines and the paper's ρ are given by their `_depth`."""
    axis = covariance_axis(study)
    sizes = study.blocks.by_office(np.abs(study.blocks.covariances))
    paper = None if study.table.is_crime else printed(study.table)
    return {
        "bars": [[_depth(axis, size) for size in sorted(office.tolist())] for office in sizes],
        "grid": [(round(100 - 100 * axis.place(power), 1), _power(power)) for power, _ in axis.ticks],
        "paper": _depth(axis, paper.rho) if paper else None,
        "stops": [_stop(study, axis, strictness) for strictness in study.stops],
        "table": _table(study),
    }


def contents(study: Study) -> list[list[dict[str, Any]]]:
    """For each office, in the order of its bars: the block's name, and the columns that it weighs most."""
    blocks = study.blocks
    sizes = blocks.by_office(np.abs(blocks.covariances))
    return [
        [
            {
                "title": f"{say('Office', 'Agent')} {office + 1}, {BLOCK} {atom + 1}"
                + say("", f" (|cov| = {threshold(size[atom])})"),
                "weights": heaviest(study.offered[office][:, atom], study.table.columns),
            }
            for atom in np.argsort(size, kind="stable").tolist()
        ]
        for office, size in enumerate(sizes)
    ]


def heaviest(atom: Floats, columns: tuple[str, ...], count: int = 3) -> list[tuple[str, str]]:
    """The columns that an atom weighs most, as (signed weight, plain name)."""
    order = np.argsort(-np.abs(atom), kind="stable")[:count].tolist()
    return [(f"{atom[i]:+.2f}".replace("-", "−"), columns[i]) for i in order]


def covariance_axis(study: Study) -> Axis:
    """log₁₀ |cov|, from under the smallest to over the largest and the paper's ρ."""
    sizes = np.abs(study.blocks.covariances)
    paper = printed(study.table)
    top = max(float(sizes.max()), study.rho(0.1), paper.rho if paper else 0)
    high = math.log10(top) + 0.35
    low = max(math.floor(math.log10(sizes[sizes > 0].min(initial=study.rho(0.001))) - 0.2), high - DECADES)
    decades = range(math.ceil(low), math.floor(high) + 1)
    return Axis(low, high, [(power, say("", _power(power))) for power in decades])


def _power(exponent: float) -> str:
    return "10" + str(exponent).translate(SUPERSCRIPT)


def _depth(axis: Axis, size: float) -> float:
    """How far down its panel a covariance is, in percent."""
    place = axis.place(math.log10(size)) if size > 0 else 0
    return round(100 - 100 * min(max(place, 0.01), 1), 1)


def _stop(study: Study, axis: Axis, strictness: float) -> dict[str, Any]:
    rho = study.rho(strictness)
    counts = study.blocks.counts(rho)
    setting = say("", f"ρ = {threshold(rho)} · " if math.isfinite(rho) else "no test · ")
    return {
        "value": threshold(strictness),
        "label": f"{setting}{sum(counts)} of {len(study.blocks.atoms)} {BLOCKS} pass",
        "counts": counts,
        "depth": _depth(axis, rho),
        "finding": _finding(study, strictness, counts),
    }


def _finding(study: Study, strictness: float, counts: list[int]) -> str:
    total, passed = len(study.blocks.atoms), sum(counts)
    empty = [office + 1 for office, count in enumerate(counts) if not count]
    if not passed:
        return f"No {BLOCK} passes a test this strict, so the modeler receives nothing."
    if passed == total:
        return f"All {total} {BLOCKS} pass: the test holds nothing back."
    sentence = (
        f"{passed} of the {total} {BLOCKS} {'pass' if passed > 1 else 'passes'}: "
        f"{listed(counts)} from the {spelled(len(counts))} {OFFICES}."
    )
    if empty:
        who = say("Offices", "Agents") if len(empty) > 1 else say("Office", "Agent")
        return f"{sentence} {who} {listed(empty)} {'have' if len(empty) > 1 else 'has'} nothing to send."
    if strictness == OPENING and (paper := printed(study.table)):
        if study.table.is_crime:
            return f"{sentence} This is the paper’s setting."
        at_paper = int(study.blocks.passing(paper.rho).sum())
        amount = "every one" if at_paper == total else at_paper
        return f"{sentence} The paper’s own setting is far looser: here it passes {amount}."
    return sentence


def _table(study: Study) -> list[list[str]]:
    offices = [f"{say('Office', 'Agent')} {office + 1}" for office in range(study.blocks.offices)]
    rows = [[say("Limit", "ρ"), *offices, "In all"]]
    for strictness in study.stops:
        counts = study.blocks.counts(study.rho(strictness))
        rows.append([threshold(study.rho(strictness)), *map(str, counts), str(sum(counts))])
    return rows
