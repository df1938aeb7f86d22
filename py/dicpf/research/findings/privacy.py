"""What the blocks give away, and what noise does about it."""

from dataclasses import asdict

import numpy as np

from dicpf import audits, guesses
from dicpf.arrays import Bools, Floats
from dicpf.experiments import SWEEP_TRIALS
from dicpf.learner import Recipe
from dicpf.measures import summarise
from dicpf.research.auditing import audit
from dicpf.research.findings import Finding
from dicpf.research.progress import watched
from dicpf.research.sources import Data
from dicpf.whitening import whiten
from dicpf.work import Work, part

GUESSERS = ("knowing_rows", "from_released", "genetic", "lazy", "one_feature", "known_rows", "linear_fit")
SHUFFLES = 20
OTHER_CHOICES = (6, 9, 12)  # each takes three shuffles from this one on, counted from 0


def pattern(data: Data, seed: int) -> Finding:
    found = audit(data, seed=seed)
    return {
        "one_feature": found.one_feature_name,
        "known_rows": found.known_rows_count,
        "guessers": {name: asdict(verdict) for name in GUESSERS if (verdict := getattr(found, name))},
    }


def rows(data: Data, seed: int) -> Finding:
    """The attacker who sees only the released blocks, learning its stand-ins on other rows each time."""
    study, whitening = data.study, whiten(data.table.features)
    held, choices = data.table.office_rows.shape[1], {}
    for first in 3, *OTHER_CHOICES:
        name, chosen = f"{first + 1} to {first + 3}", data.table.shuffles[first : first + 3, :held]
        stand_ins = data.learn(chosen, f"Dictionaries on shuffles {name}") if first != 3 else data.stand_ins
        ranked = audits.attack_from_released(
            study, whitening, stand_ins, study.rho(), np.random.default_rng(seed)
        )
        if ranked:
            choices[name] = asdict(ranked.verdict)
    return {"shuffles": choices}


def hidden(data: Data, seed: int) -> Finding:
    """The offices hide the top rows of each feature in turn, which stays public; then a shuffled column."""
    table, rng = data.table, np.random.default_rng(seed)
    tops = {
        name: guesses.top_share(feature)
        for name, feature in zip(table.columns, table.features.T, strict=True)
        if np.ptp(feature)
    }
    shuffles = [guesses.shuffled(rng, group=table.group) for _ in range(SHUFFLES)]
    aucs = watched("Hiding other columns", _attack_each(data, [*tops.values(), *shuffles], rng))
    return {
        "hidden_share": guesses.HIDDEN_SHARE,
        "auc": {"features": _range(aucs[: len(tops)]), "shuffled": _range(aucs[len(tops) :])},
        "by_feature": {name: {"auc": auc} for name, auc in zip(tops, aucs.tolist(), strict=False)},
    }


def _attack_each(data: Data, groups: list[Bools], rng: np.random.Generator) -> Work[Floats]:
    study, whitening, aucs = data.study, whiten(data.table.features), np.full(len(groups), np.nan)
    for index, group in enumerate(groups):
        if ranked := audits.attack_knowing_rows(
            audits.hiding(study, group=group), whitening, study.rho(), rng
        ):
            aucs[index] = ranked.verdict.auc
        yield (index + 1) / len(groups)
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
    return {"draws": audits.DRAWS, "trials": SWEEP_TRIALS, "defences": found}


def _defend_each(data: Data, seed: int) -> Work[Finding]:
    """Both attackers meet the same draws of the noise."""
    study, whitening, found = data.study, whiten(data.table.features), {}
    every = audits.NO_DEFENCE, *audits.FLIPS, *audits.RESPONSES
    for index, defence in enumerate(every):
        shared = study, whitening, defence, study.rho(), Recipe(study.penalty)
        aware = yield from part(
            audits.defend(*shared, np.random.default_rng(seed)), 2 * index, 2 * len(every)
        )
        ignoring = audits.defend(*shared, np.random.default_rng(seed), trials=1, knows_noise=False)
        unaware = yield from part(ignoring, 2 * index + 1, 2 * len(every))
        found[f"{defence.kind} {defence.level:g}" if defence.level else "none"] = {
            "auc_ignoring_noise": _range(unaware.aucs)["median"],
            "auc": _range(aware.aucs)["median"],
            "gap": summarise(aware.gaps).mean,
            "error": summarise(aware.errors).mean,
            "flagged": summarise(aware.flagged_shares).mean,
        }
    return found
