"""What the worker keeps between jobs: the tables opened so far, and the one study in use."""

from dataclasses import dataclass, field
from typing import Any

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.evaluation.study import Study
from dicpf.table import Table

BUILT_IN = 0
LEARNED_SETS = 3
NOT_OPEN = "That table is not open any more. Pick it again."


@dataclass
class Session:
    tables: dict[str, Table] = field(default_factory=dict)
    # By the table's name on the page and the rounds that the reader learned for, or BUILT_IN.
    dictionaries: dict[tuple[str, int], Floats] = field(default_factory=dict)
    # What one section's jobs hand on to its later ones, under the section's id.
    shelf: dict[str, Any] = field(default_factory=dict)
    _study: Study | None = None

    def add(self, name: str, table: Table, dictionaries: Floats) -> None:
        """Open a table, in place of any other of that name."""
        self.tables[name] = table
        self.dictionaries = {key: value for key, value in self.dictionaries.items() if key[0] != name}
        self.dictionaries[name, BUILT_IN] = dictionaries

    def table(self, name: str) -> Table:
        if name not in self.tables:
            raise DicpfError(NOT_OPEN)
        return self.tables[name]

    def keep(self, name: str, rounds: int, dictionaries: Floats) -> None:
        """Keep dictionaries that the reader has learned. Only the latest few sets stay."""
        self.dictionaries[name, rounds] = dictionaries
        learned = [key for key in self.dictionaries if key[1] != BUILT_IN]
        for key in learned[:-LEARNED_SETS]:
            del self.dictionaries[key]

    def study(self, name: str, rounds: int) -> Study:
        """A study holds tens of megabytes of sums, so only the latest is kept."""
        if (name, rounds) not in self.dictionaries:
            raise DicpfError(NOT_OPEN)
        dictionaries = self.dictionaries[name, rounds]
        if self._study is None or self._study.dictionaries is not dictionaries:
            self._study = Study(self.tables[name], dictionaries)
        return self._study
