"""What becomes a feature, what is left out, and what the user is told."""

import io
import json
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import StandardScaler, minmax_scale

from dicpf.files import describe, read
from dicpf.paths import DATA, ROOT


def with_column(rows, name, value):
    return [[*rows[0], name]] + [[*row, value(n, row)] for n, row in enumerate(rows[1:])]


def test_features_equal_pandas_and_scikit_learn(rows, prepared, as_csv):
    frame = pd.read_csv(io.BytesIO(as_csv(rows)), parse_dates=["joined"])
    expected = pd.get_dummies(frame, columns=["town"], prefix_sep=": ")
    expected = expected.assign(joined=frame.joined.astype("int64"), owner=frame.owner == "yes")
    result = prepared(rows, offices=4)
    table = result.table
    assert set(table.columns) == set(expected) - {"student", "renewed"}
    np.testing.assert_allclose(table.features, minmax_scale(expected[list(table.columns)]), atol=1e-12)
    assert table.labels.tolist() == (frame.renewed == 1).tolist()
    assert table.group.tolist() == (frame.student == "yes").tolist()
    assert table.office_rows.shape == (4, 16)  # shares of the 67 training rows
    assert (table.name, table.wording.group, table.wording.others) == ("own", "student: yes", "student: no")


@pytest.mark.parametrize(
    ("choices", "belongs", "words"),
    [
        ({"private": " ÂGE", "group_at_least": 40}, lambda row: row[0] >= 40, "âge: at least 40"),
        ({"private": "âge", "group_below": "40"}, lambda row: row[0] < 40, "âge: under 40"),
        (
            {"private": "joined", "group_at_least": "2023-01-01"},
            lambda row: row[2].year > 2022,
            "from 2023-01-01",
        ),
        ({"private": "town", "group_values": ["zürich", "A CORUÑA"]}, lambda row: row[3][0] in "ZA", " or "),
        ({"group_values": "No"}, lambda row: row[5] == "no", "student: no"),
        ({"group_values": [0]}, lambda row: row[5] == "no", "student: no"),
    ],
)
def test_ways_to_choose_the_group(choices, belongs, words, rows, prepared):
    table = prepared(rows, **choices).table
    assert table.group.tolist() == [belongs(row) for row in rows[1:]]
    assert words in table.wording.group
    private = choices.get("private", "student").strip().lower()
    assert table.wording.group.startswith(private) and table.wording.group in table.wording.private
    assert not any(name.startswith(private) for name in table.columns)


@pytest.mark.parametrize("values", [("no", "yes"), ("x" * 90 + "a", "x" * 90 + "b")])
def test_long_names_fit_a_chart_and_still_tell_the_sides_apart(values, rows, prepared):
    rows[0][5] = name = "Were you a student at any time during the last twelve months?"
    for row in rows[1:]:
        row[5] = values[row[5] == "yes"]
    wording = prepared(rows, private=name, group_values=values[1]).table.wording
    assert wording.group.startswith("Were you") and wording.group != wording.others
    assert max(len(wording.group), len(wording.others)) < 45


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (lambda n, row: row[5], "copy of the private column"),
        (lambda n, row: int(row[5] == "no"), "copy of the private column"),
        (lambda n, row: "ab"[n % 2] if row[5] == "yes" else "cde"[n % 3], "copy of the private column"),
        (lambda n, row: n / 7 - 100 * (row[5] == "yes"), "copy of the private column"),
        (lambda n, row: "no" if n < 2 else row[5], "copy of the private column"),
        (lambda n, row: row[5] if n % 3 else "", "copy of the private column"),
        (lambda n, row: row[0] if row[5] == "no" else "", "copy of the private column"),
        (lambda n, row: ["stayed", "left"][row[6]], "copy of the outcome"),
        (lambda n, row: 500 + n, "identifier"),
        (lambda n, row: f"person {n}", "identifier"),
        (lambda n, row: n / 7 if n % 4 == 0 else "", "more than half"),
        (lambda n, row: 7, "constant"),
        (lambda n, row: "", "blank in every row"),
    ],
)
def test_columns_that_are_left_out(value, reason, rows, prepared):
    result = prepared(with_column(rows, "extra", value))
    np.testing.assert_array_equal(result.table.features, prepared(rows).table.features)
    (note,) = (note for note in result.notes if note.kind == "dropped columns")
    assert note.columns == ("extra",)
    assert reason in note.text


