"""What a job is given, and what it yields."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from dicpf.evaluation.study import Asked, Study
from dicpf.figures.chart import Figure
from dicpf.modeler.learner import Recipe
from dicpf.progress import Work
from dicpf.worker.session import BUILT_IN, Session

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    """`settings` holds every control's value, as text. One that is absent has its default."""

    session: Session
    settings: Mapping[str, Any]
    payload: bytes | None = None

    @property
    def table_name(self) -> str:
        return str(self.settings.get("table", "crime"))

    @property
    def rounds(self) -> int:
        return int(self.settings.get("rounds", BUILT_IN))

    @property
    def study(self) -> Study:
        return self.session.study(self.table_name, self.rounds)

    @property
    def rho(self) -> float:
        strictness = self.settings.get("strictness", self.study.opening)
        return self.study.rho(float("inf" if strictness == "none" else strictness))

    @property
    def recipe(self) -> Recipe:
        """The table's own learner, unless the reader has picked the released code."""
        released = self.settings.get("mode") == "released"
        return self.study.settings(Asked(mode="released"))[1] if released else self.study.recipe

    @property
    def seed(self) -> int:
        return int(self.settings.get("seed", 0))

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def derived(self, name: str, make: Callable[[Study], T]) -> T:
        """`make(study)`, kept for as long as the study is in use. Never a button's result."""
        if name not in (study := self.study).kept:
            study.kept[name] = make(study)
        return study.kept[name]


@dataclass(frozen=True)
class Update:
    """A job's last update has no `progress`."""

    figures: Mapping[str, Figure] = field(default_factory=dict)  # by their ids in the templates
    values: Mapping[str, Any] = field(default_factory=dict)  # for the page's scripts; None, never NaN
    progress: float | None = None


def watch(work: Work[T], index: float = 0, count: float = 1) -> Generator[Update, None, T]:
    """`result = yield from watch(work)` passes the work's progress on to the page, as `part` would."""
    while True:
        try:
            yield Update(progress=(index + next(work)) / count)
        except StopIteration as end:
            return end.value
