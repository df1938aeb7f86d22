"""The files that run Python in the browser, cut down to what our code imports, and compiled."""

import hashlib
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from dicpf.builder import cache, patches, vendor
from dicpf.builder.modules import imports, reachable
from dicpf.builder.packing import Files, archive, in_pyodide, read_files, unarchive, zstd_archive
from dicpf.builder.slim.imports import numpy_attributes
from dicpf.errors import DicpfError
from dicpf.paths import SITE

BUILDER = Path(__file__).parent
PACKAGE = BUILDER.parent
SUBPACKAGES = ("numerics", "office", "modeler", "methods", "attacks", "evaluation", "figures", "worker")

# Names that the worker has without a file.
PROVIDED = {"dicpf", "host", "js", "polyscript"}
# What no import statement shows: codecs that zipfile and NumPy ask for by name.
ALWAYS = {f"encodings.{name}" for name in ("ascii", "cp437", "latin_1", "unicode_escape", "utf_8_sig")}
# Modules with none inside them.
FLAT = {"collections.abc", "dataclasses", "functools", "itertools", "math", "numpy.linalg", "typing"}

NEVER_RUN = re.compile(r"\.dist-info/|(^|/)tests/|__pycache__/|\.(pyi|typed|h|a)$")
# These need a compiler, or serve only NumPy's own tests.
NOT_FOR_CELLS = re.compile(r"numpy/(f2py|_pyinstaller|conftest)|_tests\.|\.pxd$")
# These do nothing but attach help to NumPy's C functions.
NO_DOCSTRINGS = {"numpy/_core/_add_newdocs.py": b"", "numpy/_core/_add_newdocs_scalars.py": b""}


def runtime_files() -> Files:
    """PyScript, Pyodide, and the slim standard library and NumPy, by their path in one folder."""
    return patches.pyodide() | {
        "pyscript.js": patches.pyscript(),
        "launcher.mjs": (BUILDER / "launcher.mjs").read_bytes().replace(b"{ABI}", vendor.abi().encode()),
        "library.bin": library_archive(),
    }


def package_archives() -> tuple[bytes, bytes]:
    """Our own code for the browser, compiled: what worker.py can reach, and the rest, which loads later."""
    at_once, _ = imports("worker.py", (SITE / "worker.py").read_bytes())
    first = {f"{path.relative_to(PACKAGE.parent).as_posix()}c" for path in reachable(at_once, by_name=False)}
    later = _compiled(_start_up_sources())
    return archive({path: later.pop(path) for path in first.intersection(later)}), archive(later)


def library_archive() -> bytes:
    """The part of the standard library and of NumPy that our start-up code can reach, compiled.

    NumPy is in an inner archive, which Python's own zstd unpacks: it is a quarter smaller than with gzip.
    """
    modules = _start_up_modules()

    def make() -> bytes:
        files = unarchive(modules)
        inner = {path: files.pop(path) for path in list(files) if path.startswith("numpy/")}
        return archive(files | {"numpy.tar.zst": zstd_archive(inner)})

    return _cached("library", _hashes({"": modules}), make)


def extras_archive(wheels: Sequence[str], subpackages: Sequence[str]) -> bytes:
    """Pinned wheels and more of our sub-packages, with the modules they need that start-up lacks.

    Every text codec is included, because a file's encoding is known only once it is opened.
    """
    ours = _sources(subpackages)
    start_up = _start_up_modules()
    required, optional = _imports(_start_up_sources() | ours)

    def make() -> bytes:
        theirs = {path: content for name in wheels for path, content in _wheel_files(name).items()}
        # A wheel may try imports that fail, and does so in the browser too.
        wanted = optional | _imports(theirs, ours=False)[0]
        modules = _library(required, wanted, _numpy() | theirs, all_codecs=True)
        modules |= in_pyodide("compile_all", theirs)
        shipped = unarchive(start_up)
        return archive({path: content for path, content in modules.items() if path not in shipped})

    pins = [vendor.PINS[name].sha256 for name in wheels]
    modules = _cached("extras", [pins, sorted(required), sorted(optional), _hashes({"": start_up})], make)
    return archive(unarchive(modules) | _compiled(ours))


def cells_archive() -> bytes:
    """What a reader's own Python adds to the start-up library: all the rest of it, and our code as source."""
    start_up = _start_up_modules()

    def make() -> bytes:
        with zipfile.ZipFile(vendor.npm_package("pyodide") / "python_stdlib.zip") as stdlib:
            whole = _numpy() | {name: stdlib.read(name) for name in stdlib.namelist() if name.endswith(".py")}
        shipped = {path.replace(".pyc", ".py") for path in unarchive(start_up)}
        lacking = {path: whole[path] for path in whole.keys() - shipped if not NOT_FOR_CELLS.search(path)}
        return archive(in_pyodide("compile_all", lacking))

    ours = _start_up_sources() | _sources(["cells"])
    return archive(unarchive(_cached("cells", _hashes({"": start_up}), make)) | ours)


