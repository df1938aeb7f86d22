"""However the clean table is saved, it gives the same result, or a question that names the cause."""

import csv
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicpf.errors import DicpfError
from dicpf.files import AmbiguityError, Choices, describe, from_columns, prepare, read


def respelled(rows, place, spell):
    return [rows[0]] + [[*row[:place], spell(row[place]), *row[place + 1 :]] for row in rows[1:]]


def continental(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def mixed_case(rows):
    styles = [str.upper, str.title, str.lower]
    return [[styles[n % 3](c) if isinstance(c, str) else c for c in row] for n, row in enumerate(rows)]


CHANGES = {
    "title": lambda rows: [["Members, 2024"], ["Exported:", "today"], [], *rows],
    "two header rows": lambda rows: [["About", "", "", "Home", "", "Status", ""], *rows],
    "units": lambda rows: [rows[0], ["years", "EUR", "", "", "", "", ""], *rows[1:]],
    "empty rows": lambda rows: [*rows[:9], [], [""] * 7, ["  "], *rows[9:], []],
    "repeated header": lambda rows: [*rows[:40], rows[0], *rows[40:]],
    "total and footnote": lambda rows: [*rows, ["Total", 99999, "", "", "", 40, 47], ["Source: made up"]],
    "margins": lambda rows: [["", *row, "", ""] for row in rows],
    "spaces": lambda rows: [[f" {cell}\xa0 " for cell in row] for row in rows],
    "control characters": lambda rows: [[f"{cell}\u200b\u202e" for cell in row] for row in rows],
    "case": mixed_case,
    "full stops": lambda rows: [*rows[:50], *([*r[:3], *(f"{c}." for c in r[3:6]), r[6]] for r in rows[50:])],
    "other spelling": lambda rows: respelled(rows, 3, lambda town: town[::-1]),
    "line breaks": lambda rows: respelled(rows, 3, lambda town: town.replace(" ", "\n")),
    "true and false": lambda rows: respelled(rows, 5, lambda answer: answer == "yes"),
    "row index": lambda rows: [[n - 1 if n else "", *row] for n, row in enumerate(rows)],
    "currency": lambda rows: respelled(rows, 1, lambda v: f"${v:,.2f}" if v > 0 else f"(${-v:,.2f})"),
    "units in cells": lambda rows: respelled(respelled(rows, 0, "{} years".format), 1, "{}kr".format),
    "decimal commas": lambda rows: respelled(rows, 1, continental),
    "full-width digits": lambda rows: respelled(
        rows, 0, lambda v: "".join(chr(ord(d) + 0xFEE0) for d in str(v))
    ),
    "day first": lambda rows: respelled(rows, 2, lambda day: f"{day:%d/%m/%Y}"),
    "month first": lambda rows: respelled(rows, 2, lambda day: f"{day:%m/%d/%y}"),
    "month names": lambda rows: respelled(rows, 2, lambda day: f"{day:%a, %B %d, %Y} 12:00 AM"),
    "time zone": lambda rows: respelled(rows, 2, lambda day: f"{day}T02:00:00+02:00"),
}


def assert_same(table, clean):
    np.testing.assert_array_equal(table.features, clean.features)
    np.testing.assert_array_equal(table.labels, clean.labels)
    np.testing.assert_array_equal(table.group, clean.group)


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_table_gives_the_clean_result(change, rows, prepared, as_csv, as_xlsx):
    clean, changed = prepared(rows).table, CHANGES[change](rows)
    for data in (as_csv(changed), as_csv(changed, delimiter=";"), as_xlsx(Members=changed)):
        assert_same(prepared(data).table, clean)


def test_a_changed_value_does_not(rows, prepared):
    clean = prepared(rows).table
    rows[5][0] += 1
    with pytest.raises(AssertionError):
        assert_same(prepared(rows).table, clean)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "dialect", [{"delimiter": "\t"}, {"delimiter": "|", "lineterminator": "\r"}, {"quoting": csv.QUOTE_ALL}]
)
def test_encodings_and_dialects(encoding, dialect, rows, prepared, as_csv):
    clean, table = prepared(rows).table, prepared(as_csv(rows, encoding, **dialect)).table
    assert_same(table, clean)
    assert table.columns == clean.columns


@pytest.mark.parametrize("word", ["°C", "≥5 ★★★", "±±± →", "it’s", "東京", "Москва", "😀"])
def test_symbols_never_make_utf_8_look_like_something_else(word):
    assert read(f"{word},b\n".encode() + f"{word}!,1\n".encode() * 50, "t").columns[0].name == word


def test_an_option_that_cannot_apply_is_refused(rows, as_csv, as_xlsx):
    with pytest.raises(DicpfError, match="has no sheets"):
        read(as_csv(rows), "t", sheet="Members")
    with pytest.raises(DicpfError, match="needs no encoding"):
        read(as_xlsx(Club=rows), "t", encoding="cp1251")
    with pytest.raises(DicpfError, match="no encoding “cyrilic”"):
        read(as_csv(rows), "t", encoding="cyrilic")
    assert read(as_csv(rows, "utf-8-sig"), "t", encoding="utf-8-sig").columns[0].name == "âge"


