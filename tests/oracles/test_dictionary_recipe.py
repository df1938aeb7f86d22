import runpy
import tracemalloc
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import orthogonal_mp

from dicpf.office import pursuit
from dicpf.office.dictionary import each_round, learn
from dicpf.paths import ROOT

recipe = runpy.run_path(str(ROOT / "bench" / "authors_recipe.py"))["learn"]
seeds = st.integers(0, 2**32 - 1)


def test_the_recipe_gives_the_authors_dictionary(authors, reference):
    expected = np.load(reference / "dictionaries.npz")["round_1"][0]
    np.testing.assert_allclose(recipe(authors.features[authors.office_rows[0]], 1), expected, atol=1e-10)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(seeds, st.integers(2, 40), st.integers(0, 4))
def test_learning_equals_the_recipe_signs_included(seed, features, rounds):
    rows = np.random.default_rng(seed).random((4 * features, features))
    np.testing.assert_allclose(learn(rows, rounds), recipe(rows, rounds), rtol=0, atol=1e-7)


def test_an_atom_that_falls_out_of_use_keeps_the_sign_of_its_last_round():
    rows = np.random.default_rng(8).random((20, 10)) ** 6
    *_, last = islice(each_round(rows), 7)
    assert len({id(atoms) for atoms in last.origins.values()}) > 1, "every atom stayed in use"
    np.testing.assert_allclose(learn(rows, 6), recipe(rows, 6), rtol=0, atol=1e-7)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(seeds, st.integers(1, 8), st.sampled_from([1, 500, 10**6]))
def test_pursuit_equals_scikit_learn_in_batches_of_any_size(seed, steps, batch_values):
    rng = np.random.default_rng(seed)
    rows, atoms = rng.normal(size=(23, 12)), rng.normal(size=(15, 12))
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pursuit, "BATCH_VALUES", batch_values)
        code = pursuit.pursue(rows, atoms, steps)
    expected = orthogonal_mp(atoms.T, rows.T, n_nonzero_coefs=steps).T
    np.testing.assert_allclose(code.coefficients, np.take_along_axis(expected, code.picks, 1), atol=1e-10)
    np.testing.assert_allclose(code.residual, rows - expected @ atoms, atol=1e-10)


def test_memory_is_a_few_copies_of_the_table():
    rows = np.random.default_rng(0).random((10_000, 100))
    tracemalloc.start()
    try:
        learn(rows, 1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * rows.nbytes
