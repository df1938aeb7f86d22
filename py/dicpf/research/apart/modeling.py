"""The modeler's three steps: fix the schema, train on the offices' messages, and predict."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dicpf.arrays import Floats
from dicpf.errors import DicpfError
from dicpf.exchange import model as saved
from dicpf.exchange.message import Message, fingerprint
from dicpf.exchange.model import Predictions, SavedModel
from dicpf.exchange.schema import Schema, ids, making
from dicpf.files.choices import Choices, split
from dicpf.files.grid import several
from dicpf.files.notices import counted, quoted, quoted_list
from dicpf.files.preparation import answered_rows, check_outcome
from dicpf.messages import BlocksMessage, CoinsMessage
from dicpf.modeler import coins
from dicpf.research.apart import inputs
from dicpf.research.apart.agreement import opposed
from dicpf.research.saving import PathLike, save
from dicpf.research.settings import check
from dicpf.research.watching import report, watched

SCHEMA_OPTIONS = ("yes_values", "yes_at_least", "leave_out", "keep", "categories")
Named = list[tuple[str, Message]]


def make_schema(public: Any, *, id: str, label: str, out: PathLike | None = None, **options: Any) -> Schema:
    """`public` is a path or a data frame. It has no private column, or `leave_out` names it."""
    inputs.check_out(out, public)
    source, how = inputs.table(public, id, options, SCHEMA_OPTIONS)
    choices = Choices(label, "", **{name: options[name] for name in SCHEMA_OPTIONS if name in options})
    schema, notes = watched("Reading", making(source, how, id, choices))
    report(notes)
    if out is not None:
        save(out, schema.to_json())
    return schema


def train(
    public: Any,
    schema: Schema | PathLike,
    messages: Sequence[Message | PathLike],
    *,
    allowed_gap: float = 0.0,
    share: float | None = None,
    opposite: Sequence[Message | PathLike] | None = None,
    penalty: float | None = None,
    out: PathLike | None = None,
    **options: Any,
) -> SavedModel:
    """The messages decide the method. `penalty` is for blocks, and the other settings for coins.

    `opposite` names those of the messages that mean the other group. Giving it, even empty, says that
    the offices have been asked, so answers that seem opposed are no longer refused.
    """
    coins.check(allowed_gap, share)
    check(None, penalty, steps=None, mode=None, seed=0)
    inputs.check_out(out, public, schema, *(given := several(messages)))
    schema = inputs.document(Schema, schema)
    named = _received(schema, given)
    by_coins = named[0][1].method == "coins"
    if penalty is not None if by_coins else allowed_gap or share is not None or opposite is not None:
        raise DicpfError(
            "An allowed gap, a share or “opposite” is for messages of coins, and a penalty for blocks."
        )

    source, how = inputs.table(public, key := inputs.id_column(schema), options)
    names, label = ids(source, key), schema.label
    sheet = watched("Reading", schema.reading(source, how, label.name))
    yes = split(sheet.column(label.name), "count as yes", label.yes_values, label.yes_at_least)
    used, dropped = answered_rows(sheet, {"outcome": yes.column})
    check_outcome(sheet, yes, yes.members[used])
    features, filled = schema.encode(sheet)
    report([*sheet.notes, *dropped, *filled])
    rows = sorted(np.flatnonzero(used).tolist(), key=names.__getitem__)  # so the file's order is immaterial
    features, labels = features[rows], yes.members[rows]

    if by_coins:
        places = dict.fromkeys(names, -1) | {names[row]: place for place, row in enumerate(rows)}
        answers = _agreeing(named, _joined(named, places), features, opposite)
        model = saved.from_coins(schema, features, labels, answers, allowed_gap, share)
    else:
        model = saved.from_blocks(schema, features, labels, _atoms(named, features.shape[1]), penalty)
    if out is not None:
        save(out, model.to_json())
    return model


def predict(
    model: SavedModel | PathLike, table: Any, *, out: PathLike | None = None, **options: Any
) -> Predictions:
    """A score and a flag for every row. The table needs neither the outcome nor the private column."""
    inputs.check_out(out, model, table)
    model = inputs.document(SavedModel, model)
    predictions = watched("Reading", model.predicting(*inputs.table(table, model.schema.id or "", options)))
    report(predictions.notes)
    if out is not None:
        save(out, predictions.to_csv())
    return predictions


def _received(schema: Schema, given: list[Any]) -> Named:
    named = [
        (
            str(each) if isinstance(each, str | os.PathLike) else f"Message {number}",
            inputs.document(Message, each),
        )
        for number, each in enumerate(given, 1)
    ]
    if not named:
        raise DicpfError("Training needs the message of at least one office.")
    for name, message in named:
        if message.schema != fingerprint(schema.to_json()):
            raise DicpfError(
                f"{name} was made for another schema. Give its office this one. "
                "If the office writes onto its earlier message, no answer is flipped again."
            )
        if message.method != named[0][1].method:
            raise DicpfError(
                f"{name} holds {message.method}, and {named[0][0]} does not. All must use one method."
            )
    return named


def _joined(named: Named, places: dict[str, int]) -> list[CoinsMessage]:
    """By id. `places` has −1 for a row that is not trained on."""
    senders: dict[str, str] = {}
    messages = []
    for name, message in named:
        answers = message.answers or {}
        if twice := [key for key in answers if key in senders]:
            raise DicpfError(
                f"{counted(len(twice), 'id')} in {name} had been answered already, such as "
                f"{quoted(twice[0])} in {senders[twice[0]]}. Each person may be answered for only once."
            )
        senders |= dict.fromkeys(answers, name)
        if strangers := [key for key in answers if key not in places]:
            text = f"{name} has {counted(len(strangers), 'id')} that the public table lacks: "
            text += f"{quoted_list(strangers)}."
            if len(strangers) == len(answers):
                raise DicpfError(f"{text} None matches; the table's are like {quoted(next(iter(places)))}.")
            report([f"{text} Those answers are not used."])
        rows = np.array([places.get(key, -1) for key in answers])
        messages.append(
            CoinsMessage(
                rows[rows >= 0], np.array([*answers.values()], bool)[rows >= 0], message.epsilon or 0
            )
        )
    if unanswered := [key for key, place in places.items() if place >= 0 and key not in senders]:
        report([f"No office answered for {counted(len(unanswered), 'id')}: {quoted_list(unanswered)}."])
    return messages


def _agreeing(
    named: Named, answers: list[CoinsMessage], features: Floats, opposite: Any
) -> list[CoinsMessage]:
    """Turning an answer round is done after the coin, so it spends none of the guarantee."""
    given: list[Any] = several(opposite)
    turned = [inputs.document(Message, each) for each in given]
    if any(each not in [message for _, message in named] for each in turned):
        raise DicpfError("A message that is named as opposite must be among those to train on.")
    answers = [
        replace(each, answers=~each.answers) if message in turned else each
        for (_, message), each in zip(named, answers, strict=True)
    ]
    if pairs := opposed(features, answers):
        one, other = (named[at][0] for at in pairs[0])
        text = (
            f"{one} and {other} seem to mean opposite groups: the kind of row that is in the group at one "
            "is outside it at the other. Their answers cancel, and hide the gap."
        )
        if opposite is None:
            raise DicpfError(
                f"{text} Ask the offices, and name after --opposite the messages that mean the other group. "
                "If none does, give --opposite alone."
            )
        report([text])
    elif opposite is None and len({message.question for _, message in named}) > 1:
        report(
            [
                "The offices named the group in different words. Check that they all mean the same one: "
                "if not, the estimated gap is wrong."
            ]
        )
    return answers


def _atoms(named: Named, features: int) -> list[BlocksMessage]:
    """In an order of their own, so that the order of the offices is immaterial."""
    for name, message in named:
        if any(len(atom) != features for atom in message.atoms or ()):
            raise DicpfError(f"{name} is damaged: each atom needs {counted(features, 'number')}.")
    return [
        BlocksMessage(np.reshape(atoms, (-1, features)))
        for atoms in sorted(each.atoms or () for _, each in named)
    ]
