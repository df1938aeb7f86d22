"""Offices that answer opposite questions are not trained on as if they agreed."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import dicpf
from dicpf.cli import main
from dicpf.errors import DicpfError
from dicpf.office import coins
from dicpf.research.apart.agreement import opposed

TRAIN = "train public.csv --schema schema.json --from north.json east.json south.json --out model.json"


@pytest.fixture
def messages(send):
    """The south names the men."""
    return [
        send(f"{name}.csv", group_values=value, epsilon=3, out=f"{name}.json")
        for name, value in (("north", "F"), ("east", "F"), ("south", "M"))
    ]


def test_an_office_that_names_the_other_group_is_refused(messages, capsys):
    assert main(TRAIN.split()) == 1 and not Path("model.json").exists()
    assert "north.json and south.json" in capsys.readouterr().err


def test_its_answers_can_be_turned_round_without_flipping_again(messages, bank):
    assert main([*TRAIN.split(), "--opposite", "south.json"]) == 0
    turned = replace(messages[2], answers={key: 1 - answer for key, answer in messages[2].answers.items()})
    expected = dicpf.train("public.csv", "schema.json", [*messages[:2], turned])
    assert Path("model.json").read_text("utf-8") == expected.to_json()
    flags = dicpf.predict("model.json", bank).flags
    assert abs(flags[bank.sex == "F"].mean() - flags[bank.sex == "M"].mean()) < 0.07


def test_a_modeler_who_has_checked_can_go_on(messages, caplog):
    assert main([*TRAIN.split(), "--opposite"]) == 0
    assert "north.json and south.json" in caplog.text


def test_what_cannot_be_turned_round(messages, send):
    with pytest.raises(DicpfError, match="among"):
        dicpf.train("public.csv", "schema.json", messages[:2], opposite="south.json")
    blocks = send(method="blocks")
    with pytest.raises(DicpfError, match="coins"):
        dicpf.train("public.csv", "schema.json", [blocks], opposite=[blocks])


@pytest.mark.parametrize("link", [0, 0.3, 3])
@pytest.mark.parametrize("sizes", [(500, 500, 500), (0, 1, 5, 20, 1500), (50,) * 30])
def test_offices_that_agree_pass_whatever_their_sizes_and_shares(link, sizes):
    rng = np.random.default_rng(0)
    parts = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
    for _ in range(20):
        group = rng.random(sum(sizes)) < np.repeat(rng.uniform(0.1, 0.9, len(sizes)), sizes)
        features = rng.normal(size=(len(group), 8)) + np.repeat(rng.normal(size=(len(sizes), 8)), sizes, 0)
        features[:, 0] += link * group
        features[:, 1] = 1
        assert opposed(features, [coins.send(rows, 2.0, rng, group=group[rows]) for rows in parts]) == []


def test_the_summary_has_a_line_for_each_sentence(messages, capsys):
    assert main([*TRAIN.split(), "--opposite", "south.json"]) == 0
    first, *lines = capsys.readouterr().out.splitlines()
    model = dicpf.train("public.csv", "schema.json", messages, opposite="south.json")
    assert first == "Wrote model.json." and len(lines) == 4 and " ".join(lines) == model.training.summary