@pytest.mark.parametrize(
    "value",
    [
        lambda n, row: row[5] if n % 5 else "no",  # only related
        lambda n, row: 20_000 + n * n * 7,  # whole and all different, as incomes are
        lambda n, row: "yes" if n % 4 == 0 else "",  # ticked or not
    ],
)
def test_columns_that_stay(value, rows, prepared):
    table = prepared(with_column(rows, "extra", value)).table
    assert table.columns[-1] == "extra"
    assert np.ptp(table.features[:, -1]) == 1


def test_the_rest_of_a_one_hot_private_column_is_left_out(rows, prepared):
    for place in range(3):
        rows = with_column(rows, f"band {place}", lambda n, row, place=place: int(n % 3 == place))
    assert prepared(rows).table.columns[-3:] == ("band 0", "band 1", "band 2")
    result = prepared(rows, private="band 0")
    assert result.table.columns[-1] == "student"
    assert result.notes[-1].columns == ("band 1", "band 2")


def test_the_user_has_the_last_word(rows, prepared):
    result = prepared(with_column(rows, "extra", lambda n, row: row[5]), keep=["Extra"], leave_out="town")
    assert result.table.columns == ("âge", "income", "joined", "owner", "extra")
    assert any("Kept column “extra”" in note.text and "private" in note.text for note in result.notes)


def test_dropped_rows_are_numbered_as_in_the_file(rows, prepared, as_xlsx):
    for index in (1, 2, 3, *range(10, 50, 2)):
        rows[index][6] = ""
    rows[60][5] = "N/A"
    saved = [["Title"], [], *rows]
    for source in (saved, as_xlsx(S=saved), as_xlsx(S=[[], [], *rows])):
        result = prepared(source)
        *_, outcome, private = (note for note in result.notes if note.kind == "dropped rows")
        assert outcome.rows == ((4, 6), *((row, row) for row in range(13, 53, 2)))
        assert "rows 4–6, 13," in outcome.text
        assert "and 9 more: the outcome, “renewed”, is blank" in outcome.text
        assert private.rows == ((63, 63),)
        assert len(result.table.labels) == 90 - 24


@pytest.mark.parametrize("cell", ["", "NaN", "inf", "-1e999", "1.7e308", "about 5", "#DIV/0!"])
def test_an_unusable_number_gets_the_median_and_a_note(cell, rows, prepared):
    incomes = [row[1] for row in rows[2:]]
    rows[1][1] = cell
    result = prepared(rows)
    np.testing.assert_allclose(result.table.features[:, 1], minmax_scale([np.median(incomes), *incomes]))
    assert [note.rows for note in result.notes if note.kind == "filled"] == [((2, 2),)]


def test_a_huge_number_is_pointed_out(rows, prepared):
    assert not any("look alike" in note.text for note in prepared(rows).notes)
    rows[7][1] = 1e200
    assert any("1e+200 in row 8" in note.text for note in prepared(rows).notes)


def test_names_stay_text_without_control_characters(rows, prepared):
    rows[0][:3] = ["<b>x</b>", "=1+1", "a\x1b\x00b\u202e\tc"]
    assert prepared(rows).table.columns[:3] == ("<b>x</b>", "=1+1", "ab c")


def test_the_description(rows, as_csv):
    rows[1][0] = ""
    sheet = read(as_csv(with_column(rows, "id", lambda n, row: n * 1000)), "club.csv")
    form = json.loads(json.dumps(describe(sheet), allow_nan=False))
    age, _, joined, town, _, student, _, identifier = form["columns"]
    assert (age["kind"], age["blanks"], age["identifier"], identifier["identifier"]) == (
        "number",
        1,
        False,
        True,
    )
    assert joined["range"]["low"] == str(min(row[2] for row in rows[1:]))
    counts = pd.Series([row[3] for row in rows[1:]]).value_counts().to_dict()
    assert {each["value"]: each["count"] for each in town["values"]} == counts
    assert student["default"] == ["yes"]
    assert form["preview"][1] == {"row": 3, "cells": [*map(str, rows[2]), "1000"]}


def test_the_example_is_its_scripts_and_partly_carries_the_group(prepared):
    data = (DATA / "example.csv").read_bytes()
    script = runpy.run_path(str(ROOT / "scripts" / "make_example.py"))
    assert data.decode().splitlines() == script["example_text"]().splitlines()
    result = prepared(data)
    assert [note.columns for note in result.notes] == [("member_id",)]
    features = StandardScaler().fit_transform(result.table.features)
    assert 0.8 < cross_val_score(LogisticRegression(), features, result.table.group).mean() < 0.97
