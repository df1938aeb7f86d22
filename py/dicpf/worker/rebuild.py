"""The job that rebuilds one row from the watched office's blocks, as the other demos have them."""

from collections.abc import Iterator

from dicpf.evaluation.learning import WATCHED
from dicpf.figures.rebuild import Rebuilding, figures
from dicpf.office.pursuit import rebuild
from dicpf.worker.protocol import Request, Update

ROW, LAST_ROW = 1, 99_999  # the default, and the most that can be typed; rows are counted from 1


def idle(request: Request) -> Iterator[Update]:
    """Row `learn-row` after `blocks` of its blocks. Either is brought within what there is."""
    yield _picture(request, int(request.settings.get("blocks", 1)))


def run(request: Request) -> Iterator[Update]:
    """The same row with all its blocks."""
    yield _picture(request, len(request.study.table.columns))


def _picture(request: Request, blocks: int) -> Update:
    table, dictionary = request.study.table, request.study.dictionaries[WATCHED]
    number = min(max(int(request.settings.get("learn-row", ROW)), 1), len(table.features))
    row = table.features[number - 1]
    steps = rebuild(row, dictionary)
    state = Rebuilding(number, row, steps, min(max(blocks, 0), len(steps)))
    values = {
        "row": number,
        "rows": len(table.features),
        "blocks": state.used,
        "most_blocks": len(steps),
        "error": state.error(state.used),
    }
    return Update(figures(table, dictionary, state), values)
