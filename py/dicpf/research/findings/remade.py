"""The paper's Tables III to V and Figures 2 to 5, made again. Of the figures we have only the claims."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from dicpf.arrays import Bools
from dicpf.attacks.genetic import evolve
from dicpf.evaluation import audits, experiments
from dicpf.evaluation.comparison import YARDSTICKS, Point, agrees, contest
from dicpf.evaluation.exposure import Exposure
from dicpf.evaluation.frontiers import first_folds
from dicpf.evaluation.measures import accuracy, means, score, summarise
from dicpf.evaluation.study import SWEEP, Study
from dicpf.methods import ELEVEN
from dicpf.methods.method import Access, Method, settled
from dicpf.methods.yardsticks import ORDINARY
from dicpf.modeler.learner import Recipe
from dicpf.numerics.whitening import whiten
from dicpf.paper import TABLES, comparable, family, privacy_loss
from dicpf.progress import finish
from dicpf.research.findings import Finding
from dicpf.research.findings.replication import trained
from dicpf.research.sources import Data
from dicpf.research.watching import watched
from dicpf.table import FEW_TRIALS

METHOD_TRIALS = 10
ATTACK_RUNS = 20
SHUFFLES = 5
# The lasso's path, as shares of the least penalty at which no atom is used.
PATH = (0.7, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003, 0.0001)
RELEASED, RANDOM = "z-Sparse, released code", "random flags"


def methods(data: Data, seed: int) -> Finding:
    """Each at its default. `agrees` is None where the paper has no figure for these records."""
    field = finish(contest(data.study, METHOD_TRIALS, seed, data.rounds))
    printed = TABLES.get(family(data.table), {})
    rows: Finding = {}
    for method in (*ELEVEN, *YARDSTICKS):
        ours = watched(method.title, field.at_default(method))
        row = rows[method.name] = ours._asdict() if isinstance(ours, Point) else {"refused": ours}
        if paper := printed.get(method.name):
            same = agrees(ours, paper) if comparable(data.table) and isinstance(ours, Point) else None
            row |= {"printed_gap": paper.gap, "printed_error": paper.error, "agrees": same}
    return {"printed_on_other_records": bool(printed) and not comparable(data.table), "methods": rows}


def figure2(data: Data, seed: int) -> Finding:
    """The claim: the genetic attack scores under 0.6 on z-Sparse, and over it on the third party's methods.

    The control is flags drawn at random, which hold nothing to find.
    """
    study, asking = data.study, [method for method in ELEVEN if method.access is Access.THIRD_PARTY]
    flags = {RELEASED: _released_flags(study, study.rho(), seed)}
    flags |= {method.name: _flags(study, method, seed) for method in (ELEVEN[-1], *asking, ORDINARY)}
    flags[RANDOM] = np.random.default_rng(seed).permutation(flags[ORDINARY.name])
    rows = {name: _attacked(study, flagged, seed) for name, flagged in flags.items()}
    line = privacy_loss(data.table)
    return {
        "runs": ATTACK_RUNS,
        "lazy_guess": Exposure(study.table).lazy.accuracy,
        "papers_line": line,
        "over_that_line": line and [name for name, row in rows.items() if row["accuracy"] > line],
        # Among seven models, one would often be two standard errors up by luck.
        "above_random_flags": [name for name in rows if _above(rows[name], rows[RANDOM], "accuracy", 3)],
        "genetic": rows,
    }


def figure3(data: Data, seed: int) -> Finding:
    """The claim: filtered dictionaries leak a little more than unfiltered ones.

    The pattern attack's control is offices that hide a shuffled column.
    """
    study, whitening, rng = data.study, whiten(data.table.features), np.random.default_rng(seed)
    sides = {"filtered": study.rho(), "unfiltered": math.inf}
    genetic = {name: _attacked(study, _released_flags(study, rho, seed), seed) for name, rho in sides.items()}

    def pattern(studies: Iterable[Study], rho: float) -> dict[str, float]:
        ranked = (audits.rank(one, audits.knowing_rows(one, whitening, rho), rho, rng) for one in studies)
        found = np.array([(each.verdict.accuracy, each.verdict.auc) for each in ranked if each]).reshape(
            -1, 2
        )
        return dict(zip(("accuracy", "auc"), means(found), strict=True))

    shuffled = (audits.hiding(study, group=rng.permutation(study.table.group)) for _ in range(SHUFFLES))
    patterns = {name: pattern([study], rho) for name, rho in sides.items()}
    return {
        "runs": ATTACK_RUNS,
        "shuffles": SHUFFLES,
        "lazy_guess": Exposure(study.table).lazy.accuracy,
        "genetic_finds_more_when_filtered": _above(genetic["filtered"], genetic["unfiltered"], "accuracy"),
        "genetic": genetic,
        "pattern": patterns | {"shuffled column": pattern(shuffled, study.rho())},
    }


def figure4(data: Data, seed: int) -> Finding:
    """The claim: the gap falls with the number z of nonzero coefficients. Here, on the lasso's path."""
    study = data.study
    atoms = study.blocks.sent_atoms(study.rho())
    heaviest = min(np.abs(atoms @ system.target).max() for system in study.splits.systems[:FEW_TRIALS])
    return _trend(
        {f"{heaviest * share:.3g}": (study.rho(), heaviest * share) for share in PATH}, study, "penalty"
    )


