"""Three meanings of fair, for the ordinary model with a cut-off for each group.

Every pair of cut-offs is counted on the same test rows that the pairs are chosen on, so "no pair meets
all three" is said of the best case.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.evaluation.measures import Scores, rate
from dicpf.evaluation.sample import Sample

CUTS = np.arange(51) / 50
NEAR = 0.02  # two rates this close count as equal
# Demographic parity, equalised odds and predictive parity: the rates that each wants equal.
AIMS = {"shares": ("flagged",), "mistakes": ("false_positive", "false_negative"), "meaning": ("precision",)}


@dataclass(frozen=True, eq=False)
class CutPairs:
    """Each pair of cut-offs is one of the trials of `scores`: see `pair_of`."""

    scores: Scores
    do_nothing_error: float

    @cached_property
    def fractions(self) -> dict[str, tuple[Ints, Ints]]:
        """Each rate's (part, whole), both pairs × (others, group)."""
        scores, counts = self.scores, self.scores.counts
        return {
            "flagged": (scores.flagged, scores.sizes),
            "false_positive": (counts[:, :, 0, 1], scores.sizes - scores.labelled),
            "false_negative": (counts[:, :, 1, 0], scores.labelled),
            "precision": (counts[:, :, 1, 1], scores.flagged),
        }

    @cached_property
    def rates(self) -> dict[str, Floats]:
        return {name: rate(*fraction) for name, fraction in self.fractions.items()}

    @cached_property
    def differences(self) -> dict[str, Floats]:
        """Between the groups, as finely as the page shows them. NaN where a group has no row to count."""
        return {name: np.abs(rates[:, 1] - rates[:, 0]).round(3) for name, rates in self.rates.items()}

    @cached_property
    def misses(self) -> dict[str, Floats]:
        """How far each pair is from each aim, and from "all". An undefined rate is as far as can be."""
        apart = {name: np.nan_to_num(values, nan=1) for name, values in self.differences.items()}
        return {aim: np.max([apart[name] for name in names], axis=0) for aim, names in _WITH_ALL.items()}

    @cached_property
    def useful(self) -> Bools:
        """The pairs that keep at least half of the ordinary model's lead over doing nothing."""
        errors = self.scores.errors
        return (errors <= (errors[pair_of(0.5, 0.5)] + self.do_nothing_error) / 2) & (
            errors < self.do_nothing_error
        )

    def met(self, pair: int) -> list[str]:
        return [aim for aim in AIMS if self.misses[aim][pair] <= NEAR]

    def best(self, aim: str) -> int:
        """A pair that meets the aim with few mistakes, or else comes nearest. For "all", a useful one."""
        miss = self.misses[aim]
        excluded = ~self.useful if aim == "all" else np.zeros(len(miss), dtype=bool)
        return int(np.lexsort((self.scores.errors + miss / 2, miss.clip(min=NEAR), excluded))[0])


_WITH_ALL = AIMS | {"all": sum(AIMS.values(), ())}


def cut_pairs(sample: Sample, do_nothing_error: float) -> CutPairs:
    alone = sample.count(sample.chances >= CUTS[:, None]).counts
    group, others = np.divmod(np.arange(len(CUTS) ** 2), len(CUTS))
    return CutPairs(Scores(np.stack([alone[others, 0], alone[group, 1]], axis=1)), do_nothing_error)


def pair_of(group: float, others: float) -> int:
    """The number of the pair with the nearest stops."""
    return int(np.abs(CUTS - group).argmin() * len(CUTS) + np.abs(CUTS - others).argmin())


def cuts_of(pair: int) -> list[float]:
    """The group's, then the others'."""
    return CUTS[list(divmod(pair, len(CUTS)))].tolist()
