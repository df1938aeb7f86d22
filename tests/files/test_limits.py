"""Tables at the limits are read. Past them, files are refused within a cap on memory and CPU time."""

import io
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from dicpf.errors import DicpfError
from dicpf.files import Choices, from_columns, limits, prepare, read

SPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from dicpf.errors import DicpfError
from dicpf.files import limits, read
limits.HERE = getattr(limits, sys.argv[1])
try:
    print(len(read(sys.stdin.buffer.read(), "t").rows), "rows read")
except DicpfError as error:
    print(error)
"""
WORD = '<c t="s"><v>0</v></c>'
NUMBER = "<c><v>1</v></c>"
SMALL = f"<row>{WORD * 2}</row><row>{NUMBER * 2}</row>"
ENTITIES = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


def numbered(cells, count):
    return "".join(f'<row r="{row}">{cells}</row>' for row in range(1, count + 1))


def workbook(
    template, cells=SMALL, strings="<si><t>name</t></si>", before="", after="", doctype="", counts=""
):
    """An xlsx file with shared strings, as Excel writes them."""
    sheet = f"{before}<sheetData>{cells}</sheetData>{after}"
    parts = {
        "xl/worksheets/sheet1.xml": f"<worksheet {SPACE}>{sheet}</worksheet>",
        "xl/sharedStrings.xml": f"{doctype}<sst {SPACE} {counts}>{strings}</sst>",
    }
    data = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(template)) as old,
        zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, content in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, content)
    return data.getvalue()


def capped(data, room="PAGE"):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", CAPPED, room], input=data, capture_output=True, env=environment
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


WORKBOOKS = {
    "an ordinary one": (dict, "1 rows read"),
    "false dimensions": (lambda: {"before": '<dimension ref="A1:XFD1048576"/>'}, "1 rows read"),
    "a far cell that is only formatted": (
        lambda: {"cells": SMALL + '<row r="1048576"><c r="XFD1048576" s="0"/></row>'},
        "1 rows read",
    ),
    "a far cell": (
        lambda: {"cells": SMALL + '<row r="900000"><c r="CV900000"><v>1</v></c></row>'},
        "row 900,000",
    ),
    "a large empty area": (lambda: {"cells": SMALL + '<row><c r="SF100000"><v>1</v></c></row>'}, "unpacks"),
    "a huge shared string": (lambda: {"strings": f"<si><t>{'a' * 50_000_000}</t></si>"}, "unpacks"),
    "a long string used often": (
        lambda: {"strings": f"<si><t>{'a' * 1_000_000}</t></si>", "cells": numbered(WORD * 3, 5000)},
        "unpacks",
    ),
    "a false string count": (lambda: {"counts": 'uniqueCount="4000000000"'}, "unpacks"),
    "entities": (
        lambda: {"doctype": f"<!DOCTYPE sst [{ENTITIES}]>", "strings": "<si><t>&e10;</t></si>"},
        "entities",
    ),
    "one endless row": (lambda: {"cells": f"<row>{NUMBER * 500_000}</row>"}, "500 columns"),
    "identical rows": (lambda: {"cells": f"<row>{NUMBER * 3}</row>" * 1_000_000}, "unpacks"),
    "too many rows": (lambda: {"cells": numbered(NUMBER * 3, 300_000)}, "250,000 rows"),
}
TEXTS = {
    "too many bytes": (lambda: bytes(limits.PAGE.size + 1), "100 MB"),
    "too many rows": (lambda: b"a,b,c\n" + b"1,2,3\n" * 1_000_000, "250,000 rows"),
    "far too many rows": (lambda: b"a,b,c\n" + b"1,2,3\n" * 10_000_000, "250,000 rows"),
    "too many columns": (lambda: (b"1," * 20_000 + b"\n") * 1000, "500 columns"),
    "many wide rows": (lambda: (b"12," * 30_000 + b"12\n") * 1000, "500 columns"),
    "too many cells": (lambda: (b"12," * 99 + b"12\n") * 200_000, "12,500,000 cells"),
    "one endless line": (lambda: b"a," * 10_000_000, "too long"),
}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")


@on_linux
@pytest.mark.parametrize("case", WORKBOOKS)
def test_workbooks_under_a_cap(case, as_xlsx):
    parts, answer = WORKBOOKS[case]
    assert answer in capped(workbook(as_xlsx(S=[]), **parts()))


@on_linux
@pytest.mark.parametrize("case", TEXTS)
def test_text_under_a_cap(case):
    data, answer = TEXTS[case]
    assert answer in capped(data())


@on_linux
@pytest.mark.parametrize(
    ("cells", "rows", "answer"), [(30_001, 1000, "500 columns"), (3, 1_200_000, "1,000,000 rows")]
)
def test_a_computer_refuses_as_quickly(cells, rows, answer):
    assert answer in capped((b"12," * (cells - 1) + b"12\n") * rows, "COMPUTER")


@on_linux
def test_a_merged_cell_cannot_multiply_a_long_text(as_xlsx):
    cells = f"<row>{WORD * 2}</row>" + f"<row><c/>{NUMBER}</row>" * 30_000
    merged = '<mergeCells><mergeCell ref="A1:A1048576"/></mergeCells>'
    data = workbook(as_xlsx(S=[]), cells, f"<si><t>{'a' * 30_000}</t></si>", after=merged)
    assert "100 MB" in capped(data)


@pytest.mark.slow
def test_the_row_limit_is_exact(monkeypatch):
    monkeypatch.setattr(limits, "HERE", limits.PAGE)
    assert len(read(b"Title\na,b\n" + b"1,2\n" * 250_000, "t").rows) == 250_000
    with pytest.raises(DicpfError, match=r"250,000 rows.*command line"):
        read(b"a,b\n" + b"1,2\n" * 250_001, "t")


def test_python_takes_a_million_rows():
    assert len(from_columns({"x": np.arange(1_000_000.0)}).rows) == 1_000_000
    with pytest.raises(DicpfError, match="1,000,000 rows"):
        from_columns({"x": np.arange(1_000_001.0)})


def test_the_feature_limit_is_exact():
    rng = np.random.default_rng(0)
    sheet = from_columns(
        {"x": rng.random((700, 201)), "y": rng.random(700) < 0.5, "s": rng.random(700) < 0.5}
    )
    assert prepare(sheet, Choices("y", "s", leave_out=["x 1"])).table.features.shape == (700, 200)
    with pytest.raises(DicpfError, match="201 features, past the limit of 200"):
        prepare(sheet, Choices("y", "s"))
