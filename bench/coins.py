"""Coin flips beside Fairlearn, which is given the true private column, and in the page.

The rows that need no browser also run alone: python -m bench.coins
"""

import tracemalloc
from functools import partial

import numpy as np
from fairlearn.reductions import DemographicParity, ExponentiatedGradient
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from bench import report
from bench.learning import milliseconds
from bench.stage import Stage
from dicpf.arrays import Bools, Floats
from dicpf.datasets import tables
from dicpf.modeler import coins
from dicpf.office.coins import send
from dicpf.plain import score
from dicpf.table import FEW_TRIALS, Table


def ours(features: Floats, labels: Bools, group: Bools, seed: int = 0) -> coins.CoinModel:
    """From the raw rows: the flipping, the standardising and the sums are all in the time."""
    return coins.fit(
        features, labels, [send(np.arange(len(group)), 1, np.random.default_rng(seed), group=group)]
    )


def trial(table: Table, number: int) -> list[list[float]]:
    """Milliseconds, gap and error: ours, then Fairlearn's. Its features are standardised beforehand."""
    training, test = np.split(table.shuffles[number], [table.train_rows])
    features, labels, group = table.features[training], table.labels[training], table.group[training]
    scaled = StandardScaler().fit(features).transform(table.features)
    theirs = ExponentiatedGradient(
        LogisticRegression(C=0.1, max_iter=1000), DemographicParity(difference_bound=0.001)
    )
    fitted: list[coins.CoinModel] = []
    times = (
        milliseconds(lambda: fitted.append(ours(features, labels, group, number))),
        milliseconds(partial(theirs.fit, scaled[training], labels, sensitive_features=group)),
    )
    flags = fitted[0].predict(table.features[test]), theirs.predict(scaled[test], random_state=number) == 1
    scores = (score(each, table.labels[test], table.group[test]).values() for each in flags)
    return [[time, *each] for time, each in zip(times, scores, strict=True)]


def beside_fairlearn(table: Table) -> None:
    trials, title = np.array([trial(table, number) for number in range(FEW_TRIALS)]), table.wording.title
    report.faster(f"Coin flips on {title}, against Fairlearn", *trials[..., 0].T.tolist(), must=20, goal=100)  # type: ignore[misc]
    for name, (mine, theirs) in zip(("gap", "error"), 100 * trials.mean(axis=0).T[1:], strict=True):
        both = f"{mine:.1f}% against {theirs:.1f}%"
        if table.name == "income":
            report.at_most(f"Its {name} on {title}, above Fairlearn's", mine - theirs, "points", 1, ours=both)
        else:
            report.line(
                f"Its {name} on {title}, above Fairlearn's",
                both,
                "",
                f"{mine - theirs:.2f} points",
                "",
                "",
                "",
            )


def at_scale(rows: int) -> tuple[float, float]:
    """Milliseconds and the peak in GB, the table included, for 50 features."""
    tracemalloc.start()
    rng = np.random.default_rng(0)
    features, group = rng.random((rows, 50)), rng.random(rows) < 0.3
    features[:, 0] += 0.5 * group
    labels = features[:, :3].sum(axis=1) + 0.3 * rng.normal(size=rows) > 1.8
    time = milliseconds(lambda: ours(features, labels, group))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return time, peak / 1e9


def in_python() -> None:
    for name in "income", "credit", "compas":
        beside_fairlearn(tables.load(name))
    (small, _), (large, peak) = at_scale(250_000), at_scale(1_000_000)
    report.within("Coin flips on 1,000,000 × 50, against four times 250,000", [large], [4 * small], 1.25)
    report.at_most("Its peak memory", peak, "GB", 2)


def run(stage: Stage, repeats: int) -> None:
    in_python()


if __name__ == "__main__":
    print(report.HEADER)
    in_python()
