"""Fetching and slimming the runtime, and the bridge that runs jobs in it."""

import gzip
import hashlib
import itertools
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from dicpf.builder import cache, patches, runtime, vendor
from dicpf.builder.packing import unarchive
from dicpf.builder.slim.imports import imported_names, numpy_attributes
from dicpf.errors import DicpfError
from dicpf.worker import bridge


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    info = vendor._pyodide_info()  # from the usual cache, as Node is
    vendor.node()
    monkeypatch.setattr(vendor, "_pyodide_info", lambda: info)
    monkeypatch.setattr(vendor, "_fetched", vendor._fetched.__wrapped__)
    monkeypatch.setenv("DICPF_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "build"


@pytest.fixture
def local_wheel(tmp_path, monkeypatch):
    """A wheel that pip finds in a folder, with no index to ask."""
    path = tmp_path / "tiny-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("tiny.py", "answer = 42")
        wheel.writestr("tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n")
        wheel.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    pin = vendor.Pin("pip", "1.0", hashlib.sha256(path.read_bytes()).hexdigest())
    monkeypatch.setitem(vendor.PINS, "tiny", pin)
    return path


def test_a_wheel_is_fetched_once(empty_cache, local_wheel):
    folder = vendor.wheel("tiny")
    local_wheel.unlink()
    assert vendor.wheel("tiny") == folder
    assert (folder / "tiny.py").read_text() == "answer = 42"


def test_a_damaged_download_is_fetched_again(empty_cache, local_wheel):
    (vendor.wheel("tiny") / "tiny.py").write_text("answer = 4")
    assert (vendor.wheel("tiny") / "tiny.py").read_text() == "answer = 42"


def test_a_download_with_another_hash_is_refused_and_not_kept(empty_cache, local_wheel):
    with zipfile.ZipFile(local_wheel, "a") as wheel:
        wheel.writestr("more.py", "")
    with pytest.raises(DicpfError, match=r"tiny 1\.0 is corrupt"):
        vendor.wheel("tiny")
    assert not list(empty_cache.iterdir())


def test_a_failed_download_names_the_package(empty_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
    with pytest.raises(DicpfError, match=r"pyodide [\d.]+ could not be downloaded"):
        vendor.npm_package("pyodide")


def test_two_builds_at_once_share_one_whole_folder(empty_cache):
    both_writing = Barrier(2)

    def build(name):
        def fill(folder):
            (folder / name).touch()
            both_writing.wait(30)

        return cache.folder("shared", fill)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(build, "ab")
    assert [first.parent] == [second.parent] == list(empty_cache.iterdir())
    assert len(list(first.iterdir())) == 1


def test_imports_are_read_from_the_source():
    source = b"""
import a.b, numpy as np
from numpy import linalg
from .. import c
if TYPE_CHECKING:
    import never
class Thing:
    def method(self):
        from .d import e
        return np.ma.array(linalg.svd(other.fft))
"""
    at_once, later = imported_names(source, "top.inner")
    assert (at_once, later) == ({"a.b", "numpy", "numpy.linalg", "top.c"}, {"top.inner.d.e"})
    assert numpy_attributes(source) == {"numpy.ma", "numpy.ma.array", "numpy.linalg.svd"}


def add_source(monkeypatch, source):
    sources = runtime._start_up_sources() | {"dicpf/new.py": source}
    monkeypatch.setattr(runtime, "_start_up_sources", lambda: sources)


def test_the_library_follows_what_the_code_imports(monkeypatch):
    def has(part):
        return any(part in path for path in unarchive(runtime._start_up_modules()))

    parts = ("colorsys", "_pocketfft_umath")
    assert not any(map(has, parts))
    add_source(monkeypatch, b"import numpy as np\ndef f():\n import colorsys\n np.fft.fft")
    assert all(map(has, parts))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"import scipy", "imports scipy"),
        (b"from dicpf.datasets import tables", r"new\.py imports dicpf\.datasets"),
        (b"def", r"new\.py is not valid Python"),
    ],
)
def test_code_that_could_not_load_in_the_browser_stops_the_build(monkeypatch, source, cause):
    add_source(monkeypatch, source)
    with pytest.raises(DicpfError, match=cause):
        runtime.runtime_files()


def test_the_same_inputs_give_the_same_bytes_without_the_cache(monkeypatch):
    sources = runtime._start_up_sources()
    monkeypatch.setattr(runtime, "_start_up_sources", lambda: sources)
    cached = runtime.runtime_files(), runtime.package_archives()
    monkeypatch.setattr(runtime, "_cached", lambda name, inputs, make: make())
    assert (runtime.runtime_files(), runtime.package_archives()) == cached


def test_the_runtime_leaves_room_for_our_table_and_code_within_seven_megabytes():
    files = runtime.runtime_files()
    assert sum(len(gzip.compress(files[name], 6)) for name in files) < 6.6e6


