"""The job behind "Train on coin flips", and its sequel: DicPF beside it, and then the same on Income."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from dicpf.arrays import for_json
from dicpf.errors import DicpfError
from dicpf.evaluation import repairs, standings
from dicpf.evaluation.sample import Sample, sample
from dicpf.evaluation.standings import Standing
from dicpf.evaluation.study import Study
from dicpf.figures import flips, repair
from dicpf.figures.chart import Figure
from dicpf.table import FEW_TRIALS
from dicpf.worker.payloads import unpack
from dicpf.worker.problem import sample_of
from dicpf.worker.protocol import Request, Update, watch

Figures = dict[str, Figure]


def idle(request: Request) -> Iterator[Update]:
    found = yield from watch(standings.baselines(request.study))
    yield Update(
        {"repair-strips": repair.dots(sample_of(request), None), "repair-board": repair.board(found)}
    )


def run(request: Request) -> Iterator[Update]:
    dots, found = yield from _flip(request, request.study, sample_of(request))
    yield Update({"repair-strips": dots, "repair-board": repair.board(found)}, for_json(found))


def finish(request: Request) -> Iterator[Update]:
    """The payload is the packed Income table. The last update has every figure, and Income's standings."""
    found = dict(request.settings["before"])
    shown: Figures = {}
    yield from _add_blocks(request, request.study, found, shown, "repair-board")
    if request.table_name != "income":
        yield Update(progress=0)
        study, drawn = _income(request)
        shown["income-strips"], found = yield from _flip(request, study, drawn)
        yield Update(
            {"income-strips": shown["income-strips"], "income-board": repair.board(found)}, progress=0
        )
        yield from _add_blocks(request, study, found, shown, "income-board")
    shown["income-estimate"] = repair.estimate(found.get("coins", {}).get("guesses", []))
    yield Update(shown, for_json(found))


def _flip(
    request: Request, study: Study, drawn: Sample
) -> Generator[Update, None, tuple[Figure, dict[str, Standing]]]:
    """A table on which the modeler refuses every trial still gets its yardsticks, and the reason."""
    found = yield from watch(standings.baselines(study))
    flipping = repairs.Flipping(flips.FLIPS[request.settings.get("flipped", flips.DEFAULT)])
    work = repairs.train(
        study.table, flipping, request.rng(), found["ordinary"]["trials"], study.splits.systems
    )
    try:
        repaired = yield from watch(work)
    except DicpfError as refusal:
        return repair.dots(drawn, None, str(refusal)), found
    return repair.dots(drawn, repaired), found | {"coins": standings.with_coins(repaired)}


def _add_blocks(
    request: Request, study: Study, found: dict[str, Standing], shown: Figures, name: str
) -> Iterator[Update]:
    for learner in standings.LEARNERS:
        work = standings.with_blocks(study, learner, request.rng(), found["ordinary"]["trials"])
        found[learner] = yield from watch(work)
        shown[name] = repair.board(found)
        yield Update({name: shown[name]}, progress=0)


def _income(request: Request) -> tuple[Study, Sample]:
    """Opened beside the chosen table, with only the trials that are needed."""
    shelf = request.session.shelf
    if "repair" not in shelf:
        table, dictionaries = unpack(request.payload or b"")
        table = replace(table, shuffles=table.shuffles[:FEW_TRIALS])
        shelf["repair"] = Study(table, dictionaries), sample(table)
    return shelf["repair"]
