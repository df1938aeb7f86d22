"""An office's message as a file."""

import hashlib
import math
from dataclasses import dataclass
from typing import Literal

from dicpf.errors import DicpfError
from dicpf.exchange.documents import Document, require
from dicpf.messages import flip_chance


@dataclass(frozen=True)
class Message(Document):
    """Only `answers` and `atoms` depend on the private column."""

    KIND = "message"

    method: Literal["coins", "blocks"]
    schema: str  # the schema's fingerprint
    question: str | None = None  # that of the options that said who is in the group
    epsilon: float | None = None
    answers: dict[str, Literal[0, 1]] | None = None  # by id, in the order of the ids
    atoms: tuple[tuple[float, ...], ...] | None = None

    def __post_init__(self) -> None:
        if self.method == "blocks":
            require(self.atoms is not None, "“atoms” is missing")
        else:
            require(
                self.answers and self.question and self.epsilon,
                "it needs “answers”, “question” and “epsilon”",
            )
            check_epsilon(self.epsilon)


def check_epsilon(epsilon: object) -> None:
    if not isinstance(epsilon, int | float) or not math.isfinite(epsilon):
        raise DicpfError(
            f"ε must be a finite number, not {epsilon}: without coins, the true answers would be sent."
        )
    flip_chance(epsilon)


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
