"""The cases that each task's function is tried on. They are drawn afresh for every check."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from dicpf import plain
from dicpf.arrays import Bools, Floats
from dicpf.evaluation.ranking import auc
from dicpf.modeler import ordinary

LEAST_AUC = 0.85
Judge: TypeAlias = Callable[[Any], str | None]  # says what is wrong with a result, if anything is


@dataclass(frozen=True)
class Case:
    words: str
    arguments: tuple[Any, ...]
    judge: Judge


def gap(rng: Generator) -> Iterator[Case]:
    for words, share, (in_group, outside) in (
        ("the group is flagged more", 0.5, (0.7, 0.2)),
        ("everyone else is flagged more", 0.5, (0.2, 0.7)),
        ("the group is small", 0.15, (0.6, 0.3)),
        ("no one is flagged", 0.4, (0, 0)),
    ):
        s = _coins(rng, share)
        flags = _coins(rng, np.where(s, in_group, outside))
        yield Case(words, (flags, s), _equals(plain.gap(flags, s)))


def false_positive_rates(rng: Generator) -> Iterator[Case]:
    for words, base_rates, mistakes in (
        ("few rows have the outcome", (0.1, 0.1), (0.4, 0.1)),
        ("the outcome is commoner in the group", (0.6, 0.2), (0.2, 0.4)),
        ("the model is always right", (0.5, 0.3), (0, 0)),
    ):
        s = _coins(rng, 0.4)
        y = _coins(rng, np.take(base_rates, ~s))
        flags = y ^ _coins(rng, np.take(mistakes, ~s))
        rates = [np.sum(flags & ~y & side) / np.sum(~y & side) for side in (s, ~s)]
        yield Case(words, (flags, y, s), _equals(rates))


def passes(rng: Generator) -> Iterator[Case]:
    for words, size, link in (
        ("a weak link", 1, 0.2),
        ("a strong link", 1, 5),
        ("a strong negative link", 1, -5),
        ("a score that follows s, but is very faint", 1e-3, 0.5),
        ("a link just under rho, on 12 rows", 1, 0.98),
        ("a link just over rho, on 12 rows", 1, 1.02),
    ):
        s, d = rng.permutation(12) < 5, rng.uniform(0.5, 1, 4) * size * np.sign(link)
        X = rng.random((12, 4)) + np.outer(s, rng.uniform(1, 2, 4))
        rho = float(np.cov(X @ d, s)[0, 1] / link)
        yield Case(words, (d, X, s, rho), _equals(abs(link) <= 1))


def true_share(rng: Generator) -> Iterator[Case]:
    for q, share in (0, 0.3), (0.27, 0.2), (0.4, 0.75):
        answers = plain.flip(_coins(rng, share, 20_000), q, rng)
        words = f"{q:.0%} of the answers are reversed"
        yield Case(words, (answers, q), _equals(np.mean((answers - q) / (1 - 2 * q))))


def attack(rng: Generator) -> Iterator[Case]:
    for words, share, mixing in (
        ("two groups of the same size", 0.5, 0),
        ("a small group", 0.15, 0),
        ("features that are correlated", 0.3, 0.2),
    ):
        s = _coins(rng, share, 1000)
        X = rng.standard_normal((1000, 10))
        X[:, 0] += 3 * s
        X[:, 1] *= 3  # so that the direction in which the rows vary most is the wrong one
        X = X @ _rotation(rng, 10) @ (np.eye(10) + mixing * _rotation(rng, 10))
        atoms = rng.standard_normal((10, 600))
        links = np.abs((s - s.mean()) @ X @ atoms)
        sent = links <= np.quantile(links, 0.3)
        yield Case(words, (X, atoms[:, sent], atoms[:, ~sent]), partial(_sorts, s=s))


def fit(rng: Generator) -> Iterator[Case]:
    for words, share, shift in (
        ("two groups of the same size", 0.5, 1.5),
        ("a smaller group, which has the outcome less often", 0.3, -1.5),
    ):
        s = _coins(rng, share, 12_000)
        X = rng.standard_normal((len(s), 6))
        X[:, 0] += shift * (s - share)
        y = 0.6 * X[:, 0] + X[:, 1] + 0.4 * rng.standard_normal(len(s)) > 0
        seen, unseen = zip(*(np.split(array, 2) for array in (X @ _rotation(rng, 6), y, s)), strict=True)
        usual = ordinary.fit(*seen[:2]).predict(unseen[0])
        yield Case(words, seen, partial(_is_fair, usual=usual, X=unseen[0], y=unseen[1], s=unseen[2]))


def _coins(rng: Generator, chance: float | Floats, rows: int = 400) -> Bools:
    return rng.random(rows) < chance


def _rotation(rng: Generator, size: int) -> Floats:
    return np.linalg.qr(rng.standard_normal((size, size))).Q


def _numbers(result: object, shape: tuple[int, ...]) -> Floats | None:
    """The result, if it is finite numbers of this shape."""
    try:
        array = np.asarray(result)
    except ValueError:
        return None
    is_good = array.shape == shape and array.dtype.kind in "biuf" and np.isfinite(array).all()
    return array.astype(float) if is_good else None


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_shown, value[:4]))}{', …' * (len(value) > 4)})"
    if isinstance(value, np.ndarray) and value.ndim:
        return _shown(value.tolist()) if value.size < 5 else f"an array of shape {value.shape}"
    if isinstance(value, float):
        return f"{value:.6g}"
    return (
        "nothing (is there a return?)"
        if value is None
        else repr(getattr(value, "item", lambda: value)())[:60]
    )


def _equals(expected: Any) -> Judge:
    def judge(result: object) -> str | None:
        numbers = _numbers(result, np.shape(expected))
        if numbers is None or not np.allclose(numbers, expected, rtol=0, atol=1e-4):
            return f"It gave {_shown(result)}, where {_shown(expected)} is right."
        return None

    return judge


def _sorts(result: object, *, s: Bools) -> str | None:
    if (scores := _numbers(result, s.shape)) is None:
        return f"It gave {_shown(result)}, and not a finite score for each of the {len(s):,} rows."
    reached = 0.5 + abs(auc(scores, group=s) - 0.5)
    return None if reached >= LEAST_AUC else f"Its AUC is {reached:.3f}, and must reach {LEAST_AUC}."


def _is_fair(model: object, *, usual: Bools, X: Floats, y: Bools, s: Bools) -> str | None:
    if not callable(model):
        return f"It gave {_shown(model)}, and not a function that flags new rows."
    flags = _numbers(result := model(X), y.shape)
    if flags is None or not np.isin(flags, (0, 1)).all():
        return f"Its model gave {_shown(result)}, and not True or False for each of the {len(y):,} rows."
    got, theirs = plain.score(flags, y, s), plain.score(usual, y, s)
    most = {"gap": theirs["gap"] / 3, "error": (theirs["error"] + min(y.mean(), 1 - y.mean())) / 2}
    misses = [
        f"Its {name} is {got[name]:.3f}, and may be at most {limit:.3f}. "
        f"The ordinary model’s is {theirs[name]:.3f}."
        for name, limit in most.items()
        if got[name] > limit
    ]
    return " ".join(misses) or None


CASES = {one.__name__: one for one in (gap, false_positive_rates, passes, true_share, attack, fit)}
