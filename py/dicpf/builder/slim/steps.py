"""Choosing modules and compiling them. Each step reads /job/in and writes /job/out.

Only the browser's own Python can write its bytecode, or say what importing a module really loads.
"""

import importlib
import importlib.util
import json
import marshal
import re
import sys
import warnings
import zipfile
from pathlib import Path

from slim.imports import imported_names

GIVEN, OUT = Path("/job/in"), Path("/job/out")
STDLIB = Path("/lib/python{}{}.zip".format(*sys.version_info))

# Help, debugging, tests, networks and processes. Functions in the libraries can import these, but none
# that a page has a use for. They still ship if our code, or a module as it loads, imports one.
UNUSED = {
    *(
        "plistlib",
        "argparse",
        "pydoc",
        "doctest",
        "unittest",
        "pdb",
        "pprint",
        "difflib",
        "tracemalloc",
        "_pyrepl",
    ),
    *("urllib", "http", "email", "webbrowser", "getpass", "gettext", "platform", "sysconfig", "ctypes"),
    *("multiprocessing", "concurrent", "tarfile", "py_compile", "importlib.metadata", "importlib.readers"),
    *("importlib.resources", "pyodide.console", "pyodide.http", "pyodide._nodesock_transport"),
    *("numpy.testing", "numpy.f2py", "numpy.ctypeslib", "numpy.matlib", "numpy.core", "numpy.fft"),
    *("numpy.polynomial", "numpy.char", "numpy.strings", "numpy.rec", "numpy.random", "numpy.typing"),
    *("numpy._core._multiarray_tests", "numpy.ma.mrecords", "numpy.lib.recfunctions", "statistics"),
}


def library() -> None:
    """Compile every module that importing the requested names can load, now or from a function later."""
    request = json.loads(Path("/job/request.json").read_text())
    sys.path.append(str(GIVEN))
    warnings.simplefilter("ignore")
    missing = [name for name in request["names"] if not _load(name)]
    if request["all_codecs"]:
        for file in zipfile.Path(STDLIB, "encodings/").iterdir():
            _load(f"encodings.{file.stem}")
    with zipfile.ZipFile(STDLIB) as stdlib:
        for name, content in _closure(stdlib).items():
            _write(name, content)
    (OUT / "missing.json").write_text(json.dumps(missing))


def compile_all() -> None:
    for path in sorted(GIVEN.rglob("*")):
        if path.is_file():
            _write(path.relative_to(GIVEN).as_posix(), path.read_bytes())


def _load(name: str) -> bool:
    """Import as much of a dotted name as is a module, and say whether any of it was."""
    while name:
        try:
            importlib.import_module(name)
        except Exception:  # Modules for other platforms fail in many ways.
            name = name.rpartition(".")[0]
        else:
            return True
    return False


def _closure(stdlib: zipfile.ZipFile) -> dict[str, bytes]:
    """The files of all loaded modules, after loading what their functions import, until nothing is new."""
    files: dict[str, bytes] = {}
    seen: set[str] = set()
    while fresh := sorted(sys.modules.keys() - seen):
        seen.update(fresh)
        for spec in (getattr(sys.modules[name], "__spec__", None) for name in fresh):
            origin = Path(getattr(spec, "origin", None) or "")
            if origin.is_relative_to(STDLIB):
                name = origin.relative_to(STDLIB).as_posix()
                files[name] = stdlib.read(name)
            elif origin.is_relative_to(GIVEN):
                name = origin.relative_to(GIVEN).as_posix()
                files[name] = origin.read_bytes()
            else:
                continue
            _load_later_imports(name, files[name])
    return files


def _load_later_imports(file: str, content: bytes) -> None:
    if file.endswith(".py"):
        _, later = imported_names(content, ".".join(file.split("/")[:-1]))
    else:  # NumPy's C code names the modules that it imports in string constants.
        later = {name.decode() for name in re.findall(rb"numpy(?:\.\w+)+(?=\0)", content)}
    for name in sorted(later):
        if not any(f"{name}.".startswith(f"{unused}.") for unused in UNUSED):
            _load(name)


def _write(name: str, content: bytes) -> None:
    """Source becomes bytecode without docstrings or assertions, under a header that holds no date."""
    if name.endswith(".py"):
        code = compile(content, name, "exec", dont_inherit=True, optimize=2)
        name, content = f"{name}c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
    (OUT / name).parent.mkdir(parents=True, exist_ok=True)
    (OUT / name).write_bytes(content)
