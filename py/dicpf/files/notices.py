"""What the reader tells the user: notes on what it did, and questions that only they can answer."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

import numpy as np

from dicpf.arrays import Ints
from dicpf.errors import DicpfError

SHOWN = 12  # items that a sentence lists
LONGEST_QUOTE = 60


class AmbiguityError(DicpfError):
    """The file can be read in several ways. Call `read` again with `option` set to one of `choices`."""

    def __init__(self, message: str, option: str, choices: Sequence[str | int]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)


@dataclass(frozen=True)
class Note:
    """`text` may shorten a list; `rows` and `columns` never do. All may hold a user's words: escape them."""

    kind: Literal["dropped rows", "dropped columns", "filled", "warning", "reading"]
    text: str
    rows: tuple[tuple[int, int], ...] = ()  # the first and last row of each run, as numbered in the file
    columns: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text

    @property
    def in_full(self) -> str:
        """All the rows or columns, where `text` names only some. Otherwise empty."""
        if len(self.rows) > SHOWN:
            return f"Rows {', '.join(_run(*run) for run in self.rows)}"
        return quoted_list(self.columns, len(self.columns)) if len(self.columns) > SHOWN else ""


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= LONGEST_QUOTE else f"“{text[:LONGEST_QUOTE]}…”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], shown: int = SHOWN) -> str:
    if len(items) > shown:
        return f"{', '.join(items[:shown])} and {len(items) - shown:,} more"
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def quoted_list(names: Sequence[str], shown: int = SHOWN) -> str:
    return listed([quoted(name) for name in names], shown)


def check_options(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            hint = "".join(f" Did you mean {quoted(close)}?" for close in get_close_matches(name, known, n=1))
            raise DicpfError(f"There is no option {quoted(name)}.{hint} There are {listed(list(known), 30)}.")


def runs(rows: Ints) -> tuple[tuple[int, int], ...]:
    """Rising row numbers as runs: 2, 3, 4, 9 gives (2, 4), (9, 9)."""
    breaks = np.flatnonzero(np.diff(rows) != 1)
    firsts, lasts = np.append(rows[:1], rows[breaks + 1]), np.append(rows[breaks], rows[-1:])
    return tuple(zip(firsts.tolist(), lasts.tolist(), strict=True))


def _run(first: int, last: int) -> str:
    return f"{first}–{last}" if last > first else str(first)


def named_rows(rows: Ints) -> str:
    """As in “rows 2–4 and 9”."""
    shown = runs(rows)[:SHOWN]
    parts = [_run(*run) for run in shown]
    if hidden := int((rows > shown[-1][1]).sum()):
        parts.append(f"{hidden:,} more")
    return f"{'row' if len(rows) == 1 else 'rows'} {listed(parts, SHOWN + 1)}"


def dropped_rows(rows: Ints, reason: str) -> list[Note]:
    """One note, or none if there are no such rows."""
    return [Note("dropped rows", f"Left out {named_rows(rows)}: {reason}.", runs(rows))] if len(rows) else []


def dropped_columns(names: Sequence[str], reason: str) -> list[Note]:
    text = f"Left out {'column' if len(names) == 1 else 'columns'} {quoted_list(names)}: {reason}."
    return [Note("dropped columns", text, columns=tuple(names))] if names else []
