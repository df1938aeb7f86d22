"""`dicpf run`, `audit` and `reproduce`, as a user meets them."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import dicpf
from dicpf.cli import main
from dicpf.cli.options import FILE_FLAGS, flag
from dicpf.files import Choices
from dicpf.files.sheet import Reading
from dicpf.paths import DATA
from dicpf.research.findings import ABOUT

EXAMPLE = str(DATA / "example.csv")
COLUMNS = ["--label", "renewed", "--group", "student"]
COMMAND = [sys.executable, "-m", "dicpf.cli"]
# A background job ignores Ctrl+C, and Windows can send one process only Ctrl+Break.
INTERRUPTIBLE = """
import signal, dicpf.cli
signal.signal(getattr(signal, "SIGBREAK", signal.SIGINT), signal.default_int_handler)
raise SystemExit(dicpf.cli.main())
"""
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(dicpf.__file__).parents[1])}


@pytest.fixture
def call(capsys):
    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as end:
            status = end.code
        return status, *capsys.readouterr()

    return run


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_every_setting_reaches_the_api(call):
    flags = "--rho 0.004 --penalty 2 --steps 40 --mode released --rounds 3 --offices 4 --seed 9"
    data = dicpf.load("compas", offices=4, rounds=3)
    for name in "run", "audit":
        status, out, _ = call(name, "--data", "compas", "--json", *flags.split())
        expected = getattr(dicpf, name)(data, rho=0.004, penalty=2, steps=40, mode="released", seed=9)
        assert status == 0 and strict_json(out) == expected.to_dict()


def test_the_tables_show_the_figures(call):
    data = dicpf.load("crime")
    result, out = dicpf.run(data, mode="released"), call("run", "--data", "crime", "--mode", "released")[1]
    assert all(text in out for text in (f"{result.gap:.4f}", f"{result.error:.4f}", "0.0189", "Do nothing"))
    assert f"{dicpf.audit(data).pattern_auc:.3f}" in call("audit", "--data", "crime")[1]


def test_no_test_is_null_and_no_block_is_a_sentence(call):
    found = strict_json(call("audit", "--data", "crime", "--rho", "none", "--json")[1])
    assert (found["rho"], found["pattern_auc"], found["blocks_passed"]) == (None, None, [98] * 3)
    assert "no pattern to read" in call("audit", "--data", "crime", "--rho", "none")[1]
    status, out, err = call("run", "--data", "crime", "--rho", "0", "--json")
    assert (status, out) == (1, "") and "No block passes" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        *[(["--rho", value], "rho") for value in ("-1", "nan", "tight")],
        *[(["--penalty", value], "penalty") for value in ("-1", "nan", "inf", "1e300")],
        *[
            ([f"--{name}", value], name)
            for name in ("steps", "rounds", "offices", "seed")
            for value in ("-1", "1.5", "9" * 30)
        ],
        (["--mode", "other"], "mode"),
        (["--label", "renewed"], "needs a FILE"),
        (["--un\nknown"], "unrecognized"),
    ],
)
@pytest.mark.parametrize("command", ["run", "audit"])
def test_a_bad_option_gets_one_line(call, command, arguments, cause):
    status, out, err = call(command, "--data", "compas", *arguments)
    assert status and not out and err.count("\n") == 1 and cause in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", EXAMPLE], "--label and --group"),
        (["run", EXAMPLE, *COLUMNS, "--data", "crime"], "not both"),
        (["run", DATA / "absent.csv", *COLUMNS], "cannot be read"),
        (["audit", DATA, *COLUMNS], "is a folder"),
        (["run", EXAMPLE, "--label", "renewd", "--group", "student"], "Did you mean"),
        (["reproduce", "--only", "other"], "invalid choice"),
        (["reproduce", "--seed", "-1"], "seed"),
        (["reproduce", "--out", DATA], "is a folder"),
        (["reproduce", "--out", DATA / "example.csv" / "record.json"], "cannot be written"),
    ],
)
def test_a_bad_file_gets_one_line(call, arguments, cause):
    status, out, err = call(*arguments)
    assert status and not out and err.count("\n") == 1 and cause in err


def test_every_choice_of_the_reader_has_a_flag_in_the_docs():
    options = {field.name for field in (*fields(Choices), *fields(Reading))}
    assert options - {"outcome", "private", "offices"} == set(FILE_FLAGS) - {"label", "group"}
    page = (Path(__file__).parents[1] / "docs" / "command-line.md").read_text(encoding="utf-8")
    assert [name for name in [*map(flag, FILE_FLAGS), *ABOUT] if f"`{name}" not in page] == []


def test_choices_reach_the_reader(call):
    choices = (
        "--label plan --yes-values Basic --group age --group-below 30 --leave-out branch renewed --rounds 1"
    )
    out = call("run", EXAMPLE, *choices.split(), "--rho", "none")[1]
    rows = [line.split(",") for line in Path(EXAMPLE).read_text(encoding="utf-8").splitlines()[1:]]
    assert f"age: under 30 ({sum(int(row[1]) < 30 for row in rows)} rows" in out and "plan: Basic" in out


def test_an_ambiguous_file_names_the_flag_that_settles_it(call, tmp_path):
    header, *lines = Path(EXAMPLE).read_text(encoding="utf-8").splitlines()
    dated = [f"{line},0{1 + at % 9}/0{1 + at % 7}/2024" for at, line in enumerate(lines)]
    (path := tmp_path / "dated.csv").write_text("\n".join([f"{header},joined", *dated]))
    status, _, err = call("run", path, *COLUMNS)
    assert status == 1 and "--dates" in err
    assert call("run", path, *COLUMNS, "--dates", "day-first", "--rounds", "1")[0] == 0


@pytest.mark.slow
def test_reproduce_writes_the_same_bytes_twice(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, _ = call("reproduce", "--data", "compas")
    assert status == 0 and "paper, Table V" in out and all(f"\n{name}: " in out for name in ABOUT)
    again = call("reproduce", "--data", "compas", "--json", "--out", "made/again.json")[1]
    assert Path("dicpf-record.json").read_text() == Path("made/again.json").read_text() == again
    assert str(tmp_path) not in again and str(DATA) not in again


def test_one_finding_does_not_replace_a_whole_record(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    out = call("reproduce", "--data", "crime", "--only", "train", "--stored")[1]
    assert "0.1299" in out and "sweep" not in out and not list(tmp_path.iterdir())


def test_an_ascii_locale_survives_a_users_words(tmp_path):
    path = tmp_path / "members.csv"
    path.write_text(Path(EXAMPLE).read_text(encoding="utf-8").replace(",yes", ",sí"), encoding="utf-8")
    ascii_only = ENVIRONMENT | {"PYTHONIOENCODING": "ascii"}
    arguments = ["run", path, *COLUMNS, "--yes-values", "sí", "--group-values", "sí", "--rounds", "1"]
    done = subprocess.run([*COMMAND, *arguments], env=ascii_only, capture_output=True)
    assert done.returncode == 0 and rb"renewed: s\xed" in done.stdout and b"member_id" in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="pipes and signals are POSIX's")
def test_a_closed_pipe_and_ctrl_c_end_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*COMMAND, "run", "--data", "compas"], env=ENVIRONMENT, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert done.returncode == 141 and b"Error" not in done.stderr

    with subprocess.Popen(
        [sys.executable, "-c", INTERRUPTIBLE, "run", "--data", "crime", "--rounds", "100000"],
        env=ENVIRONMENT,
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as long:
        progress = long.stderr.read(20)
        long.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT))
        rest = long.stderr.read()
    assert long.returncode == 130 and b"The offices'" in progress and b"Traceback" not in rest


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import dicpf", ("numpy", "dicpf.research")),
        (
            "from dicpf.cli import main; main(['run', '--data', 'compas'])",
            ("jinja2", "dicpf.files", "dicpf.evaluation.audits"),
        ),
    ],
)
def test_only_what_is_needed_is_imported(code, unwanted):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], env=ENVIRONMENT, text=True).split()
    assert "dicpf" in loaded and not set(unwanted) & set(loaded)


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is Linux's")
def test_a_full_disk_gets_a_sentence():
    command = [sys.executable, "-m", "dicpf.cli", "run", "--data", "compas", "--json"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1] / "py"
        )
    assert (done.returncode, done.stderr) == (
        1,
        "dicpf: The output cannot be written: No space left on device.\n",
    )
