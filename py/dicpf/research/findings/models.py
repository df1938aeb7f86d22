"""What makes a model fair, and what it costs at each level of access to the private column."""

import math

import numpy as np

from dicpf.arrays import Floats
from dicpf.evaluation import experiments, frontiers
from dicpf.evaluation.frontiers import Curve
from dicpf.evaluation.measures import Scores
from dicpf.evaluation.study import Study
from dicpf.evaluation.tries import Settings, attempt
from dicpf.figures.lab_corners import LEAST_PENALTY, corners
from dicpf.figures.lab_results import record
from dicpf.methods import access as ridges
from dicpf.modeler.learner import Recipe
from dicpf.numerics.linear import LAB_TRIALS
from dicpf.paper import Printed, comparable
from dicpf.research.findings import Finding
from dicpf.research.findings.paper import spread
from dicpf.research.sources import Data
from dicpf.research.watching import watched
from dicpf.table import TRIALS

DETAILS = ("flagged", "score_gap", "bound", "errors", "true_positive_rates")
MANY_STEPS = 30_000
TOP_SHARE = 0.1
SMALL_SHARES = (0.02, 0.04)


def steps(data: Data, seed: int) -> Finding:
    study, models = data.study, {}
    for weight in 10.0, 1.0:
        work = experiments.train(study, study.rho(), Recipe(weight, MANY_STEPS), np.random.default_rng(seed))
        models[f"penalty {weight:g}"] = spread(watched("Training", work).scores)
    return {"steps": MANY_STEPS, "models": models}


def tries(data: Data, seed: int) -> Finding:
    """The lab's four set tries, named by what is switched on. Pairs are for the others, then the group."""
    found = {}
    for name, settings in corners(data.study).items():
        tried = watched("Trying", attempt(data.study, settings, np.random.default_rng(seed)))
        shown = record(0, settings, tried)
        found[name] = {"gap": shown.spot.gap, "error": shown.spot.error} | {
            key: getattr(shown, key) for key in DETAILS
        }
    return {"trials": LAB_TRIALS, "switched_on": found}


def penalty(data: Data, seed: int) -> Finding:
    """Lasso and ridge, from a light penalty to a heavy one, on the passing blocks and on all of them."""
    study = data.study
    found: Finding = {"lasso_trials": LAB_TRIALS, "ridge_trials": TRIALS, "ridge_flags": TOP_SHARE}
    for side, rho in ("passing", study.rho()), ("all", math.inf):
        models = found[side] = {}
        for weight in LEAST_PENALTY, 1.0, study.penalty:
            tried = watched("Lasso", attempt(study, Settings(rho, weight), np.random.default_rng(seed)))
            models[f"lasso {weight:g}"] = _figures(tried.scores)
        for weight in ridges.LIGHT_PENALTY, ridges.HEAVY_PENALTY:
            models[f"ridge {weight:g}"] = _ridge(study, study.blocks.released(rho), weight)
    return found


def _ridge(study: Study, atoms: Floats, weight: float) -> dict[str, float]:
    weights = watched("Ridge", ridges.on_blocks(study.splits, atoms, TRIALS, weight))
    curve = watched("Ridge", frontiers.trace(study.splits, weights, [TOP_SHARE], group=study.table.group))
    return _figures(curve.points[0].scores)


def access(data: Data, seed: int) -> Finding:
    levels, paper = _levels(data.study, seed, TRIALS), comparable(data.table)
    tables = {
        f"flagging {share:.0%}": {
            name: _figures(point.scores)
            for name, curve in levels.items()
            for point in curve.points
            if point.share == share
        }
        for share in SMALL_SHARES
    }
    if published := levels["third party"].own_rule:
        tables["flagging as published"] = {"third party": _figures(published.scores)}
    return {"trials": TRIALS} | tables | (_beside(paper, levels) if paper else {})


def _beside(paper: Printed, levels: dict[str, Curve]) -> Finding:
    """The levels that, flagging any share, do as well as the paper's gap and error at once."""

    def reaching(error: float) -> list[str]:
        return [
            name
            for name, curve in levels.items()
            if any(
                point.share and point.gap.mean <= paper.gap and point.error.mean <= error
                for point in curve.points
            )
        ]

    standard_error = paper.error_deviation / TRIALS**0.5
    return {
        "paper_gap": paper.gap,
        "paper_error": paper.error,
        "paper_standard_error": standard_error,
        "as_good_on_both": reaching(paper.error),
        "within_that_standard_error": reaching(paper.error + standard_error),
    }


def curves(data: Data, seed: int) -> Finding:
    return {"trials": LAB_TRIALS} | {
        name: {f"{point.share:.0%}": _figures(point.scores) for point in curve.points}
        for name, curve in _levels(data.study, seed, LAB_TRIALS).items()
    }


def _levels(study: Study, seed: int, trials: int) -> dict[str, Curve]:
    splits, group, rho, rng = study.splits, study.table.group, study.rho(), np.random.default_rng(seed)
    works = {
        "no access": frontiers.no_access(splits, group=group, trials=trials),
        "passing blocks": frontiers.passing_blocks(
            splits, study.blocks.released(rho), group=group, trials=trials
        ),
        "third party": frontiers.third_party(splits, rho, rng, group=group, trials=trials),
        "constraint": frontiers.constrained(splits, group=group, trials=trials),
        "cut per group": frontiers.group_cuts(splits, group=group, trials=trials),
    }
    return {name: watched(name.capitalize(), work) for name, work in works.items()}


def _figures(scores: Scores) -> dict[str, float]:
    return spread(scores) | {"flagged": float(scores.flagged_shares.mean())}
