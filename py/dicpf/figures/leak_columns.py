"""The public columns that the page offers to hide in place of the private one."""

import numpy as np

from dicpf.paper import family
from dicpf.table import Table

CHOICES = ("other-1", "other-2", "other-3")
NAMED = {
    "crime": ("racePctHisp", "medIncome", "agePct65up"),
    "credit": ("LIMIT_BAL", "PAY_0", "AGE"),
    "compas": ("age-num", "priors-count", "age-cat_Less than 25"),
    "income": ("age", "education-num", "hours-per-week"),
}
SAMPLE = 200


def other_columns(table: Table) -> dict[str, int]:
    """A feature for each choice. A user's table offers its most varied; one with under three repeats them."""
    if names := NAMED.get(family(table)):
        return {choice: table.column_ids.index(name) for choice, name in zip(CHOICES, names, strict=True)}
    sample = np.sort(table.features[table.shuffles[0, :SAMPLE]], axis=0)
    varied = np.argsort(-(sample[1:] != sample[:-1]).sum(axis=0), kind="stable")
    return {choice: int(varied[index % len(varied)]) for index, choice in enumerate(CHOICES)}
