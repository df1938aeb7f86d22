"""Every Python and shell snippet in the README and the docs runs.

A page's snippets run in order, in an empty folder beside the example table, whole and split among offices.
"""

import argparse
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from dicpf import cli
from dicpf.paths import DATA

ROOT = Path(__file__).parents[1]
SNIPPET = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md"))
    if SNIPPET.search(page.read_text("utf-8"))
]


def run_command(line):
    """Commands that install, serve or take minutes have tests of their own. Here they are only checked."""
    match shlex.split(line, comments=True):
        case []:
            pass
        case ["pip", "install", target]:
            assert re.fullmatch(r"(\.|dicpf)(\[\w+\])?", target)
        case ["python", "build.py", *words]:
            assert isinstance(cli._parser().parse_args(["build", *words]), argparse.Namespace)
        case ["python", script, *_] if (ROOT / script).is_file():
            pass
        case ["dicpf", "build" | "serve" as command, *words]:
            assert isinstance(cli._parser().parse_args([command, *words]), argparse.Namespace)
        case ["dicpf", "reproduce", *words] if "--only" not in words:
            assert cli.main(["reproduce", *words, "--stored", "--only", "table"]) == 0
        case ["dicpf", *words] if not {">", "|"} & set(words):
            assert cli.main(words) == 0, line
        case _:
            subprocess.run(line, shell=True, check=True)


def split_among_offices():
    """The files that docs/offices.md speaks of."""
    table = pd.read_csv(DATA / "example.csv").rename(columns={"member_id": "id"})
    table["decision"] = table.pop("renewed").map({"yes": "Approved", "no": "Declined"})
    sex = table.pop("student").map({"yes": "Female", "no": "Male"})
    table.to_csv("public.csv", index=False)
    table.drop(columns="decision").to_csv("new.csv", index=False)
    table.assign(sex=sex)[:300].to_csv("north.csv", index=False)
    table.assign(sex=sex.str[0])[300:].to_csv("south.csv", index=False)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_snippets_run(page, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    shutil.copy(DATA / "example.csv", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    split_among_offices()
    names = {"__name__": "__main__"}
    for language, code in SNIPPET.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            for line in code.replace("\\\n", " ").splitlines():
                run_command(line)
