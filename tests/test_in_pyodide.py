"""The numerical tests, and our archives, on the Python and the slim NumPy that the browser gets."""

import io
import json
import os
import re
import subprocess
from pathlib import Path

import openpyxl
import pytest

from dicpf.builder import runtime, vendor
from dicpf.builder.packing import unarchive, write_files
from dicpf.files import describe, read

TESTS = Path(__file__).parent
VARIABLES = ("DICPF_DATA_DIR", "DICPF_REFERENCE_DIR")

PYTEST = """
import os, sys
sys.path.append("/checkout/tests/in_pyodide")
import spare
spare.lend()
import pytest
os.chdir("/checkout")
int(pytest.main([{folder!r}, "-q", "-m", "not slow_in_wasm", "--capture=sys", "-c", "pyproject.toml",
                 "-p", "no:cacheprovider", "-p", "no:faulthandler", "--disable-plugin-autoload"]))
"""


@pytest.fixture(scope="module")
def in_pyodide(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runtime")
    write_files(runtime.runtime_files() | {"python_stdlib.zip": b""}, folder)

    def run(script, *, archives=(), mounts=None):
        added = {f"{number}.bin": content for number, content in enumerate(archives)}
        write_files(added, folder)
        given = [name for name in VARIABLES if os.environ.get(name)]
        mounts = (mounts or {}) | {f"/{name}": Path(os.environ[name]).resolve() for name in given}
        settings = {
            "runtime": folder,
            "archives": [folder / name for name in ("library.bin", *added)],
            "mounts": mounts,
            "env": {name: f"/{name}" for name in given},
            "script": script,
        }
        node = vendor.node(TESTS / "in_pyodide" / "run.mjs")
        done = subprocess.run([*node, json.dumps(settings, default=str)], capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


def run_pytest(in_pyodide, folder):
    """pytest's status is 0 only when some tests ran and none failed."""
    mounts = {
        "/checkout": TESTS.parent,
        "/tested": folder,
        "/spare/pyodide": vendor.npm_package("pyodide"),
        "/spare/numpy": vendor.wheel("numpy"),
        "/spare/host": Path(pytest.__file__).parents[1],
    }
    inside = folder.relative_to(TESTS.parent).as_posix() if folder.is_relative_to(TESTS) else "/tested"
    return in_pyodide(PYTEST.format(folder=inside), mounts=mounts)


def test_the_numerical_tests_pass(in_pyodide):
    status, said = run_pytest(in_pyodide, TESTS / "numerics")
    assert status == 0, said
    assert re.search(r"\d+ passed", said), said
    if all(os.environ.get(name) for name in VARIABLES):
        assert not re.search(r"\d+ skipped", said), said


def test_a_failure_and_a_module_that_does_not_ship_are_both_noticed(in_pyodide, tmp_path):
    control = b"""
import sys
def test_this_is_wasm(): assert sys.platform == "emscripten"
def test_tests_may_borrow(): import fractions
def test_wrong(): assert 1 == 2
def test_shipped_code_may_not(): exec(compile("import fractions", "/py/dicpf/new.py", "exec"), {})
"""
    write_files({"test_control.py": control}, tmp_path)
    status, said = run_pytest(in_pyodide, tmp_path)
    assert status == 1
    assert "2 failed, 2 passed" in said
    assert "fractions is not in the slim library" in said


def test_every_shipped_module_loads_and_numpy_finds_what_it_imports_late(in_pyodide):
    package = runtime.package_archives()
    paths = [path for part in package for path in unarchive(part)]
    names = [path[: -len(".pyc")].removesuffix("/__init__").replace("/", ".") for path in paths]
    script = f"""
import copy, importlib, io
import numpy as np
for name in {names}:
    importlib.import_module(name)
generator = np.random.default_rng(1)
assert copy.deepcopy(generator).random() == generator.random()
file = io.BytesIO()
np.savez_compressed(file, values=np.array([3.0, 1.0, 1.0]), words=np.array(["é"]))
values = np.load(io.BytesIO(file.getvalue()))["values"]
try:
    values + np.array(["a"])
except TypeError:
    print(np.unique(values), np.median(values), np.quantile(values, 1), np.linalg.svd(np.eye(1))[1])
"""
    assert in_pyodide(script, archives=package) == (0, "[1. 3.] 1.0 3.0 [1.]\n")


SAFARI = "Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.3 Safari/605.1.15"
CHROME = "Mozilla/5.0 (Macintosh) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"


@pytest.mark.parametrize(("agent", "modules"), [(SAFARI, 0), (CHROME, 2)], ids=["Safari", "Chrome"])
def test_apples_engine_is_spared_both_modules_that_use_wasm_gc(
    in_pyodide, tmp_path, monkeypatch, agent, modules
):
    (tmp_path / "watch.cjs").write_text(f"""
        Object.defineProperty(navigator, "userAgent", {{ value: "{agent}" }});
        const names = /JsvError_Check|trampoline_call/;
        const note = (bytes) => names.test(Buffer.from(bytes)) && console.log("gc");
        const {{ compile, Module }} = WebAssembly;
        WebAssembly.compile = (bytes) => (note(bytes), compile(bytes));
        const construct = (_, [bytes]) => (note(bytes), new Module(bytes));
        WebAssembly.Module = new Proxy(Module, {{ construct }});
    """)
    monkeypatch.setenv("NODE_OPTIONS", f'--require "{(tmp_path / "watch.cjs").as_posix()}"')
    assert in_pyodide("import numpy; print(numpy.arange(4).sum())") == (0, "gc\n" * modules + "6\n")


def test_extras_bring_the_modules_that_start_up_lacks(in_pyodide, monkeypatch):
    source = b"def read(data):\n    import fractions\n    return fractions.Fraction(data.decode('cp1251'))\n"
    real = runtime._sources
    extra = {"dicpf/extra/__init__.py": source}
    monkeypatch.setattr(runtime, "_sources", lambda names: extra if names == ["extra"] else real(names))
    extras = runtime.extras_archive([], ["extra"])
    assert "fractions.pyc" in unarchive(extras)
    assert not unarchive(extras).keys() & unarchive(runtime.library_archive()).keys()
    script = "from dicpf.extra import read; print(read(b'2/4'))"
    assert in_pyodide(script, archives=[*runtime.package_archives(), extras]) == (0, "1/2\n")


def test_the_file_reader_describes_a_file_as_it_does_here(in_pyodide):
    rows = [["town", "size"], *([town, size] for size, town in enumerate(["Zürich", "Besançon"] * 20))]
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    text = "\n".join(f"{town};{size}" for town, size in rows).encode("cp1252")
    given = [(saved.getvalue(), "towns.xlsx"), (text, "towns.csv")]
    script = f"""
import json
from dicpf.files import describe, read
print(json.dumps([describe(read(*file)) for file in {given}]))
"""
    extras = runtime.extras_archive(["charset-normalizer", "python-calamine"], ["files"])
    status, said = in_pyodide(script, archives=[*runtime.package_archives(), extras])
    assert status == 0, said
    assert json.loads(said) == json.loads(json.dumps([describe(read(*file)) for file in given]))
