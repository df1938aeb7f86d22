"""An office's step: from its own file, which has the private column, to the one message that it sends."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from dicpf.errors import DicpfError
from dicpf.evaluation.learning import learning
from dicpf.evaluation.study import CRIME_LARGEST_COVARIANCE, OPENING
from dicpf.exchange.message import Message, check_epsilon, fingerprint
from dicpf.exchange.schema import Schema, ids, texts
from dicpf.figures.words import percent
from dicpf.files import limits
from dicpf.files.choices import Split, sides, split
from dicpf.files.grid import squeezed, value_key
from dicpf.files.notices import counted, named_rows, quoted, quoted_list
from dicpf.files.screening import copies
from dicpf.files.sheet import Sheet, causes
from dicpf.messages import EPSILON, flip_chance
from dicpf.office import blocks, coins
from dicpf.office.dictionary import OWN_ROUNDS
from dicpf.research.apart import inputs
from dicpf.research.saving import PathLike, check_writable, save
from dicpf.research.settings import check
from dicpf.research.watching import report, watched
from dicpf.table import LEARNING_ROWS

GROUP_OPTIONS = ("group_values", "group_at_least", "group_below")


def make_message(
    table: Any,
    schema: Schema | PathLike,
    *,
    group: str,
    method: str = "coins",
    epsilon: float | None = None,
    rho: float | None = None,
    out: PathLike | None = None,
    **options: Any,
) -> Message:
    """One office's message. Its coins come from the system's entropy, and there is no seed.

    Where `out` already holds flipped answers they are kept, and only new ids are flipped.
    """
    _check(method, epsilon, rho)
    if out is not None:
        (check_writable if method == "coins" else inputs.check_out)(out, table, schema)
    schema = inputs.document(Schema, schema)
    asked = [
        (squeezed(group),),
        *(sorted(map(value_key, texts(options.get(name)))) for name in GROUP_OPTIONS),
    ]
    question, made_for = fingerprint(ascii(asked)), fingerprint(schema.to_json())
    earlier = _earlier(out, question, epsilon) if method == "coins" else None

    source, how = inputs.table(table, key := inputs.id_column(schema), options, GROUP_OPTIONS)
    _check_private(schema, private := source.find(group))
    names = ids(source, key)
    sheet = watched("Reading", schema.reading(source, how, private, all_columns=method == "blocks"))
    if not sheet.column(private).restored(texts(options.get("group_values"))).distinct:
        raise DicpfError(
            f"In {quoted(sheet.name)}, {quoted(private)} is blank in every row.{causes(sheet.notes)}"
        )
    side = split(sheet.column(private), "form the group", *map(options.get, GROUP_OPTIONS))
    _check_copies(sheet, side)
    report([*sheet.notes, *sides(side, "form the group")])
    if len(blanks := sheet.rows[side.column.blank]):
        marks = f", counting {quoted_list(side.column.marks, 3)}" * bool(side.column.marks)
        fate = "get a fair coin" if method == "coins" else "play no part in the test"
        report([f"The private column is blank in {named_rows(blanks)}{marks}. Such rows {fate}."])

    if method == "blocks":
        message = Message("blocks", made_for, atoms=_passing(schema, sheet, names, side, rho))
    else:
        epsilon = float(earlier.epsilon or 0 if earlier else epsilon or EPSILON)
        message = Message("coins", made_for, question, epsilon, _flipped(names, side, epsilon, earlier))
    if out is not None:
        save(out, message.to_json())
    return message


def reveals(message: Message) -> str:
    """What whoever holds the message can learn."""
    if message.epsilon is None:
        return (
            f"It holds {counted(len(message.atoms or ()), 'block')} that passed the test, and nothing of the "
            "others. There is no guarantee: blocks are made from your rows, and which ones pass can give the "
            "private column away. Send once, since a second message at another rho tells more."
        )
    chance, factor = percent(flip_chance(message.epsilon)), math.exp(min(message.epsilon, 700))
    return (
        f"It reveals {counted(len(message.answers or ()), 'id')}, each with an answer to “in the group?” "
        f"that was reversed with a chance of {chance}, so it is at most {factor:.3g} times as likely under "
        "one truth about a person as under the other. Flipping the same people again spends that guarantee "
        "again: keep this file and write onto it next time, which flips only new ids."
    )


def _check(method: str, epsilon: float | None, rho: float | None) -> None:
    if method not in ("coins", "blocks"):
        raise DicpfError(f"The method must be coins or blocks, not {method!r}.")
    if (rho if method == "coins" else epsilon) is not None:
        raise DicpfError("epsilon is for the method coins, and rho for the method blocks.")
    check_epsilon(EPSILON if epsilon is None else epsilon)
    check(rho, penalty=None, steps=None, mode=None, seed=0)


def _earlier(out: PathLike | None, question: str, epsilon: float | None) -> Message | None:
    """It may be for an older schema: the answers do not depend on one."""
    if out is None or not Path(out).is_file() or not Path(out).stat().st_size:
        return None
    advice = "Nothing was written, since flipping the same people again would spend their guarantee again."
    try:
        earlier = inputs.document(Message, out)
    except DicpfError as error:
        raise DicpfError(
            f"{error} Restore it, or choose another name if no answers were sent. {advice}"
        ) from None
    if earlier.method == "blocks":
        return None
    if earlier.question != question:
        raise DicpfError(
            f"{out} holds answers about another group. Name the column and values as before. {advice}"
        )
    if epsilon not in (None, earlier.epsilon):
        raise DicpfError(
            f"{out} holds answers that were flipped at ε = {earlier.epsilon:g}. Keep to that. {advice}"
        )
    return earlier


def _check_private(schema: Schema, private: str) -> None:
    if squeezed(private) in (squeezed(schema.label.name), squeezed(schema.id or "")):
        raise DicpfError(
            f"{quoted(private)} is the schema's id or outcome, so it cannot be the private column."
        )
    if squeezed(private) in [squeezed(column.name) for column in schema.columns]:
        raise DicpfError(
            f"The private column, {quoted(private)}, is one of the schema's features, so the modeler has it. "
            "Take it out of the public table, and make the schema again."
        )


def _check_copies(sheet: Sheet, side: Split) -> None:
    """The sheet's other columns are those of the schema's that the office has."""
    known = ~side.column.blank
    others = [column.only(known) for column in sheet.columns if column.name != side.column.name]
    if found := copies(others, group=side.members[known]):
        raise DicpfError(
            f"The schema's features hold a copy of the private column: {quoted_list(found)}. "
            "Make the schema again, and leave that out."
        )


def _flipped(names: list[str], side: Split, epsilon: float, earlier: Message | None) -> dict[str, Any]:
    kept = (earlier and earlier.answers) or {}
    new = np.flatnonzero([name not in kept for name in names])
    answers = coins.flip(epsilon, None, group=side.members[new], blank=side.column.blank[new])
    if kept:
        report([f"Kept the {len(kept):,} earlier answers, and flipped {counted(len(new), 'new one')}."])
    return dict(
        sorted([*kept.items(), *zip([names[row] for row in new], answers.astype(int).tolist(), strict=True)])
    )


def _passing(
    schema: Schema, sheet: Sheet, names: list[str], side: Split, rho: float | None
) -> tuple[tuple[float, ...], ...]:
    """Rows go in the order of their ids, and atoms are sorted, so that neither order tells anything."""
    features, notes = schema.encode(sheet)
    report(notes)
    order = np.array(sorted(range(len(names)), key=names.__getitem__))
    known = order[~side.column.blank[order]]
    if np.bincount(side.members[known], minlength=2).min() < limits.MIN_GROUP:
        raise DicpfError(
            f"The test of a block needs at least {limits.MIN_GROUP} rows in the group, and outside it."
        )
    sample = np.random.default_rng(0).permutation(order)[:LEARNING_ROWS]
    sample = np.resize(sample, max(len(sample), features.shape[1]))
    (dictionary,) = watched("Learning", learning(features, sample[None], OWN_ROUNDS, portable=True))
    tested = features[known]
    atoms = dictionary.T[blocks.is_live(tested, dictionary)]
    links = np.abs(blocks.covariances(tested, atoms, group=side.members[known]))
    rho = links.max(initial=0) * OPENING / CRIME_LARGEST_COVARIANCE if rho is None else rho
    if not (links <= rho).any() and len(links):
        report([f"No block passes at rho = {rho:.3g}. The first would at {links.min():.3g}."])
    return tuple(sorted(map(tuple, atoms[links <= rho].tolist())))
