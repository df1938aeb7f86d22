"""Fixtures for every test. NumPy and pytest only, because the numerical tests also run inside Pyodide."""

import os
from pathlib import Path

import pytest

BUILDING = ("browser", *(f"test_{name}.py" for name in ("hosting", "in_pyodide", "installed", "runtime")))


def pytest_collection_modifyitems(items):
    for item in items:
        if "built" in item.fixturenames or any(part in BUILDING for part in item.path.parts[-2:]):
            item.add_marker(pytest.mark.slow)


def shared_folder(variable, holding):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to the folder that holds {holding}")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def reference():
    return shared_folder("DICPF_REFERENCE_DIR", "the reference dictionaries and trials")


@pytest.fixture(scope="session")
def authors():
    shared_folder("DICPF_DATA_DIR", "the authors' files")
    from dicpf.datasets import tables

    return tables.load("authors")


@pytest.fixture(scope="session")
def crime():
    from dicpf.datasets import tables

    return tables.load("crime")


@pytest.fixture(scope="session")
def edition():
    """The edition of Crime that can be had without a download."""
    return "authors" if os.environ.get("DICPF_DATA_DIR") else "crime"


@pytest.fixture(scope="session")
def built(tmp_path_factory, edition):
    """The site, built once, in a folder that will be served under the sub-path /fair/."""
    from dicpf.builder.site import build

    out = tmp_path_factory.mktemp("host") / "fair"
    build(out, edition)
    return out
