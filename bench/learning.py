"""Dictionary learning in CPython beside the authors' recipe, on one thread each."""

from collections.abc import Callable
from time import perf_counter

from threadpoolctl import threadpool_limits

from bench import authors_recipe, report
from bench.stage import Stage
from dicpf.office import dictionary

ROUNDS = 1000


def milliseconds(work: Callable[[], object]) -> float:
    with threadpool_limits(1):
        start = perf_counter()
        work()
        return 1000 * (perf_counter() - start)


def run(stage: Stage, repeats: int) -> None:
    """The first office's whole run. The recipe takes minutes, so it runs once, between runs of ours."""
    rows = stage.study.table.features[stage.study.table.office_rows[0]]
    ours = [milliseconds(lambda: dictionary.learn(rows, ROUNDS)) for _ in range(repeats // 2)]
    theirs = [milliseconds(lambda: authors_recipe.learn(rows, ROUNDS))]
    ours += [milliseconds(lambda: dictionary.learn(rows, ROUNDS)) for _ in range(repeats - len(ours))]
    report.faster(f"Dictionary learning, {ROUNDS:,} rounds, CPython", ours, theirs, 30, 50)
