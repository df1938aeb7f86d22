"""Four set tries, with the filter and the penalty each on or off, and what they show together."""

import math
from collections.abc import Mapping, Sequence

from dicpf.evaluation.measures import Estimate
from dicpf.evaluation.study import Study
from dicpf.evaluation.tries import corners
from dicpf.figures.chart import Figure
from dicpf.figures.lab_results import Numbered
from dicpf.figures.train import verdict
from dicpf.figures.words import ALL_OR_NONE, in_words, percent, say

FILTER, PENALTY = say("the test", "the filter"), say("caution", "the penalty")
# By what is switched on, in the order in which the reader is led through them.
PROMPTS = {
    "both": "Each square is one try. Start with both on.",
    "penalty": f"Now switch off {FILTER}, and keep {PENALTY}.",
    "filter": f"Now keep {FILTER}, and switch off {PENALTY}.",
    "neither": "Now switch off both.",
}
CLOSED = 1 / 8  # a gap counts as closed at this share of the gap with both off
SLIGHT = 0.01  # a smaller gap leaves nothing to close


def filled(study: Study, records: Sequence[Numbered]) -> dict[str, Numbered]:
    """The latest try at each corner, whichever button made it."""
    return {
        name: one
        for name, wanted in corners(study).items()
        for one in records
        if (one.rho, one.recipe) == wanted
    }


def figure(found: Mapping[str, Numbered]) -> Figure:
    def cell(name: str) -> str:
        return in_words(found[name].estimate) if name in found else ""

    rows = [
        ["", say("Caution on", "Penalty on"), say("Caution off", "Penalty off")],
        [say("Test on", "Filter on"), cell("both"), cell("filter")],
        [say("Test off", "Filter off"), cell("penalty"), cell("neither")],
    ]
    missing = [prompt for name, prompt in PROMPTS.items() if name not in found]
    if missing:
        return Figure(None, missing[0], rows)
    whom = ALL_OR_NONE.get(found["both"].measures["flagged"])
    catch = f" The catch: {whom} is flagged." if whom else ""
    return Figure(None, finding({name: one.estimate for name, one in found.items()}) + catch, rows)


def closer(points: Mapping[str, Estimate]) -> str | None:
    """What closes the gap: "filter", "penalty", "either", only "both", or "nothing". None for no gap."""
    if not points["neither"].gap >= SLIGHT:
        return None
    closing = [name for name in ("filter", "penalty") if points[name].gap <= CLOSED * points["neither"].gap]
    if closing:
        return closing[0] if len(closing) == 1 else "either"
    return "both" if points["both"].gap <= CLOSED * points["neither"].gap else "nothing"


def finding(points: Mapping[str, Estimate]) -> str:
    both, neither = points["both"], points["neither"]
    if math.isnan(neither.gap):
        return "One of the groups has no test row, so there is no gap to compare."
    lead = {
        None: "There is hardly any gap to close.",
        "both": "It takes both to close the gap.",
        "filter": f"Here {FILTER} alone closes nearly all of the gap.",
        "penalty": f"Here {PENALTY} alone closes nearly all of the gap.",
        "either": "Here either one closes nearly all of the gap.",
        "nothing": "Here the gap stays open, even with both.",
    }[closer(points)]
    error = {
        "worse": f"With both on, the error rises from {percent(neither.error)} to {percent(both.error)}",
        "better": f"With both on, the error falls from {percent(neither.error)} to {percent(both.error)}",
        "same": f"With both on, the error stays near {percent(both.error)}",
    }[verdict(both.error, neither.error)]
    return f"{lead} {error}."
