"""The public columns that the page offers to hide in place of the private one."""

import numpy as np

from dicpf.paper import family
from dicpf.table import Table

CHOICES = ("other-1", "other-2", "other-3")
NAMED = {
    "crime": ("Hispanic share of residents", "Typical (median) household income", "Share aged 65 or older"),
    "credit": ("Credit limit", "Months behind on payments in September", "Age"),
    "compas": ("Age", "Earlier charges on record", "Is under 25"),
    "income": ("Age", "Level of education", "Hours worked in a week"),
}
SAMPLE = 200


def other_columns(table: Table) -> dict[str, int]:
    """A feature for each choice. A user's table offers its most varied; one with under three repeats them."""
    if names := NAMED.get(family(table)):
        return {choice: table.columns.index(name) for choice, name in zip(CHOICES, names, strict=True)}
    sample = np.sort(table.features[table.shuffles[0, :SAMPLE]], axis=0)
    varied = np.argsort(-(sample[1:] != sample[:-1]).sum(axis=0), kind="stable")
    return {choice: int(varied[index % len(varied)]) for index, choice in enumerate(CHOICES)}
