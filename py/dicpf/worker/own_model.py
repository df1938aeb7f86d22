"""The jobs that give a reader something to keep: a coin-flip model of their file, and its rows with flags."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import numpy as np

from dicpf.messages import EPSILON
from dicpf.office import coins
from dicpf.worker import own_file
from dicpf.worker.protocol import Request, Update, watch

if TYPE_CHECKING:
    from dicpf.exchange.model import SavedModel


def model(request: Request) -> Iterator[Update]:
    fitted = yield from _fitted(request)
    yield Update(values={"text": fitted.to_json(), "summary": fitted.training.summary})


def rows(request: Request) -> Iterator[Update]:
    """The cells as they were written, less the private column and its copies, with a score and a flag."""
    from dicpf.files.opening import extracting
    from dicpf.files.screening import copies

    fitted, prepared = (yield from _fitted(request)), (yield from own_file.chosen(request))
    opened = own_file.opened(request)
    private = opened.sheet.column(request.settings["own"]["choices"]["private"])
    used = np.isin(opened.sheet.rows, np.asarray(prepared.table.row_numbers))
    others = [column.only(used) for column in opened.sheet.columns if column is not private]
    hidden = {private.name, *copies(others, group=prepared.table.group)}
    source = yield from watch(extracting(opened.data, opened.sheet.name, opened.how), 0, 2)
    predictions = yield from watch(fitted.predicting(source, opened.how), 1, 2)
    text = predictions.beside({name: source.texts(name) for name in source.cells if name not in hidden})
    yield Update(values={"text": f"\ufeff{text}", "summary": fitted.training.summary})


def _fitted(request: Request) -> Generator[Update, None, SavedModel]:
    """On all rows, with secret coins. They are flipped once for a set of choices, so both files agree."""
    from dicpf.exchange.model import from_coins
    from dicpf.exchange.schema import Schema
    from dicpf.files import Choices

    prepared, opened = (yield from own_file.chosen(request)), own_file.opened(request)
    choices, table = Choices(**request.settings["own"]["choices"]), prepared.table
    if (key := repr(choices)) not in opened.models:
        label, private = opened.sheet.column(choices.outcome), opened.sheet.column(choices.private)
        taken = {label.name, private.name, *(each.name for each in prepared.encodings)}
        ids = (each for each in opened.sheet.columns if each.is_identifier and each.name not in taken)
        name = next((each.name for each in ids if each.distinct == len(each.values)), None)
        schema = Schema.of(name, label.name, prepared.encodings, choices, opened.how)
        message = coins.send(np.arange(len(table.labels)), EPSILON, None, group=table.group)
        opened.models[key] = from_coins(schema, table.features, table.labels, [message])
    return opened.models[key]
