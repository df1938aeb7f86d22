"""What makes a model fair, and what it costs at each level of access to the private column."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from dicpf.evaluation import repairs
from dicpf.evaluation.frontiers import Curve, trace
from dicpf.evaluation.measures import Scores
from dicpf.evaluation.study import Study
from dicpf.evaluation.tries import LEAST_PENALTY, attempt, corners
from dicpf.methods import ridge, share_methods
from dicpf.methods.method import SHARE, Access, Method, Trial
from dicpf.modeler.learner import Recipe
from dicpf.modeler.model import Model
from dicpf.paper import Printed, comparable
from dicpf.research.findings import Finding
from dicpf.research.findings.replication import spread, trained
from dicpf.research.sources import Data
from dicpf.research.watching import watched
from dicpf.table import FEW_TRIALS, TRIALS

MANY_STEPS = 30_000
TOP_SHARE = 0.1
SMALL_SHARES = (0.02, 0.04)


def steps(data: Data, seed: int) -> Finding:
    study, models = data.study, {}
    for weight in 10.0, 1.0:
        models[f"penalty {weight:g}"] = spread(
            trained(study, study.rho(), Recipe(weight, MANY_STEPS), seed).scores
        )
    return {"steps": MANY_STEPS, "models": models}


def tries(data: Data, seed: int) -> Finding:
    """The lab's four set tries, named by what is switched on. Pairs are for the others, then the group."""
    found = {}
    for name, settings in corners(data.study).items():
        tried = watched("Trying", attempt(data.study, *settings, np.random.default_rng(seed)))
        found[name] = {key: tried.measures[key] for key in ("gap", "error", "flagged")} | {
            "score_gap": tried.score_gap,
            "bound": tried.bound,
            "errors": tried.measures["group_errors"],
            "true_positive_rates": tried.measures["true_positive_rates"],
        }
    return {"trials": FEW_TRIALS, "switched_on": found}


def penalty(data: Data, seed: int) -> Finding:
    """Lasso and ridge, from a light penalty to a heavy one, on the passing blocks and on all of them."""
    study = data.study
    found: Finding = {"lasso_trials": FEW_TRIALS, "ridge_trials": TRIALS, "ridge_flags": TOP_SHARE}
    for side, rho in ("passing", study.rho()), ("all", math.inf):
        models = found[side] = {}
        for weight in LEAST_PENALTY, 1.0, study.penalty:
            lasso = trained(study, rho, Recipe(weight, None), seed, FEW_TRIALS)
            models[f"lasso {weight:g}"] = _figures(lasso.scores)
        for weight in ridge.LIGHT_PENALTY, ridge.HEAVY_PENALTY:
            models[f"ridge {weight:g}"] = _one(study, rho, seed, partial(_ridge_on_blocks, weight))
    return found


def _ridge_on_blocks(weight: float, trial: Trial) -> Model:
    return trial.by_share(ridge.on_blocks(trial, weight))(TOP_SHARE)


def _one(study: Study, rho: float, seed: int, fit: Callable[[Trial], Model]) -> dict[str, float] | None:
    """A model with no knob, in every trial. None if nothing passes."""
    method = Method("", "", "", Access.THIRD_PARTY, SHARE, lambda trial: lambda _: fit(trial))
    curve = watched("Ridge", trace(study, method, rho, np.random.default_rng(seed), TRIALS, [0]))
    return _figures(curve.points[0]) if curve.points else None


def access(data: Data, seed: int) -> Finding:
    study, paper = data.study, comparable(data.table)
    levels = _levels(study, seed, TRIALS)
    tables = {
        f"flagging {share:.0%}": {
            name: _figures(one.points[share]) for name, one in levels.items() if share in one.points
        }
        for share in SMALL_SHARES
    }
    if published := _one(
        study, study.rho(), seed, lambda trial: Model(ridge.on_approved(trial), by_size=True)
    ):
        tables["flagging as published"] = {"third party": published}
    return {"trials": TRIALS} | tables | (_beside(paper, levels) if paper else {})


def _beside(paper: Printed, levels: dict[str, Curve]) -> Finding:
    """The levels that, flagging any share, do as well as the paper's gap and error at once."""

    def reaching(error: float) -> list[str]:
        return [
            name
            for name, curve in levels.items()
            if any(
                share and scores.estimate.gap <= paper.gap and scores.estimate.error <= error
                for share, scores in curve.points.items()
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
    return {"trials": FEW_TRIALS} | {
        name: {f"{share:.0%}": _figures(scores) for share, scores in curve.points.items()}
        for name, curve in _levels(data.study, seed, FEW_TRIALS).items()
    }


def coins(data: Data, seed: int) -> Finding:
    models = {}
    for name, epsilon in {"epsilon 1": 1.0, "epsilon 2": 2.0, "no flips": math.inf}.items():
        outcome = watched("Coin flips", repairs.of_coins(data.table, repairs.Flipping(epsilon), seed))
        statuses = outcome.figures()["coins"]["statuses"]
        models[name] = _figures(outcome.scores) | {
            key: statuses[key] for key in ("fell back", "no gap shown")
        }
    beside = {name.replace("_", " "): _figures(scores) for name, scores in outcome.beside.items()}
    return {"trials": TRIALS, "models": beside | models}


def _levels(study: Study, seed: int, trials: int) -> dict[str, Curve]:
    return {
        method.name: watched(
            method.title, trace(study, method, study.rho(), np.random.default_rng(seed), trials)
        )
        for method in share_methods()
    }


def _figures(scores: Scores) -> dict[str, float]:
    return spread(scores) | {"flagged": float(scores.flagged_shares.mean())}
