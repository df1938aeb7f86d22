"""Files as they are published, exported and typed, each against pandas or a cleaner copy."""

import io
import subprocess
from datetime import timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.preprocessing import minmax_scale

import dicpf
from dicpf.errors import DicpfError
from dicpf.files import Choices, describe, from_columns, prepare, read

FAULTS = Path(__file__).parents[1] / "faults"


def opened(name, label="y", group="s", **options):
    return dicpf.from_file(FAULTS / name, label=label, group=group, **options)


def frame_of(name, **options):
    return pd.read_csv(FAULTS / name, **options)


def from_frame(frame, **options):
    return dicpf.from_frame(frame, **{"label": "y", "group": "s"} | options)


def assert_same(data, clean):
    for part in "features", "labels", "group":
        np.testing.assert_allclose(getattr(data.table, part), getattr(clean.table, part), atol=1e-12)


def test_no_header_and_spaces_give_the_clean_table():
    clean, bare = opened("clean.csv"), opened("no_header.csv", "Column 6", "column 5", no_header=True)
    assert_same(bare, clean)
    assert (bare.table.columns[0], bare.notes) == ("Column 1", ())
    assert_same(opened("spaces.txt"), clean)
    with pytest.raises(DicpfError, match="not both"):
        opened("no_header.csv", no_header=True, header_row=1)


@pytest.mark.parametrize(
    "line", [lambda c: "  " + "   ".join(c) + " ", lambda c: " ".join(c).replace(".", ","), ", ".join]
)
def test_padded_columns_and_decimal_commas(line, tmp_path):
    rows = [text.split(",") for text in (FAULTS / "clean.csv").read_text().splitlines()]
    (tmp_path / "t.data").write_text("\n".join(map(line, rows)))
    assert_same(opened(tmp_path / "t.data"), opened("clean.csv"))


@pytest.mark.parametrize("value", ["NA", "EU"])
def test_na_among_regions_is_a_region(value):
    data = opened("region_na.csv", group_values=value)
    assert data.table.group.tolist() == (frame_of("region_na.csv", na_filter=False).s == value).tolist()
    assert "“NA”" in data.notes[0]


def test_na_elsewhere_is_a_blank_that_is_named_and_can_be_overruled():
    frame = frame_of("region_na.csv", na_filter=False)
    known = (frame.s != "NA").sum()
    assert len(from_frame(frame, group_values="EU", blank="NA").table.labels) == known
    frame = frame.replace({"EU": "F", "APAC": "M"})
    data = from_frame(frame, group_values="F")
    assert len(data.table.labels) == known and "“NA”" in data.notes[0]
    assert from_frame(frame, group_values="NA").table.group.tolist() == (frame.s == "NA").tolist()
    assert len(from_frame(frame, group_values="F", not_blank=["NA"]).table.labels) == len(frame)


def test_a_code_for_not_known_is_no_age():
    ages, data = frame_of("age_999.csv").age, opened("age_999.csv", group="age", group_below=25)
    assert data.table.group.tolist() == (ages[ages > 0] < 25).tolist()
    assert "“-999”" in data.notes[0]
    insisted = opened("age_999.csv", group="age", group_below=25, not_blank=[-999])
    assert insisted.table.group.sum() == (ages < 25).sum()


def test_a_code_in_a_feature_is_a_blank():
    assert_same(opened("feature_999.csv"), from_frame(frame_of("feature_999.csv").replace(-999, np.nan)))


@pytest.mark.parametrize(
    ("usual", "odd", "is_code"),
    [
        (range(18, 80), [-1] * 5, True),
        (range(18, 80), [998, 999, 999], True),
        (range(1950, 2000), [0] * 5, True),
        (range(0, 90_000, 700), [-999] * 2, True),
        ([0, 1] * 20, [-99] * 3, True),
        (range(100), [99] * 9, False),
        (range(-1, 30), [-1] * 9, False),
        ([0, 1] * 20, [-1] * 9, False),
        (range(0, 41_000, 500), [99_999] * 5, False),  # a cap on incomes, which is data
    ],
)
def test_what_is_taken_for_a_code(usual, odd, is_code):
    assert from_columns({"x": [*usual, *odd]}).column("x").blank.sum() == len(odd) * is_code


