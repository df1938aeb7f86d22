"""The job behind picking one of the eleven methods: its points arrive as its knob is tightened."""

from collections.abc import Iterator
from functools import partial

from dicpf.arrays import for_json
from dicpf.evaluation.comparison import YARDSTICKS, Point, points
from dicpf.figures import knob
from dicpf.figures.methods import full_title
from dicpf.methods import ELEVEN, named
from dicpf.paper import comparable_rows
from dicpf.worker.methods import drawn
from dicpf.worker.protocol import Request, Update, watch

HEIGHT = knob.HEIGHT
CHOICES = {method.name: full_title(method) for method in ELEVEN}


def idle(request: Request) -> Iterator[Update]:
    yield Update({"methods-knob": knob.empty()})


def run(request: Request) -> Iterator[Update]:
    study, method = request.study, named(request.settings.get("method", ELEVEN[0].name))
    values, yardsticks = method.knob.values, {}
    field = yield from watch(drawn(request), 0, len(values) + 1)
    for one in YARDSTICKS:
        yardsticks[one.name] = yield from watch(field.at_default(one), 0, len(values) + 1)
    curve: list[Point] = []
    figure = partial(knob.figure, method, curve, yardsticks, comparable_rows(study.table).get(method.name))
    for index, value in enumerate(values, 1):
        yield Update({"methods-knob": figure(running=True)}, progress=index / (len(values) + 1))
        traced = yield from watch(field.curve(method, [value]), index, len(values) + 1)
        curve += points(traced)
    yield Update({"methods-knob": figure(refusal=traced.refusal)}, {"points": for_json(curve)})
