"""Which columns should not become features, and why."""

from collections.abc import Sequence

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.files import limits
from dicpf.files.columns import FEW, Column

# A column is a copy when it gets no more rows wrong than this share of the smaller side.
NEARLY = 0.05


def unusable(column: Column) -> str | None:
    """Why the column can be no feature, whatever the user wishes."""
    if not column.distinct:
        return "blank in every row"
    # One value and blanks still make a feature, where the value is a tick or a category.
    ticked = column.kind == "category" or (column.kind == "yes/no" and column.levels[0][0] == 1)
    if column.distinct == 1 and not (ticked and column.blank.any()):
        return "constant, so there is nothing to learn from it"
    return None


def first_seen(columns: Sequence[Column]) -> Bools:
    """False for a row that repeats an earlier one, unless the columns are so coarse that rows must repeat."""
    columns = [column for column in columns if not column.is_identifier] or columns
    mixed = np.zeros(len(columns[0].values), np.uint64)
    for column in columns:
        mixed = (mixed ^ np.where(column.blank, np.inf, column.values + 0.0).view(np.uint64)) * np.uint64(
            0x9E3779B97F4A7C15
        )
        mixed ^= mixed >> np.uint64(32)
    firsts = np.unique(mixed, return_index=True)[1]
    fresh = np.full(len(mixed), max(column.distinct for column in columns) <= max(2 * FEW, len(firsts) / 2))
    fresh[firsts] = True
    return fresh


def suspect(column: Column, labels: Bools, fresh: Bools, *, group: Bools | None) -> str | None:
    """Why the column is left out unless the user keeps it. Only the `fresh` rows count as evidence."""
    once = column.only(fresh)
    if column.is_identifier or once.is_identifier:
        return "it looks like an identifier or free text, with a different value in most rows"
    if group is not None and is_copy(once, group[fresh]):
        return "it is a copy of the private column, or gives the group away, so the modeler should not see it"
    if is_copy(once, labels[fresh]):
        return "it is a copy of the outcome, or gives the outcome away"
    if column.kind == "category" and column.distinct > limits.MAX_FEATURES:
        return f"it has more categories than the limit of {limits.MAX_FEATURES} features"
    if column.ordered and column.blank.mean() > 0.5:
        return "it is blank in more than half of the rows"
    return None


def copies(columns: list[Column], *, group: Bools) -> list[str]:
    """The names of those that give the group away, alone or together."""
    if not columns or min(group.sum(), (~group).sum()) < limits.MIN_GROUP / 2:  # chance would make copies
        return []
    fresh = first_seen([*columns, Column("", "yes/no", group.astype(float))])
    partners = one_hot_partners(columns, group=group)
    return [each.name for each in columns if each in partners or is_copy(each.only(fresh), group[fresh])]


def one_hot_partners(columns: list[Column], *, group: Bools) -> list[Column]:
    """Yes/no columns that between them mark one whole side and nobody else, as in a one-hot encoding."""
    marks = {column: column.values == 1 for column in columns if column.kind == "yes/no"}
    for side in (group, ~group):
        partners = [column for column, marked in marks.items() if marked.any() and not marked[~side].any()]
        if partners and np.any([marks[column] for column in partners], axis=0)[side].all():
            return partners
    return []


def is_copy(column: Column, target: Bools) -> bool:
    """Whether `target` can be read off the column, however it was recoded, inverted or cut."""
    if not column.blank.any():
        return _gives_away(column.values, target, ordered=column.ordered)
    blank_as_value = np.where(column.blank, np.inf, column.values)
    if any(
        _gives_away(values, target, ordered=False) for values in (blank_as_value, column.blank.astype(float))
    ):
        return True
    # A copy with holes is still a copy, if enough of both sides is left to tell.
    filled = ~column.blank
    enough = min((target & filled).sum(), (~target & filled).sum()) >= limits.MIN_GROUP
    return enough and _gives_away(column.values[filled], target[filled], ordered=column.ordered)


def _gives_away(values: Floats, target: Bools, *, ordered: bool) -> bool:
    rare = target if target.mean() <= 0.5 else ~target
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    inside = np.bincount(codes[rare], minlength=len(sizes))
    # The best rule by value. A value that is seen once proves nothing, so it predicts the larger side.
    wrong = np.where(sizes > 1, np.minimum(inside, sizes - inside), inside).sum()
    if ordered:  # the best rule by one cut, either way round
        mistakes = np.cumsum(2 * inside - sizes) + (~rare).sum()
        wrong = min(wrong, mistakes.min(), len(rare) - mistakes.max())
    return bool(wrong <= NEARLY * rare.sum())
