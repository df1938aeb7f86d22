"""Small seeded tables for tests."""

import numpy as np

from dicpf.evaluation.study import Study
from dicpf.office.dictionary import learn_offices
from dicpf.table import Wording, share_out


def made_up_study(rows=240, features=12, offices=3, seed=0, group_share=0.3, wording=None):
    rng = np.random.default_rng(seed)
    group = np.arange(rows) < group_share * rows
    values = rng.normal(size=(rows, features))
    values[:, 0] += 2 * group
    labels = values[:, 0] + values[:, -1] + rng.normal(size=rows) > 1
    columns = tuple(f"column {i}" for i in range(features))
    table = share_out(
        "own", values, labels, group=group, columns=columns, wording=wording or Wording(), offices=offices
    )
    return Study(table, learn_offices(table.features, table.office_rows, 2, portable=True))


def leaning_rows(rows, seed=0, group_share=0.35):
    """Features, labels and the private column. One feature goes with the group, and the label follows it."""
    rng = np.random.default_rng(seed)
    group, features = rng.random(rows) < group_share, rng.normal(size=(rows, 5))
    features[:, 0] += 1.5 * group
    return features, features[:, 0] + 1.5 * features[:, 1] + rng.normal(size=rows) > 1, group
