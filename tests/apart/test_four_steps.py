"""Schema, offices, training and prediction, against the modeler called on arrays that pandas made."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import minmax_scale

import dicpf
from dicpf.cli import main
from dicpf.errors import DicpfError
from dicpf.messages import BlocksMessage, CoinsMessage
from dicpf.modeler import coins, finished

OFFICES = ("north", "east", "south")
BLOCKS = {"method": "blocks"}


def loaded(name):
    return json.loads(Path(name).read_text())


def encoded(bank, names):
    """In the order of the ids."""
    frame = pd.get_dummies(bank.assign(owner=bank.owner == "yes"), columns=["plan"], prefix_sep=": ")
    return minmax_scale(frame.sort_values("id")[names]), bank.sort_values("id").repaid.to_numpy() == 1


def gap(flags, bank):
    return flags[bank.sex == "F"].mean() - flags[bank.sex == "M"].mean()


def test_three_offices_in_separate_processes_give_the_one_process_model(folder, bank, capsys):
    epsilons, environment = (2, 3, 4), os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    for place, (name, epsilon) in enumerate(zip(OFFICES, epsilons, strict=True)):
        bank[place::3][["sex", "id"]].sample(frac=1, random_state=0).to_csv(f"{name}.csv", index=False)
        line = f"office {name}.csv --schema schema.json --group sex --group-values F --epsilon {epsilon}"
        command = [sys.executable, "-m", "dicpf.cli", *line.split(), "--out", f"{name}.json"]
        subprocess.run(command, env=environment, check=True, capture_output=True)
    for line in (
        "train public.csv --schema schema.json --from south.json north.json east.json --out model.json",
        "predict model.json public.csv --out flags.csv",
    ):
        assert main(line.split()) == 0

    features, labels = encoded(bank, dicpf.make_schema("public.csv", id="id", label="repaid").features)
    answers = [loaded(f"{name}.json")["answers"] for name in OFFICES]
    messages = [
        CoinsMessage(np.array([*map(int, each)]), np.array([*each.values()]) == 1, epsilon)
        for each, epsilon in zip(answers, epsilons, strict=True)
    ]
    model, flags = coins.fit(features, labels, messages), pd.read_csv("flags.csv", dtype={"id": str})
    assert list(flags) == ["id", "score", "flag"] and flags.id.tolist() == bank.id.tolist()
    np.testing.assert_allclose(flags.sort_values("id").score, model.score(features), atol=1e-6)
    assert (flags.flag == (flags.score >= model.cut)).all()
    assert abs(gap(flags.flag, bank)) < 0.07 < 0.2 < -gap(bank.repaid, bank)
    assert loaded("model.json")["training"]["error"] == pytest.approx((flags.flag != bank.repaid).mean())
    assert main(["predict", "model.json", "public.csv"]) == 0
    assert capsys.readouterr().out.endswith(Path("flags.csv").read_bytes().decode())


def test_blocks_hold_what_passes_and_give_the_modelers_own_fit(send, bank):
    bank = bank.join(pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 14)).round(2)).add_prefix("x"))
    for name, part in (
        ("public", bank.drop(columns="sex")),
        *((name, bank[at::3]) for at, name in enumerate(OFFICES)),
    ):
        part.to_csv(f"{name}.csv", index=False)
    names = dicpf.make_schema("public.csv", id="id", label="repaid", out="schema.json").features
    features, labels = encoded(bank, names)
    everything = np.array(send(rho=math.inf, **BLOCKS).atoms)
    north = bank[::3]
    links = np.abs(
        [np.cov(features[north.id.astype(int)] @ atom, north.sex == "F")[0, 1] for atom in everything]
    )
    message = send(out="north.json", **BLOCKS)
    assert 0 < len(message.atoms) < len(everything)
    assert np.array_equal(message.atoms, everything[links <= links.max() / 14])
    assert loaded("north.json").keys() == {"format", "version", "method", "schema", "atoms"}
    assert send(north.iloc[::-1, ::-1], **BLOCKS) == message

    messages = [message, send("east.csv", **BLOCKS), send("south.csv", rho=0, **BLOCKS)]
    expected = finished.fit(features, labels, [BlocksMessage(np.array(each.atoms)) for each in messages[:2]])
    found = dicpf.predict(dicpf.train("public.csv", "schema.json", messages), bank.sort_values("id"))
    np.testing.assert_allclose(found.scores, expected.score(features), atol=1e-6)


def test_only_the_answers_depend_on_the_private_column(send, bank):
    blanks = bank[["id"]].assign(sex=["F"] + [""] * 2999)[::-1]
    blanks.to_csv("blanks.csv", index=False)
    bank.to_csv("all.csv", index=False)
    for name in "all", "blanks":
        send(f"{name}.csv", out=f"{name}.json")
    true, blank = loaded("all.json"), loaded("blanks.json")
    answers, tossed = true.pop("answers"), blank.pop("answers")
    assert true == blank and list(answers) == list(tossed) == sorted(bank.id)
    flipped = np.mean([answers[key] != (sex == "F") for key, sex in zip(bank.id, bank.sex, strict=True)])
    # The coins have no seed, so the margins are six standard errors.
    assert flipped == pytest.approx(1 / (1 + math.e), abs=0.05)
    assert np.mean([*tossed.values()]) == pytest.approx(0.5, abs=0.055)
    assert send("all.csv").answers != answers


def test_the_schema_does_not_depend_on_a_column_that_is_left_out(folder, bank):
    for sex in bank.sex, np.resize(["1.234", "01/02/2024", "0,5", ""], len(bank)):
        bank.assign(sex=sex).to_csv("both.csv", index=False)
        schema = dicpf.make_schema("both.csv", id="ID", label="repaid", leave_out="sex")
        assert schema.to_json() == Path("schema.json").read_text()


def test_a_rerun_keeps_its_answers_and_flips_only_new_ids(send, bank):
    first = send(bank[:1000], epsilon=0.5, out="office.json")
    newer = dicpf.make_schema("public.csv", id="id", label="repaid", leave_out="owner")
    second = send(bank[500:2000], newer, out="office.json")
    assert second.answers.items() > first.answers.items() and len(second.answers) == 2000
    assert second.epsilon == 0.5
    dicpf.train("public.csv", newer, ["office.json"])
    before = Path("office.json").read_bytes()
    for change in {"epsilon": 1}, {"group_values": "M"}, BLOCKS:
        with pytest.raises(DicpfError, match=r"office\.json holds"):
            send(bank, out="office.json", **change)
    with pytest.raises(DicpfError, match="would be lost"):
        dicpf.make_schema("public.csv", id="id", label="repaid", out="office.json")
    assert Path("office.json").read_bytes() == before
    Path("office.json").write_bytes(before[:-50])
    with pytest.raises(DicpfError, match="cut short"):
        send(bank, out="office.json")


@pytest.mark.parametrize("method", ["coins", "blocks"])
@pytest.mark.parametrize("extra", ["Sex", "title"])
def test_an_office_refuses_a_schema_that_holds_its_secret(extra, method, send, bank):
    copy = {extra: bank.sex.map({"F": "Ms", "M": "Mr"})}
    schema = dicpf.make_schema(bank.drop(columns="sex").assign(**copy), id="id", label="repaid")
    with pytest.raises(DicpfError, match=r"schema's features"):
        send(bank.assign(**copy) if extra == "title" else bank, schema, method=method, out="office.json")
    assert not Path("office.json").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"epsilon": epsilon}, "ε must be") for epsilon in (math.inf, math.nan, 0, -1)),
        ({"seed": 0}, "no option “seed”"),
        ({"rho": 0.1}, "rho for the method blocks"),
        ({"group": "repaid", "group_values": ()}, "id or outcome"),
        ({"out": "north.csv"}, "also an input"),
        ({"table": {"id": ["a", "b", "a"], "sex": [*"FMF"]}}, "“a” is the id of rows 1 and 3"),
        ({"table": {"id": ["a", None], "sex": [*"FM"]}}, "blank in row 2"),
        ({"table": {"id": ["a", "b"], "sex": [*"FM"]}, **BLOCKS}, "no column “hours”"),
    ],
)
def test_what_an_office_refuses(options, cause, send):
    with pytest.raises(DicpfError, match=cause):
        send(**options)


def test_what_training_refuses(send, bank):
    north, other = send(), dicpf.make_schema("public.csv", id="id", label="repaid", leave_out="plan")
    for messages, cause in [
        ([north, send("east.csv", other)], "Message 2 was made for another schema"),
        ([north, send(bank[:2])], f"“{bank.id[0]}” in Message 1"),
        ([north, send("east.csv", **BLOCKS)], "one method"),
        ([send(bank.assign(id="x" + bank.id))], "“x00000”.*None matches"),
        ([], "at least one"),
    ]:
        with pytest.raises(DicpfError, match=cause):
            dicpf.train("public.csv", "schema.json", messages)


def test_training_names_stray_ids_and_copes_with_part_of_the_table(send, bank, caplog):
    office = bank[:2000].replace({"id": {bank.id[0]: "stranger"}})
    public = bank.drop(columns="sex").assign(repaid=bank.repaid.mask(bank.index == 1))
    messages = [send(office, epsilon=3)]
    model = dicpf.train(public, "schema.json", messages, share=0.3)
    assert "“stranger”" in caplog.text and "Only 1,998 of the 2,999 rows" in model.training.summary
    assert model.training.flagged == pytest.approx(0.3, abs=0.001)
    assert dicpf.train(public.iloc[::-1, ::-1], "schema.json", messages, share=0.3) == model


def test_predict_keeps_every_row_and_says_what_it_assumed(send, bank):
    model = dicpf.train("public.csv", "schema.json", [send(bank, epsilon=3)])
    middle, top = np.quantile(bank.hours, 0.5, method="lower"), bank.hours.max()
    Path("new.csv").write_text(
        "Applicants\nOwner;Plan;ID;Merit;Hours\nja;GOLD;007;0,5;unknown\nno;platinum;=1+1;1;500\n;;9;;\nno;basic;9;0;30\n"
    )
    found = dicpf.predict(model, "new.csv", out="flags.csv")
    assert pd.read_csv("flags.csv", dtype=str).id.tolist() == ["007", "'=1+1", "9", "9"]
    clean = {"id": [1, 2], "hours": [middle, top], "merit": [0.5, 1], "plan": ["gold", None], "owner": [1, 0]}
    assert found.scores[:2].tolist() == dicpf.predict(model, clean).scores.tolist()
    for words in "“platinum” in row 4", "500 in row 4", "rows 3 and 5, counting “unknown”":
        assert words in " ".join(found.notes)


def test_one_row_alone_is_read_as_it_is_among_the_rest(send, bank):
    """Alone, “2” looks like a number, “NA” like a blank and −999 like data."""
    columns = {
        "rooms": np.resize(["1", "2", "3", "4+"], 3000),
        "region": np.resize(["EU", "APAC", "NA"], 3000),
        "zip": np.resize(["01234", "99501", "60601", "NA", "10001"], 3000),
        "age": np.resize([*range(20, 60), -999], 3000),
        "since": np.resize([f"{day}/02/2024" for day in range(1, 24)], 3000),
    }
    public = bank.drop(columns="sex").assign(**columns)
    public.to_csv("public.csv", index=False)
    schema = dicpf.make_schema("public.csv", id="id", label="repaid", categories="zip")
    assert {"rooms: 2", "region: NA", "zip: 1234", "age", "since"} < set(schema.features)
    model = dicpf.train("public.csv", schema, [send(bank, schema, epsilon=3)])
    together = dicpf.predict(model, "public.csv").scores
    for row in 0, 1, 2, 3, 40:
        public[row : row + 1].to_csv("one.csv", index=False)
        assert dicpf.predict(model, "one.csv").scores == pytest.approx([together[row]], abs=1e-12)


def test_what_is_no_row_or_no_number_is_not_predicted_from(send, bank):
    model, table = (
        dicpf.train("public.csv", "schema.json", [send(bank, epsilon=3)]),
        bank[:30].to_csv(index=False),
    )
    Path("new.csv").write_text("```\n" + table.replace("\n", "\n,h,-,,,,\n", 1) + "Source: made up\n```\n")
    assert dicpf.predict(model, "new.csv").ids == bank.id[:30].tolist()
    with pytest.raises(DicpfError, match="“merit” was of the kind “number”"):
        dicpf.predict(model, bank.assign(merit="grade " + bank.id))
