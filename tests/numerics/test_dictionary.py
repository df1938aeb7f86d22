import sys
from itertools import islice

import numpy as np
import pytest

from dicpf import plain
from dicpf.errors import DicpfError
from dicpf.evaluation.learning import learning, never_moved
from dicpf.numerics.singular import leading_direction, nudged, principal_directions
from dicpf.office import blocks
from dicpf.office.dictionary import each_round, learn, learn_offices, settle
from dicpf.office.pursuit import pursue, rebuild
from dicpf.progress import finish

IN_BROWSER = sys.platform == "emscripten"
STOPS = [0.001, 0.002, 0.003, 0.005, 0.0075, 0.01, 0.015, 0.02, 0.03, 0.05, 0.075, 0.1, np.inf]
COUNTS = [46, 48, 54, 66, 71, 76, 92, 103, 135, 184, 244, 272, 297]


def one_hot(rows, *levels):
    """Evenly filled categories, shuffled without a generator so that every platform has the same table."""
    places = np.arange(1, rows + 1)
    return np.hstack([np.eye(count)[np.sin(count * places**2).argsort() % count] for count in levels])


def uniform(rows, features):
    return np.random.default_rng(0).random((rows, features))


AWKWARD = {
    "one-hot": one_hot(120, 2, 3, 5, 8, 12),
    "tied singular values": one_hot(45, 6, 3),
    "one category a row": one_hot(100, 25),
    "duplicate rows": np.tile(uniform(12, 30), (10, 1)),
    "duplicate columns": np.tile(uniform(100, 12), 2),
    "rows of zeros": np.vstack([uniform(60, 20), np.zeros((40, 20))]),
    "only zeros": np.zeros((30, 20)),
    "one feature": uniform(10, 1),
    "square": uniform(20, 20),
    "large values": uniform(100, 30) * 1e9,
}


@pytest.mark.parametrize(
    "rounds", [1, 10, 100] if IN_BROWSER else [1, 10, 100, pytest.param(1000, marks=pytest.mark.slow)]
)
def test_dictionaries_equal_the_authors(authors, reference, rounds):
    expected = np.load(reference / "dictionaries.npz")[f"round_{rounds}"]
    learned = learn_offices(authors.features, authors.office_rows, rounds)
    if IN_BROWSER:  # its LAPACK chooses other signs
        learned *= np.sign((learned * expected).sum(axis=1, keepdims=True))
    np.testing.assert_allclose(learned, expected, rtol=0, atol=1e-8)
    if rounds == 1000:
        tested = blocks.examine(authors.features, authors.office_rows, learned, group=authors.group)
        assert tested.counts(0.01) == [24, 27, 25]
        assert [sum(tested.counts(rho)) for rho in STOPS] == COUNTS


@pytest.mark.parametrize(("features", "rounds"), [(2, 4), (9, 0), (21, 3), (40, 2)])
def test_learning_equals_the_plain_learning_signs_included(features, rounds):
    rows = uniform(4 * features, features)
    np.testing.assert_allclose(learn(rows, rounds), plain.learn(rows, rounds), rtol=0, atol=1e-7)


def test_watching_gives_every_round_of_learning():
    rows = uniform(150, 20)
    rounds = list(islice(each_round(rows), 6))
    assert [each.number for each in rounds] == [0, 1, 2, 3, 4, 5]
    for each in rounds:
        np.testing.assert_array_equal(each.dictionary, learn(rows, each.number, portable=True))
        np.testing.assert_array_equal(settle(each), learn(rows, each.number))
        np.testing.assert_array_equal(np.abs(settle(each)), np.abs(each.dictionary))
        errors = [rebuild(row, each.dictionary)[-1].error for row in rows]
        assert each.error == pytest.approx(np.linalg.norm(errors))
    assert rounds[-1].error < rounds[0].error


def test_never_moved_marks_the_atoms_that_are_at_their_start():
    start, *_, end = islice(each_round(uniform(150, 20) * 0.7 ** np.arange(20)), 6)
    unmoved = never_moved(start.dictionary, settle(end))
    assert 0 < unmoved.sum() < 20
    np.testing.assert_array_equal(unmoved, (end.dictionary == start.dictionary).all(axis=0))


def test_an_exact_fit_ends_the_learning_but_rounds_keep_their_numbers():
    *_, last = islice(each_round(np.diag([3.0, 2.0, 1.0])), 4)
    assert last.number == 3
    assert last.error < 1e-6
    assert never_moved(np.eye(3), last.dictionary).all()


