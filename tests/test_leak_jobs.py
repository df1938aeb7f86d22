"""The audits, and the two jobs of "What the blocks give away", in CPython."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score, roc_auc_score

import dicpf
from dicpf.attacks import baselines
from dicpf.builder.results import file_for
from dicpf.datasets import dictionaries, tables
from dicpf.errors import DicpfError
from dicpf.evaluation import audits
from dicpf.evaluation.study import Study
from dicpf.figures.facts import facts
from dicpf.figures.words import in_plain
from dicpf.numerics.whitening import whiten
from dicpf.office import dictionary
from dicpf.progress import finish
from dicpf.table import Wording, share_out
from dicpf.worker.jobs import find, message
from dicpf.worker.protocol import Request
from dicpf.worker.session import BUILT_IN, Session

FAULTS = Path(__file__).parent / "faults"


def own_table(rows, features, offices):
    rng = np.random.default_rng(0)
    values = rng.exponential(size=(rows, features))
    group = baselines.top_share(values[:, 0] + rng.normal(size=rows) / 4, 0.2)
    columns = tuple(f"<b>{i}" for i in range(features))
    labels = values[:, -1] > 1
    return share_out("own", values, labels, group=group, columns=columns, wording=Wording(), offices=offices)


def opened(table):
    session = Session()
    session.add(table.name, table, dictionaries.for_table(table))
    return session


@pytest.fixture(scope="module")
def session():
    made = opened(own_table(600, 12, 4))
    for name in "crime", "credit", "compas":
        made.add(name, tables.load(name), dictionaries.for_table(tables.load(name)))
    return made


def press(session, job, **settings):
    """The last update, once it is known to be fit for the page."""
    request = Request(session, settings)
    payload = None if request.table_name == "own" else file_for(job, request.study)
    *progress, last = find(job)(replace(request, payload=payload))
    assert all(0 <= update.progress <= 1 for update in progress)
    assert not re.search(r"\bnan\b", json.dumps(message(last), allow_nan=False), re.IGNORECASE)
    return last


def finding(update, name):
    return in_plain(update.figures[name].finding)


def test_the_audit_and_its_picture_agree_with_scikit_learn(session):
    update, study = press(session, "leak.run"), session.study("crime", BUILT_IN)
    table, rng = study.table, np.random.default_rng(0)
    attacker = audits.knowing_rows(study, whiten(table.features), study.rho())
    scores, members = audits.rank(study, attacker, study.rho(), rng.spawn(1)[0]).scores, table.group.sum()
    guess = scores >= np.sort(scores)[-members]
    assert update.values["knowing_rows"] == pytest.approx(
        {
            "auc": roc_auc_score(table.group, scores),
            "accuracy": accuracy_score(table.group, guess),
            "balanced_accuracy": balanced_accuracy_score(table.group, guess),
        }
    )
    ordered = table.group[np.argsort(-scores)]
    assert f"The first attacker finds {ordered[:members].sum()}, and beats luck." in finding(
        update, "leak-truth"
    )
    for places, share, _ in update.figures["leak-truth"].table[1:]:
        first, last = (int(place) for place in places.replace(",", "").split(" to "))
        assert share == f"{100 * ordered[first - 1 : last].mean():.1f}%"
    assert last == len(ordered)


def test_the_page_reaches_its_targets_on_the_authors_files(authors):
    values = press(opened(authors), "leak.run", table="authors").values
    assert values["sent"] == 76
    assert values["knowing_rows"]["auc"] >= 0.97
    assert values["from_released"]["auc"] >= 0.90
    assert values["genetic"]["accuracy"] == pytest.approx(0.5, abs=0.03)
    assert values["shuffles_as_good"] == 0


@pytest.mark.slow
def test_the_attack_follows_other_columns_and_fails_on_a_shuffle(session):
    study = session.study("crime", BUILT_IN)
    table, named = study.table, facts(study)
    for choice in "other-1", "other-2", "other-3":
        update = press(session, "leak.run", **{"leak-hidden": choice})
        assert update.values["knowing_rows"]["auc"] > 0.9
        name = named[choice].removeprefix("Highest in “").removesuffix("”")
        hidden = baselines.top_share(table.features[:, table.columns.index(name)])
        sent = Study(replace(table, group=hidden), study.dictionaries).blocks.passing(study.rho()).sum()
        assert (update.values["members"], update.values["sent"]) == (hidden.sum(), sent)
    update = press(session, "leak.run", **{"leak-hidden": "shuffled"})
    assert update.values["knowing_rows"]["auc"] == pytest.approx(0.5, abs=0.1)


def test_a_reversed_order_is_said_to_be_only_when_it_beats_luck(session, crime):
    update = press(opened(replace(crime, group=~crime.group)), "leak.run")
    assert update.values["knowing_rows"]["auc"] < 0.1
    assert "upside down" in finding(update, "leak-truth")
    update = press(session, "leak.run", table="compas")
    assert update.values["knowing_rows"]["auc"] < 0.45
    assert update.values["shuffles_as_good"] > 3
    assert "upside down" not in finding(update, "leak-truth")


def test_heavy_noise_leaves_scores_far_from_a_coin_that_a_shuffled_column_gets_too(session):
    update = press(session, "defend.run", **{"leak-defence": "response"})
    none, light, _, heavy = update.values["levels"]
    assert none["shuffles_as_good"] == light["shuffles_as_good"] == 0
    assert heavy["shuffles_as_good"] > 3
    assert float(in_plain(update.figures["defend-attack"].table[-1][2]).rstrip("%")) < 25
    assert "upside down" not in finding(update, "defend-attack")


@pytest.mark.parametrize(
    ("name", "hidden", "called"),
    [("own", "private", "“g"), ("compas", "private", "not white"), ("compas", "other-1", "“Age”")],
)
def test_both_cards_give_one_verdict_on_one_named_column(session, name, hidden, called):
    if name == "own":
        session = opened(dicpf.from_file(FAULTS / "unrelated_group.csv", label="y", group="g").table)
    settings = {"table": name, "leak-hidden": hidden, "strictness": session.study(name, BUILT_IN).opening}
    attack, defence = press(session, "leak.run", **settings), press(session, "defend.run", **settings)
    assert attack.values["shuffles_as_good"] == defence.values["levels"][0]["shuffles_as_good"]
    verdict = re.search("the first attacker (.*?):", finding(defence, "defend-attack"))[1]
    assert f"It {verdict}:" in finding(attack, "leak-scores").split("The second")[0]
    assert called in finding(attack, "leak-truth") and called in finding(defence, "defend-attack")


@pytest.mark.parametrize(("strictness", "words"), [("none", "Every block"), ("0", "No block")])
def test_no_pattern_is_read_when_every_block_passes_or_none(session, strictness, words):
    update = press(session, "leak.run", strictness=strictness)
    assert update.values["knowing_rows"] is update.values["from_released"] is None
    assert finding(update, "leak-truth").startswith(f"{words} passes, so there is no pattern to read.")
    levels = press(session, "defend.run", strictness=strictness, **{"leak-defence": "response"}).values[
        "levels"
    ]
    assert [level["auc"] for level in levels] == [None] * 4
    assert [level["error"] is None for level in levels] == [strictness == "0"] * 4


@pytest.mark.parametrize("shape", [(60, 1, 2), (200, 2, 10), (600, 12, 3)])
def test_small_tables_of_a_users_own_give_a_result_for_every_choice(shape):
    session = opened(own_table(*shape))
    for strictness in "0.001", "0.05":
        for choice in "private", "shuffled", "other-3":
            update = press(session, "leak.run", table="own", strictness=strictness, **{"leak-hidden": choice})
            assert update.values["linear_fit"]["auc"] >= 0.3
        assert len(press(session, "defend.run", table="own", strictness=strictness).values["levels"]) == 4


@pytest.mark.parametrize(("name", "rounds"), [("own", BUILT_IN), ("compas", 2)])
def test_stand_ins_are_learned_once_for_as_many_rounds_as_the_offices(session, monkeypatch, name, rounds):
    table = session.tables[name]
    expected = dictionaries.stand_ins(table)
    if rounds:
        session.dictionaries[name, rounds] = dictionary.learn_offices(
            table.features, table.office_rows, rounds
        )
        rows = table.stand_in_rows()
        expected = dictionary.learn_offices(table.features, rows, rounds, portable=True)
    cancelled = find("leak.run")(Request(session, {"table": name, "rounds": rounds}))
    next(update for update in cancelled if update.progress > 0.4)
    cancelled.close()
    first = press(session, "leak.run", table=name, rounds=rounds)
    np.testing.assert_array_equal(session.study(name, rounds).kept["stand-ins"], expected)
    monkeypatch.delattr("dicpf.worker.leak.learning")
    assert press(session, "leak.run", table=name, rounds=rounds).values == first.values


@pytest.mark.parametrize(
    ("job", "settings"),
    [("leak.run", {}), ("leak.run", {"leak-hidden": "x"}), ("defend.run", {"leak-defence": "x"})],
)
def test_a_missing_file_or_unknown_choice_is_refused(session, job, settings):
    with pytest.raises(DicpfError):
        list(find(job)(Request(session, settings)))


def test_flipping_decisions_costs_fairness_before_it_stops_the_attack(session):
    none, light, _, heavy = press(session, "defend.run").values["levels"]
    assert min(none["auc"], light["auc"]) > 0.85
    assert heavy["auc"] == 0.5
    assert none["gap"] < 0.05 < light["gap"]
    assert heavy["error"] > none["error"] + 0.03


def test_an_attacker_who_models_flipped_decisions_does_better(crime):
    study, whitening = Study(crime, dictionaries.for_table(crime)), whiten(crime.features)
    defence, rho = audits.Defence("flip", 0.2), study.rho()

    def typical(*noise):
        attacker = audits.knowing_rows(study, whitening, rho, *noise)
        work = audits.against_luck(study, attacker, defence, rho, np.random.default_rng(0), shuffles=0)
        return np.median(finish(work)[1].aucs)

    assert typical(defence.noise) > typical() + 0.05
