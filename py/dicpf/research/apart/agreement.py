"""Whether two offices have answered opposite questions, as “a woman?” at one and “a man?” at another.

Such answers cancel, so the modeler would close a gap that is too small, and believe that none is left.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from dicpf.arrays import Floats
from dicpf.messages import CoinsMessage
from dicpf.numerics.linear import gram_of

FALSE_ALARMS = 1e-3  # at most, over all pairs of offices, where the features say nothing of the group
RIDGE = 1  # times each feature's variance


def opposed(features: Floats, messages: Sequence[CoinsMessage]) -> list[tuple[int, int]]:
    """The pairs of messages in which the rows that lean to “yes” in one lean to “no” in the other.

    Each office's answers give a linear guess at the group. Every other office's answers are set against
    that guess, as a z-score. A small office's guess may be wrong by chance, so a pair must fail both ways.
    """
    offices = [(at, each) for at, each in enumerate(messages) if len(each.rows)]
    if len(offices) < 2:
        return []
    centred = [each.answers - each.answers.mean() for _, each in offices]
    links = np.array([c @ features[each.rows] for c, (_, each) in zip(centred, offices, strict=True)])
    means = features.mean(axis=0)
    covariance = gram_of(features) / len(features) - np.outer(means, means)
    guesses = np.linalg.lstsq(covariance + RIDGE * np.diag(covariance.diagonal()), links.T)[0]

    scores = np.zeros((len(messages), len(messages)))
    places = [at for at, _ in offices]
    for c, (at, each) in zip(centred, offices, strict=True):
        guessed = features[each.rows] @ guesses
        terms = c[:, None] * (guessed - guessed.mean(axis=0))
        scores[at, places] = terms.sum(axis=0) / np.maximum(np.linalg.norm(terms, axis=0), 1e-9)
    fails = scores < NormalDist().inv_cdf(FALSE_ALARMS / len(offices) ** 2)
    return [(one, other) for one, other in np.argwhere(np.triu(fails & fails.T)).tolist()]
