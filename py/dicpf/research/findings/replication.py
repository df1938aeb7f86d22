"""The paper's own experiments, at the settings that the page opens with."""

from collections import deque

import numpy as np

from dicpf.evaluation import experiments
from dicpf.evaluation.exposure import Exposure
from dicpf.evaluation.learning import Lesson, correlations, never_moved
from dicpf.evaluation.measures import Scores, summarise
from dicpf.evaluation.study import SWEEP, Study
from dicpf.figures.words import threshold
from dicpf.modeler.learner import MODES, Recipe
from dicpf.office.dictionary import learn_offices
from dicpf.paper import comparable, printed, privacy_loss
from dicpf.progress import Work
from dicpf.research.findings import Finding
from dicpf.research.sources import Data
from dicpf.research.watching import watched
from dicpf.table import FEW_TRIALS, TRIALS

MILESTONES = (0, 1, 10, 100, 1000)


def spread(scores: Scores) -> dict[str, float]:
    gap, error = summarise(scores.gaps), summarise(scores.errors)
    return {"gap": gap.mean, "gap_sd": gap.deviation, "error": error.mean, "error_sd": error.deviation}


def trained(study: Study, rho: float, recipe: Recipe, seed: int, trials: int = TRIALS) -> experiments.Trained:
    return watched("Training", experiments.train(study, rho, recipe, np.random.default_rng(seed), trials))


def table(data: Data, seed: int) -> Finding:
    labels, group = data.table.labels, data.table.group
    sides = {"in the group": labels[group], "outside it": labels[~group], "all": labels}
    return {
        "features": data.table.features.shape[1],
        "training_rows": data.table.train_rows,
        "rows_per_office": data.table.office_rows.shape[1],
        "base_rates": {
            name: {"rows": len(side), "with_label": int(side.sum()), "rate": float(side.mean())}
            for name, side in sides.items()
        },
    }


def blocks(data: Data, seed: int) -> Finding:
    study, paper = data.study, printed(data.table)
    starts = learn_offices(data.table.features, data.table.office_rows, 0, portable=True)
    unmoved = never_moved(np.hstack(list(starts)), np.hstack(list(study.dictionaries)))
    passing = study.blocks.passing(study.rho())
    offices = zip(data.table.office_rows, study.dictionaries, strict=True)
    linked = np.concatenate(
        [
            correlations(data.table.features[rows], atoms, group=data.table.group[rows])
            for rows, atoms in offices
        ]
    )
    counts = {stop: study.blocks.counts(study.rho(stop)) for stop in study.stops}
    return {
        "blocks": len(passing),
        "passed": int(passing.sum()),
        "passed_and_never_moved": int((passing & unmoved).sum()),
        "their_largest_correlation": float(linked[passing & unmoved].max(initial=0)),
        "passed_by_correlation_too": int(passing[np.argsort(linked, kind="stable")[: passing.sum()]].sum()),
        "passed_at_the_papers_rho": sum(study.blocks.counts(paper.rho)) if paper else None,
        "strictness": {
            threshold(stop): {"rho": study.rho(stop), "by_office": count, "passed": sum(count)}
            for stop, count in counts.items()
        },
    }


def learning(data: Data, seed: int) -> Finding:
    """The first office's learning. The error is ‖X − C Dᵀ‖ as a share of ‖X‖."""
    return {"round": watched("Watching an office learn", _milestones(data))}


def _milestones(data: Data) -> Work[Finding]:
    lesson, found = Lesson(data.table), {}
    for number in range(data.rounds + 1):
        if number in MILESTONES:
            history = lesson.history(data.study.rho())
            found[str(number)] = {
                "error": lesson.errors[-1],
                "passing": history.passing(-1),
                "never_moved": int((~history.moved).sum()),
                "both": int(history.unmoved_passes.sum()),
            }
        lesson.advance()
        yield number / (data.rounds + 1)
    return found


def train(data: Data, seed: int) -> Finding:
    """The released script stops at the first trial in which a group has no flagged row. We run them all."""
    study, paper, models = data.study, printed(data.table), {}
    if paper:
        name = f"paper, Table {paper.table}{'' if comparable(data.table) else ' (other records)'}"
        figures = paper.gap, paper.gap_deviation, paper.error, paper.error_deviation
        models[name] = dict(zip(("gap", "gap_sd", "error", "error_sd"), figures, strict=True))
    for mode in MODES:
        scores = trained(study, study.rho(), Recipe(study.penalty, mode=mode), seed).scores
        models[mode] = spread(scores) | {
            "flagging_no_one": scores.flagging_no_one,
            "a_group_unflagged": int((scores.flagged == 0).any(axis=1).sum()),
        }
    lazy = summarise(scores.flag_no_one_errors)
    models["flag no one"] = {"gap": 0.0, "gap_sd": 0.0, "error": lazy.mean, "error_sd": lazy.deviation}
    return {"trials": len(scores.counts), "models": models}


def sweep(data: Data, seed: int) -> Finding:
    study = data.study
    found: Finding = {"trials": FEW_TRIALS}
    for mode in MODES:
        sweeping = experiments.sweep(study, Recipe(study.penalty, mode=mode), np.random.default_rng(seed))
        (swept,) = deque(sweeping, maxlen=1)
        found[mode] = {
            threshold(stop): {"blocks": sum(study.blocks.counts(study.rho(stop)))}
            | spread(swept.scores[stop])
            for stop in SWEEP
            if stop in swept.scores
        }
    return found


def genetic(data: Data, seed: int) -> Finding:
    study, known = data.study, Exposure(data.table)
    work = experiments.attack(study, study.rho(), Recipe(study.penalty), np.random.default_rng(seed))
    attacked = watched("Attacking", work)
    return {
        "accuracy": summarise(np.array(attacked.accuracies)).mean,
        "paper_reports_under": privacy_loss(data.table),
        "lazy_guess": known.lazy.accuracy,
        "one_feature_guess": known.most_accurate.accuracy,
        "one_feature": known.most_telling[0],
        "runs": {
            str(number): {
                "accuracy": accuracy,
                "from_generation": run.generation,
                "last_population": run.sizes[-1],
            }
            for number, (run, accuracy) in enumerate(zip(attacked.runs, attacked.accuracies, strict=True), 1)
        },
    }