def test_code_that_the_first_buttons_do_not_need_loads_later():
    first, later = (unarchive(part).keys() for part in runtime.package_archives())
    assert {"dicpf/worker/train.pyc", "dicpf/modeler/learner.pyc"} <= first - later
    assert {"dicpf/worker/lab.pyc", "dicpf/plain.pyc"} <= later - first


def test_an_edit_that_no_longer_fits_its_script_stops_the_build(tmp_path, monkeypatch):
    for name in "pyodide.asm.wasm", "pyodide.mjs":
        (tmp_path / name).write_text("a later release")
    monkeypatch.setattr(vendor, "npm_package", lambda name: tmp_path)
    with pytest.raises(RuntimeError, match="0 times, not 1"):
        patches.pyodide()


def test_the_emptied_modules_of_numpy_are_there_and_are_imported_for_no_name():
    files = runtime._wheel_files("numpy")
    assert runtime.NO_DOCSTRINGS.keys() <= files.keys()
    assert not [
        path for path in files if path.endswith(".py") and re.search(rb"_add_newdocs\w* import", files[path])
    ]


def test_licences_cover_what_ships():
    licences = runtime.licences()
    for part, words in {
        "@pyscript/core": "Apache License",
        "Pyodide": "Mozilla Public License",
        "CPython": "PYTHON SOFTWARE FOUNDATION",
        "numpy": "NumPy Developers",
        "lapack_lite": "University of Tennessee",
    }.items():
        assert any(part in name and words in text for name, text in licences.items()), part
    assert not any("axe-core" in name for name in licences)


class Page:
    """Stands where the page and the event loop would, and gives turns only when told to."""

    def __init__(self, start):
        self.heard, self.turns = [], []
        self.bridge = bridge.Bridge(start, post=self.hear, turn_taker=self.turn_taker)

    def hear(self, *message):
        self.heard.append(message)

    def turn_taker(self, callback):
        return lambda: self.turns.append(callback)

    def finish(self):
        while self.turns:
            self.turns.pop()()


def counting(job, params, payload):
    for count in range(params["to"]):
        yield None
        yield {job: count}


def test_a_short_job_finishes_without_waiting_for_a_turn(monkeypatch):
    monkeypatch.setattr(bridge, "SLICE", float("inf"))
    page = Page(counting)
    page.bridge.start(7, "a", {"to": 2}, None)
    assert page.heard == [("update", 7, '{"a":0}'), ("update", 7, '{"a":1}'), ("done", 7, "")]
    assert not page.turns


def test_jobs_interleave_and_a_cancelled_one_says_no_more(monkeypatch):
    monkeypatch.setattr(bridge, "SLICE", 0)
    monkeypatch.setattr(bridge, "perf_counter", itertools.count().__next__)
    page = Page(counting)
    for number, job in enumerate("abc"):
        page.bridge.start(number, job, {"to": 3}, None)
    page.bridge.cancel(2)
    page.bridge.cancel(99)
    assert len(page.turns) == 1
    page.finish()
    updates = [json.loads(text) for kind, _, text in page.heard if kind == "update"]
    assert updates.index({"b": 0}) < updates.index({"a": 2})
    assert len(updates) == 6
    assert {number for _, number, _ in page.heard} == {0, 1}


def test_a_job_with_slow_steps_does_not_hold_up_one_with_many_quick_ones(monkeypatch):
    clock = [0.0]

    def taking(job, params, payload):
        for _ in range(100):
            clock[0] += params["seconds"]
            yield {job: 0}

    monkeypatch.setattr(bridge, "perf_counter", lambda: clock[0])
    page = Page(taking)
    page.bridge.start(1, "slow", {"seconds": 0.1}, None)
    page.bridge.start(2, "quick", {"seconds": 0.001}, None)
    page.finish()
    before = page.heard[: page.heard.index(("done", 2, ""))]
    assert sum(number == 1 for _, number, _ in before) <= 2


@pytest.mark.parametrize(
    ("outcome", "kind", "words"),
    [
        (DicpfError("No block passes."), "refused", "No block passes."),
        (MemoryError(), "failed", "MemoryError"),
        (ValueError("a fault of ours"), "failed", "Traceback"),
        ({"gap": float("nan")}, "failed", "not JSON compliant"),
    ],
)
def test_a_job_that_goes_wrong_sends_one_message(outcome, kind, words):
    def start(job, params, payload):
        if isinstance(outcome, Exception):
            raise outcome
        return iter([outcome, {"never": "sent"}])

    page = Page(start)
    page.bridge.start(1, "any", {}, None)
    page.finish()
    ((sent, _, text),) = page.heard
    assert sent == kind
    assert words in text
