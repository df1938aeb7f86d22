"""Bad input gets a sentence that names the cause, never another exception."""

import json
import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicpf.errors import DicpfError
from dicpf.files import Choices, describe, prepare, read

PROSE = b"Dear all,\nThe club will close on Monday.\nIt opens again in May.\nWe hope to see you.\nBye\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b",,\n,,\n", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"%PDF-1.7\n1,2,3\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"\.xls"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PK\x05\x06" + bytes(18), "zip archive"),
        (b'[\n{"a": 1, "b": 2},\n{"a": 3, "b": 4}\n]', "JSON"),
        (b"<!DOCTYPE html><p>a,b", "web page"),
        ("a,b\n1,2\n".encode("utf-16-le"), "no byte-order mark"),
        (PROSE, "no table"),
        (b"a\n1\n2\n", "no table"),
        (random.Random(0).randbytes(5001), "not text"),
        (b'a,b,c\n1,2,3\n4,"x,6\n7,8,9\n1,"y",3\n', "Line 3 has a quotation mark"),
        (b"a,b,c\n1,5,x,y\n2,x,y\n3,5,x,y\n", "more cells than column names in rows 2 and 4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_hold_no_table(data, cause):
    with pytest.raises(DicpfError, match=cause):
        read(data, "table.csv")


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"outcome": "renewd"}, "no column “renewd”. Did you mean “renewed”"),
        ({"leave_out": ["height"]}, "no column “height”. The columns are “âge”, "),
        ({"private": "Renewed"}, "cannot be both"),
        ({"private": "town"}, "Choose which values of “town” form the group. It has .*“Zürich”"),
        ({"private": "town", "group_values": ["Oslo"]}, "No row has “Oslo”"),
        ({"private": "town", "group_at_least": 3}, "no cut"),
        ({"private": "âge"}, "with a cut, such as at least"),
        ({"private": "âge", "group_at_least": "old"}, "must be a number"),
        ({"private": "âge", "group_at_least": 99}, "No row is in the group"),
        ({"private": "âge", "group_at_least": 68}, r"Only \d rows? (is|are) in the group"),
        ({"group_values": ["yes", "no"]}, "No row is outside the group"),
        ({"yes_values": [0, 1]}, "one class only"),
        ({"offices": 1}, "2 to 10 offices"),
        ({"offices": 11}, "2 to 10 offices"),
        ({"leave_out": ["âge", "income", "joined", "town", "owner"]}, "No column is left"),
    ],
)
def test_choices_that_cannot_work(choices, cause, rows, prepared):
    with pytest.raises(DicpfError, match=cause):
        prepared(rows, **choices)


@pytest.mark.parametrize(
    ("outcome", "cause"),
    [
        (lambda row: 0, "one class only"),
        (lambda row: "Yes", "one class only"),
        (lambda row: "", "the outcome, “renewed”, is blank"),
        (lambda row: row[5] == "no", "outcome is a copy of the private column"),
    ],
)
def test_outcomes_that_cannot_work(outcome, cause, rows, prepared):
    with pytest.raises(DicpfError, match=cause):
        prepared([rows[0]] + [[*row[:6], outcome(row)] for row in rows[1:]])


def test_fewer_rows_than_features_in_an_office(rows, prepared):
    assert prepared(rows[:73], offices=9).table.features.shape == (72, 8)
    with pytest.raises(DicpfError, match=r"7 each, for 8 features.*“town” \(4 features\).*at most 9 offices"):
        prepared(rows[:73], offices=10)


def test_a_header_row_with_nothing_below():
    with pytest.raises(DicpfError, match="no rows of data"):
        read(b"a,b,c\nd,e\n", "t", header_row=2)


def test_one_row_with_a_stray_separator_is_left_out(rows, prepared):
    rows[4].insert(1, 5)
    result = prepared(rows)
    assert len(result.table.labels) == 89
    assert "row 5: more cells" in result.notes[0].text


PIECES = [*'aé0123456789.,;:/-+e%()"\t\r\n \x00²', "yes", "inf", "1e308", "2024-", "1.234", "Total", "Jan"]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.tuples(st.integers(0, 700), st.lists(st.sampled_from(PIECES), max_size=6))),
    st.integers(0, 900),
)
def test_a_mangled_file_gives_a_sound_table_or_a_sentence(edits, lost):
    text = "x,when,s,y\n" + "".join(
        f"{n * n % 17}.5,2024-01-{n % 28 + 1},{n % 2},{n % 3 // 2}\n" for n in range(48)
    )
    for place, pieces in edits:
        text = text[:place] + "".join(pieces) + text[place + 1 :]
    with suppress(DicpfError):
        sheet = read(text[: len(text) - lost * (lost % 2)].encode(), "t")
        json.dumps(describe(sheet), allow_nan=False)
        features = prepare(sheet, Choices("y", "s")).table.features
        assert np.all((features >= 0) & (features <= 1))
