"""The job behind "Which kind of fair?". It runs at each move of a cut-off, and at each press of an aim."""

from collections.abc import Iterator

from dicpf.arrays import for_json
from dicpf.errors import DicpfError
from dicpf.evaluation.aims import cut_pairs, cuts_of, pair_of
from dicpf.figures.meanings import figures
from dicpf.worker.problem import sample_of
from dicpf.worker.protocol import Request, Update

SLIDERS = ("cut-group", "cut-others")


def idle(request: Request) -> Iterator[Update]:
    """At the sliders' cut-offs or, given an `aim`, at those that serve it best."""
    sample, aim = sample_of(request), request.settings.get("aim")
    pairs = request.derived("cut pairs", lambda study: cut_pairs(sample, float(study.do_nothing.errors[0])))
    if aim and aim not in pairs.misses:
        raise DicpfError("That is not one of the aims. Pick another.")
    pair = pairs.best(aim) if aim else pair_of(*(float(request.settings.get(name, 0.5)) for name in SLIDERS))
    values = {
        "aim": aim,
        "cuts": {name: f"{cut:g}" for name, cut in zip(SLIDERS, cuts_of(pair), strict=True)},
        "met": pairs.met(pair),
        "useful": pairs.useful[pair],
        "error": pairs.scores.errors[pair],
        "rates": {
            name: {"group": rates[pair, 1], "others": rates[pair, 0]} for name, rates in pairs.rates.items()
        },
    }
    yield Update(figures(sample, pairs, pair, aim), for_json(values))
