"""The job behind "Run all eleven"."""

from collections.abc import Iterator, Mapping

from dicpf.arrays import for_json
from dicpf.evaluation.comparison import YARDSTICKS, Contest, Point, contest
from dicpf.figures import methods
from dicpf.figures.chart import Figure
from dicpf.methods import ELEVEN
from dicpf.office.dictionary import OWN_ROUNDS
from dicpf.paper import comparable_rows, family
from dicpf.progress import Work
from dicpf.worker.protocol import Request, Update, watch

TRIALS = 5
HEIGHT = methods.HEIGHT
# A quick one first, then the yardsticks that set the axes, and the slowest last.
ORDER = (ELEVEN[0], *YARDSTICKS, *sorted(ELEVEN[1:], key=lambda method: method.name == "LFR"))


def _figures(request: Request, found: Mapping[str, Point | str]) -> dict[str, Figure]:
    table = request.study.table
    return {
        "methods-rows": methods.figure(found, comparable_rows(table), other_records=family(table) == "compas")
    }


def drawn(request: Request) -> Work[Contest]:
    return contest(request.study, TRIALS, request.seed, request.rounds or OWN_ROUNDS)


def idle(request: Request) -> Iterator[Update]:
    yield Update(_figures(request, {}))


def run(request: Request) -> Iterator[Update]:
    field = yield from watch(drawn(request), 0, len(ORDER))
    found: dict[str, Point | str] = {}
    for index, method in enumerate(ORDER):
        if found:
            yield Update(_figures(request, found), progress=index / len(ORDER))
        found[method.name] = yield from watch(field.at_default(method), index, len(ORDER))
    points = {name: each for name, each in found.items() if isinstance(each, Point)}
    yield Update(_figures(request, found), {"points": for_json(points)})