def test_progress_counts_each_round_of_each_office():
    task, shares = (uniform(40, 5), np.arange(40).reshape(2, 20), 3), []
    learned = finish(learning(*task, portable=False), shares.append)
    assert shares == pytest.approx(np.arange(1, 7) / 6)
    np.testing.assert_array_equal(learned, learn_offices(*task))


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_give_unit_atoms_that_rounding_does_not_change(name):
    rows = AWKWARD[name]
    np.testing.assert_allclose(np.linalg.norm(learn(rows, 5), axis=0), 1)
    # Reversing the rows changes the rounding and LAPACK's choices, as another machine would.
    forwards, backwards = (learn(table, 10, portable=True) for table in (rows, rows[::-1]))
    np.testing.assert_allclose(forwards, backwards, rtol=0, atol=1e-8)


def test_the_start_is_a_singular_basis_that_row_order_does_not_change():
    rows = AWKWARD["one-hot"]
    directions = principal_directions(rows)
    np.testing.assert_allclose(directions @ directions.T, np.eye(30), atol=1e-12)
    values = np.linalg.svd(rows, compute_uv=False)
    np.testing.assert_allclose(np.linalg.norm(rows @ directions.T, axis=0), values, atol=1e-10)
    np.testing.assert_allclose(principal_directions(rows[::-1]), directions, atol=1e-10)
    assert not np.allclose(np.abs(np.linalg.svd(rows)[2]), np.abs(np.linalg.svd(rows[::-1])[2]))


def test_a_nudge_frees_power_iteration_from_a_weaker_direction():
    rows = np.diag([1.0, 0.9, 0.1])
    assert abs(leading_direction(rows, np.eye(3)[1])[1]) == pytest.approx(1)
    assert abs(leading_direction(rows, nudged(np.eye(3))[1])[0]) == pytest.approx(1)


@pytest.mark.parametrize(("values", "expected"), [([1, 0.999, 0], [-1, 0, 0]), ([0, 0, 0], [-0.6, 0.8, 0])])
def test_power_iteration_copes_when_no_direction_stands_out(values, expected):
    found = leading_direction(np.diag(values).astype(float), np.array([-0.6, 0.8, 0]))
    np.testing.assert_allclose(found, expected, atol=1e-12)


def test_rebuilding_a_row_equals_the_plain_pursuit_at_every_step():
    rows = uniform(200, 50)
    dictionary, row = learn(rows, 2, portable=True), rows[0]
    steps = rebuild(row, dictionary)
    assert len(steps) == 5
    for count, step in enumerate(steps, 1):
        weights = plain.pursue(row, dictionary, count)
        assert step.atoms.tolist() == steps[-1].atoms[:count].tolist()
        np.testing.assert_allclose(step.coefficients, weights[step.atoms], atol=1e-12)
        np.testing.assert_allclose(step.rebuilt, dictionary @ weights, atol=1e-12)
        assert step.error == pytest.approx(np.linalg.norm(row - dictionary @ weights))


def test_rebuilding_stops_when_nothing_is_left():
    dictionary = learn(uniform(200, 50), 2, portable=True)
    assert [step.atoms.tolist() for step in rebuild(3 * dictionary[:, 7], dictionary)] == [[7]]
    assert rebuild(np.zeros(50), dictionary) == []


@pytest.mark.parametrize(("second", "used"), [(0.0, 1), (0.01, 2)])
def test_a_row_stops_at_an_atom_that_is_square_to_it(second, used):
    atoms = np.array([[0.6, 0.8], [0.0, 1.0]])
    assert np.count_nonzero(pursue(np.array([[1.0, second]]), atoms, 2).coefficients) == used
    assert np.count_nonzero(plain.pursue(np.array([1.0, second]), atoms.T, 2)) == used


def test_the_first_atom_wins_a_tie():
    assert pursue(np.array([[1.0, 1.0 + 1e-14]]), np.eye(2), 1).picks.tolist() == [[0]]
    assert pursue(np.array([[1.0, 1.0 + 1e-9]]), np.eye(2), 1).picks.tolist() == [[1]]


@pytest.mark.parametrize(
    ("rows", "rounds", "cause"),
    [
        (np.ones((3, 5)), 1, r"fewer rows \(3\) than features \(5\)"),
        (np.ones((3, 0)), 1, "at least one feature"),
        (np.ones(3), 1, "rows by features"),
        (np.full((3, 2), np.nan), 1, "blank or infinite"),
        (np.full((3, 2), -1e12), 1, "Rescale"),
        (np.ones((3, 2)), -1, "rounds"),
    ],
)
def test_bad_input_is_named(rows, rounds, cause):
    with pytest.raises(DicpfError, match=cause):
        learn(rows, rounds)