def test_a_name_lost_to_the_wrong_encoding_is_explained():
    sheet = read(("возраст,b\n" + "30,1\n40,0\n" * 20).encode("cp1251"), "t")
    with pytest.raises(DicpfError, match="Read as Western Windows text"):
        sheet.column("возраст")


def test_an_encoding_can_be_named(rows, as_csv):
    data = as_csv(respelled(rows, 3, lambda _: "Łódź"), "cp1250")
    assert read(data, "t", encoding="cp1250").column("town").labels == ("Łódź",)


def test_row_names_without_a_title(rows, prepared):
    shifted = [rows[0]] + [[n, *row] for n, row in enumerate(rows[1:], 1)]
    assert_same(prepared(shifted).table, prepared(rows).table)


def test_repeated_names_are_numbered(rows, as_csv):
    rows[0][:3] = ["a", "A", "a (2)"]
    assert [column.name for column in read(as_csv(rows), "t").columns[:3]] == ["a", "A (3)", "a (2)"]


@pytest.mark.parametrize(
    ("cells", "option", "readings"),
    [
        (["1.234", "950"], "decimal", {"point": 1.234, "comma": 1234}),
        (["1,234", "950"], "decimal", {"point": 1234, "comma": 1.234}),
        (["01/02/1970", "03/03/1970"], "dates", {"day-first": 31, "month-first": 1}),
    ],
)
def test_a_doubtful_value_is_asked_about(cells, option, readings, as_csv):
    data = as_csv([["x", "y"], *([cell, "a"] for cell in cells)], delimiter="\t")
    with pytest.raises(AmbiguityError, match=rf"“x”, “{cells[0]}” \(row 2\)") as raised:
        read(data, "t")
    assert (raised.value.option, raised.value.choices) == (option, tuple(readings))
    for choice, value in readings.items():
        assert read(data, "t", **{option: choice}).column("x").values[0] == value


def test_the_rest_of_the_file_settles_a_doubt(as_xlsx):
    sheet = read(b"x;y\n1.234;0,5\n950;2\n", "t")
    assert sheet.column("x").values.tolist() == [1234, 950]
    assert "“1.234” was read as 1234" in sheet.notes[0].text
    assert read(b"x,y\n1.234,a\n950,b\n", "t").column("x").values[0] == 1.234
    assert read(as_xlsx(S=[["x", "y"], [1.234, "0,5"], [950, "a"]]), "t").column("x").values[0] == 1.234


def test_several_sheets(rows, as_xlsx):
    notes = [["Read me"], ["Made up", "for", "tests"]]
    assert read(as_xlsx(Notes=notes, Empty=[], Members=rows), "t").sheet == "Members"
    data = as_xlsx(Notes=notes, Now=rows, Before=rows[:51])
    with pytest.raises(AmbiguityError, match="“Now” and “Before”") as raised:
        read(data, "t")
    assert raised.value.choices == ("Now", "Before")
    assert len(read(data, "t", sheet="before ").rows) == 50
    with pytest.raises(DicpfError, match=r"no sheet “Later”.*“Notes”, “Now” and “Before”"):
        read(data, "t", sheet="Later")


def test_a_missing_header_is_not_taken_from_the_data(rows, as_csv):
    with pytest.raises(AmbiguityError, match="Row 1 looks like data"):
        read(as_csv(rows[1:]), "t")
    assert read(as_csv([range(7), *rows[1:]]), "t", header_row=1).column("3").kind == "category"


def test_columns_in_memory_give_the_same_table(rows, prepared):
    import pandas as pd

    frame = pd.DataFrame(rows[1:], columns=rows[0])
    typed = frame.astype({"town": "category", "âge": "Int64", "joined": "datetime64[ns]"})
    for source in (frame, typed, frame.to_dict("list"), frame.to_records(index=False)):
        assert_same(prepare(from_columns(source), Choices("renewed", "student")).table, prepared(rows).table)


def test_a_matrix_stands_for_several_columns():
    sheet = from_columns({"x": np.array([[1.5, 2], [3, np.nan]]), "y": [None, True]})
    assert [column.name for column in sheet.columns] == ["x 1", "x 2", "y"]
    assert [row["cells"] for row in describe(sheet)["preview"]] == [["1.5", "2", ""], ["3", "", "True"]]
    with pytest.raises(DicpfError, match="differ in length"):
        from_columns({"x": [1, 2], "y": [1]})


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.floats(-1e300, 1e300), min_size=1), st.lists(st.dates(date(1000, 1, 1)), min_size=1))
def test_typed_values_survive_as_text(numbers, days):
    assert from_columns({"x": numbers}, decimal="comma").column("x").values.tolist() == numbers
    assert from_columns({"x": days}).column("x").values.tolist() == [
        (day - date(1970, 1, 1)).days for day in days
    ]
