import re
from dataclasses import replace

import numpy as np
import pytest

from dicpf.datasets import dictionaries, tables
from dicpf.errors import DicpfError
from dicpf.office.dictionary import OWN_ROUNDS, learn_offices

FEATURES = np.random.default_rng(0).random((40, 6))
ROWS = np.arange(40).reshape(2, 20)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DICPF_CACHE_DIR", str(tmp_path))
    return tmp_path / "dictionaries"


@pytest.mark.parametrize("name", tables.NAMES)
def test_named_tables_need_no_learning(name, request, cache):
    table = request.getfixturevalue("authors") if name == "authors" else tables.load(name)
    offices, attacker = dictionaries.for_table(table), dictionaries.stand_ins(table)
    assert offices.shape == attacker.shape == (3, len(table.columns), len(table.columns))
    assert not np.allclose(offices, attacker)
    assert not cache.exists()


def test_the_stored_dictionaries_equal_the_authors(authors, reference):
    expected = np.load(reference / "dictionaries.npz")["round_1000"]
    np.testing.assert_allclose(dictionaries.for_table(authors), expected, rtol=0, atol=1e-8)


@pytest.mark.parametrize("source", [dictionaries.for_table, dictionaries.stand_ins])
def test_learning_again_gives_what_is_stored(source):
    table = tables.load("compas")
    stored, learned = source(table), source(table, relearn=True)
    signs = np.sign((stored * learned).sum(axis=1, keepdims=True))  # these depend on the build of LAPACK
    np.testing.assert_allclose(learned * signs, stored, rtol=0, atol=1e-8)


def test_new_inputs_are_learned_once_behind_a_bar(cache, capsys):
    first = dictionaries.obtain(FEATURES, ROWS, 3)
    np.testing.assert_array_equal(first, learn_offices(FEATURES, ROWS, 3))
    printed = capsys.readouterr()
    assert "6/6" in printed.err
    assert printed.out == ""
    np.testing.assert_array_equal(dictionaries.obtain(FEATURES, ROWS, 3), first)
    assert capsys.readouterr().err == ""
    dictionaries.obtain(FEATURES, ROWS, 3, relearn=True)
    assert "6/6" in capsys.readouterr().err
    assert len(list(cache.iterdir())) == 1


def test_the_name_follows_the_values_and_not_their_storage():
    name = dictionaries.file_name(FEATURES, ROWS, 3)
    assert name == dictionaries.file_name(np.asfortranarray(FEATURES.astype(">f8")), ROWS.astype("i4"), 3)
    assert name not in {
        dictionaries.file_name(np.nextafter(FEATURES, 2), ROWS, 3),
        dictionaries.file_name(FEATURES, ROWS[::-1], 3),
        dictionaries.file_name(FEATURES, ROWS.reshape(4, 10), 3),
        dictionaries.file_name(FEATURES, ROWS, 4),
    }


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:200],
        lambda data: data[:300] + bytes([data[300] ^ 1]) + data[301:],
    ],
    ids=["emptied", "cut short", "one bit"],
)
def test_a_corrupt_file_is_named(damage, cache):
    dictionaries.obtain(FEATURES, ROWS, 3)
    (path,) = cache.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(DicpfError, match=re.escape(f"{path} is corrupt")):
        dictionaries.obtain(FEATURES, ROWS, 3)


def test_a_cache_that_cannot_be_written_does_not_lose_the_result(cache, capsys):
    cache.write_text("a file where the folder should be")
    np.testing.assert_array_equal(dictionaries.obtain(FEATURES, ROWS, 3), learn_offices(FEATURES, ROWS, 3))
    assert "could not be kept" in capsys.readouterr().err


def test_a_users_table_gets_portable_signs_and_leaves_nothing_behind(crime, cache):
    table = replace(crime, name="own", features=FEATURES, office_rows=ROWS)
    expected = learn_offices(FEATURES, ROWS, OWN_ROUNDS, portable=True)
    np.testing.assert_array_equal(dictionaries.for_table(table), expected)
    assert not cache.exists()
