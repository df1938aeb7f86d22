"""Progress on standard error, shown only once the work has turned out to be long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

from dicpf.progress import Work, finish

T = TypeVar("T")
PATIENCE = 1.0  # seconds before a bar appears
LOOK = "{desc}: {percentage:3.0f}% |{bar:20}| {elapsed}, {remaining} left"


@contextmanager
def bar(title: str) -> Iterator[Callable[[float], object]]:
    """Gives a function that takes the share done. A log gets far fewer updates than a terminal."""
    pace = 0.1 if sys.stderr.isatty() else 2.0
    with tqdm(total=1, desc=title, delay=PATIENCE, mininterval=pace, miniters=0, bar_format=LOOK) as shown:
        yield lambda share: shown.update(min(share, 1) - shown.n)
        shown.n = 1


def watched(title: str, work: Work[T]) -> T:
    with bar(title) as show:
        return finish(work, show)