def _compiled(sources: Files) -> Files:
    """Starting Pyodide takes longer than compiling, so all our code for the browser is done at once."""
    everything = _start_up_sources() | _sources(["files", "exchange"]) | sources
    code = _cached("package", _hashes(everything), lambda: archive(in_pyodide("compile_all", everything)))
    return {path: content for path, content in unarchive(code).items() if path[:-1] in sources}


def licences() -> dict[str, str]:
    """The licence of everything that ships and is not ours, by name and version."""
    texts = {
        f"{name} {vendor.PINS[name].version}": (vendor.npm_package(name) / "LICENSE").read_bytes()
        for name in vendor.PINS
        if name.startswith(("@pyscript/", "@fontsource")) or name in vendor.EDITOR
    }
    # These packages carry no licence files for what is built into them, so we keep copies.
    for path in sorted((BUILDER / "licences").glob("*/*.txt")):
        whole = next(name for name in vendor.PINS if path.parent.name in name)
        texts[f"{path.stem}, in {whole} {vendor.PINS[whole].version}"] = path.read_bytes()
    for name, pin in vendor.PINS.items():
        if pin.client == "pip":
            (info,) = vendor.wheel(name).glob("*.dist-info")
            for file, text in read_files(info.rglob("*"), info).items():
                if re.search("licen[cs]e|copying", file, re.IGNORECASE):
                    texts[f"{name} {pin.version}: {file.removeprefix('licenses/')}"] = text
    return {name: text.decode() for name, text in texts.items()}


def _start_up_modules() -> bytes:
    sources = _start_up_sources() | {"worker.py": (SITE / "worker.py").read_bytes()}
    required, optional = _imports(sources)
    return _cached(
        "modules",
        [sorted(required), sorted(optional)],
        lambda: archive(_library(required, optional | ALWAYS, _numpy())),
    )


def _start_up_sources() -> Files:
    return read_files(PACKAGE.glob("*.py"), PACKAGE.parent) | _sources(SUBPACKAGES)


def _sources(subpackages: Iterable[str]) -> Files:
    paths = [path for name in subpackages for path in (PACKAGE / name).rglob("*.py")]
    return read_files(paths, PACKAGE.parent)


def _wheel_files(name: str) -> Files:
    files = read_files(vendor.wheel(name).rglob("*"), vendor.wheel(name))
    return {path: content for path, content in files.items() if not NEVER_RUN.search(path)}


def _numpy() -> Files:
    return _wheel_files("numpy") | NO_DOCSTRINGS


def _imports(sources: Files, *, ours: bool = True) -> tuple[set[str], set[str]]:
    """The outside names that the sources need in order to load, and those that they may use afterwards."""
    required: set[str] = set()
    optional: set[str] = set()
    for path in filter(lambda path: path.endswith(".py"), sources):
        at_once, later = imports(path, sources[path])
        required |= at_once
        if ours:
            _check_shipped(at_once, path, sources)
            optional |= later | _numpy_submodules(numpy_attributes(sources[path]))
    return _outside(required), _outside(optional)


def _check_shipped(names: set[str], importer: str, sources: Files) -> None:
    for part in sorted(name.split(".")[1] for name in names if name.startswith("dicpf.")):
        if (PACKAGE / part / "__init__.py").is_file() and f"dicpf/{part}/__init__.py" not in sources:
            raise DicpfError(f"{importer} imports dicpf.{part} as it loads, which the browser does not have.")


def _numpy_submodules(names: set[str]) -> set[str]:
    """Without `numpy.sum` and its like, whose first use would otherwise rebuild the library."""
    parts = {path.stem for path in (vendor.wheel("numpy") / "numpy").iterdir()} if names else set()
    return {name for name in names if name.split(".")[1] in parts}


def _outside(names: set[str]) -> set[str]:
    """With `typing` for `typing.Any` and its like, whose first use would otherwise rebuild the library."""
    outside = {name for name in names if name.partition(".")[0] not in PROVIDED}
    return {name.rpartition(".")[0] if name.rpartition(".")[0] in FLAT else name for name in outside}


def _library(required: set[str], optional: set[str], packages: Files, *, all_codecs: bool = False) -> Files:
    files = in_pyodide("library", packages, {"names": sorted(required | optional), "all_codecs": all_codecs})
    if missing := required.intersection(json.loads(files.pop("missing.json"))):
        raise DicpfError(f"Code for the browser imports {', '.join(sorted(missing))}, which it cannot have.")
    return files


def _hashes(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def _cached(name: str, inputs: object, make: Callable[[], bytes]) -> bytes:
    """`make()`, remembered for as long as the inputs, the pins and the code that makes it stay the same."""
    makers = [Path(__file__), BUILDER / "packing.py", *(BUILDER / "slim").iterdir()]
    pins = [vendor.PINS[name].sha256 for name in ("pyodide", "numpy")]
    return cache.kept(name, [inputs, cache.fingerprint(makers, BUILDER), pins], make)
