"""The plain statement of the method, against the authors' own output. Other tests lean on it."""

import ast
import inspect
import json
from types import SimpleNamespace

import numpy as np
import pytest

from dicpf import plain


def test_it_imports_only_numpy():
    tree = ast.walk(ast.parse(inspect.getsource(plain)))
    imports = [node for node in tree if isinstance(node, ast.Import | ast.ImportFrom)]
    assert {getattr(node, "module", node.names[0].name).split(".")[0] for node in imports} == {"numpy"}


@pytest.mark.slow_in_wasm
def test_it_learns_the_authors_dictionary(authors, reference):
    expected = np.load(reference / "dictionaries.npz")["round_1"][0]
    np.testing.assert_allclose(plain.learn(authors.features[authors.office_rows[0]], 1), expected, atol=1e-10)


@pytest.mark.parametrize("index", range(5))
def test_it_filters_trains_and_scores_as_the_authors_do(authors, reference, index):
    X, y, s = authors.features, authors.labels, authors.group
    offices = zip(np.load(reference / "dictionaries.npz")["round_1000"], authors.office_rows, strict=True)
    sent = [plain.filter_atoms(D, X[held], s[held], 0.01) for D, held in offices]
    assert [atoms.shape[1] for atoms in sent] == [24, 27, 25]

    trial, W = json.loads((reference / "learner_trials.json").read_text())[index], np.hstack(sent)
    draws = iter(trial["draws"] if trial["mode"] == "described" else trial["draws"][:1])
    recorded = SimpleNamespace(random=lambda _: np.array(trial["start"]), integers=lambda _: next(draws, 0))
    training, test = np.split(authors.shuffles[trial["shuffle"]], [authors.train_rows])
    beta = plain.train(W, X[training], y[training], trial["penalty"], recorded)
    np.testing.assert_allclose(beta, trial["coefficients"], rtol=0, atol=1e-10)
    scores = plain.score(plain.predict(W, beta, X[test]), y[test], s[test])
    assert scores == pytest.approx({"gap": trial["gap"], "error": trial["error"]}, abs=1e-10)


def test_the_whole_method_narrows_a_gap_that_stays_without_the_filter():
    rng = np.random.default_rng(0)
    s, merit = rng.random((2, 800)) < 0.5
    X = np.column_stack([s & ~merit, merit]) + 0.01 * rng.random((800, 2))
    filtered, unfiltered, nothing = (plain.run(X, s | merit, s, rng, rho, 1, 2) for rho in (0.07, 1, 0))
    assert filtered["gap"] < 0.15 < 0.35 < unfiltered["gap"]
    assert unfiltered["error"] == 0 < filtered["error"] < 0.35
    assert filtered["privacy_loss"] == pytest.approx(0.5, abs=0.06)
    assert nothing["gap"] == 0
    assert np.isnan(nothing["privacy_loss"])
