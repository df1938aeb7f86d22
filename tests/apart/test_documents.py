"""Schemas, messages and models as files: old ones open, bad ones get a sentence, and none is lost."""

import json
import os
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dicpf
from dicpf.errors import DicpfError
from dicpf.exchange.message import Message
from dicpf.exchange.model import SavedModel
from dicpf.exchange.schema import Schema
from dicpf.paths import DATA

# Written by the release that brought each version. They must never be edited or made again.
KEPT = Path(__file__).parent / "version_1"
KINDS = {
    "schema": Schema,
    "coins": Message,
    "blocks": Message,
    "coins_model": SavedModel,
    "blocks_model": SavedModel,
}


@pytest.mark.parametrize("method", ["coins", "blocks"])
def test_the_kept_examples_still_train_and_predict(method):
    kept = pd.read_csv(KEPT / f"{method}_flags.csv")
    found = dicpf.predict(KEPT / f"{method}_model.json", DATA / "example.csv")
    np.testing.assert_allclose(found.scores[: len(kept)], kept.score, atol=1e-12)
    assert (found.ids[: len(kept)], found.flags[: len(kept)].tolist()) == (
        kept.member_id.tolist(),
        kept.flag.tolist(),
    )
    trained = dicpf.train(DATA / "example.csv", KEPT / "schema.json", [KEPT / f"{method}.json"])
    assert (dicpf.predict(trained, DATA / "example.csv").flags == found.flags).mean() > 0.95


def test_the_docs_formula_gives_the_scores():
    model, frame = json.loads((KEPT / "coins_model.json").read_text()), pd.read_csv(DATA / "example.csv")
    features = []
    for column in model["schema"]["columns"]:
        cells = frame[column["name"]]
        if column["categories"]:
            features += [cells == category for category in column["categories"]]
        else:
            numbers = (cells == "yes") * 1.0 if column["kind"] == "yes/no" else cells
            features.append(
                (numbers.clip(column["low"], column["high"]) - column["low"])
                / (column["high"] - column["low"])
            )
    outcome, proxy = (
        model[part]["weights"] @ np.array(features, float) + model[part]["intercept"]
        for part in ("outcome", "proxy")
    )
    scores = 1 / (1 + np.exp(-outcome)) - model["strength"] * proxy
    assert model["strength"]
    np.testing.assert_allclose(dicpf.predict(KEPT / "coins_model.json", frame).scores, scores, atol=1e-12)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: "", "not valid JSON"),
        (lambda text: text[:-99], "cut short"),
        (lambda text: "[" * 100_000, "not valid JSON"),
        (lambda text: '{"name": "a package"}', "not a dicpf message"),
        (lambda text: (KEPT / "schema.json").read_text(), "a dicpf schema, not a dicpf message"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "version “2”.*upgrade"),
        (lambda text: text.replace('"M1002"', '"M1001"'), "“M1001” is in it twice"),
        (lambda text: text.replace('"epsilon": 3.0', '"epsilon": Infinity'), "“epsilon” is not a number"),
        (lambda text: text.replace('"M1002": ', '"M1002": 2, "x": '), "“M1002” is not 0 or 1"),
    ],
)
def test_a_damaged_or_foreign_file_gets_a_sentence(change, cause):
    with pytest.raises(DicpfError, match=cause):
        Message.from_json(change((KEPT / "coins.json").read_text()))


def places(value):
    """The first few of everything in a JSON value, each as its holder and its key."""
    keys = (
        list(value)[: 2 if len(value) > 12 else 12] if isinstance(value, dict) else range(min(len(value), 1))
    )
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("name", KINDS)
def test_any_one_wrong_value_gives_a_sentence_or_a_result(name):
    whole, rows = json.loads((KEPT / f"{name}.json").read_text()), pd.read_csv(DATA / "example.csv")[:60]
    assert json.loads(KINDS[name].from_json(json.dumps(whole).encode("utf-16")).to_json()) == whole
    for holder, key in list(places(whole)):
        before = holder[key]
        for holder[key] in None, "date", -1, [], {}, [1.5], float("nan"):
            with suppress(DicpfError):
                document = KINDS[name].from_json(json.dumps(whole))
                if isinstance(document, SavedModel):
                    assert np.isfinite(dicpf.predict(document, rows).scores).all()
                elif isinstance(document, Message):
                    dicpf.train(rows, KEPT / "schema.json", [document])
        holder[key] = before


def test_a_failed_write_leaves_the_old_file_whole(send, bank, monkeypatch):
    send(out="north.json")
    before = {path: path.read_bytes() for path in Path().iterdir()}

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DicpfError, match="No space left"):
        send(bank, out="north.json")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
