"""A made-up bank, as the files that its modeler and its three offices would hold."""

import logging

import numpy as np
import pandas as pd
import pytest

import dicpf

OFFICES = ("north", "east", "south")


@pytest.fixture(scope="session")
def bank():
    rng, rows = np.random.default_rng(0), 3000
    woman = rng.random(rows) < 0.4
    hours, merit = 40 - 9 * woman + rng.normal(0, 6, rows), rng.normal(size=rows)
    plan = rng.choice(["basic", "gold", "trial"], rows)
    return pd.DataFrame(
        {
            "id": [f"{n:05}" for n in rng.permutation(rows)],
            "hours": hours.round(1),
            "merit": merit.round(2),
            "plan": plan,
            "owner": rng.choice(["yes", "no"], rows),
            "repaid": (hours / 12 + merit + (plan == "gold") + rng.normal(0, 0.5, rows) > 3.4).astype(int),
            "sex": np.where(woman, "F", "M"),
        }
    )


@pytest.fixture
def folder(bank, tmp_path, monkeypatch, caplog):
    """The working folder, with public.csv, schema.json and each office's CSV."""
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.WARNING, "dicpf")
    bank.drop(columns="sex").to_csv("public.csv", index=False)
    for place, name in enumerate(OFFICES):
        bank[place::3].to_csv(f"{name}.csv", index=False)
    dicpf.make_schema("public.csv", id="id", label="repaid", out="schema.json")
    return tmp_path


@pytest.fixture
def send(folder):
    def make(table="north.csv", schema="schema.json", **options):
        return dicpf.make_message(table, schema, **{"group": "sex", "group_values": "F"} | options)

    return make