def figure5(data: Data, seed: int) -> Finding:
    """The claim: the gap rises with the number k of atoms. Here they are added by loosening the test."""
    study = data.study
    thresholds = [rho for rho in map(study.rho, SWEEP) if study.blocks.passing(rho).any()]
    return _trend({f"{rho:.3g}": (rho, study.penalty) for rho in thresholds}, study, "rho")


def _trend(settings: dict[str, tuple[float, float]], study: Study, name: str) -> Finding:
    """The exact lasso at each (ρ, λ). A gap also falls when fewer rows are flagged, so the control flags the
    same share at every setting: the share that has the label. It is undefined where a model uses no atom.
    """
    share, rows = float(study.table.labels.mean()), {}
    for key, (rho, penalty) in settings.items():
        recipe = Recipe(penalty, steps=None)  # an exact solver draws nothing, so any seed will do
        own, fixed = (
            trained(study, rho, one, 0, FEW_TRIALS) for one in (recipe, replace(recipe, rule=share))
        )
        used = np.array([np.count_nonzero(model.coefficients) for model in own.models])
        control = summarise(np.where(used > 0, fixed.scores.gaps, np.nan))
        rows[key] = own.scores.estimate._asdict() | {
            "atoms": int(study.blocks.passing(rho).sum()),
            "nonzero": float(used.mean()),
            "flagged": float(own.scores.flagged_shares.mean()),
            "fixed_share_gap": control.mean,
            "fixed_share_gap_se": control.standard_error,
        }
    every = list(rows.values())
    defined = [row for row in every if not math.isnan(row["fixed_share_gap"])] or every
    return {
        "trials": FEW_TRIALS,
        "fixed_share": share,
        "gap_rises": _above(every[-1], every[0], "gap"),
        "rises_at_a_fixed_share": _above(defined[-1], defined[0], "fixed_share_gap"),
        name: rows,
    }


def _flags(study: Study, method: Method, seed: int) -> Bools:
    """What the first trial's model decides for every row."""
    (fold,) = first_folds(study, study.rho(), 1)
    tune = method.fit(fold.trial(method.access, np.random.default_rng(seed), {}))
    return settled(tune(method.knob.default)).predict(study.table.features)


def _released_flags(study: Study, rho: float, seed: int) -> Bools:
    return finish(experiments.attack(study, rho, study.recipe, np.random.default_rng(seed))).flags


def _attacked(study: Study, flags: Bools, seed: int) -> dict[str, float]:
    """Accuracy is undefined when no row or every row is flagged. The gap and error are of test rows."""
    table, rng, tests = study.table, np.random.default_rng(seed), study.table.tests[:1]
    runs = [evolve(flags, rng) for _ in range(ATTACK_RUNS)]
    found = summarise(np.array([accuracy(run.guess, group=table.group) for run in runs if run], dtype=float))
    scores = score(flags[tests], table.labels[tests], group=table.group[tests])
    return {
        "accuracy": found.mean,
        "accuracy_se": found.standard_error,
        "gap": float(scores.gaps[0]),
        "error": float(scores.errors[0]),
        "flagged": float(flags.mean()),
    }


def _above(one: dict[str, float], other: dict[str, float], key: str, errors: float = 2) -> bool:
    """By more than so many standard errors."""
    return bool(one[key] - other[key] > errors * math.hypot(one[f"{key}_se"], other[f"{key}_se"]))
