"""The reader's Python, without a browser: tasks and checks, steps, errors, plots and the notebook."""

import base64
import inspect
import json
from xml.etree import ElementTree

import nbclient
import nbformat
import numpy as np
import pytest

from dicpf import plain
from dicpf.builder.notebook import notebook
from dicpf.cells import check, plot
from dicpf.cells.interpreter import Interpreter
from dicpf.cells.listings import STEPS
from dicpf.cells.tasks import TASKS
from dicpf.datasets import dictionaries
from dicpf.errors import DicpfError
from dicpf.evaluation.study import Study
from dicpf.paths import ROOT
from dicpf.worker import cells, session
from dicpf.worker.protocol import Request

# What a student might well write, and the words of the case that must catch it.
MISTAKES = [
    ("gap", "return flags[s].mean() - flags[~s].mean()", "everyone else is flagged more"),
    ("gap", "return abs(flags[s].sum() - flags[~s].sum()) / len(s)", "the group is flagged more"),
    ("gap", "print(plain.gap(flags, s))", "is there a return?"),
    ("false_positive_rates", "return (flags & ~y)[s].mean(), (flags & ~y)[~s].mean()", "Case 1"),
    ("false_positive_rates", "return flags[~s & ~y].mean(), flags[s & ~y].mean()", "Case 1"),
    ("passes", "return np.cov(X @ d, s)[0, 1] <= rho", "a strong negative link"),
    ("passes", "return abs(np.cov(X @ d, s, ddof=0)[0, 1]) <= rho", "just over rho"),
    ("passes", "return abs(np.corrcoef(X @ d, s)[0, 1]) <= rho", "Case"),
    ("true_share", "return answers.mean() - q", "27% of the answers"),
    ("true_share", "return (answers.average() - q) / (1 - 2 * q)", "raised"),
    ("attack", "return X @ withheld.sum(axis=1)", "Its AUC is"),
    ("attack", "return np.linalg.svd(X - X.mean(axis=0), full_matrices=False).U[:, 0]", "Its AUC is"),
    ("fit", "w = np.linalg.lstsq(X, y - 0.5)[0]\nreturn lambda rows: rows @ w > 0", "Its gap is"),
    ("fit", "return lambda rows: np.arange(len(rows)) % 2 == 0", "Its error is"),
    ("fit", "return y", "not a function"),
]


def written(name, body):
    names = {"np": np, "plain": plain}
    exec(TASKS[name].code(body).rpartition("\n\n\n")[0], names)
    return names[name]


@pytest.fixture(scope="module")
def study(crime):
    return Study(crime, dictionaries.for_table(crime))


@pytest.fixture
def run(study):
    """Runs code as the page would, with the table passing through the demos' jobs."""
    demos, theirs = session.Session(), Interpreter()
    demos.add("crime", study.table, study.dictionaries)
    pieces = [update.values.get("piece", "") for update in cells.table(Request(demos, {}))]
    theirs.open(b"".join(map(base64.b64decode, pieces)))

    def run(code, strictness="0.01", **kind):
        settings = next(cells.settings(Request(demos, {"strictness": strictness}))).values
        return json.loads(theirs.run(json.dumps({"code": code, "settings": settings, **kind})))

    return run


def columns(result):
    """Yours and the page's, from a step's table."""
    return [[float(line.split()[at]) for line in result["value"].splitlines()[1:]] for at in (-2, -1)]


@pytest.mark.parametrize("name", TASKS)
def test_the_model_solution_always_passes_and_the_starter_never_does(name, run):
    task = TASKS[name]
    for seed in range(25):
        assert check(name, written(name, task.body), seed).passed
        assert not check(name, written(name, task.stub), seed).passed
    for code, passed in (task.solution, True), (task.starter, False):
        result = run(code, task=name, check=True)
        assert (result["passed"], result.get("error")) == (passed, None)


@pytest.mark.parametrize(("name", "body", "case"), MISTAKES)
def test_a_plausible_mistake_fails_and_is_told_which_case(name, body, case):
    for seed in range(5):
        outcome = check(name, written(name, body), seed)
        assert not outcome.passed
        assert case in outcome.text


def test_a_check_never_shows_the_same_inputs_twice_or_finds_an_earlier_function(run):
    seen = []
    for _ in range(2):
        check("gap", lambda flags, s: seen.append(flags))
    assert not np.array_equal(*seen)
    run(TASKS["gap"].solution)
    assert not run("", task="gap", check=True)["passed"]


