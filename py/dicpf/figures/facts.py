"""The words and numbers that prose takes from the table. The page swaps them when the table changes."""

from dataclasses import asdict

from dicpf.evaluation.study import Study
from dicpf.figures.leak_columns import other_columns
from dicpf.figures.words import DoNothing, percent, spelled, threshold
from dicpf.office.pursuit import atoms_per_row


def facts(study: Study) -> dict[str, str]:
    table = study.table
    rows, features = table.features.shape
    offices, held = table.office_rows.shape
    return asdict(table.wording) | {
        "row_count": f"{rows:,}",
        "feature_count": f"{features:,}",
        "office_count": spelled(offices),
        "office_rows": f"{held:,}",
        "block_count": f"{len(study.blocks.atoms):,}",
        "sparsity": spelled(atoms_per_row(features)),
        "group_rate": percent(table.labels[table.group].mean()),
        "others_rate": percent(table.labels[~table.group].mean()),
        "doing_nothing": DoNothing.of(study.do_nothing).doing,
        "train_rows": f"{table.train_rows:,}",
        "test_rows": f"{rows - table.train_rows:,}",
        "learner": "Finished" if table.is_own else "As described",
        "penalty": f"{study.penalty:.3g}",
        "opening_rho": threshold(study.rho()),
        **{
            choice: f"Highest in “{table.columns[column]}”" for choice, column in other_columns(table).items()
        },
    }
