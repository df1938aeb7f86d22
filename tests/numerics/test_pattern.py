import ast
import inspect
from dataclasses import replace

import numpy as np
import pytest

from dicpf.attacks import baselines, likelihood, pattern
from dicpf.datasets import dictionaries
from dicpf.evaluation.ranking import auc, judge
from dicpf.numerics import whitening
from dicpf.numerics.whitening import whiten
from dicpf.office.blocks import examine

RHO = 0.01


class Setting:
    """A table with both sets of dictionaries, on which the offices can hide any column."""

    def __init__(self, table):
        self.table, self.whitening = table, whiten(table.features)
        self.learned, self.stand_ins = dictionaries.for_table(table), dictionaries.stand_ins(table)

    def attacks(self, hidden, rho=RHO, seed=0):
        blocks = examine(self.table.features, self.table.office_rows, self.learned, group=hidden)
        offices, held = self.table.office_rows.shape
        shared = rho, held, np.random.default_rng(seed)
        return (
            pattern.knowing_rows(self.whitening, blocks.atoms, blocks.passing(rho), *shared),
            pattern.from_released(self.whitening, blocks.sent_atoms(rho), self.stand_ins, offices, *shared),
        )

    def top_of(self, name):
        return baselines.top_share(self.table.features[:, self.table.columns.index(name)])


@pytest.fixture(scope="module")
def setting(crime):
    return Setting(crime)


def test_both_attackers_reach_their_targets_on_the_authors_files(authors):
    knowing, released = (
        judge(scores, group=authors.group) for scores in Setting(authors).attacks(authors.group)
    )
    assert knowing.auc >= 0.97
    assert released.auc >= 0.90
    assert min(knowing.accuracy, released.accuracy) > 1 - authors.group.mean()


def test_the_attack_follows_whichever_column_is_hidden(setting):
    hispanic = setting.top_of("Hispanic share of residents")
    income = setting.top_of("Typical (median) household income")
    for hidden, other in (hispanic, income), (income, hispanic):
        for scores in setting.attacks(hidden):
            assert auc(scores, group=hidden) > 0.95
            assert auc(scores, group=other) < 0.7


def test_twenty_shuffled_columns_are_not_found(setting):
    results = []
    for seed in range(20):
        hidden = np.random.default_rng(seed).permutation(setting.table.group)
        results.append([auc(scores, group=hidden) for scores in setting.attacks(hidden)])
    assert np.abs(np.array(results) - 0.5).max() < 0.12
    assert np.abs(np.median(results, axis=0) - 0.5).max() < 0.04


def test_hiding_the_larger_group_gives_a_reversed_ranking_that_is_left_reversed(setting):
    larger = ~setting.top_of("Hispanic share of residents")
    for scores in setting.attacks(larger):
        assert judge(scores, group=larger).auc < 0.5
        assert judge(scores, group=~larger).auc > 0.5


@pytest.mark.parametrize("rho", [0.0, 1.0, float("inf")])
def test_there_is_no_pattern_when_no_block_passes_or_all_do(setting, rho):
    assert setting.attacks(setting.table.group, rho) == (None, None)


def test_the_axes_signs_do_not_change_the_ranking(setting):
    """They differ between builds of LAPACK, and so between CPython and the browser."""
    hidden, turned = setting.top_of("Share aged 65 or older"), Setting(setting.table)
    signs = np.random.default_rng(0).choice([-1, 1], size=(len(turned.whitening.axes), 1))
    turned.whitening = replace(turned.whitening, axes=turned.whitening.axes * signs)
    np.testing.assert_allclose(turned.attacks(hidden), setting.attacks(hidden), atol=1e-8)


@pytest.mark.parametrize(("rows", "features", "offices"), [(400, 6, 2), (10_000, 30, 10)])
def test_other_shapes_with_a_constant_and_a_repeated_feature(rows, features, offices):
    rng = np.random.default_rng(0)
    table = rng.exponential(size=(rows, features)) / 10
    hidden = baselines.top_share(table[:, 2] + table[:, 3] / 2)
    table[:, 0], table[:, 1] = 0.3, table[:, 4]
    learned = np.linalg.qr(rng.normal(size=(offices, features, features)))[0]
    blocks = examine(table, np.arange(rows).reshape(offices, -1), learned, group=hidden)
    rho = np.median(np.abs(blocks.covariances))
    scores = pattern.knowing_rows(whiten(table), blocks.atoms, blocks.passing(rho), rho, rows // offices, rng)
    assert auc(scores, group=hidden) > 0.85


def test_no_parameter_or_import_can_carry_the_private_column():
    public = {"whitening", "rho", "rows_held", "rng", "noise", "constants"}
    assert set(inspect.signature(pattern.knowing_rows).parameters) == public | {"atoms", "sent"}
    assert set(inspect.signature(pattern.from_released).parameters) == public | {
        "released",
        "stand_ins",
        "offices",
    }
    assert list(inspect.signature(whiten).parameters) == ["features"]
    for module in pattern, likelihood, whitening:
        nodes = list(ast.walk(ast.parse(inspect.getsource(module))))
        names = {getattr(node, field, None) for node in nodes for field in ("name", "arg", "attr", "id")}
        assert not names & {"group", "Table", "Study", "Blocks", "examine"}


def test_whitening_gives_uncorrelated_columns_and_the_blocks_covariances():
    rng = np.random.default_rng(0)
    features = rng.random((200, 4)) @ rng.random((4, 6)) + 1
    white = whiten(features)
    columns = np.array([white.scores(unit) for unit in np.eye(4)])
    np.testing.assert_allclose(np.cov(columns), np.eye(4), atol=1e-8)
    atoms, hidden = rng.normal(size=(5, 6)), rng.random(200)
    expected = [np.cov(features @ atom, hidden)[0, 1] for atom in atoms]
    np.testing.assert_allclose(white.loadings(atoms) @ (columns @ hidden / 199), expected, atol=1e-10)


def test_the_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    if_passed = rng.choice([0.001, 0.25, 0.999], size=40)
    evidence = likelihood.Evidence(rng.normal(size=(40, 5)), if_passed, 1 - if_passed, rng.random(40), 0.7)
    points, blurs = rng.normal(size=(3, 5)), rng.uniform(0.1, 1, size=40)
    differences = [
        (evidence.surprise(points + step, blurs)[0] - evidence.surprise(points - step, blurs)[0]) / 2e-6
        for step in 1e-6 * np.eye(5)
    ]
    np.testing.assert_allclose(evidence.surprise(points, blurs)[1], np.transpose(differences), atol=1e-6)
