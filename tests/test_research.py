"""The Python API, against the page's own jobs and against independent arithmetic."""

import dataclasses
import json
import math
import re
from collections import deque
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import dicpf
from dicpf.datasets import dictionaries, tables
from dicpf.paths import DATA
from dicpf.research import findings
from dicpf.research.findings.privacy import GUESSERS
from dicpf.research.record import fingerprint
from dicpf.worker.jobs import find
from dicpf.worker.payloads import pack_arrays
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session

EXAMPLE = DATA / "example.csv"
COLUMNS = {"label": "renewed", "group": "student"}


def on_page(job, table, learned=None, payload=None, **settings):
    session = Session()
    session.add("crime", table, dictionaries.for_table(table) if learned is None else learned)
    return deque(find(job)(Request(session, settings, payload)), 1)[0].values


@pytest.mark.parametrize("name", ["crime", "compas"])
@pytest.mark.parametrize(("strictness", "mode", "seed"), [(0.01, "released", 0), (0.05, "described", 7)])
def test_run_and_audit_give_the_pages_numbers(name, strictness, mode, seed):
    data = dicpf.load(name)
    settings = {"rho": data.study.rho(strictness), "mode": mode, "seed": seed}
    page = {"strictness": strictness, "mode": mode, "seed": seed}
    result, shown = dicpf.run(data, **settings), on_page("train.run", data.table, **page)
    assert [result.gap, result.error, result.flag_no_one_error] == [
        shown[key] for key in ("gap", "error", "flag_no_one_error")
    ]
    assert dicpf.run(data, **settings | {"seed": seed + 1}).error != shown["error"]
    attacked = on_page("attack.run", data.table, **page)["accuracy"]
    assert dicpf.audit(data, **settings).genetic_accuracy == pytest.approx(attacked, abs=1e-12)


def test_the_pattern_attack_is_the_pages(crime):
    data, payload = dicpf.load("crime"), pack_arrays(dictionaries.stand_ins(crime))
    shown = on_page("leak.run", crime, payload=payload, strictness=0.03, seed=5)
    found = dicpf.audit(data, rho=0.03, seed=5).to_dict()
    assert found["pattern_auc"] == shown["knowing_rows"]["auc"]
    assert all(found[name] == shown[name] for name in GUESSERS)


def test_a_narrow_table_opens_where_a_block_passes():
    rng = np.random.default_rng(1)
    features = rng.random((300, 2))
    group, labels = features[:, 0] + 0.4 * features[:, 1] + rng.random(300) > 1.2, rng.random(300) < 0.4
    data = dicpf.from_arrays(features, labels, group=group)
    with pytest.raises(dicpf.DicpfError, match="No block passes"):
        dicpf.run(data, rho=data.study.rho(0.01))
    result = dicpf.run(data)
    assert result.rho == data.study.rho(data.study.opening) > data.study.rho(0.01)
    assert any("loosened" in remark for remark in result.remarks)


def test_a_file_and_a_frame_agree():
    from_file = dicpf.run(dicpf.from_file(EXAMPLE, **COLUMNS, offices=4), mode="released")
    assert (
        dicpf.run(dicpf.from_frame(pd.read_csv(EXAMPLE), **COLUMNS, offices=4), mode="released") == from_file
    )
    assert "member_id" in from_file.notes[0]


def test_arrays_give_the_ordinary_model_of_the_table_that_they_came_from():
    table = tables.load("compas")
    mine = dicpf.run(dicpf.from_arrays(table.features, table.labels, group=table.group, rounds=5))
    named = dicpf.run(dicpf.load("compas", rounds=5))
    assert (mine.rows, mine.features) == (named.rows, named.features)
    assert mine.ordinary_error == pytest.approx(named.ordinary_error, abs=0.01)
    with pytest.raises(dataclasses.FrozenInstanceError):
        mine.gap = 0


