"""The story's later steps: what their figures say, each beside a case that must come out the other way."""

import json
from collections import deque
from dataclasses import replace

import numpy as np
import pytest

from dicpf.datasets import dictionaries, tables
from dicpf.figures import flips, sweep
from dicpf.messages import flip_chance
from dicpf.table import Wording, share_out
from dicpf.worker.jobs import find, message
from dicpf.worker.payloads import pack
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session


def opened(table, learned=None):
    session, name = Session(), "crime" if table.is_crime else table.name
    session.add(name, table, dictionaries.for_table(table) if learned is None else learned)

    def run(job, payload=None, **settings):
        (last,) = deque(find(job)(Request(session, {"table": name, **settings}, payload)), 1)
        json.dumps(message(last), allow_nan=False)
        return last

    return run


def shares(figure, column):
    return [float(row[column].rstrip("%")) / 100 for row in figure.table[1:]]


@pytest.fixture(scope="module")
def on_crime(crime):
    return opened(crime)


@pytest.fixture(scope="module")
def on_own():
    """Mostly yes, with a column that is always 0, so that the offices offer different numbers of blocks."""
    rng = np.random.default_rng(0)
    features = np.column_stack([rng.random((600, 5)), np.zeros(600)])
    group, labels = features[:, 0] > 0.6, features[:, 0] + features[:, 1] > 0.5
    table = share_out("own", features, labels, group=group, columns=tuple("abcdef"), wording=Wording())
    turned = np.linalg.qr(rng.normal(size=(6, 6))).Q
    return opened(table, np.array([np.eye(6), turned, np.eye(6)]))


def test_the_trained_dots_are_the_first_of_the_fifty_models(on_crime):
    for mode in "described", "released":
        figures = on_crime("train.run", mode=mode).figures
        (_, gap, error, flagged), strips = figures["train-dots"].table[1], figures["train-strips"]
        assert [readout.value for readout in strips.strips.readouts] == [gap, error]
        assert sum(int(row[3]) for row in strips.table[1:]) == int(flagged)
        beyond = [place >= strip.line for strip in strips.strips.strips for place in strip.places]
        assert any(beyond) == (mode == "released")


def test_a_looser_test_costs_accuracy_only_while_the_models_are_unfinished(on_crime):
    swept = on_crime("sweep.run")
    figures = on_crime("to_the_end.run", before=swept.values).figures
    stopped, finished = shares(swept.figures["sweep-curves"], 3), shares(figures["sweep-finished"], 3)
    assert stopped[-1] > stopped[0] + 0.2
    assert finished[-1] < finished[0]
    assert figures["sweep-finished"].finding.startswith(sweep.NO_COST)
    assert figures["sweep-finished"].chart.y == swept.figures["sweep-curves"].chart.y
    both, test, caution, neither = shares(figures["sweep-squares"], 1)
    assert both < 0.01 < 0.1 < caution < 0.4 < min(test, neither)


def test_a_climb_on_the_way_is_not_called_free_because_the_ends_fall():
    on_compas = opened(tables.load("compas"))
    figure = on_compas("to_the_end.run", before=on_compas("sweep.run").values).figures["sweep-finished"]
    errors = shares(figure, 3)
    assert errors[-1] < errors[0] < max(errors) - 0.02
    assert figure.finding.startswith(sweep.CLIMBS)


def test_the_pattern_attack_finds_the_group_but_not_a_shuffled_one(crime, on_crime):
    def found(run):
        _, (_, members, picked), _ = run("pattern.run").figures["attack-strips"].table
        return int(picked) / int(members)

    shuffled = replace(crime, group=np.random.default_rng(1).permutation(crime.group))
    assert found(opened(shuffled, dictionaries.for_table(crime))) < 0.3 < 0.6 < found(on_crime)


def test_with_no_pattern_the_dots_stay_unsorted(on_crime):
    figure = on_crime("pattern.run", strictness="none").figures["attack-strips"]
    assert figure.strips == on_crime("attack.idle").figures["attack-strips"].strips


def test_dragging_right_only_adds_flips_at_the_share_named(on_crime):
    tables_by_stop = [
        shown["repair-answers"]["table"] for shown in on_crime("flips.idle").values["details"].values()
    ]
    flipped = [{row for row, true, sent in table[1:] if true != sent} for table in tables_by_stop]
    assert flipped == sorted(flipped)
    assert flipped[0] < flipped[-1]
    assert [round(100 * flip_chance(epsilon)) for epsilon in flips.FLIPS.values()] == [
        2,
        5,
        12,
        18,
        27,
        38,
        44,
    ]


def test_any_table_ends_on_income_where_parity_is_cheap(on_own):
    income = tables.load("income")
    last = on_own(
        "repair.finish", pack(income, dictionaries.for_table(income)), before=on_own("repair.run").values
    )
    nothing, ordinary, finished, coins = (
        last.values[name] for name in ("do_nothing", "ordinary", "finished", "coins")
    )
    assert coins["gap"] < 0.03 < finished["gap"] < 0.15 < ordinary["gap"]
    assert ordinary["error"] < coins["error"] < ordinary["error"] + 0.035 < nothing["error"]
    assert sum(low <= truth <= high for low, high, truth in coins["guesses"]) >= 17
    assert [len(last.figures[name].table) for name in ("repair-board", "income-board")] == [6, 6]


def test_answers_too_noisy_to_use_are_counted_and_never_pass_for_a_repair(on_crime):
    clear, noisy = (on_crime("repair.run", flipped=stop).values["coins"]["statuses"] for stop in ("2", "44"))
    assert sum(noisy.values()) == sum(clear.values()) == 20
    assert noisy["no gap shown"] + noisy["refused"] > 10
    assert clear["no gap shown"] + clear["refused"] == 0


def test_every_bar_of_a_readers_table_has_its_dots(on_own):
    bars = on_own("study.load").values["filter"]["bars"]
    assert (
        [len(office) for office in on_own("filter.idle").values["details"]] == [*map(len, bars)] == [5, 6, 5]
    )
    for job in "problem.idle", "train.run", "flips.idle", "pattern.run":
        assert on_own(job).figures
    squares = on_own("to_the_end.run", before=on_own("sweep.run").values).figures["sweep-squares"]
    assert len(squares.table) == 5
