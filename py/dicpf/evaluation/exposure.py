"""How much of the private column can be guessed with no block at all: the yardsticks of every attack.

Each is told something about the private column, and is scored on rows whose answers it was not told.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dicpf.arrays import Bools, Floats, Ints
from dicpf.attacks import baselines
from dicpf.evaluation.measures import accuracy, balanced_accuracy
from dicpf.evaluation.ranking import Verdict, judge
from dicpf.numerics.ranks import hits, share_below, wins
from dicpf.table import Table


@dataclass(frozen=True, eq=False)
class Exposure:
    """The guesses that anyone who knows the subject could make."""

    table: Table

    @cached_property
    def lazy(self) -> Verdict:
        return judge_guess(baselines.lazy(group=self.table.group), group=self.table.group)

    @cached_property
    def most_accurate(self) -> Verdict:
        """Of the one public column that gets most rows right."""
        return self._best_column(hits, 2)[1]

    @cached_property
    def most_telling(self) -> tuple[str, Verdict]:
        """The one public column that ranks the rows best, named as most of the folds chose it."""
        return self._best_column(wins, 5)

    @property
    def one_feature(self) -> Verdict:
        """Each figure is that of the column picked by the same measure."""
        return replace(self.most_accurate, auc=self.most_telling[1].auc)

    def _best_column(self, merit: baselines.Merit, folds: int) -> tuple[str, Verdict]:
        features, group = self.table.features, self.table.group
        scores, names = np.empty(len(group)), []
        for seen, unseen in _folds(folds, group):
            column, guessed = baselines.one_feature(
                features[seen], features[unseen], merit, answers=group[seen]
            )
            scores[unseen] = share_below(guessed, guessed)  # puts the folds' rules on one scale
            names.append(self.table.columns[column])
        return max(names, key=names.count), judge(scores, group=group)


def told_a_few(features: Floats, known: Ints, *, group: Bools) -> Verdict | None:
    """Logistic regression on the `known` rows. None if the other rows are all on one side."""
    scores = np.delete(baselines.logistic(features, known, answers=group[known]), known)
    rest = np.delete(group, known)
    return judge(scores, group=rest) if 0 < rest.sum() < len(rest) else None


def told_half(features: Floats, *, group: Bools) -> Verdict:
    """Least squares on each half of the rows, scored on the other half."""
    scores = np.empty(len(group))
    for seen, unseen in _folds(2, group):
        scores[unseen] = baselines.linear_fit(features[seen], features[unseen], answers=group[seen])
    return judge(scores, group=group)


def judge_guess(guess: Bools, *, group: Bools) -> Verdict:
    """Read as a ranking, a yes-or-no guess has an AUC equal to its balanced accuracy."""
    balanced = balanced_accuracy(guess, group=group)
    return Verdict(balanced, accuracy(guess, group=group), balanced)


def _folds(count: int, group: Bools) -> Iterator[tuple[Ints, Ints]]:
    """Always the same, so that a table has one figure wherever it is shown."""
    return baselines.folds(count, np.random.default_rng(0), group=group)
