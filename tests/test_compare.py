"""`compare`, the page's two jobs that share its evaluation, and the paper's tables and figures remade."""

import csv
import io
import json
import re
import tracemalloc
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

import dicpf
from dicpf.builder import markup, notes
from dicpf.builder.assets import Assets
from dicpf.builder.deferred import Deferred
from dicpf.cli import main
from dicpf.evaluation.comparison import Contest, Point, agrees, best, contest
from dicpf.evaluation.frontiers import Curve
from dicpf.evaluation.measures import Scores
from dicpf.figures import methods, svg
from dicpf.figures.remade import FIGURES
from dicpf.methods import ELEVEN, named
from dicpf.paper import PRINTED, TABLES
from dicpf.progress import finish
from dicpf.research import findings
from dicpf.worker.jobs import find
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session

MACROS = ("n", "both", "figures", "command")  # of notes.html


def made_up(rows, width=4):
    rng = np.random.default_rng(0)
    group, features = rng.random(rows) < 0.4, rng.normal(size=(rows, width))
    features[:, 0] += 2 * group
    labels = features[:, :2].sum(axis=1) + rng.normal(size=rows) / 2 > 1
    return dicpf.from_arrays(features, labels, group=group, rounds=3)


def updates(job, data, **settings):
    session = Session()
    session.add("table", data.table, data.study.dictionaries)
    return list(find(job)(Request(session, {"table": "table"} | settings)))


def printed_by(capsys, *arguments):
    assert main(list(arguments)) == 0
    return capsys.readouterr().out


@pytest.fixture(scope="module")
def bundled():
    return dicpf.load("crime")


def test_a_curve_and_its_best_setting_are_those_of_a_literal_loop(capsys):
    result = json.loads(printed_by(capsys, "compare", "--data", "compas", "--methods", "frr", "--json"))
    table, found = dicpf.load("compas").table, []
    for order in table.shuffles[:20]:
        train, test = np.split(order, [table.train_rows])
        x, y, s = table.features[train], table.labels[train], table.group[train]
        delta, figures = x[s].mean(axis=0) - x[~s].mean(axis=0), []
        for point in result["methods"]["FRR"]:
            rows = np.vstack([x - x.mean(axis=0), (point["setting"] * len(x)) ** 0.5 * delta])
            weights = Ridge(1, fit_intercept=False).fit(rows, np.append(y - y.mean(), 0)).coef_
            flags = (table.features - x.mean(axis=0)) @ weights + y.mean() >= 0.5
            figures.append([measured(flags[part], table, part) for part in (train, test)])
        found.append(figures)
    training, test = np.array(found).transpose(2, 0, 1, 3)  # each is trials × settings × measures
    ours = [[point[key] for key in ("gap", "error", "flagged")] for point in result["methods"]["FRR"]]
    np.testing.assert_allclose(ours, test.mean(axis=0), atol=1e-9)
    chosen = np.where(training[..., 0] <= 0.05, training[..., 1], np.inf).argmin(axis=1)
    assert (training[..., 0] <= 0.05).any(axis=1).all() and result["trials"] == 20
    least = result["best"]["FRR"]["0.05"]
    assert [least["gap"], least["error"], least["flagged"]] == pytest.approx(
        test[range(20), chosen].mean(axis=0)
    )


def measured(flags, table, rows):
    group = table.group[rows]
    return abs(flags[group].mean() - flags[~group].mean()), (flags != table.labels[rows]).mean(), flags.mean()


def scores(gap, error):
    """100 rows a group. The flagged are all in the group and all right, and the misses all outside it."""
    counts = np.zeros((1, 2, 2, 2), dtype=int)
    counts[0, 1, 1, 1], counts[0, 0, 1, 0] = gap, 2 * error
    counts[0, :, 0, 0] = 100 - counts[0].sum(axis=(1, 2))
    return Scores(counts)


