"""The curves behind the lab's marks. The page asks for them between tries, so that no try waits."""

from collections.abc import Iterator

from dicpf.evaluation import frontiers
from dicpf.figures.lab_results import trace
from dicpf.progress import Work
from dicpf.worker.lab import depends_on, drawn, earlier, measures, ready, shelf
from dicpf.worker.protocol import Request, Update, watch


def run(request: Request) -> Iterator[Update]:
    """Trace the curves that are missing, and send the figures before each."""
    records, kept, wanted = earlier(request), shelf(request), depends_on(request)
    missing = [name for name in wanted if name not in ready(request)]
    for index, name in enumerate(missing):
        yield Update(drawn(request, records), progress=index / len(missing))
        curve = yield from watch(_tracing(request, name))
        kept[name] = wanted[name], trace(curve)
    curves = {
        name: {f"{100 * share:g}": measures(spot) for share, spot in one.spots.items()}
        for name, one in ready(request).items()
    }
    yield Update(drawn(request, records), {"curves": curves})


def _tracing(request: Request, name: str) -> Work[frontiers.Curve]:
    study = request.study
    splits, group = study.splits, study.table.group
    if name == "passing_blocks":
        return frontiers.passing_blocks(splits, study.blocks.released(request.rho), group=group)
    if name == "third_party":
        return frontiers.third_party(splits, request.rho, request.rng(), group=group)
    return getattr(frontiers, name)(splits, group=group)
