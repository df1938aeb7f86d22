"""The jobs and figures of "Watch an office learn", in CPython."""

import json
from collections import deque
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from sklearn.linear_model import orthogonal_mp

from dicpf.datasets import dictionaries, tables
from dicpf.errors import DicpfError
from dicpf.figures.chart import Axis
from dicpf.figures.learn import History, figures
from dicpf.figures.words import in_plain
from dicpf.office.dictionary import learn_offices
from dicpf.table import Wording, share_out
from dicpf.worker.jobs import find, message
from dicpf.worker.protocol import Request
from dicpf.worker.session import LEARNED_SETS, Session


def opened(table, built_in=None):
    session = Session()
    session.add("crime", table, dictionaries.for_table(table) if built_in is None else built_in)
    return session


def steps(session, job, **settings):
    named = {name.replace("_", "-"): value for name, value in settings.items()}
    return find(job)(Request(session, named))


def last(session, job, **settings):
    return deque(steps(session, job, **settings), 1)[0]


def small_table(offices=4, columns=23, seed=0):
    """Its first row is 0 throughout, and its names hold markup."""
    rng = np.random.default_rng(seed)
    features = rng.random((60 * offices, columns))
    features[0] = 0
    labels, group = rng.random((2, len(features))) < 0.4
    names = tuple(f"<b>{'long ' * index}{index}" for index in range(columns))
    return share_out("own", features, labels, group=group, columns=names, wording=Wording(), offices=offices)


def own(**shape):
    table = small_table(**shape)
    return opened(table, learn_offices(table.features, table.office_rows, 2, portable=True))


def test_the_counts_are_those_of_the_reference_dictionaries(authors, reference):
    session, rows = opened(authors), authors.office_rows[0]
    features, stored = authors.features[rows], np.load(reference / "dictionaries.npz")
    start = np.linalg.svd(features.T, full_matrices=False)[0]
    counts = []
    for rounds in 1, 10, 100:
        atoms = stored[f"round_{rounds}"][0]
        passes = np.abs(np.cov((features @ atoms).T, authors.group[rows])[-1, :-1]) <= 0.01
        unmoved = np.abs((atoms * start).sum(axis=0)) > 1 - 1e-12
        left = features.T - atoms @ orthogonal_mp(atoms, features.T, n_nonzero_coefs=9)
        update = last(session, "learn.run", learn_until=rounds)
        assert update.values["error"] == pytest.approx(np.linalg.norm(left) / np.linalg.norm(features))
        assert update.values["never_moved_passing"] == (passes & unmoved).sum()
        cells = np.array(update.figures["learn-bars"].table[1:])
        assert np.array_equal(cells[:, 2:] == "yes", np.column_stack([passes, ~unmoved]))
        counts.append(update.values["passing"])
    assert counts[0] == 85 > counts[1] > counts[2]


def test_the_bars_are_drawn_on_the_right_side_of_the_threshold(crime):
    update = last(opened(crime), "learn.run", learn_until=5)
    held, passing, unmoved = update.figures["learn-bars"].chart.marks[:3]
    assert max(passing.y) <= np.log10(0.01) <= min(held.y[1::4])
    assert len(passing.x) == 4 * update.values["passing"]
    assert len(unmoved.x) == 4 * update.values["never_moved"] > 0


def test_a_paused_lesson_goes_on_to_the_same_end_and_a_new_attempt_starts_again():
    paused = own()
    job = steps(paused, "learn.run", learn_until=9)
    deque(islice(job, 5), 0)
    job.close()
    assert last(paused, "learn.idle").values["round"] == 4
    resumed, straight = last(paused, "learn.run", learn_until=9), last(own(), "learn.run", learn_until=9)
    assert resumed.figures == straight.figures
    assert (resumed.values["rounds_run"], straight.values["rounds_run"]) == (5, 9)
    assert last(paused, "learn.run", learn_until=3).values["round"] == 3
    assert last(paused, "learn.idle", attempt=1).values["round"] == 0


