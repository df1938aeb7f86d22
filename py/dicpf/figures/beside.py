"""A user's table: DicPF and coin flips beside the two yardsticks."""

from dicpf.evaluation.measures import Scores
from dicpf.evaluation.runs import Outcome
from dicpf.figures.chart import Figure
from dicpf.figures.remarks import on_coins
from dicpf.figures.words import BLOCKS, OFFICES, percent, say
from dicpf.messages import EPSILON, flip_chance

HEADER = ["Model", "Gap", "Error", "Flagged"]
NAMES = ("Do nothing", "Ordinary model", "DicPF", "Coin flips")


def figure(outcome: Outcome | None) -> Figure:
    finding = (
        f"With coin flips, the {OFFICES} send no {BLOCKS}. They send each row’s private answer, after "
        f"reversing {percent(flip_chance(EPSILON))} of them at random{say('.', f' (ε = {EPSILON:g}).')}"
    )
    if outcome is None:
        return Figure(None, finding, [HEADER, *([name, "…", "…", "…"] for name in NAMES)])
    found = outcome.beside["do_nothing"], outcome.beside["ordinary"], outcome.scores
    cells = [*map(_cells, found), _cells(outcome.coins.scores) if outcome.coins else ["no result", "", ""]]
    rows = [[name, *row] for name, row in zip(NAMES, cells, strict=True)]
    return Figure(None, " ".join([finding, *on_coins(outcome)]), [HEADER, *rows])


def _cells(scores: Scores) -> list[str]:
    return [
        percent(share) for share in (scores.estimate.gap, scores.estimate.error, scores.flagged_shares.mean())
    ]
