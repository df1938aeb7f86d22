"""What a class exercise is made of, and how one typed answer is judged."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from dicpf.figures.words import decimal, percent

Values: TypeAlias = Mapping[str, Any]  # what a demo's job ends with

# The page rounds to a tenth of a point, and an answer may be the difference of two such figures.
TOLERANCE, CLOSE = 0.0015, 0.01
COUNT, PERCENT, POINTS, FRACTION = "", "%", "points", "(0 to 1)"
# How an answer is written, by the unit that stands beside its box.
UNITS: dict[str, Callable[[Any], str]] = {
    COUNT: str,
    PERCENT: percent,
    POINTS: lambda share: percent(share).replace("%", " points"),
    FRACTION: lambda share: decimal(share, 3),
}
NOT_YET = "Not yet. Look again, or try the hint."
# A word after the number may name what it counts. One such as "k" or "thousand" would change the number.
_NUMBER = re.compile(
    r"([+-]?(?:[0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+))\s*(%|per ?cent\b)?\s*"
    r"(?:(?:percentage |building )?"
    r"(?:point|pt|pp|block|atom|row|communities|fewer|higher|ahead|apart|pass)s?\b ?)*\.?"
)
_THOUSANDS = re.compile(r"(?<=[0-9])[.,](?=[0-9]{3}$)")


@dataclass(frozen=True)
class Feedback:
    mark: Literal["right", "close", "wrong", "blank"]
    text: str


@dataclass(frozen=True)
class Question:
    """`read` takes the answer from a run: a share, a count, or else one of the keys of `options`."""

    id: str
    text: str
    read: Callable[[Values], Any]
    unit: str = PERCENT
    options: Mapping[str, str] = field(default_factory=dict)

    def answer(self, values: Values) -> str:
        truth = self.read(values)
        if self.options:
            return self.options[truth]
        return UNITS[self.unit](truth)

    def judge(self, typed: str, values: Values) -> Feedback:
        if not typed.strip():
            return Feedback("blank", "Not answered yet.")
        truth = self.read(values)
        if self.options:
            return Feedback("right", "Right.") if typed == truth else Feedback("wrong", NOT_YET)
        if not (meanings := self._meanings(typed)):
            return Feedback("blank", "Type just one number, in digits.")
        miss = min(abs(meaning - truth) for meaning in meanings)
        is_share = self.unit != COUNT
        if miss <= (TOLERANCE if is_share else 0):
            return Feedback("right", f"Right: your run gives {self.answer(values)}.")
        if is_share and abs(meanings[-1 if self.unit == FRACTION else 0] - truth) <= CLOSE:
            return Feedback("close", "Close. Look again, and keep every digit shown.")
        return Feedback("wrong", NOT_YET)

    def _meanings(self, typed: str) -> list[float]:
        """A share with no % sign may be a percentage or, as the higher levels print some, a fraction."""
        if not (match := _NUMBER.fullmatch(typed.strip().lower().replace("−", "-"))):
            return []
        if self.unit == COUNT:
            return [] if match[2] else [float(_THOUSANDS.sub("", match[1]).replace(",", "."))]
        number = float(match[1].replace(",", "."))
        return [number / 100] if match[2] else [number / 100, number]


@dataclass(frozen=True)
class Exercise:
    """Ids go into saved answers, so they never change."""

    id: str
    title: str
    level: int  # the lowest reading level that shows it; General is 1
    section: str
    job: str
    task: str
    questions: tuple[Question, ...]
    hint: str
    written: str
    model_answer: str
    # The settings that a run must have had. The seed is never one: each reader may have their own.
    needs: Mapping[str, str]
    starts: Mapping[str, str] = field(default_factory=dict)  # set up too, but the reader may move them
    finished: Callable[[Values], bool] = lambda _: True
    presses: tuple[Mapping[str, str], ...] = ({},)  # what the page adds to the settings, for each press

    @property
    def setup(self) -> dict[str, str]:
        """The table comes first, since changing it resets the strictness."""
        return {"table": self.needs["table"], **self.needs, **self.starts}