def test_the_authors_files_give_the_known_figures(authors):
    data = dicpf.load("authors")
    assert dicpf.run(data).blocks_passed == (24, 27, 25)
    assert dicpf.audit(data).pattern_auc > 0.97
    blocks = findings.compute("blocks", data)
    assert (blocks["passed_and_never_moved"], blocks["passed_by_correlation_too"]) == (43, 74)
    assert blocks["their_largest_correlation"] == pytest.approx(0.057, abs=5e-4)
    with pytest.raises(dicpf.DicpfError, match="fix which rows"):
        dicpf.load("authors", offices=4)


def test_other_offices_hold_disjoint_rows():
    rows = dicpf.load("compas", offices=7).table.office_rows
    assert rows.shape == (7, 6167 // 7) and len(np.unique(rows)) == rows.size


@pytest.mark.parametrize(("rho", "remark"), [(0, "No block passes"), (math.inf, "Every block passes")])
def test_an_audit_with_no_pattern_says_so(rho, remark):
    data = dicpf.from_arrays(*made_up(), group=np.arange(300) % 3 == 0, rounds=2)
    result = dicpf.audit(data, rho=rho)
    assert result.pattern_auc is None and result.from_released is None
    assert remark in result.remarks[0] and "no pattern to read" in result.remarks[0]
    json.dumps(result.to_dict(), allow_nan=False)


def made_up():
    features = np.random.default_rng(0).random((300, 6))
    return features, features[:, :3].sum(axis=1) > 1.5


def test_a_reversed_ranking_is_reported_as_it_came(crime):
    """The attacker takes the smaller side for the group, so naming the larger one reverses its ranking."""
    data = dicpf.load("crime")
    upright = dicpf.audit(data)
    turned = dicpf.audit(dataclasses.replace(data, table=dataclasses.replace(crime, group=~crime.group)))
    assert turned.pattern_auc == pytest.approx(1 - upright.pattern_auc, abs=1e-3) and turned.pattern_auc < 0.1
    assert "reversed" in " ".join(turned.remarks) and "reversed" not in " ".join(upright.remarks)


@pytest.mark.parametrize(
    "settings",
    [{"rho": "0.1"}, {"rho": True}, {"penalty": math.nan}, {"steps": 2.5}, {"mode": "other"}, {"seed": None}],
)
def test_bad_settings_are_refused_before_any_learning(settings):
    data = dicpf.load("compas", rounds=100_000)
    for function in dicpf.run, dicpf.audit:
        with pytest.raises(dicpf.DicpfError, match=next(iter(settings))):
            function(data, **settings)


def test_the_example_in_the_docs_runs(capsys):
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}
    exec(example, names)
    assert sum(names["result"].blocks_passed) > 0 and 0 < names["result"].error < 1
    assert 0.5 < float(capsys.readouterr().out.splitlines()[-1]) <= 1


@pytest.fixture(scope="module")
def record():
    return dicpf.reproduce("compas", seed=3)