def test_the_model_attacker_works_on_the_real_table_too(study):
    table, atoms, passing = study.table, study.blocks.atoms, study.blocks.passing(study.rho())
    scores = written("attack", TASKS["attack"].body)(table.features, atoms[passing].T, atoms[~passing].T)
    assert abs(np.mean(scores[table.group, None] > scores[~table.group]) - 0.5) > 0.4


@pytest.mark.parametrize("name", STEPS)
def test_a_step_is_the_real_source_and_runs(name, run):
    step = STEPS[name]
    assert all(piece in inspect.getsource(plain) for piece in step.source.split("\n\n\n"))
    yours, pages = columns(run(step.code, original=step.code))
    assert yours == pages
    assert np.isfinite(yours).all()


@pytest.mark.parametrize("strictness", ["0", "0.01", "none"])
def test_a_changed_filter_shows_its_counts_beside_the_panels(run, study, strictness):
    code, table, rho = STEPS["filter"].code, study.table, float(strictness.replace("none", "inf"))
    yours, pages = columns(run(code.replace("np.cov", "np.corrcoef"), strictness, original=code))
    assert pages == study.blocks.counts(rho)
    if strictness == "0.01":
        scores = [
            table.features[rows] @ D for rows, D in zip(table.office_rows, study.dictionaries, strict=True)
        ]
        links = [
            np.corrcoef(table.group[rows], one.T)[0, 1:]
            for rows, one in zip(table.office_rows, scores, strict=True)
        ]
        assert yours == [np.sum(np.abs(one) <= rho) for one in links] != pages


def test_free_cells_share_names_and_cannot_spoil_the_table_for_others(run, study):
    run("total = int(s.sum())\nX[:] = 0")
    assert run("total, float(X.max())")["value"] == f"({study.table.group.sum()}, 0.0)"
    assert run("float(X.max())", task="gap")["value"] == "1.0"


@pytest.mark.parametrize(
    ("code", "error"),
    [
        (
            "def half(x):\n    return plain.gap(x, None)\n\nhalf(y)",
            "Line 4:\n    half(y)\nLine 2, in half:\n    return plain.gap(x, None)\n"
            "AttributeError: 'NoneType' object has no attribute 'all'",
        ),
        ("assert 1 > 2, 'no'", "Line 1:\n    assert 1 > 2, 'no'\nAssertionError: no"),
        ("def f():\n    f()\nf()", "Line 3:\n    f()\nLine 2, in f:\n    f()\nRecursionError"),
        ("x = 1\nif x\n", "Line 2:\n    if x\n"),
        ("raise SystemExit(3)", "Line 1:\n    raise SystemExit(3)\nSystemExit: 3"),
        ("plot(X)", "Line 1:\n    plot(X)\nValueError: plot takes flat lists"),
    ],
)
def test_an_error_shows_only_the_readers_own_lines(run, code, error):
    assert run(code)["error"].startswith(error)


def test_a_histogram_has_each_groups_shares():
    values = np.array([0, 0, 0, 3, 3, np.nan])
    series = plot(values, by=[1, 0, 0, 0, 1, 1]).series
    assert [(heights[1], heights[-2]) for _, heights in series.values()] == [(2 / 3, 1 / 3), (0.5, 0.5)]


def test_a_plot_is_bounded_and_its_words_stay_text(run):
    (sketch,) = run("plot(np.arange(50_000), np.ones(50_000), x_title='<b>')")["plots"]
    drawn = next(cells.plot(Request(session.Session(), {"sketch": sketch}))).values["drawn"]
    assert drawn.count("<circle") == 2000
    assert "<b>" in ElementTree.fromstring(plot([1, 2], x_title="<b>")._repr_svg_()).itertext()
    for forged in {"<b>": [[1], [1]]}, {"all": [["<b>"], [1]]}, {"all": [[-1e308, 1e308], [0, 1]]}, None:
        with pytest.raises(DicpfError, match="could not be drawn"):
            next(cells.plot(Request(session.Session(), {"sketch": sketch | {"series": forged}})))


@pytest.mark.slow
@pytest.mark.parametrize(("solved", "mark"), [(False, "✗"), (True, "✓")])
def test_the_notebook_runs_in_jupyter(solved, mark, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "py"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    book = nbformat.reads(notebook(solved=solved).decode(), as_version=4)
    nbformat.validate(book)
    nbclient.execute(book)
    shown = {cell.source: cell.outputs[-1].get("data", {}) for cell in book.cells if cell.get("outputs")}
    assert [data["text/plain"][0] for code, data in shown.items() if code.startswith("check(")] == [
        mark
    ] * len(TASKS)
    assert any("image/svg+xml" in data for data in shown.values())
    assert all((task.solution in shown) == solved for task in TASKS.values())