@pytest.mark.parametrize("outlier", [99_999, 54_321, -1e12])
def test_one_outlier_does_not_set_the_scale(outlier):
    frame = frame_of("outlier.csv").replace(99_999, outlier)
    usual, data = frame.x1 != outlier, from_frame(frame)
    np.testing.assert_allclose(data.table.features[usual, 1], minmax_scale(frame.x1[usual]), atol=1e-12)
    assert "row 6" in data.notes[0]


def test_a_long_tail_or_a_rare_value_keeps_its_scale():
    rng = np.random.default_rng(0)
    tails = {"a": rng.exponential(size=600), "b": rng.random(600) * (rng.random(600) < 0.012)}
    frame = frame_of("outlier.csv")[["s", "y"]].assign(**tails)
    np.testing.assert_allclose(from_frame(frame).table.features, minmax_scale(frame[["a", "b"]]), atol=1e-12)


def test_a_merged_cell_fills_its_rows():
    assert_same(
        opened("merged_group.xlsx"),
        from_frame(pd.read_excel(FAULTS / "merged_group.xlsx", engine="openpyxl").ffill()),
    )


def test_a_merged_title_is_no_header(rows, prepared):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [["Members"], [], *rows]:
        book.active.append(row)
    book.active.merge_cells("A1:G2")
    book.save(data)
    assert_same(prepared(data.getvalue()), prepared(rows))


@pytest.mark.parametrize(
    "spell",
    [
        None,
        str,
        lambda t: str(t.to_pytimedelta()),
        lambda t: f"{t // timedelta(hours=1)}:{t.seconds // 60 % 60:02}",
    ],
)
def test_durations_are_numbers(spell):
    frame, data = pd.read_excel(FAULTS / "durations.xlsx", engine="openpyxl"), opened("durations.xlsx")
    np.testing.assert_allclose(
        data.table.features[:, -1], minmax_scale(frame.waited.dt.total_seconds()), atol=1e-9
    )
    assert_same(from_frame(frame.assign(waited=frame.waited.map(spell)) if spell else frame), data)


@pytest.mark.parametrize(
    ("name", "cause"), [("one_outcome.csv", "one class"), ("unsaved_formulas.xlsx", "formulas whose results")]
)
def test_an_unusable_outcome_is_explained(name, cause):
    with pytest.raises(DicpfError, match=f"“{name}”.*{cause}"):
        opened(name)


def test_the_values_on_both_sides_are_shown():
    counts = frame_of("spellings.csv").s.value_counts()
    (note,) = opened("spellings.csv", group_values="Female").notes
    inside, outside = note.split("These do not")
    assert all(
        f"“{value}” ({count} rows)" in (inside if value == "Female" else outside)
        for value, count in counts.items()
    )


def test_one_word_does_not_make_numbers_into_categories():
    assert_same(opened("stray_word.csv"), from_frame(frame_of("stray_word.csv", na_values="unknown")))
    for cells in ([1, 2, 3] * 30 + ["4+"], [1, 2, "none"] * 30):
        assert from_columns({"x": cells}).column("x").kind == "category"


@pytest.mark.parametrize("ids", [range(600), [f"p{n % 300}" for n in range(600)]])
def test_repeated_rows_make_no_copies(ids):
    frame = frame_of("twice.csv")
    sheet = from_columns(frame.assign(id=ids, again=1 - frame.s))
    prepared = prepare(sheet, Choices("y", "s"))
    assert prepared.table.columns == ("x0", "x1", "x2", "x3", "x4", "income")
    assert [note.rows for note in prepared.notes if note.rows] == [((301, 600),)]


@pytest.mark.parametrize("time", ["25:61", "24:01", "10:60", "10:30:75", "10:30+99:00"])
def test_an_impossible_time_is_no_date(time):
    days = [f"2024-03-{day:02} 23:59" for day in range(1, 29)]
    column = from_columns({"x": [f"2024-03-01 {time}", "2024-03-01 24:00", *days]}).column("x")
    assert (column.kind, np.flatnonzero(column.blank).tolist()) == ("date", [0])


