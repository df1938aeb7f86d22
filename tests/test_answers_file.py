"""Reading a downloaded file of answers."""

import csv
import io
from collections import deque

import pytest

from dicpf.errors import DicpfError
from dicpf.worker import class_file
from dicpf.worker.protocol import Request
from dicpf.worker.session import Session

# Files that students have downloaded must load in every release. Never edit these; add others.
WITHOUT_IDS = (
    "\ufeffExercise,Question,Answer,Check\r\n"
    "1. Count the atoms,How many atoms pass before you drag?,76,Right: your run gives 76.\r\n"
    '2. Work out the gap,"Beside that, the models are wrong…",More often,\r\n'
    "2. Work out the gap,How often is flagging no one wrong?,,\r\n"
    "4. What practice changes,Why might passing the test say little about any block that never moved?,"
    '"\'=café, or\n  not",\r\n'
    ",gone.question,kept,\r\n"
)
FORMAT_1 = (
    "\ufeffExercise,Question,Answer,Check,Name,Seed,Id\r\n"
    "1. Count the blocks,How many blocks pass before you drag?,76,,Zoë,7,1:blocks.total\r\n"
    "2. Work out the gap,Reworded since,More often,,Zoë,7,1:gap.against\r\n"
    '4. What practice changes,Why?,"\'=café, or\n  not",,Zoë,7,1:learn.written\r\n'
    ",gone.question,kept,,Zoë,7,1:gone.question\r\n"
)
HELD = {
    "blocks.total": "76",
    "gap.against": "worse",
    "learn.written": "=café, or\n  not",
    "gone.question": "kept",
}


def read(content):
    return deque(class_file.read(Request(Session(), {}, content)), 1)[0].values["answers"]


def test_kept_files_load_whole():
    assert read(WITHOUT_IDS.encode()) == HELD
    assert read(FORMAT_1.encode()) == HELD | {"you.name": "Zoë"}


@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16")])
def test_a_file_that_a_spreadsheet_saved_again_gives_the_same(delimiter, encoding):
    saved = io.StringIO()
    rows = [["Class 8b"], [], *csv.reader(io.StringIO(FORMAT_1[1:])), [""] * 7]
    csv.writer(saved, delimiter=delimiter).writerows(rows)
    assert read(saved.getvalue().encode(encoding)) == read(FORMAT_1.encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        *((content, "not a file of answers") for content in (b"", b"a,b\n1,2", b"PK\x03\x04\0\0\0\0")),
        (FORMAT_1.replace(",1:gap", ",2:gap").encode(), "format that this page does not know"),
        (FORMAT_1.replace("kept,,Zoë", "kept,,Ann").encode(), "more than one student"),
    ],
)
def test_other_files_are_refused_with_the_cause(content, cause):
    with pytest.raises(DicpfError, match=cause):
        read(content)
