"""What a method is, and what it is given."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, TypeAlias

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.messages import BlocksMessage
from dicpf.modeler.learner import Recipe
from dicpf.modeler.model import Model
from dicpf.numerics.linear import Equations


class Access(Enum):
    """Who reads the private column, from the least access to the most."""

    NONE = "no one"
    OFFICES = "only the offices"
    THIRD_PARTY = "a trusted third party"
    TRAINING = "the modeler, in training"
    DECISIONS = "the modeler, for every decision"


@dataclass(frozen=True)
class Knob:
    name: str
    values: Sequence[float]  # for a knob that trades error for fairness, loosest first
    default: float
    symbol: str = ""  # what the formulas call it


SHARES = tuple(n / 100 for n in (0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90, 100))
SHARE = Knob("share flagged", SHARES, 0.1)
# From the knob's value to the model. A search gives ever better ones, so that a caller can stop between two.
Tuner: TypeAlias = Callable[[float], Model | Iterator[Model]]


def settled(tuned: Model | Iterator[Model]) -> Model:
    """The model that a tuner ends with."""
    return tuned if isinstance(tuned, Model) else deque(tuned, maxlen=1)[0]


@dataclass(frozen=True, eq=False)
class Trial:
    """One trial's training rows. A method never sees a test row."""

    features: Floats
    labels: Bools
    equations: Equations  # their sums, not centred
    private: Bools | None  # read it as `group`
    rho: float  # the threshold in use
    recipe: Recipe  # and the paper's learner's settings
    messages: Callable[[float], list[BlocksMessage]]  # what the offices send at a threshold
    rng: np.random.Generator
    kept: dict[Hashable, Any] = field(default_factory=dict)  # shared by the trials of one run

    @property
    def group(self) -> Bools:
        if self.private is None:
            raise PermissionError("This method is listed as having no access to the private column.")
        return self.private

    def once(self, name: Hashable, make: Callable[[], Any]) -> Any:
        """Made when first asked for, and kept for the run. If it depends on the rows, so must its name."""
        if name not in self.kept:
            self.kept[name] = make()
        return self.kept[name]

    def by_share(self, score: Callable[[Floats], Floats]) -> Callable[[float], Model]:
        """The models that flag a given share of the training rows, from the highest score down."""
        ranked = np.sort(score(self.features))
        return lambda share: Model(score).flagging(share, ranked)


@dataclass(frozen=True)
class Method:
    name: str  # in JSON and on the command line
    title: str  # on a chart
    words: str  # how it works, in a sentence
    access: Access
    knob: Knob
    fit: Callable[[Trial], Tuner]  # raises DicpfError when it cannot be fitted to these rows
    follows: tuple[str, ...] = ("rho", "seed")  # the settings that can change its result
