"""Long computations are generators: they yield the share done so far, and return their result.

The browser uses each yield to show progress or to cancel; everyone else calls `finish`.
"""

from collections.abc import Callable, Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Work: TypeAlias = Generator[float, None, T]


def finish(work: Work[T], progress: Callable[[float], object] | None = None) -> T:
    while True:
        try:
            share = next(work)
        except StopIteration as end:
            return end.value
        if progress:
            progress(share)


def part(work: Work[T], index: float, count: float) -> Work[T]:
    """`work` as the index-th of `count` equal parts of something longer."""
    while True:
        try:
            yield (index + next(work)) / count
        except StopIteration as end:
            return end.value
