"""Record how the second attacker's AUC moves with its choice of rows: python scripts/vary_stand_ins.py

Each choice needs three more dictionaries, too slow for a build, so the page reads this record.
The first choice is the one that the page uses.
"""

import json

import numpy as np

from dicpf.datasets import dictionaries, tables
from dicpf.evaluation.audits import attack_from_released
from dicpf.evaluation.study import Study
from dicpf.numerics.whitening import whiten
from dicpf.paths import DATA
from dicpf.table import Table

CHOICES = 5
RECORD = DATA / "stand_in_aucs.json"


def auc_of_choice(table: Table, choice: int) -> float:
    """At the opening strictness, with seed 0."""
    study, rounds = Study(table, dictionaries.for_table(table)), dictionaries.default_rounds(table)
    stand_ins = dictionaries.obtain(table.features, table.stand_in_rows(choice), rounds)
    rng = np.random.default_rng(0)
    ranked = attack_from_released(study, whiten(table.features), stand_ins, study.rho(), rng)
    if ranked is None:
        raise SystemExit(f"The {table.name} table leaves no pattern to read.")
    return round(ranked.verdict.auc, 6)


def main() -> None:
    record = {name: [auc_of_choice(tables.load(name), i) for i in range(CHOICES)] for name in tables.NAMES}
    RECORD.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
    print(f"Wrote {RECORD}")


if __name__ == "__main__":
    main()
