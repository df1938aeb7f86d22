"""`audit`: the page's two attacks on the private column, beside guesses that need no blocks."""

from dataclasses import dataclass

from dicpf.evaluation import audits
from dicpf.evaluation.ranking import Verdict
from dicpf.modeler.learner import STEPS, Mode
from dicpf.numerics.whitening import whiten
from dicpf.research.results import Result, provenance
from dicpf.research.settings import check, fill_in
from dicpf.research.sources import Data
from dicpf.research.watching import watched

ATTACKERS = {
    "knowing_rows": "who knows the offices' rows",
    "from_released": "who sees only the released blocks",
}


@dataclass(frozen=True)
class Audit(Result):
    """An attack is None when there was nothing for it to read, and `remarks` then says why."""

    genetic_accuracy: float | None  # the paper's "privacy loss": the mean of five runs
    pattern_auc: float | None  # of the attacker who knows the offices' rows
    genetic: Verdict | None
    knowing_rows: Verdict | None
    from_released: Verdict | None
    lazy: Verdict
    one_feature: Verdict
    one_feature_name: str
    known_rows: Verdict | None  # logistic regression on a few leaked answers, scored on the other rows
    known_rows_count: int
    linear_fit: Verdict  # least squares on the whole private column


def audit(
    data: Data,
    *,
    rho: float | None = None,
    penalty: float | None = None,
    steps: int = STEPS,
    mode: Mode = "described",
    seed: int = 0,
) -> Audit:
    """Settings as for `run`. Whatever the mode, the genetic attack faces the released code's model."""
    check(rho, penalty, steps, mode, seed)
    study = data.study
    settings = fill_in(study, rho, penalty, steps, mode, seed)
    passing = study.blocks.passing(settings.rho)
    stand_ins = data.stand_ins if passing.any() and not passing.all() else None
    whitening = whiten(study.table.features)
    work = audits.audit(study, whitening, stand_ins, settings.rho, settings.recipe, settings.rng())
    found = watched("Attacking", work)
    known = found.yardsticks
    return Audit(
        **provenance(data, settings, _remarks(found, len(passing))),
        genetic_accuracy=found.genetic.accuracy if found.genetic else None,
        pattern_auc=found.knowing_rows.verdict.auc if found.knowing_rows else None,
        genetic=found.genetic,
        knowing_rows=found.knowing_rows.verdict if found.knowing_rows else None,
        from_released=found.from_released.verdict if found.from_released else None,
        lazy=known.lazy,
        one_feature=known.one_feature,
        one_feature_name=study.table.columns[known.rule.column],
        known_rows=known.known_rows,
        known_rows_count=known.known,
        linear_fit=known.linear_fit,
    )


def _remarks(found: audits.Attacks, blocks: int) -> tuple[str, ...]:
    if not found.sent:
        return ("No block passes, so there is no pattern to read, and no model to attack.",)
    remarks = []
    if found.sent == blocks:
        remarks.append("Every block passes, so there is no pattern to read.")
    for name, who in ATTACKERS.items():
        ranked = getattr(found, name)
        if ranked and ranked.is_blank:
            remarks.append(f"The attacker {who} found no ranking that explains the pattern, so all rows tie.")
        elif ranked and ranked.verdict.is_reversed:
            remarks.append(
                f"The ranking of the attacker {who} came out reversed, and is reported as it came. "
                f"Read from the other end, its AUC would be {1 - ranked.verdict.auc:.3f}."
            )
    if found.genetic is None:
        remarks.append("The model's flags leave the genetic attack nothing to work on: all or none are set.")
    return tuple(remarks)
