"""Repeat the search that chose the pattern attack's constants: python scripts/settle_attack.py

The real private column is never read. The offices hide the top 12% of some feature instead, and that
feature is blanked, because the real column is not among the features either. Each constant is moved in
turn, and a move is kept when it raises the mean AUC by more than MARGIN. The outcome is then scored on
features that the search did not use.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.attacks import baselines, pattern
from dicpf.datasets import dictionaries, tables
from dicpf.evaluation.audits import NO_DEFENCE, Defence
from dicpf.evaluation.ranking import auc
from dicpf.evaluation.study import Study
from dicpf.numerics.whitening import Whitening, whiten
from dicpf.table import Table

MARGIN = 0.003
CHOICES: dict[str, tuple[float, ...]] = {
    "scatter": (0.2, 0.3, 0.4, 0.6),
    "variance": (0.02, 0.05, 0.1),
    "tilt": (0, 0.5, 0.75, 1),
    "lapse": (0.0001, 0.001, 0.02),
    "doubt": (0.001, 0.15, 0.25, 0.35),
    "widening": (1, 3, 6),
    "starts": (1, 4, 10),
}
# Close to the real column, or kept for the tests.
SET_ASIDE = ("white", "black", "hispanic share", "household income")


@dataclass(frozen=True)
class Condition:
    table: str
    strictness: float = 0.01
    defence: Defence = NO_DEFENCE


@dataclass(frozen=True, eq=False)
class Case:
    table: Table
    whitening: Whitening
    stand_ins: Floats
    atoms: Floats
    sent: Bools
    noise: pattern.Noise
    rho: float


def conditions(crime: str) -> dict[str, Condition]:
    return {
        "ρ .01": Condition(crime),
        "ρ .002": Condition(crime, 0.002),
        "ρ .05": Condition(crime, 0.05),
        "flip 20%": Condition(crime, defence=Defence("flip", 0.2)),
        "ε 0.5": Condition(crime, defence=Defence("response", 0.5)),
        "Credit": Condition("credit"),
        "COMPAS": Condition("compas"),
    }


def cases(condition: Condition, half: int) -> list[Case]:
    """A case for every second feature, counting from `half`."""
    table = tables.load(condition.table)
    learned, stand_ins = dictionaries.for_table(table), dictionaries.stand_ins(table)
    columns = [i for i, name in enumerate(table.columns) if not any(w in name.lower() for w in SET_ASIDE)]
    found = []
    for column in columns[half::2]:
        hidden, features = baselines.top_share(table.features[:, column]), table.features.copy()
        features[:, column] = 0
        study = Study(replace(table, features=features, group=hidden), learned)
        rho, rng = study.rho(condition.strictness), np.random.default_rng(column)
        sent, noise = condition.defence.draw(study, rho, rng), condition.defence.noise
        if 0 < sent.sum() < len(sent):
            found.append(Case(study.table, whiten(features), stand_ins, study.blocks.atoms, sent, noise, rho))
    return found


def attack(case: Case, constants: pattern.Constants) -> list[float]:
    """Both attackers' AUC."""
    offices, held = case.table.office_rows.shape
    shared = case.rho, held, np.random.default_rng(0), case.noise, constants
    rankings = (
        pattern.knowing_rows(case.whitening, case.atoms, case.sent, *shared),
        pattern.from_released(case.whitening, case.atoms[case.sent], case.stand_ins, offices, *shared),
    )
    return [0.5 if scores is None else auc(scores, group=case.table.group) for scores in rankings]


def report(label: str, suites: list[list[Case]], constants: pattern.Constants) -> float:
    """Print a line, and return the mean AUC. Which way up a ranking came is counted apart."""
    results = [np.array([attack(case, constants) for case in suite]) for suite in suites]
    means = np.array([np.maximum(result, 1 - result).mean(axis=0) for result in results])
    everything = np.concatenate(results)
    cells = "".join(f"{knowing:8.3f} {released:.3f}" for knowing, released in means)
    print(f"{label:16}{cells}{means.mean():8.3f}{(everything < 0.5).sum():6} of {everything.size}")
    return float(means.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", choices=("authors", "crime"), default="authors", help="which Crime table")
    named = conditions(parser.parse_args().data)
    suites = [cases(condition, 0) for condition in named.values()]
    print("Mean AUC, either way up: knowing the rows, then from the released blocks alone.")
    print(" " * 16 + "".join(f"{name:>14}" for name in named) + "    mean      reversed")

    best = pattern.SETTLED
    highest = report("as settled", suites, best)
    for name, values in CHOICES.items():
        for value in [value for value in values if value != getattr(best, name)]:
            trial = replace(best, **{name: value})  # type: ignore[arg-type]
            if (mean := report(f"{name} {value}", suites, trial)) > highest + MARGIN:
                best, highest = trial, mean
    report("unused features", [cases(condition, 1) for condition in named.values()], best)
    print("The settled constants stand." if best == pattern.SETTLED else f"Better: {best}")


if __name__ == "__main__":
    main()
