"""From a sheet and the user's choices to a table that the method can run on."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from dicpf.arrays import Bools, Ints
from dicpf.errors import DicpfError
from dicpf.files import features, limits
from dicpf.files.choices import Choices, Split, sides, split
from dicpf.files.columns import Column
from dicpf.files.grid import several
from dicpf.files.notices import (
    Note,
    counted,
    dropped_columns,
    dropped_rows,
    listed,
    named_rows,
    quoted,
    quoted_list,
    runs,
)
from dicpf.files.screening import first_seen, is_copy, one_hot_partners, suspect, unusable
from dicpf.files.sheet import Sheet, causes
from dicpf.progress import Work, finish
from dicpf.table import Table, Wording, share_out

SMALL_GROUP = 40  # leaves about ten rows in each trial's test


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    notes: tuple[Note, ...]  # the sheet's own first
    encodings: tuple[features.Encoding, ...]  # how the features were made


@dataclass(frozen=True, eq=False)
class Public:
    """The columns that become features."""

    columns: list[Column]
    encodings: tuple[features.Encoding, ...]
    notes: list[Note]


def prepare(sheet: Sheet, choices: Choices) -> Prepared:
    return finish(preparing(sheet, choices))


def preparing(sheet: Sheet, choices: Choices) -> Work[Prepared]:
    """`prepare`, a step at a time."""
    if not isinstance(choices.offices, int | np.integer) or choices.offices not in limits.OFFICES:
        raise DicpfError(f"Choose from {limits.OFFICES[0]} to {limits.OFFICES[-1]} offices.")
    outcome, private = (chosen(sheet, name, choices) for name in (choices.outcome, choices.private))
    if outcome.name == private.name:
        raise DicpfError(f"{quoted(outcome.name)} cannot be both the outcome and the private column.")
    roles = {
        "outcome": outcome.restored(several(choices.yes_values)),
        "private column": private.restored(several(choices.group_values)),
    }
    used, notes = answered_rows(sheet, roles)
    yes = split(outcome, "count as yes", choices.yes_values, choices.yes_at_least)
    side = split(private, "form the group", choices.group_values, choices.group_at_least, choices.group_below)
    labels, group = yes.members[used], side.members[used]
    check_outcome(sheet, yes, labels)
    notes += (
        sides(yes, "count as yes") + sides(side, "form the group") + _check_group(side, labels, group=group)
    )
    public = yield from screening(sheet, used, [outcome, private], choices, labels, group=group)
    check_size(public, len(labels), choices.offices)
    wording = Wording(
        title=sheet.name,
        private=f"whether a row is in the group {quoted(side.inside)}",
        group=side.inside,
        others=side.outside if side.outside != side.inside else Wording.others,
        outcome=f"the outcome {quoted(yes.inside)}",
    )
    table = share_out(
        "own",
        features.encode(public.encodings, public.columns),
        labels,
        group=group,
        columns=tuple(name for encoding in public.encodings for name in encoding.features),
        wording=wording,
        offices=choices.offices,
    )
    notes = [*sheet.notes, *notes, *public.notes]
    return Prepared(replace(table, row_numbers=sheet.rows[used]), tuple(notes), public.encodings)


def chosen(sheet: Sheet, name: object, choices: Choices) -> Column:
    column = sheet.column(name)
    return column.as_category() if column in map(sheet.column, several(choices.categories)) else column


def answered_rows(sheet: Sheet, roles: dict[str, Column]) -> tuple[Bools, list[Note]]:
    """A blank outcome or private value is never guessed: its row is left out."""
    used, notes = np.ones(len(sheet.rows), dtype=bool), []
    for role, column in roles.items():
        marks = f" or holds {quoted_list(column.marks, 3).replace(' and ', ' or ')}" * bool(column.marks)
        named = f"the {role}, {quoted(column.name)}, is blank{marks}"
        if not (used & ~column.blank).any():
            raise DicpfError(
                f"No row of {quoted(sheet.name)} is left, because {named}. "
                f"Fill it in, or choose another column.{causes(sheet.notes)}"
            )
        notes += dropped_rows(sheet.rows[used & column.blank], f"{named}; fill it in to use such rows")
        used &= ~column.blank
    check_length(sheet, int(used.sum()))
    return used, notes


def check_length(sheet: Sheet, rows: int) -> None:
    if rows < 2 * limits.MIN_GROUP:
        raise DicpfError(
            f"{quoted(sheet.name)} has only {counted(rows, 'usable row')}. It needs at least "
            f"{2 * limits.MIN_GROUP}, and more rows than features for each office."
        )


def check_outcome(sheet: Sheet, yes: Split, labels: Bools) -> None:
    if labels.all() or not labels.any():
        raise DicpfError(
            f"In {quoted(sheet.name)} the outcome has one class only: "
            f"{'every' if labels.any() else 'no'} row counts as yes ({quoted(yes.inside)}). "
            "It needs both yes and no, so choose other values or another column."
        )


def _check_group(side: Split, labels: Bools, *, group: Bools) -> list[Note]:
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


def screening(
    sheet: Sheet, used: Bools, roles: list[Column], choices: Choices, labels: Bools, *, group: Bools | None
) -> Work[Public]:
    """Of the columns that have no role, in the rows that are used."""
    unwanted, insisted = (
        {sheet.column(name).name for name in several(names)} for names in (choices.leave_out, choices.keep)
    )
    taken = {column.name for column in roles}
    columns = [
        chosen(sheet, each.name, choices).only(used) for each in sheet.columns if each.name not in taken
    ]
    rows, fresh = sheet.rows[used], first_seen([*columns, *(column.only(used) for column in roles)])
    offered = [column for column in columns if column.name not in unwanted]
    partners = [] if group is None else one_hot_partners(offered, group=group)
    kept, warnings, dropped = [], _repeats(rows[~fresh]), defaultdict(list)
    for index, column in enumerate(columns):
        yield index / len(columns)
        firm = "as you chose" if column.name in unwanted else unusable(column)
        reason = firm or suspect(column, labels, fresh, group=group)
        if not reason and column in partners:
            reason = "together with others like it, it is a copy of the private column"
        if reason and (firm or column.name not in insisted):
            dropped[reason].append(column.name)
            continue
        kept.append(column)
        if reason:
            text = f"Kept column {quoted(column.name)} as you chose, although {reason}."
            warnings.append(Note("warning", text, columns=(column.name,)))
    notes = [note for why, names in dropped.items() for note in dropped_columns(names, why)]
    if not kept:
        advice = " ".join(map(str, notes)) or "Add columns besides the outcome and the private column."
        raise DicpfError(f"No column is left to learn from. {advice}")
    encodings = tuple(features.fit(column, sheet.column(column.name).kind) for column in kept)
    return Public(kept, encodings, notes + warnings + features.remarks(encodings, kept, rows))


def _repeats(rows: Ints) -> list[Note]:
    if not len(rows):
        return []
    text = (
        f"An earlier row is repeated in every column by {named_rows(rows)}. Repeats are kept. "
        "Delete them if they are mistakes: a model looks too good on rows that it has learned from."
    )
    return [Note("warning", text, runs(rows))]


def check_size(public: Public, rows: int, offices: int | None = None) -> None:
    columns = public.columns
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
    if rows * count > 2 * limits.HERE.cells:
        raise DicpfError(
            f"{rows:,} rows of {count} features are past the limit of {2 * limits.HERE.cells:,} numbers. "
            f"{advice}, or keep fewer rows."
        )
    if offices and rows // offices < count:
        fewer = f", or choose at most {rows // count} offices" if rows // count >= limits.OFFICES[0] else ""
        raise DicpfError(
            f"Each office would have fewer rows than features: {rows:,} rows among {offices} offices "
            f"is at most {rows // offices:,} each, for {count} features. {advice}, or add rows{fewer}."
        )