def test_test_rows_have_no_say_in_the_setting_and_a_trial_with_none_does_nothing():
    training = [{1: scores(9, 5), 2: scores(4, 10), 3: scores(1, 20)}, {1: scores(9, 5)}]
    test = [{1: scores(0, 0), 2: scores(8, 30), 3: scores(0, 1)}, {1: scores(0, 0)}]
    curve, nothing = Curve(test, training, [1, 2, 3], ""), Curve([{0: scores(0, 40)}] * 2, [], [0], "")
    *figures, settings = best(curve, 0.05, nothing)
    assert figures == pytest.approx([0.04, 0.35, 0.02]) and settings == [2, None]
    assert best(curve, 0.02, nothing).settings == [3, None]
    assert best(curve, 0.005, nothing) is None


def test_a_small_table_refuses_some_methods_and_the_rest_still_run():
    data = made_up(120, width=3)
    result = dicpf.compare(data, trials=2)
    assert list(result.methods) == list(TABLES["crime"])
    assert (
        {name for name, curve in result.methods.items() if not curve} == {"FKR", "DFKRR"} <= {*result.refused}
    )
    assert "200 training rows" in result.refused["FKR"] and result.best["FKR"] == {0.02: None, 0.05: None}
    assert [point.setting for point in result.methods["FPCA1"]] == [2, 1]
    json.dumps(result.to_dict(), allow_nan=False)
    last = updates("methods.run", data)[-1]
    assert "200 training rows" in last.figures["methods-rows"].finding
    assert last.values["points"]["FPCA2"]["setting"] == 2 and "FKR" not in last.values["points"]
    assert (
        "200 training rows" in updates("knob.run", data, method="DFKRR")[-1].figures["methods-knob"].finding
    )


def test_on_a_users_table_no_office_holds_a_test_row_and_z_sparse_is_what_run_gives():
    data = made_up(600)
    folds = finish(contest(data.study, 3, 0, data.rounds)).folds
    for table in (fold.study.table for fold in folds):
        assert not np.isin(table.office_rows, table.tests).any()
    assert len({fold.study.table.office_rows.tobytes() for fold in folds}) == 3
    run = dicpf.run(data, seed=4)
    result = dicpf.compare(data, methods="z-Sparse", trials=run.trials, seed=4)
    (usual,) = (point for point in result.methods["z-Sparse"] if point.setting == 1)
    assert (usual.gap, usual.error) == pytest.approx((run.gap, run.error)) and usual.flagged > 0
    assert result.yardsticks["ordinary"].error == pytest.approx(run.ordinary_error)
    assert result.yardsticks["do nothing"].error == pytest.approx(run.do_nothing_error)


def test_memory_is_linear_in_the_rows():
    def peak(rows):
        data = made_up(rows)
        field = finish(contest(data.study, 1, 0, data.rounds))
        tracemalloc.start()
        for method in ELEVEN:
            assert finish(Contest(field.folds, 0).curve(method, [method.knob.default], on_training=True))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(12_000) < min(3 * peak(4000), 9000**2 * 8 / 20)


@pytest.mark.slow
def test_the_page_streams_the_points_that_compare_gives(bundled):
    sent = updates("methods.run", bundled, seed=3)
    filled = [
        sum(bool(row[2]) for row in one.figures["methods-rows"].table[1:]) for one in sent if one.figures
    ]
    assert filled == list(range(1, 15))
    result = dicpf.compare(bundled, methods=["DFRR", "FRR"], trials=5, seed=3).to_dict()
    points = sent[-1].values["points"]
    assert {point["trials"] for point in points.values()} == {5}
    assert all(points[name] in curve for name, curve in result["methods"].items())
    assert all(points[name] == point for name, point in result["yardsticks"].items())
    traced = updates("knob.run", bundled, seed=3, method="DFRR")[-1]
    assert traced.values["points"] == result["methods"]["DFRR"]
    assert named("DFRR").words in traced.figures["methods-knob"].finding


