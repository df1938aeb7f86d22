"""How the lab names and colours its tries and curves."""

import math
from dataclasses import dataclass

from dicpf.evaluation.measures import Estimate
from dicpf.evaluation.tries import Tried
from dicpf.figures.words import percent, say
from dicpf.methods import coins
from dicpf.methods.method import Access, Method

COLOURS = {
    Access.NONE: "muted",
    Access.OFFICES: "pass",
    Access.THIRD_PARTY: "third",
    Access.TRAINING: "group",
    Access.DECISIONS: "group",
}


def colour_of(method: Method) -> str:
    return "coins" if method is coins.BY_SHARE else COLOURS[method.access]


@dataclass(frozen=True)
class Numbered(Tried):
    number: int
    seed: int


def in_cells(estimate: Estimate) -> list[str]:
    return [
        percent(mean) + ("" if math.isnan(mean) else say("", f" ±\xa0{100 * error:.1f}"))
        for mean, error in (estimate[:2], estimate[2:])
    ]
