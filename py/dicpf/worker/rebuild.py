"""The job that rebuilds one row from the watched office's blocks, as the other demos have them."""

from collections.abc import Iterator

import numpy as np

from dicpf.evaluation.learning import WATCHED
from dicpf.figures.rebuild import Rebuilding, figures
from dicpf.office.pursuit import rebuild
from dicpf.worker.protocol import Request, Update

ROW, LAST_ROW = 1, 999_999  # the default, and the most that can be typed; rows are counted from 1


def idle(request: Request) -> Iterator[Update]:
    """Row `learn-row` after `blocks` of its blocks. A user's rows go by their numbers in the file."""
    yield _picture(request, int(request.settings.get("blocks", 1)))


def run(request: Request) -> Iterator[Update]:
    """The same row with all its blocks."""
    yield _picture(request, len(request.study.table.columns))


def _picture(request: Request, blocks: int) -> Update:
    table, dictionary = request.study.table, request.study.dictionaries[WATCHED]
    numbers = np.arange(1, len(table.features) + 1) if table.row_numbers is None else table.row_numbers
    place = min(int(numbers.searchsorted(int(request.settings.get("learn-row", ROW)))), len(numbers) - 1)
    number, row = int(numbers[place]), table.features[place]
    steps = rebuild(row, dictionary)
    state = Rebuilding(number, row, steps, min(max(blocks, 0), len(steps)))
    values = {
        "row": number,
        "rows": int(numbers[-1]),
        "blocks": state.used,
        "most_blocks": len(steps),
        "error": state.error(state.used),
    }
    return Update(figures(table, dictionary, state), values)
