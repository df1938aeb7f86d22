"""The three aims, against Fairlearn and a loop over every pair of cut-offs."""

import json
import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate, selection_rate
from sklearn.metrics import precision_score

from dicpf.datasets import dictionaries, tables
from dicpf.errors import DicpfError
from dicpf.evaluation.sample import sample
from dicpf.worker.jobs import find, message
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session
from made_up import made_up_study

AIMS = ("shares", "mistakes", "meaning")


def opened(table, learned):
    session = Session()
    session.add("any", table, learned)

    def ask(**settings):
        (update,) = find("meanings.idle")(Request(session, {"table": "any", **settings}))
        assert not re.search(r"\bnan\b", json.dumps(message(update), allow_nan=False), re.IGNORECASE)
        return update.values

    return ask


def named(name):
    return opened(tables.load(name), dictionaries.for_table(tables.load(name)))


def test_the_rates_are_fairlearns():
    table = tables.load("compas")
    shown, values = sample(table), named("compas")(**{"cut-group": "0.62", "cut-others": "0.3"})
    group, labels = table.group[shown.rows], table.labels[shown.rows]
    flags = shown.chances >= np.where(group, 0.62, 0.3)
    metrics = {
        "flagged": selection_rate,
        "false_positive": false_positive_rate,
        "false_negative": false_negative_rate,
        "precision": precision_score,
    }
    theirs = MetricFrame(
        metrics=metrics, y_true=labels * 1, y_pred=flags * 1, sensitive_features=group
    ).by_group
    for name in metrics:
        assert values["rates"][name] == pytest.approx(
            {"group": theirs[name][True], "others": theirs[name][False]}
        )
    assert values["error"] == pytest.approx(np.mean(flags != labels))


@pytest.mark.parametrize("name", tables.NAMES)
def test_each_aim_can_be_met_but_not_all_by_a_useful_model(name, request):
    if name == "authors":
        request.getfixturevalue("authors")
    ask = named(name)
    for aim in AIMS:
        values = ask(aim=aim)
        assert aim in values["met"]
        assert ask(**values["cuts"]) == values | {"aim": None}
    nearest = ask(aim="all")
    assert nearest["useful"]
    assert len(nearest["met"]) < 3


def test_a_button_finds_what_a_loop_over_every_pair_finds():
    study = made_up_study(rows=600)
    shown = sample(study.table)
    group, labels = study.table.group[shown.rows], study.table.labels[shown.rows]
    costs = {}
    for cuts in product(np.arange(51) / 50, repeat=2):
        flags = shown.chances >= np.where(group, *cuts)
        if (gap := round(abs(flags[group].mean() - flags[~group].mean()), 3)) <= 0.02:
            costs[cuts] = np.mean(flags != labels) + gap / 2
    found = opened(study.table, study.dictionaries)(aim="shares")["cuts"]
    assert costs[tuple(map(float, found.values()))] == pytest.approx(min(costs.values()))


def test_all_three_are_met_where_the_groups_are_alike_and_the_model_is_right():
    study = made_up_study(rows=4000, features=2, group_share=0.5)
    labels = np.arange(4000) % 2 == 0
    group = np.zeros(4000, dtype=bool)
    for side in labels, ~labels:
        for rows in np.split(study.table.shuffles[0], [study.table.train_rows]):
            group[rows[side[rows]][::2]] = True
    table = replace(study.table, labels=labels, group=group, features=np.column_stack([labels, labels]) * 1.0)
    values = opened(table, study.dictionaries)(aim="all")
    assert (values["met"], values["useful"]) == (list(AIMS), True)


@pytest.mark.parametrize("group_share", [0.02, 0.98])
def test_a_tiny_table_gets_a_picture_for_every_aim_and_for_flagging_no_one(group_share):
    study = made_up_study(rows=60, features=2, group_share=group_share)
    ask = opened(study.table, study.dictionaries)
    assert [ask(aim=aim)["aim"] for aim in (*AIMS, "all")] == [*AIMS, "all"]
    nothing = ask(**{"cut-group": "1", "cut-others": "1"})
    assert nothing["rates"]["precision"] == {"group": None, "others": None}
    assert "meaning" not in nothing["met"]
    with pytest.raises(DicpfError):
        ask(aim="other")
