"""`dicpf audit` on tables where a careless audit would mislead; and the figures that are only cited."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import dicpf
from dicpf.cli import main
from dicpf.datasets import authors as authors_files
from dicpf.datasets.tables import cited
from dicpf.evaluation.luck import Luck
from dicpf.paths import DATA

FAULTS = Path(__file__).parent / "faults"


@pytest.mark.parametrize(
    ("file", "column", "auc"), [("middle_aged", "years_worked", 0.98), ("zip", "zip", 0.9)]
)
def test_a_column_that_gives_the_group_away_is_named(file, column, auc, capsys):
    assert main(["audit", str(FAULTS / f"{file}.csv"), "--label", "y", "--group", "s", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["one_feature_name"] == column
    assert result["one_feature"]["auc"] == pytest.approx(auc, abs=0.02)


def test_an_unsteady_attack_gets_a_range_and_is_put_down_to_luck():
    data = dicpf.from_file(DATA / "example.csv", label="renewed", group="student")
    results = [dicpf.audit(data, seed=seed) for seed in range(4)]
    for result in results:
        low, high = result.pattern_auc_range
        assert low <= result.pattern_auc <= high
        assert result.beats_luck is False
        assert result.luck["knowing_rows"]["as_good"] > 0
    assert max(np.ptp(result.pattern_auc_range) for result in results) > 0.1
    assert "no better than luck" in " ".join(results[0].remarks)


@pytest.mark.parametrize(
    ("aucs", "matched", "verdict"),
    [
        ([0.9, 0.95, 0.5], 0, "beats luck"),
        ([0.1, 0.05, 0.9], 0, "beats luck, but upside down"),
        ([0.75], 2, "may owe its score to luck"),
        ([0.6], 4, "does no better than luck"),
        ([np.nan], 5, "does no better than luck"),
    ],
)
def test_luck_counts_the_shuffles_that_stand_as_far_from_a_coin(aucs, matched, verdict):
    luck = Luck(np.array(aucs), np.array([0.2, 0.8, 0.4, 0.65, np.nan]))
    assert (luck.matched, luck.verdict) == (matched, verdict)


def test_the_only_stored_figures_are_cited_and_say_what_they_are_about():
    assert [path.name for path in DATA.glob("*.json")] == ["cited.json"]
    assert all(entry["about"] for entry in cited().values())


def test_cited_figures_are_those_of_the_authors_files(authors):
    quoted = cited()
    assert authors.labels[authors.tests].mean() == pytest.approx(
        quoted["flag_no_one_error"]["crime"], abs=5e-5
    )
    assert authors.group.sum() == quoted["crime_group"]["communities"]
    with zipfile.ZipFile(authors_files.locate().with_name("compas.zip")) as archive:
        compas = np.loadtxt(archive.open("compas/compas.csv"), delimiter=",")
    facts = quoted["authors_compas"]
    assert compas.shape == (facts["rows"], facts["columns"])
    assert np.abs(np.corrcoef(compas.T)[-1, :-1]).max() < facts["largest_label_correlation"]
