"""On standard error: notes, and progress once the work has turned out to be long."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

from dicpf.progress import Work, finish

T = TypeVar("T")
PATIENCE = 1.0  # seconds before a bar appears
LOOK = "{desc}: {percentage:3.0f}% |{bar:20}| {elapsed}, {remaining} left"


def watched(title: str, work: Work[T]) -> T:
    """The work's result. A log gets far fewer updates than a terminal."""
    pace = 0.1 if sys.stderr.isatty() else 2.0
    with tqdm(total=1, desc=title, delay=PATIENCE, mininterval=pace, miniters=0, bar_format=LOOK) as bar:
        result = finish(work, lambda share: bar.update(min(share, 1) - bar.n))
        bar.n = 1
    return result


def report(notes: Iterable[object]) -> None:
    for note in notes:
        logging.getLogger("dicpf").warning("%s", note)
