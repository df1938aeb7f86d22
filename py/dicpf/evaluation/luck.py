"""The one test for luck: an attack against the same attack on offices that hold a shuffled column.

Such offices send nothing about the true column. Yet the attacker still ranks the rows, most often along
a main axis of the features, and that can score far from 0.5 on the true column. A random order cannot,
so the usual standard error of an AUC would call this a leak.
"""

from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Floats

SHUFFLES = 19  # so that luck beats them all one time in twenty
CLOSE = 3  # if no more of them than this do as well, the test has settled nothing
TIE = 0.001


def median(values: Floats) -> float:
    """Of the values that are defined; NaN when none is."""
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else float("nan")


@dataclass(frozen=True, eq=False)
class Luck:
    """AUCs on the true column, at one level of noise. NaN where there was no pattern to read."""

    aucs: Floats  # one for each draw of the noise and of the attacker's random starts
    controls: Floats  # one for each shuffled column

    @property
    def matched(self) -> int:
        """How many shuffled columns do as well as the typical draw. Upside down counts as much as upright."""
        typical = np.nan_to_num(median(np.abs(self.aucs - 0.5)))
        return int((np.nan_to_num(np.abs(self.controls - 0.5)) >= typical - TIE).sum())

    @property
    def is_upside_down(self) -> bool:
        """The attack found the group, but put it last. It cannot know that, so its ranking is left so."""
        return not self.matched and median(self.aucs) < 0.5

    @property
    def verdict(self) -> str:
        """Completes "The attack …"."""
        if self.matched:
            return "may owe its score to luck" if self.matched <= CLOSE else "does no better than luck"
        return "beats luck, but upside down" if self.is_upside_down else "beats luck"

    def __str__(self) -> str:
        """The verdict, with its evidence."""
        verb, count = "do" if self.matched > 1 else "does", self.matched or "none"
        return f"{self.verdict}: {count} of {len(self.controls)} shuffled columns {verb} as well"
