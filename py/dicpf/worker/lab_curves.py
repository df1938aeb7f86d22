"""The curves behind the lab's marks. The page asks for them between tries, so that no try waits."""

from collections.abc import Iterator

from dicpf.arrays import for_json
from dicpf.evaluation.frontiers import trace
from dicpf.methods import share_methods
from dicpf.worker.lab import depends_on, drawn, earlier, ready, shelf
from dicpf.worker.protocol import Request, Update, watch


def run(request: Request) -> Iterator[Update]:
    """Trace the curves that are missing, first those that never change, and send the figures before each."""
    records, kept = earlier(request), shelf(request)
    missing = [method for method in share_methods() if method not in ready(request)]
    for index, method in enumerate(sorted(missing, key=lambda method: len(method.follows))):
        yield Update(drawn(request, records), progress=index / len(missing))
        curve = yield from watch(trace(request.study, method, request.rho, request.rng()))
        kept[method] = depends_on(request, method), curve
    curves = {
        method.name: {f"{100 * share:g}": scores.estimate for share, scores in curve.points.items()}
        for method, curve in ready(request).items()
    }
    yield Update(drawn(request, records), {"curves": for_json(curves)})
