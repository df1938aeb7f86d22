"""From a sheet and the user's choices to a table that the method can run on."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools
from dicpf.errors import DicpfError
from dicpf.files import features, limits
from dicpf.files.choices import Choices, Split, several, split
from dicpf.files.columns import Column
from dicpf.files.messages import Note, counted, dropped_columns, dropped_rows, listed, quoted
from dicpf.files.screening import is_copy, one_hot_partners, suspect, unusable
from dicpf.files.sheet import Sheet
from dicpf.progress import Work, finish
from dicpf.table import Table, Wording, share_out

SMALL_GROUP = 40  # leaves about ten rows in each trial's test


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    notes: tuple[Note, ...]  # the sheet's own first


def prepare(sheet: Sheet, choices: Choices) -> Prepared:
    return finish(preparing(sheet, choices))


def preparing(sheet: Sheet, choices: Choices) -> Work[Prepared]:
    """`prepare`, a step at a time."""
    if not isinstance(choices.offices, int | np.integer) or choices.offices not in limits.OFFICES:
        raise DicpfError(f"Choose from {limits.OFFICES[0]} to {limits.OFFICES[-1]} offices.")
    outcome, private = sheet.column(choices.outcome), sheet.column(choices.private)
    used, notes = _answered_rows(sheet, outcome, private)
    yes = split(outcome, "count as yes", choices.yes_values, choices.yes_at_least)
    side = split(private, "form the group", choices.group_values, choices.group_at_least, choices.group_below)
    labels, group = yes.members[used], side.members[used]
    notes += _check_sides(yes, side, labels, group=group)
    others = [column.only(used) for column in sheet.columns if column not in (outcome, private)]
    columns, screened = yield from _screen(sheet, others, choices, labels, group=group)
    _check_size(columns, len(labels), choices.offices, screened)
    notes += screened + [note for column in columns for note in features.remarks(column, sheet.rows[used])]
    wording = Wording(
        title=sheet.name,
        private=f"whether a row is in the group {quoted(side.inside)}",
        group=side.inside,
        others=side.outside if side.outside != side.inside else Wording.others,
        outcome=f"the outcome {quoted(yes.inside)}",
    )
    table = share_out(
        "own",
        np.hstack([features.encode(column) for column in columns]),
        labels,
        group=group,
        columns=tuple(name for column in columns for name in features.feature_names(column)),
        wording=wording,
        offices=choices.offices,
    )
    return Prepared(table, (*sheet.notes, *notes))


def _answered_rows(sheet: Sheet, outcome: Column, private: Column) -> tuple[Bools, list[Note]]:
    """A blank outcome or private value is never guessed: its row is left out."""
    if outcome is private:
        raise DicpfError(f"{quoted(outcome.name)} cannot be both the outcome and the private column.")
    used, notes = np.ones(len(sheet.rows), dtype=bool), []
    for role, column in (("outcome", outcome), ("private column", private)):
        named = f"the {role}, {quoted(column.name)}, is blank"
        if not (used & ~column.blank).any():
            raise DicpfError(f"No row is left, because {named}. Fill it in, or choose another column.")
        reason = f"{named}{' or unreadable' * bool(column.unreadable)}; fill it in to use such rows"
        notes += dropped_rows(sheet.rows[used & column.blank], reason)
        used &= ~column.blank
    return used, notes


def _check_sides(yes: Split, side: Split, labels: Bools, *, group: Bools) -> list[Note]:
    if len(labels) < 2 * limits.MIN_GROUP:
        raise DicpfError(
            f"The table has only {counted(len(labels), 'usable row')}. It needs at least "
            f"{2 * limits.MIN_GROUP}, and more rows than features for each office."
        )
    if labels.all() or not labels.any():
        raise DicpfError(
            f"The outcome has one class only: {'every' if labels.any() else 'no'} row counts as yes "
            f"({quoted(yes.inside)}). It needs both yes and no, so choose other values or another column."
        )
    count, place = min((int(group.sum()), "in"), (int((~group).sum()), "outside"))
    few = {0: "No row is", 1: "Only 1 row is"}.get(count, f"Only {count} rows are")
    size = f"{few} {place} the group {quoted(side.inside)}"
    if count < limits.MIN_GROUP:
        raise DicpfError(
            f"{size}. A gap needs at least {limits.MIN_GROUP} rows on each side, "
            "so choose other values or another private column."
        )
    if is_copy(Column("", "yes/no", labels.astype(float)), group):
        raise DicpfError(
            "The outcome is a copy of the private column, or nearly so, and the modeler sees the outcome. "
            "Choose another outcome or another private column."
        )
    return [Note("warning", f"{size}, so the gap will be rough.")] if count < SMALL_GROUP else []


def _screen(
    sheet: Sheet, columns: list[Column], choices: Choices, labels: Bools, *, group: Bools
) -> Work[tuple[list[Column], list[Note]]]:
    unwanted = {sheet.column(str(name)).name for name in several(choices.leave_out)}
    insisted = {sheet.column(str(name)).name for name in several(choices.keep)}
    kept, warnings, dropped = [], [], defaultdict(list)
    partners = one_hot_partners([column for column in columns if column.name not in unwanted], group=group)
    for index, column in enumerate(columns):
        yield index / len(columns)
        firm = "as you chose" if column.name in unwanted else unusable(column)
        reason = firm or suspect(column, labels, group=group)
        if not reason and column in partners:
            reason = "together with others like it, it is a copy of the private column"
        if reason and (firm or column.name not in insisted):
            dropped[reason].append(column.name)
            continue
        kept.append(column)
        if reason:
            text = f"Kept column {quoted(column.name)} as you chose, although {reason}."
            warnings.append(Note("warning", text, columns=(column.name,)))
    return kept, [note for why, names in dropped.items() for note in dropped_columns(names, why)] + warnings


def _check_size(columns: list[Column], rows: int, offices: int, screened: list[Note]) -> None:
    if not columns:
        why = " ".join(note.text for note in screened)
        advice = why or "Add columns besides the outcome and the private column."
        raise DicpfError(f"No column is left to learn from. {advice}")
    count = sum(map(features.width, columns))
    widest = [
        column for column in sorted(columns, key=features.width, reverse=True) if features.width(column) > 2
    ]
    examples = listed([f"{quoted(column.name)} ({features.width(column)} features)" for column in widest[:3]])
    advice = f"Leave out some columns, such as {examples}" if widest else "Leave out some columns"
    if count > limits.MAX_FEATURES:
        raise DicpfError(
            f"The columns make {count:,} features, past the limit of {limits.MAX_FEATURES}. {advice}."
        )
    if rows // offices < count:
        fewer = f", or choose at most {rows // count} offices" if rows // count >= limits.OFFICES[0] else ""
        raise DicpfError(
            f"Each office would have fewer rows than features: {rows:,} rows among {offices} offices is "
            f"{rows // offices:,} each, for {count} features. {advice}, or add rows{fewer}."
        )