def test_a_column_can_be_declared_a_category():
    frame, table = frame_of("zip.csv"), opened("zip.csv", categories="ZIP").table
    expected = pd.get_dummies(frame.drop(columns=["s", "y"]), columns=["zip"], prefix_sep=": ")
    assert set(table.columns) == set(expected)
    np.testing.assert_allclose(table.features, minmax_scale(expected[list(table.columns)]), atol=1e-12)


@pytest.mark.parametrize(
    ("spell", "cut"),
    [(lambda n: f"{n:,}".replace(",", "."), "50.000"), ("{:,}".format, "50,000"), (str, "50.000")],
)
def test_a_typed_cut_is_read_as_the_files_numbers_are(spell, cut, rows, prepared, as_csv):
    incomes = np.array([abs(int(row[1])) for row in rows[1:]])
    for row, income in zip(rows[1:], incomes.tolist(), strict=True):
        row[0], row[1] = f"{row[0]}{',' if '.' in cut else '.'}5", spell(income)
    table = prepared(as_csv(rows, delimiter=";"), private="income", group_at_least=cut).table
    assert table.group.tolist() == (incomes >= 50_000).tolist()


def test_the_forms_own_cut_and_a_typed_date_mean_what_they_show():
    sheet = read(("x;when\n" + "".join(f"{n},125;{n % 28 + 1}/02/2024\n" for n in range(31))).encode(), "t")
    x, when = sheet.columns
    assert x.parse(describe(sheet)["columns"][0]["range"]["middle"]) == x.middle == 15.125
    assert when.label(when.parse("03/02/2024")) == "2024-02-03"


def test_what_is_masked_is_blank():
    frame = frame_of("clean.csv")
    features, hidden = frame.to_numpy()[:, :4], np.arange(240) % 10 == 0
    masked = np.ma.array(features, mask=features > 0.9)
    data = dicpf.from_arrays(masked, frame.y.to_numpy(), group=np.ma.array(frame.s, mask=hidden))
    assert_same(
        data, dicpf.from_arrays(masked.filled(np.nan)[~hidden], frame.y[~hidden], group=frame.s[~hidden])
    )


def test_mistakes_in_python_get_a_sentence_or_the_right_reading():
    frame = frame_of("clean.csv")
    with pytest.raises(DicpfError, match="different indexes"):
        dicpf.from_arrays(frame[["x0", "x1"]], frame.y, group=frame.s.sort_values())
    with pytest.raises(DicpfError, match="Did you mean “leave_out”"):
        opened("clean.csv", leaveout=["x0"])
    with pytest.raises(DicpfError, match="no option “sheet”"):
        from_frame(frame, sheet="a")
    with pytest.raises(DicpfError, match="from_frame"):
        dicpf.from_file(frame, label="y", group="s")
    for function in dicpf.run, dicpf.audit, dicpf.compare:
        with pytest.raises(DicpfError, match="Open the table first"):
            function("crime")
        with pytest.raises(DicpfError, match="Did you mean “seed”"):
            function(from_frame(frame), sead=1)
    assert from_frame(frame, leave_out=frame.columns[:2]).table.columns == ("x2", "x3")


@pytest.mark.slow
def test_a_workbook_saved_by_libreoffice(rows, prepared, tmp_path):
    """It computes the formulas, and writes dates, durations, merged cells and shared strings its own way."""
    rows[1:] = sorted(rows[1:], key=lambda row: row[5])
    waits = [timedelta(minutes=37 * (n * n % 101) + 1) for n in range(len(rows))]
    book = openpyxl.Workbook()
    book.active.append([*rows[0], "waited"])
    for row, wait in zip(rows[1:], waits[1:], strict=True):
        book.active.append([*row[:6], f"={row[6] + 2}-2", wait])
    book.active.merge_cells("F2:F11")
    book.save(tmp_path / "club.xlsx")
    with pytest.raises(DicpfError, match="formulas"):
        prepared((tmp_path / "club.xlsx").read_bytes())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", "club.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    saved = prepared((tmp_path / "saved" / "club.xlsx").read_bytes())
    minutes = ["waited", *(wait.total_seconds() / 60 for wait in waits[1:])]
    assert_same(saved, prepared([[*row, wait] for row, wait in zip(rows, minutes, strict=True)]))
    assert saved.notes == ()
