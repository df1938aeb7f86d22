"""`audit`: the page's two attacks on the private column, beside guesses that need no blocks."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dicpf.evaluation import audits
from dicpf.evaluation.luck import Luck
from dicpf.evaluation.ranking import Verdict
from dicpf.evaluation.runs import provenance
from dicpf.modeler.learner import Mode
from dicpf.numerics.whitening import whiten
from dicpf.research.provenance import Result
from dicpf.research.settings import check
from dicpf.research.sources import Data, checked_call
from dicpf.research.watching import watched

WHO = {
    "knowing_rows": "who knows the offices' rows",
    "from_released": "who sees only the released blocks",
}


@dataclass(frozen=True)
class Audit(Result):
    """An attack is None when there was nothing for it to read, and `remarks` then says why."""

    genetic_accuracy: float | None  # the paper's "privacy loss": the mean of five runs
    pattern_auc: float | None  # of the attacker who knows the offices' rows
    pattern_auc_range: tuple[float, float] | None  # over its random starts
    beats_luck: bool | None  # whether it does better than on every shuffled column
    luck: dict[str, dict[str, Any]]  # that control, for each attacker
    genetic: Verdict | None
    knowing_rows: Verdict | None
    from_released: Verdict | None
    lazy: Verdict
    one_feature: Verdict
    one_feature_name: str
    known_rows: Verdict | None  # logistic regression on a few leaked answers, scored on the other rows
    known_rows_count: int
    linear_fit: Verdict  # least squares on each half of the rows, scored on the other


@checked_call
def audit(
    data: Data,
    *,
    rho: float | None = None,
    penalty: float | None = None,
    steps: int | None = None,
    mode: Mode | None = None,
    seed: int = 0,
) -> Audit:
    """Settings as for `run`. Under the paper's learner, the genetic attack faces the released code."""
    asked = check(rho, penalty, steps, mode, seed)
    study = data.study
    rho, recipe = study.settings(asked)
    passing = study.blocks.passing(rho)
    attackers = {}
    if passing.any() and not passing.all():
        attackers = audits.both_attackers(study, whiten(study.table.features), rho, data.stand_ins)
    found = watched("Attacking", audits.audit(study, attackers, rho, recipe, np.random.default_rng(seed)))
    found = watched(
        "Testing for luck", audits.with_luck(found, study, attackers, rho, np.random.default_rng(seed))
    )
    genetic, first = found.verdicts["genetic"], found.rankings.get("knowing_rows")
    verdicts: dict[str, Any] = found.verdicts
    return Audit(
        **provenance(study, asked, seed, data.rounds),
        notes=data.notes,
        remarks=_remarks(found, len(passing)),
        **verdicts,
        genetic_accuracy=genetic.accuracy if genetic else None,
        pattern_auc=first.verdict.auc if first else None,
        pattern_auc_range=first.auc_range if first else None,
        beats_luck=not first.luck.matched if first and first.luck else None,
        luck={name: _control(ranked.luck) for name, ranked in found.rankings.items() if ranked.luck},
        one_feature_name=found.one_feature_name,
        known_rows_count=found.known,
    )


def _control(luck: Luck) -> dict[str, Any]:
    aucs = np.nan_to_num(luck.controls, nan=0.5).tolist()
    return {"shuffles": len(aucs), "as_good": luck.matched, "auc_range": (min(aucs), max(aucs))}


def _remarks(found: audits.Attacks, blocks: int) -> tuple[str, ...]:
    if not found.sent:
        return ("No block passes, so there is no pattern to read, and no model to attack.",)
    remarks = []
    if found.sent == blocks:
        remarks.append("Every block passes, so there is no pattern to read.")
    for name, ranked in found.rankings.items():
        who, (low, high) = f"The attacker {WHO[name]}", ranked.auc_range
        if ranked.is_blank:
            remarks.append(f"{who} found no ranking that explains the pattern, so all rows tie.")
        if luck := ranked.luck:
            remarks.append(f"{who} {luck}.")
        if f"{low:.2f}" != f"{high:.2f}":
            remarks.append(f"Its AUC depends on its random starts, and runs from {low:.2f} to {high:.2f}.")
        if luck and luck.is_upside_down:
            remarks.append("Its ranking came out reversed, and is reported as it came.")
    if found.verdicts["genetic"] is None:
        remarks.append("The model's flags leave the genetic attack nothing to work on: all or none are set.")
    return tuple(remarks)
