"""The job behind "Try these settings".

The page holds the tries so far, as text that it sends back in "lab-records". So a try that is cancelled
leaves nothing behind, and the marks outlive a restart of Python.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from dicpf.arrays import for_json
from dicpf.evaluation.frontiers import Curve
from dicpf.evaluation.measures import Estimate
from dicpf.evaluation.tries import LEAST_PENALTY, attempt, corners
from dicpf.figures import lab_corners
from dicpf.figures.chart import Figure
from dicpf.figures.lab import beats, figures, target
from dicpf.figures.lab_results import Numbered, colour_of
from dicpf.figures.words import DoNothing, in_words, say
from dicpf.methods import share_methods
from dicpf.methods.method import Method
from dicpf.modeler.learner import PENALTY, STEPS, Recipe
from dicpf.table import FEW_TRIALS
from dicpf.worker.protocol import Request, Update, watch

KEPT = 40  # older tries are forgotten
PENALTIES = (LEAST_PENALTY, 0.1, 0.3, 1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000)
PENALTY_NAME = say("", " (λ)")
PENALTY_STOPS = [{"value": f"{penalty:g}", "label": f"{penalty:g}"} for penalty in PENALTIES]
STEP_CHOICES = {"converge": "To convergence"} | {str(n): f"{n:,}" for n in (1, 100, STEPS, 10_000, 30_000)}
RULES = {"size": "|score| ≥ 0.5", "half": "score ≥ 0.5"} | {f"top-{n}": f"Top {n}%" for n in (2, 4, 10, 25)}
DEFAULTS = {
    "lab-curve": "passing-blocks",
    "lab-penalty": f"{PENALTY:g}",
    "lab-steps": "converge",
    "lab-intercept": "off",
    "lab-rule": "size",
}


def idle(request: Request) -> Iterator[Update]:
    yield Update(drawn(request, earlier(request)))


def run(request: Request) -> Iterator[Update]:
    """A try at the controls' settings, or at the corner that "lab-corner" names."""
    records = earlier(request)
    tried = yield from watch(attempt(request.study, *_settings(request), request.rng()))
    records = [
        *records,
        Numbered(**vars(tried), number=records[-1].number + 1 if records else 1, seed=request.seed),
    ][-KEPT:]
    yield Update(drawn(request, records), _values(request, records))


def _settings(request: Request) -> tuple[float, Recipe]:
    chosen = {**DEFAULTS, **request.settings}
    if corner := chosen.get("lab-corner"):
        return corners(request.study)[corner]
    steps, rule = chosen["lab-steps"], chosen["lab-rule"]
    return request.rho, Recipe(
        float(chosen["lab-penalty"]),
        None if steps == "converge" else int(steps),
        intercept=chosen["lab-intercept"] == "on",
        rule=int(rule.removeprefix("top-")) / 100 if rule.startswith("top-") else rule,
    )


def earlier(request: Request) -> list[Numbered]:
    return [
        Numbered(**fields | {"recipe": Recipe(**fields["recipe"]), "estimate": Estimate(*fields["estimate"])})
        for fields in json.loads(request.settings.get("lab-records", "[]"))
    ]


def curves() -> dict[str, tuple[Method, str]]:
    """Each curve's method and colour, by its value of the setting "lab-curve"."""
    return {method.title.lower().replace(" ", "-"): (method, colour_of(method)) for method in share_methods()}


def shelf(request: Request) -> dict[Method, tuple[object, Curve]]:
    """Each method's latest curve, with the settings that it was traced for."""
    return request.derived("lab curves", lambda _: {})


def depends_on(request: Request, method: Method) -> object:
    return [{"rho": request.rho, "seed": request.seed}[name] for name in method.follows]


def ready(request: Request) -> dict[Method, Curve]:
    kept = shelf(request)
    fresh = (one for one in share_methods() if one in kept and kept[one][0] == depends_on(request, one))
    return {method: kept[method][1] for method in fresh}


def drawn(request: Request, records: Sequence[Numbered]) -> dict[str, Figure]:
    followed, _ = curves().get({**DEFAULTS, **request.settings}["lab-curve"], (None, ""))
    return figures(
        request.study, records, ready(request), followed, DoNothing.of(request.study.do_nothing, FEW_TRIALS)
    )


def _values(request: Request, records: Sequence[Numbered]) -> dict[str, Any]:
    latest, found = records[-1], lab_corners.filled(request.study, records)
    points = {name: one.estimate for name, one in found.items()}
    texts = {name: in_words(one).replace(", ", "\n") for name, one in points.items()}
    recipe = {name: value for name, value in vars(latest.recipe).items() if name != "mode"}
    values = latest.measures | {
        "number": latest.number,
        "settings": {"rho": latest.rho} | recipe,
        "blocks": latest.blocks,
        "bound": latest.bound,
        "score_gap": latest.score_gap,
        "beats": beats(latest.estimate, target(request.study.table)),
        "corners": {name: one._asdict() | {"text": texts[name]} for name, one in points.items()},
        "answer": lab_corners.closer(points) if len(points) == len(lab_corners.PROMPTS) else None,
        "records": json.dumps([vars(one) | {"recipe": vars(one.recipe)} for one in records]),
    }
    return for_json(values)