@pytest.mark.parametrize("watched", [0, 3, 7, 9])
def test_every_office_learns_for_the_chosen_rounds_whatever_was_watched(watched):
    session = own()
    table = session.table("crime")
    if watched:
        last(session, "learn.run", learn_until=watched)
    shares = [update.progress for update in steps(session, "study.load", rounds=7)][:-1]
    assert shares == sorted(set(shares))
    assert len(shares) == 7 * (3 if watched == 7 else 4)
    expected = learn_offices(table.features, table.office_rows, 7, portable=True)
    assert np.array_equal(session.study("crime", 7).dictionaries, expected)
    assert not np.allclose(session.study("crime", 0).dictionaries, expected)
    assert len(list(steps(session, "study.load", rounds=7))) == 1


def test_only_a_few_learned_sets_are_kept_and_the_built_in_one_always():
    session = own()
    for rounds in range(1, 7):
        last(session, "study.load", rounds=rounds)
    assert [rounds for _, rounds in session.dictionaries] == [0, *range(7 - LEARNED_SETS, 7)]


def test_nothing_learned_on_one_file_is_used_for_the_next():
    session, other = own(), own(seed=1)
    last(session, "learn.run", learn_until=3)
    overtaken = steps(session, "study.load", rounds=3)
    next(overtaken)
    session.add("crime", other.table("crime"), other.dictionaries["crime", 0])
    with pytest.raises(DicpfError):
        deque(overtaken, 0)
    assert last(session, "study.load", rounds=3).values == last(other, "study.load", rounds=3).values
    assert last(session, "learn.idle").values["round"] == 0


@pytest.mark.parametrize("rounds", [-1, 1001])
def test_rounds_out_of_range_are_refused(rounds):
    for job, settings in ("study.load", {"rounds": rounds}), ("learn.run", {"learn_until": rounds}):
        with pytest.raises(DicpfError, match="1 to 1,000 rounds"):
            last(own(), job, **settings)


def test_a_row_is_rebuilt_as_scikit_learn_does_it(crime):
    session = opened(crime)
    atoms, row = session.dictionaries["crime", 0][0], crime.features[1499]
    for blocks in range(1, 10):
        update = last(session, "rebuild.idle", learn_row=1500, blocks=blocks)
        code = orthogonal_mp(atoms, row, n_nonzero_coefs=blocks)
        names, _, rebuilt = zip(*update.figures["rebuild-all"].table[1:], strict=True)
        assert names == crime.columns
        assert np.array(rebuilt, float) == pytest.approx(atoms @ code, abs=6e-4)
        picked = {int(cells[0]) - 1 for cells in update.figures["rebuild-named"].table[1:]}
        assert picked == set(np.flatnonzero(code))
        assert update.values["error"] == pytest.approx(
            np.linalg.norm(row - atoms @ code) / np.linalg.norm(row)
        )
    assert last(session, "rebuild.run", learn_row=1500).values == update.values


def test_rows_and_steps_beyond_the_ends_and_a_row_of_zeros():
    session = own()
    values = last(session, "rebuild.idle", learn_row=99_999, blocks=50).values
    assert (values["row"], values["blocks"]) == (240, 2)
    assert last(session, "rebuild.idle", learn_row=2, blocks=0).values["error"] == 1
    assert "nothing to rebuild" in last(session, "rebuild.idle").figures["rebuild-all"].finding


def test_the_reason_for_passing_is_given_only_where_the_data_bears_it_out(crime):
    def finding(session, **settings):
        update = last(session, "learn.run", learn_until=3, **settings)
        return in_plain(update.figures["learn-bars"].finding)

    assert finding(opened(crime)).endswith("the link is still weak.")
    assert finding(opened(crime), strictness=0).endswith("None of the unmoved blocks passes.")
    faint = History([0.5, 0.4], [np.zeros(2)] * 2, np.array([True, False]), np.array([0, 0.9]), 0.01)
    assert "a real link shows" in figures(faint, Axis(-4, 0), 10)["learn-bars"].finding


@pytest.mark.parametrize("name", ["crime", "credit", "compas", "income", "one column", "constant"])
def test_every_picture_can_be_sent_at_any_strictness(name):
    if name in tables.NAMES:
        session = opened(tables.load(name))
    else:
        table = small_table(offices=2, columns=1)
        table = replace(table, features=table.features ** (name != "constant"))
        session = opened(table, np.ones((2, 1, 1)))
    for strictness in "0", "0.01", "none":
        for job in "learn.idle", "learn.run", "rebuild.idle", "rebuild.run":
            for update in steps(session, job, strictness=strictness, learn_until=2, attempt=strictness):
                assert "undefined" not in json.dumps(message(update), allow_nan=False)
