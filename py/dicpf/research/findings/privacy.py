"""What the blocks give away, and what noise does about it."""

from dataclasses import asdict

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.attacks import baselines
from dicpf.evaluation import audits
from dicpf.evaluation.luck import SHUFFLES, median
from dicpf.numerics.whitening import whiten
from dicpf.progress import Work, finish, part
from dicpf.research.auditing import audit
from dicpf.research.findings import Finding
from dicpf.research.sources import Data
from dicpf.research.watching import watched
from dicpf.table import FEW_TRIALS

GUESSERS = ("knowing_rows", "from_released", "genetic", "lazy", "one_feature", "known_rows", "linear_fit")
SHUFFLED_COLUMNS = 20
CHOICES = 5  # of rows, for the second attacker; the page runs on the first


def pattern(data: Data, seed: int) -> Finding:
    found = audit(data, seed=seed)
    return {
        "one_feature": found.one_feature_name,
        "known_rows": found.known_rows_count,
        "luck": found.luck,
        "guessers": {name: asdict(verdict) for name in GUESSERS if (verdict := getattr(found, name))},
    }


def rows(data: Data, seed: int) -> Finding:
    """The attacker who sees only the released blocks, learning its stand-ins on other rows each time."""
    study, whitening, rho = data.study, whiten(data.table.features), data.study.rho()
    choices: Finding = {}
    for choice in range(CHOICES):
        chosen, title = data.table.stand_in_rows(choice), f"The attacker's choice {choice + 1}"
        stand_ins = data.learn(chosen, title) if choice else data.stand_ins
        rng = np.random.default_rng(seed)
        ranked = audits.rank(study, audits.from_released(study, whitening, rho, stand_ins), rho, rng)
        choices[str(choice + 1)] = asdict(ranked.verdict) if ranked else {}
    return {"choice": choices}


def hidden(data: Data, seed: int) -> Finding:
    """The offices hide the top rows of each feature in turn, which stays public; then shuffled columns.

    Each shuffle has a seed of its own, counting from `seed`, as when the page's Seed is stepped.
    """
    table = data.table
    varied = np.flatnonzero(np.ptp(table.features, axis=0))
    cases = [(baselines.top_share(table.features[:, column]), seed) for column in varied]
    for each in range(seed, seed + SHUFFLED_COLUMNS):
        cases.append((np.random.default_rng(each).permutation(table.group), each))
    aucs = watched("Hiding other columns", _attack_each(data, cases))
    tops, shuffles = np.split(aucs, [len(varied)])
    return {
        "hidden_share": baselines.HIDDEN_SHARE,
        "auc": {"features": _range(tops), "shuffled": _range(shuffles)},
        "by_feature": {table.columns[column]: {"auc": auc} for column, auc in zip(varied, tops, strict=True)},
    }


def _attack_each(data: Data, cases: list[tuple[Bools, int]]) -> Work[Floats]:
    study, aucs = data.study, np.full(len(cases), np.nan)
    attacker = audits.knowing_rows(study, whiten(data.table.features), study.rho())
    for index, (group, seed) in enumerate(cases):
        hiding = audits.hiding(study, group=group)
        (rng,) = np.random.default_rng(seed).spawn(1)  # the draws that `audits.audit` gives this attacker
        if ranked := audits.rank(hiding, attacker, study.rho(), rng):
            aucs[index] = ranked.verdict.auc
        yield (index + 1) / len(cases)
    return aucs


def _range(aucs: Floats) -> dict[str, float]:
    read = aucs[~np.isnan(aucs)]
    low, middle, high = np.quantile(read, [0, 0.5, 1]).tolist() if len(read) else [np.nan] * 3
    return {
        "attacks": len(read),
        "least": low,
        "median": middle,
        "most": high,
        "reversed": int((read < 0.5).sum()),
    }


def defences(data: Data, seed: int) -> Finding:
    found = watched("Defences", _defend_each(data, seed))
    return {"draws": audits.DRAWS, "shuffles": SHUFFLES, "trials": FEW_TRIALS, "defences": found}


def _defend_each(data: Data, seed: int) -> Work[Finding]:
    """Medians over the draws of the noise. Both attackers meet the same draws."""
    study, whitening, rho, found = data.study, whiten(data.table.features), data.study.rho(), {}
    every = audits.NO_DEFENCE, *audits.FLIPS, *audits.RESPONSES
    unaware = audits.knowing_rows(study, whitening, rho)
    for index, defence in enumerate(every):
        work = audits.defend(study, whitening, defence, rho, study.recipe, np.random.default_rng(seed))
        aware = yield from part(work, index, len(every))
        _, ignoring = finish(
            audits.against_luck(study, unaware, defence, rho, np.random.default_rng(seed), shuffles=0)
        )
        found[f"{defence.kind} {defence.level:g}" if defence.level else "none"] = aware.medians | {
            "auc_ignoring_noise": median(ignoring.aucs),
            "shuffles_as_good": aware.luck.matched,
        }
    return found
