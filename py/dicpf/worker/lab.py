"""The job behind "Try these settings".

The page holds the tries so far, as text that it sends back in "lab-records". So a try that is cancelled
leaves nothing behind, and the marks outlive a restart of Python.
"""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from dicpf.errors import DicpfError
from dicpf.evaluation.tries import Settings, attempt
from dicpf.figures import lab_corners
from dicpf.figures.chart import Figure
from dicpf.figures.lab import beats, figures, target
from dicpf.figures.lab_results import Record, Spot, Trace, record
from dicpf.figures.words import percent, say
from dicpf.modeler.learner import PENALTY, STEPS
from dicpf.numerics.linear import LAB_TRIALS
from dicpf.worker.protocol import Request, Update, defined, watch
from dicpf.worker.train import flag_no_one

KEPT = 40  # older tries are forgotten
PENALTIES = (lab_corners.LEAST_PENALTY, 0.1, 0.3, 1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000)
PENALTY_NAME = say("", " (λ)")
PENALTY_STOPS = [{"value": f"{penalty:g}", "label": f"{penalty:g}"} for penalty in PENALTIES]
STEP_CHOICES = {"converge": "To convergence"} | {str(n): f"{n:,}" for n in (1, 100, STEPS, 10_000, 30_000)}
RULES = {"size": "|score| ≥ 0.5", "half": "score ≥ 0.5"} | {f"top-{n}": f"Top {n}%" for n in (2, 4, 10, 25)}
DEFAULTS = {
    "lab-penalty": f"{PENALTY:g}",
    "lab-steps": "converge",
    "lab-intercept": "off",
    "lab-rule": "size",
}


def idle(request: Request) -> Iterator[Update]:
    yield Update(drawn(request, earlier(request)))


def run(request: Request) -> Iterator[Update]:
    """A try at the controls' settings, or at the corner that "lab-corner" names."""
    study, records, settings = request.study, earlier(request), _settings(request)
    tried = yield from watch(attempt(study, settings, request.rng()))
    records = [*records, record(records[-1].number + 1 if records else 1, settings, tried)][-KEPT:]
    yield Update(drawn(request, records), _values(request, records))


def _settings(request: Request) -> Settings:
    chosen, study = {**DEFAULTS, **request.settings}, request.study
    if corner := chosen.get("lab-corner"):
        settings = lab_corners.corners(study)[corner]
        if not study.blocks.passing(settings.rho).any():
            raise DicpfError("On this table nothing passes the test at its opening setting. Use the sliders.")
        return settings
    steps, rule = chosen["lab-steps"], chosen["lab-rule"]
    return Settings(
        request.rho,
        float(chosen["lab-penalty"]),
        None if steps == "converge" else int(steps),
        chosen["lab-intercept"] == "on",
        int(rule.removeprefix("top-")) / 100 if rule.startswith("top-") else rule,
    )


def earlier(request: Request) -> list[Record]:
    return [
        Record(**fields | {"settings": Settings(**fields["settings"]), "spot": Spot(*fields["spot"])})
        for fields in json.loads(request.settings.get("lab-records", "[]"))
    ]


def shelf(request: Request) -> dict[str, tuple[object, Trace]]:
    """The latest curve of each kind, with the settings that it was traced for."""
    return request.derived("lab curves", lambda _: {})


def depends_on(request: Request) -> dict[str, object]:
    """The settings that each curve follows, in the order of tracing: those that never change come first."""
    fixed = dict.fromkeys(("no_access", "constrained", "group_cuts"))
    seed = int(request.settings.get("seed", 0))
    return fixed | {"passing_blocks": request.rho, "third_party": (request.rho, seed)}


def ready(request: Request) -> dict[str, Trace]:
    kept = shelf(request)
    return {
        name: kept[name][1]
        for name, key in depends_on(request).items()
        if name in kept and kept[name][0] == key
    }


def drawn(request: Request, records: Sequence[Record]) -> dict[str, Figure]:
    return figures(request.study, records, ready(request), _lazy(request))


def _lazy(request: Request) -> float:
    return float(flag_no_one(request).errors[:LAB_TRIALS].mean())


def measures(spot: Spot) -> dict[str, float | None]:
    return {"gap": defined(spot.gap), "error": spot.error}


def _values(request: Request, records: Sequence[Record]) -> dict[str, Any]:
    latest, found = records[-1], lab_corners.filled(request.study, records)
    spots = {name: one.spot for name, one in found.items()}
    return measures(latest.spot) | {
        "number": latest.number,
        "settings": asdict(latest.settings) | {"rho": _finite(latest.settings.rho)},
        "blocks": latest.blocks,
        "flagged": latest.flagged,
        "silent": latest.silent,
        "bound": _finite(latest.bound),
        "score_gap": defined(latest.score_gap),
        "true_positive_rates": [defined(rate) for rate in latest.true_positive_rates],
        "group_errors": [defined(error) for error in latest.errors],
        "flag_no_one_error": _lazy(request),
        "beats": beats(latest.spot, target(request.study.table)),
        "corners": {name: measures(one.spot) | {"text": _cell(one)} for name, one in found.items()},
        "answer": lab_corners.closer(spots) if len(spots) == len(lab_corners.PROMPTS) else None,
        "records": json.dumps([vars(one) | {"settings": vars(one.settings)} for one in records]),
    }


def _cell(record: Record) -> str:
    return f"gap {percent(record.spot.gap)}\nerror {percent(record.spot.error)}"


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
