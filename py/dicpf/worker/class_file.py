"""The job behind "Load my answers". A spreadsheet may have saved the file again since its download."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from dicpf.errors import DicpfError
from dicpf.figures.words import in_plain, in_technical
from dicpf.worker.exercises import EXERCISES
from dicpf.worker.protocol import Request, Update

FORMAT = "1"
NEEDED = {"exercise", "question", "answer"}
NOT_ANSWERS = "That is not a file of answers. Choose one that “Download my answers” made, saved as CSV."
# The apostrophe that the page puts before text that a spreadsheet would run.
GUARD = re.compile(r"^'(?='*\s*[=+\-@])")


def read(request: Request) -> Iterator[Update]:
    """The payload is the file. The values give the text of each answer, by its name."""
    from dicpf.files.delimited import read_delimited

    try:
        records, *_ = read_delimited(request.payload or b"", None)
        lines = [[GUARD.sub("", cell.strip()) for cell in cells] for cells in records]
    except DicpfError as error:
        raise DicpfError(NOT_ANSWERS) from error
    headers = [[cell.casefold() for cell in cells] for cells in lines]
    start = next((at for at, names in enumerate(headers) if set(names) >= NEEDED), None)
    if start is None:
        raise DicpfError(NOT_ANSWERS)
    rows = [defaultdict(str, zip(headers[start], cells, strict=False)) for cells in lines[start + 1 :]]
    students = {row["name"] for row in rows if row["name"]}
    if len(students) > 1:
        raise DicpfError("That file holds the answers of more than one student. Nothing was loaded.")
    answers = dict(_answer(row) for row in rows if row["answer"])
    if students:
        answers["you.name"] = students.pop()
    yield Update(values={"answers": answers})


def _answer(row: Mapping[str, str]) -> tuple[str, str]:
    version, _, name = row["id"].partition(":")
    if name and version != FORMAT:
        raise DicpfError("That file is in a format that this page does not know. Nothing was loaded.")
    name = name or _named_by_wording(row)
    choices = {
        words: value
        for exercise in EXERCISES.values()
        for question in exercise.questions
        if name == f"{exercise.id}.{question.id}"
        for value, text in question.options.items()
        for words in _wordings(text)
    }
    return name, choices.get(row["answer"], row["answer"])


def _named_by_wording(row: Mapping[str, str]) -> str:
    """For a file with no Id column. A row with no exercise has the answer's name for its question."""
    for exercise in EXERCISES.values():
        if row["exercise"].partition(". ")[2] in _wordings(exercise.title):
            asked = (one.id for one in exercise.questions if row["question"] in _wordings(one.text))
            return f"{exercise.id}.{next(asked, 'written')}"
    return row["question"]


def _wordings(text: str) -> tuple[str, str]:
    return in_plain(text), in_technical(text)