@pytest.mark.parametrize(("name", "rings"), [("crime", 22), ("credit", 22), ("compas", 0), ("income", 0)])
def test_printed_points_show_only_on_the_papers_own_records(name, rings):
    figure = updates("methods.idle", dicpf.load(name))[-1].figures["methods-rows"]
    assert sum(mark.colour == "paper" and hasattr(mark, "hints") for mark in figure.chart.marks) == rings
    assert (methods.OTHER_RECORDS in figure.finding) == (name == "compas")


def test_every_format_holds_the_same_figures_and_the_plots_are_the_pages(capsys, tmp_path, bundled):
    command = ["compare", "--data", "crime", "--trials", "5", "--methods", "FPCA2", "FRR"]
    result = json.loads(printed_by(capsys, *command, "--json", "--plots", str(tmp_path / "new" / "plots")))
    rows = list(csv.DictReader(io.StringIO(printed_by(capsys, *command, "--csv"))))
    errors = [point["error"] for curve in result["methods"].values() for point in curve]
    assert [float(row["error"]) for row in rows if row["kind"] == "curve"] == errors
    least = result["best"]["FPCA2"]["0.05"]
    cells = [f"{least[key]:.4f}" for key in ("gap", "error", "flagged")]
    latex = printed_by(capsys, *command, "--latex").splitlines()
    assert any(line.startswith("FPCA2") and line.endswith(" & ".join(cells) + r" \\") for line in latex)
    assert {line.count("&") for line in latex[8:] if "&" in line} == {6}
    assert re.search(r"\nFPCA2 .*" + " +".join(cells), printed_by(capsys, *command))
    plots = {path.name: path.read_text(encoding="utf-8") for path in (tmp_path / "new" / "plots").iterdir()}
    assert plots.keys() == {"methods-rows.svg", "methods-knob-FPCA2.svg", "methods-knob-FRR.svg"}
    on_page = updates("knob.run", bundled, method="FRR")[-1].figures["methods-knob"]
    assert plots["methods-knob-FRR.svg"] == svg.file(on_page.chart, 340)
    assert all(ElementTree.fromstring(text).tag.endswith("svg") for text in plots.values())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", "--methods", "FFR"], "no method called 'FFR'"),
        (["compare", "--trials", "1"], "from 2 to 50"),
        (["compare", "--plots", __file__], "name of a folder"),
        (["reproduce", "--only", "figure4", "--plots", f"{__file__}/plots"], "name of a folder"),
        (["reproduce", "--only", "sweep", "--plots", "plots"], "has a plot"),
    ],
)
def test_a_slip_is_named_before_any_work(arguments, cause, capsys, monkeypatch):
    monkeypatch.setattr(dicpf.datasets.tables, "load", None)
    assert main(arguments) == 1
    assert cause in capsys.readouterr().err


def test_agreeing_takes_both_measures_and_both_sides_errors():
    paper = replace(PRINTED["crime"], gap=0.1, gap_deviation=0.03 * 50**0.5, error=0.2, error_deviation=0)
    assert agrees(Point(0, 0.199, 0.219, 0, 0.04, 0.01, 10), paper)
    assert not agrees(Point(0, 0.201, 0.2, 0, 0.04, 0.01, 10), paper)
    assert not agrees(Point(0, 0.1, 0.221, 0, 0.04, 0.01, 10), paper)


@pytest.fixture(scope="module")
def studies():
    return {name: dicpf.load(name).study for name in TABLES}


@pytest.fixture(scope="module")
def found(studies):
    return notes.remade(studies)


@pytest.mark.slow
def test_the_genetic_attack_is_a_coin_on_every_model_and_the_pattern_attack_is_not(found):
    attacked = found["figure2"]["genetic"]
    assert np.isnan(attacked["z-Sparse"]["accuracy"]) and attacked["z-Sparse"]["flagged"] == 0
    for name in "z-Sparse, released code", "DFRR", "ordinary", "random flags":
        assert attacked[name]["accuracy"] == pytest.approx(0.5, abs=0.02)
    assert attacked["ordinary"]["gap"] > 0.4 > 0.15 > attacked["random flags"]["gap"]
    assert found["figure2"]["over_that_line"] == []
    aucs = {name: row["auc"] for name, row in found["figure3"]["pattern"].items()}
    assert (
        aucs["filtered"] > 0.9 and np.isnan(aucs["unfiltered"]) and abs(aucs["shuffled column"] - 0.5) < 0.1
    )


