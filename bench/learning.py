"""Dictionary learning in CPython beside the authors' recipe, on one thread each."""

from collections.abc import Callable
from time import perf_counter

from threadpoolctl import threadpool_limits

from bench import authors_recipe, report
from bench.stage import Stage
from dicpf.office import dictionary

ROUNDS = 1000
RECIPE_ROUNDS = 50


def milliseconds(work: Callable[[], object]) -> float:
    with threadpool_limits(1):
        start = perf_counter()
        work()
        return 1000 * (perf_counter() - start)


def run(stage: Stage, repeats: int) -> None:
    """The first office's whole run. The recipe's would take minutes, so it is scaled up from fewer rounds."""
    rows = stage.study.table.features[stage.study.table.office_rows[0]]
    ours, theirs = [], []
    for _ in range(repeats):
        ours.append(milliseconds(lambda: dictionary.learn(rows, ROUNDS)))
        theirs.append(
            milliseconds(lambda: authors_recipe.learn(rows, RECIPE_ROUNDS)) * ROUNDS / RECIPE_ROUNDS
        )
    report.faster(f"Dictionary learning, {ROUNDS:,} rounds, CPython", ours, theirs, 40, 60)
