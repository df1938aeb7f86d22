"""A trained model as a file, and its predictions for the rows of any other."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.exchange.documents import Document, require
from dicpf.exchange.schema import Schema
from dicpf.figures import coins as coin_words
from dicpf.figures.words import in_plain, percent
from dicpf.files.layout import unique_names
from dicpf.files.notices import Note, quoted
from dicpf.files.sheet import Reading, Source
from dicpf.messages import BlocksMessage, CoinsMessage
from dicpf.modeler import coins, finished, ordinary
from dicpf.modeler.model import Linear, Model
from dicpf.progress import Work

FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?%?$))")  # but not a signed number


@dataclass(frozen=True)
class Weights:
    weights: tuple[float, ...]  # one for each of the schema's features
    intercept: float

    @classmethod
    def of(cls, linear: Linear) -> "Weights":
        return cls(tuple(linear.weights.tolist()), float(linear.intercept))

    @property
    def linear(self) -> Linear:
        return Linear(np.array(self.weights), self.intercept)


@dataclass(frozen=True)
class Training:
    """How the model did on the rows that it learned from. It plays no part in predicting."""

    rows: int
    flagged: float
    error: float
    ordinary_error: float
    do_nothing_error: float
    summary: str
    status: str | None = None  # for coins, with the modeler's estimate of its signed gap
    gap: float | None = None
    gap_interval: tuple[float, ...] | None = None
    penalty: float | None = None  # for blocks


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each row, in the file's order."""

    id_column: str
    ids: list[str]
    scores: Floats
    flags: Bools
    notes: tuple[str, ...]

    def to_csv(self) -> str:
        return self.beside({self.id_column: self.ids})

    def beside(self, columns: dict[str, list[str]]) -> str:
        """As CSV, after some columns of text. What a spreadsheet would run gets an apostrophe."""
        names = unique_names(["score", "flag", *columns])[0]
        cells = [_as_text([name, *column]) for name, column in zip(names[2:], columns.values(), strict=True)]
        ours = ["score", *self.scores.tolist()], ["flag", *self.flags.astype(int).tolist()]
        text = io.StringIO()
        csv.writer(text, lineterminator="\r\n").writerows(zip(*cells, *ours, strict=True))
        return text.getvalue()


@dataclass(frozen=True)
class SavedModel(Document):
    """Blocks score a row by `outcome`. Coins take its probability, less `strength` times the `proxy`."""

    KIND = "model"

    method: Literal["coins", "blocks"]
    training: Training
    schema: Schema
    cut: float  # a row is flagged when its score reaches this
    outcome: Weights
    proxy: Weights | None = None
    strength: float | None = None

    def __post_init__(self) -> None:
        require(
            self.method == "blocks" or (self.proxy and self.strength is not None),
            "it needs “proxy” and “strength”",
        )
        counts = {len(each.weights) for each in (self.outcome, self.proxy) if each}
        require(counts == {len(self.schema.features)}, "it needs one weight for each feature")

    @property
    def model(self) -> Model:
        if self.method == "blocks" or self.proxy is None:
            return Model(self.outcome.linear, self.cut)
        return Model(coins.Steered(self.outcome.linear, self.proxy.linear, self.strength or 0.0), self.cut)

    def predicting(self, source: Source, how: Reading) -> Work[Predictions]:
        sheet = yield from self.schema.reading(source, how)
        features, notes = self.schema.encode(sheet)
        if (key := self.schema.id) is not None and source.has(key):
            ids = source.texts(key)
        else:
            if key is not None:
                notes.append(
                    Note("warning", f"There is no column {quoted(key)}, so rows go by their numbers.")
                )
            key, ids = "row", list(map(str, source.rows.tolist()))
        scores = self.model.score(features)
        return Predictions(key, ids, scores, self.model.flag(scores), tuple(map(str, (*sheet.notes, *notes))))


def from_coins(
    schema: Schema,
    features: Floats,
    labels: Bools,
    messages: Sequence[CoinsMessage],
    allowed_gap: float = 0.0,
    share: float | None = None,
) -> SavedModel:
    repair = coins.prepare(features, labels, messages)
    model = repair.model(allowed_gap, share)
    said, estimate = in_plain(coin_words.sentence(model)), model.estimate
    about = {"status": model.status, "gap": estimate.gap, "gap_interval": estimate.interval()}
    training = _training(model.predict(features), repair.chances >= 0.5, labels, said, about)
    outcome, proxy = Weights.of(model.score.outcome), Weights.of(model.score.proxy)
    return SavedModel("coins", training, schema, model.cut, outcome, proxy, model.score.strength)


def from_blocks(
    schema: Schema,
    features: Floats,
    labels: Bools,
    messages: Sequence[BlocksMessage],
    penalty: float | None = None,
) -> SavedModel:
    yardstick = ordinary.fit(features, labels)
    model = finished.fit(features, labels, messages, penalty, yardstick=yardstick)
    assert isinstance(model.score, Linear)
    said = "Blocks tell the modeler nothing of the model's gap, so it is not known to be fair."
    if not model.reaches_aim:
        said += " It gains less than half of what the ordinary model gains over doing nothing."
    training = _training(
        model.predict(features), yardstick.predict(features), labels, said, {"penalty": model.penalty}
    )
    return SavedModel("blocks", training, schema, model.cut, Weights.of(model.score))


def _training(flags: Bools, ordinary_flags: Bools, labels: Bools, said: str, about: dict) -> Training:
    flagged, error, usual = (
        float(each.mean()) for each in (flags, flags != labels, ordinary_flags != labels)
    )
    nothing = float(min(labels.mean(), 1 - labels.mean()))
    summary = (
        f"On the {len(labels):,} rows that it learned from, the model flags {percent(flagged)} and is "
        f"wrong on {percent(error)}. The ordinary model is wrong on {percent(usual)}, and giving everyone "
        f"the same answer on {percent(nothing)}. {said}"
    )
    return Training(len(labels), flagged, error, usual, nothing, summary, **about)


def _as_text(cells: Iterable[str]) -> list[str]:
    return [f"'{cell}" if FORMULA.match(cell) else cell for cell in cells]