@pytest.mark.slow
def test_reproduce_learns_afresh_and_matches_the_store(record, monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("a stored dictionary was asked for")

    only = ["blocks", "pattern"]
    stored = dicpf.reproduce("compas", only=only, seed=3, stored=True)["tables"]["compas"]["results"]
    monkeypatch.setattr(dictionaries, "obtain", refuse)
    with pytest.raises(AssertionError):
        dicpf.reproduce("compas", only=only, stored=True)
    alone = dicpf.reproduce("compas", only=only, seed=3)["tables"]["compas"]["results"]
    assert alone == {name: record["tables"]["compas"]["results"][name] for name in only}
    for stop, row in stored["blocks"]["strictness"].items():
        assert row["by_office"] == alone["blocks"]["strictness"][stop]["by_office"]


def test_the_record_is_whole_and_follows_the_seed(record):
    results = record["tables"]["compas"]["results"]
    assert list(results) == list(findings.ABOUT) and all(results.values())
    assert json.loads(json.dumps(record, allow_nan=False)) == record
    other = dicpf.reproduce("compas", only="train", seed=4)["tables"]["compas"]["results"]
    assert other["train"] != results["train"]


def test_the_record_has_every_key_that_the_first_release_wrote(record):
    def keys(value, path=()):
        for key, inner in value.items() if isinstance(value, dict) else ():
            yield (*path, key)
            yield from keys(inner, (*path, key))

    kept = json.loads(Path(__file__).with_name("record_1.json").read_text(encoding="utf-8"))
    assert record["format"] == kept["format"] and set(keys(kept)) - set(keys(record)) == set()
    assert record["tables"]["compas"]["data_sha256"] == kept["tables"]["compas"]["data_sha256"]


def test_the_hash_follows_the_data(crime):
    labels = crime.labels.copy()
    labels[-1] ^= True
    assert fingerprint(dataclasses.replace(crime, labels=labels)) != fingerprint(crime)
    assert fingerprint(dataclasses.replace(crime, labels=crime.labels.copy())) == fingerprint(crime)


def test_the_findings_are_the_pages(crime):
    data = dicpf.load("crime")
    for mode, points in list(findings.compute("sweep", data, 2).items())[1:]:
        shown = on_page("sweep.run", crime, mode=mode, seed=2)["points"]
        assert list(shown) == list(points)
        assert [row["error"] for row in points.values()] == pytest.approx(
            [row["error"] for row in shown.values()]
        )
    released = findings.compute("train", data, 2)["models"]["released"]
    assert released["gap"] == on_page("train.run", crime, mode="released", seed=2)["gap"]
    runs = findings.compute("genetic", data, 2)["runs"].values()
    assert [run["accuracy"] for run in runs] == on_page("attack.run", crime, seed=2)["accuracies"]


@pytest.mark.slow
def test_the_deeper_findings_are_the_pages():
    table = tables.load("compas")
    results = dicpf.reproduce("compas", only=["tries", "curves", "hidden", "defences", "rows"], stored=True)
    found = results["tables"]["compas"]["results"]
    tried = on_page("lab.run", table, **{"lab-corner": "filter"})
    assert all(
        found["tries"]["switched_on"]["filter"][key] == tried[key] for key in ("gap", "error", "bound")
    )
    curve = on_page("lab_curves.run", table)["curves"]["third party"]
    assert found["curves"]["third party"]["10%"]["gap"] == curve["10"]["gap"]
    payload = pack_arrays(dictionaries.stand_ins(table))
    age = on_page("leak.run", table, payload=payload, **{"leak-hidden": "other-1"})["knowing_rows"]
    assert found["hidden"]["by_feature"]["Age"]["auc"] == age["auc"]
    flipped = on_page("defend.run", table)["levels"][2]
    assert all(
        found["defences"]["defences"]["flip 0.2"][key] == flipped[key] for key in ("auc", "gap", "error")
    )
    choices = [row["auc"] for row in found["rows"]["choice"].values()]
    assert choices == pytest.approx([0.397, 0.430, 0.468, 0.414, 0.594], abs=1e-3)


def test_unmoved_blocks_are_those_that_learning_never_touched():
    data = dicpf.load("crime", rounds=10)
    watched = findings.compute("learning", data)["round"]["10"]
    first_office = dataclasses.replace(data.table, office_rows=data.table.office_rows[:1])
    counted = findings.compute("blocks", dataclasses.replace(data, table=first_office))
    assert 0 < counted["passed_and_never_moved"] == watched["both"] < counted["passed"] == watched["passing"]


def test_the_ridge_finding_is_scikit_learns():
    data = dicpf.load("compas")
    table, errors = data.table, []
    columns = table.features @ data.study.blocks.atoms.T
    for shuffle in table.shuffles:
        train, test = np.split(shuffle, [table.train_rows])
        model = Ridge(1000).fit(columns[train], table.labels[train])
        flagged = model.predict(columns[test]) > np.quantile(model.predict(columns[train]), 0.9)
        errors.append((flagged != table.labels[test]).mean())
    found = findings.compute("penalty", data)
    assert found["all"]["ridge 1000"]["error"] == pytest.approx(np.mean(errors), abs=5e-4)
    assert found["passing"]["ridge 1000"]["error"] != pytest.approx(np.mean(errors), abs=5e-3)
