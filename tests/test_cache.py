"""The build's cache gives back only what is whole, and only while every input is the same."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from dicpf.builder import cache, modules, packing, results, vendor
from dicpf.evaluation.study import Study
from dicpf.figures.leak_columns import other_columns
from dicpf.worker.payloads import pack, unpack


@pytest.fixture(autouse=True)
def kept_in(tmp_path, monkeypatch):
    monkeypatch.setenv("DICPF_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"who"), lambda path: path.unlink()])
@pytest.mark.parametrize("part", ["bytes", cache.SEAL])
def test_a_damaged_entry_is_made_again(kept_in, damage, part):
    assert cache.kept("entry", 1, lambda: b"whole") == b"whole"
    assert cache.kept("entry", 1, lambda: b"not asked for") == b"whole"
    damage(next(kept_in.rglob(part)))
    assert cache.kept("entry", 1, lambda: b"again") == b"again"
    assert cache.kept("entry", 1, lambda: b"not asked for") == b"again"


def test_a_result_follows_the_table_the_data_folder_and_the_code_it_can_reach(crime, tmp_path, monkeypatch):
    package = shutil.copytree(modules.PACKAGE, tmp_path / "dicpf")
    (tmp_path / "data").mkdir()
    monkeypatch.setattr(modules, "PACKAGE", package)
    monkeypatch.setattr(results, "DATA", tmp_path / "data")
    made = []

    def is_made_again(table=crime):
        made.clear()
        results.remembered("job", Study(table, np.eye(2)), lambda: made.append(1), ["dicpf.worker.train"])
        return bool(made)

    def after_editing(path):
        with path.open("a") as file:
            file.write("# an edit\n")
        return is_made_again()

    assert [is_made_again(), is_made_again()] == [True, False]
    assert is_made_again(replace(crime, columns=("Renamed", *crime.columns[1:])))
    assert is_made_again(replace(crime, wording=replace(crime.wording, rows="towns")))
    assert is_made_again(replace(crime, shuffles=crime.shuffles[::-1]))
    assert after_editing(tmp_path / "data/cited.json")
    assert after_editing(package / "office/blocks.py")
    assert not after_editing(package / "cli/site.py")


def test_a_column_is_found_by_its_id_whatever_its_description(crime):
    renamed = replace(crime, columns=tuple(f"Column {number}" for number in range(len(crime.columns))))
    sent, _ = unpack(pack(renamed, np.eye(2)))
    assert crime.columns[other_columns(sent)["other-1"]] == "Hispanic share of residents"


def test_a_module_that_imports_by_name_reaches_its_whole_folder():
    assert modules.PACKAGE / "worker/leak.py" in modules.reachable(["dicpf.worker.jobs"])


@pytest.mark.slow
def test_pyodide_runs_from_a_folder_with_parentheses(tmp_path, monkeypatch):
    monkeypatch.undo()  # Node and Pyodide come from the usual cache
    odd = shutil.copytree(vendor.npm_package("pyodide"), tmp_path / "Files (x86)")
    monkeypatch.setattr(vendor, "npm_package", lambda name: odd)
    assert list(packing.in_pyodide("compile_all", {"a.py": b""})) == ["a.pyc"]