@pytest.mark.slow
def test_figure_4_is_scikit_learns_lasso(found, studies):
    study, (penalty, row) = studies["crime"], list(found["figure4"]["penalty"].items())[2]
    table, figures = study.table, []
    columns = table.features @ study.blocks.sent_atoms(0.01).T
    for train, test in zip(study.splits.trains[:20], table.tests, strict=False):
        model = Lasso(float(penalty) / len(train), fit_intercept=False, max_iter=100_000, precompute=True)
        fitted = model.fit(columns[train], table.labels[train]).predict(columns)
        fixed = fitted[test] > np.quantile(fitted[train], 1 - table.labels.mean())
        own = measured(np.abs(fitted[test]) >= 0.5, table, test)
        figures.append([*own, measured(fixed, table, test)[0], np.count_nonzero(model.coef_) / 100])
    ours = [*(row[key] for key in ("gap", "error", "flagged", "fixed_share_gap")), row["nonzero"] / 100]
    assert ours == pytest.approx(np.mean(figures, axis=0), abs=0.005)


@pytest.mark.slow
def test_the_gap_rises_in_figures_4_and_5_and_not_for_a_shuffled_column(found, bundled):
    shuffled = np.random.default_rng(0).permutation(bundled.table.group)
    control = replace(bundled, table=replace(bundled.table, group=shuffled))
    for name in "figure4", "figure5":
        assert found[name]["gap_rises"] and found[name]["rises_at_a_fixed_share"]
        assert not findings.compute(name, control)["rises_at_a_fixed_share"]


@pytest.mark.slow
def test_the_notes_and_the_plots_show_what_reproduce_records(found, studies, capsys, tmp_path):
    command = ["reproduce", "--data", "crime", "--stored", "--json", "--plots", str(tmp_path)]
    record = json.loads(printed_by(capsys, *command, "--only", "methods", *FIGURES))
    rows = record["tables"]["crime"]["results"]["methods"]["methods"]
    assert rows == found["methods"]["crime"]["methods"]
    assert rows["FRR"]["printed_gap"] == 0.3062 and rows["FRR"]["agrees"] is False
    assert {row.get("agrees") for row in found["methods"]["compas"]["methods"].values()} == {None}
    for name, (_, height) in FIGURES.items():
        in_notes = notes.figures(found)[f"notes-{name}"].chart
        assert (tmp_path / f"crime-{name}.svg").read_text(encoding="utf-8") == svg.file(in_notes, height)
    assert (tmp_path / "crime-methods.svg").exists()


@pytest.mark.slow
def test_other_findings_change_the_notes_words(found, studies):
    def written(findings):
        macros = "".join(f"{{% macro {name}() %}}{{{{ varargs|length }}}}{{% endmacro %}}" for name in MACROS)
        source = '{% import "parts.html" as ui with context %}' + macros
        source += '{% include "sections/notes-remade.html" %}'
        given = {"remade": findings, "studies": studies, "paper": PRINTED, "computed": {}}
        given["deferred"] = Deferred(Assets())
        return markup.environment().from_string(source).render(given, idle=notes.figures(findings))

    other = found | {
        "figure2": found["figure2"] | {"over_that_line": ["DFRR"], "above_random_flags": ["DFRR"]},
        "figure3": found["figure3"] | {"genetic_finds_more_when_filtered": True},
        "figure4": found["figure4"] | {"gap_rises": False},
        "figure5": found["figure5"] | {"rises_at_a_fixed_share": False},
    }
    before, after = written(found), written(other)
    for claim in "does not agree on the second", "says nothing", "no such difference", "and still does":
        assert claim in before and claim not in after
