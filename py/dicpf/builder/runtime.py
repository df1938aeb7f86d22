"""The files that run Python in the browser, cut down to what our code imports, and compiled."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from dicpf.builder import pyscript, vendor
from dicpf.builder.packing import Files, archive, in_pyodide, read_files, unarchive, zstd_archive
from dicpf.builder.slim.imports import imported_names, numpy_attributes
from dicpf.errors import DicpfError
from dicpf.paths import SITE

BUILDER = Path(__file__).parent
PACKAGE = BUILDER.parent
SUBPACKAGES = ("figures", "worker")

# Names that the worker has without a file.
PROVIDED = {"dicpf", "host", "js", "polyscript"}
# What no import statement shows: codecs that zipfile and NumPy ask for by name.
ALWAYS = {f"encodings.{name}" for name in ("ascii", "cp437", "latin_1", "unicode_escape", "utf_8_sig")}

# These do nothing but attach help to NumPy's C functions.
NO_DOCSTRINGS = {"numpy/_core/_add_newdocs.py": b"", "numpy/_core/_add_newdocs_scalars.py": b""}

# While our code uses no more of numpy.random than this, the older generators stay behind.
RANDOM_NAMES = {"default_rng", "Generator", "PCG64", "BitGenerator", "SeedSequence"}
SLIM_RANDOM = {
    "numpy/random/__init__.py": b"""
from . import _pickle
from ._generator import Generator, default_rng
from ._pcg64 import PCG64
from .bit_generator import BitGenerator, SeedSequence
class RandomState: "default_rng asks only whether its seed is one of these."
""",
    "numpy/random/_pickle.py": b"""
from ._generator import Generator as __generator_ctor
def __bit_generator_ctor(kind): return kind()
""",
}


def runtime_files() -> Files:
    """PyScript, Pyodide, the slim standard library and NumPy, and Plotly, by their path in one folder."""
    pyodide = vendor.npm_package("pyodide")
    plotly = vendor.npm_package("plotly.js-basic-dist-min")
    return {
        "pyscript.js": pyscript.single_file(),
        "launcher.mjs": (BUILDER / "launcher.mjs").read_bytes(),
        "pyodide.mjs": re.sub(rb"//# sourceMappingURL=.*", b"", (pyodide / "pyodide.mjs").read_bytes()),
        "pyodide.asm.mjs": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "pyodide.asm.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "library.bin": library_archive(),
        "plotly.js": (plotly / "plotly-basic.min.js").read_bytes(),
    }


def package_archive() -> bytes:
    """Our own code for the browser, compiled."""
    sources = _start_up_sources()
    return _cached("package", _hashes(sources), lambda: archive(in_pyodide("compile_all", sources)))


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
    """Pinned pure-Python wheels and more of our sub-packages, with the modules that start-up lacks.

    Every text codec is included, because a file's encoding is known only once it is opened.
    """
    ours = _sources(subpackages)
    start_up = _start_up_modules()

    def make() -> bytes:
        theirs = {path: content for name in wheels for path, content in _wheel_files(name).items()}
        required, optional = _imports(ours)
        optional |= set().union(*_imports(theirs, only_at_once=True))
        modules = _library(required, optional, _numpy(required | optional) | theirs, all_codecs=True)
        modules |= in_pyodide("compile_all", theirs | ours)
        shipped = unarchive(start_up)
        return archive({path: content for path, content in modules.items() if shipped.get(path) != content})

    pins = [vendor.PINS[name].sha256 for name in wheels]
    return _cached("extras", [pins, _hashes(ours | {"": start_up})], make)


def _start_up_modules() -> bytes:
    sources = _start_up_sources() | {"worker.py": (SITE / "worker.py").read_bytes()}
    required, optional = _imports(sources)
    return _cached(
        "modules",
        [sorted(required), sorted(optional)],
        lambda: archive(_library(required, optional | ALWAYS, _numpy(required | optional))),
    )


def _start_up_sources() -> Files:
    return read_files(PACKAGE.glob("*.py"), PACKAGE.parent) | _sources(SUBPACKAGES)


def _sources(subpackages: Iterable[str]) -> Files:
    return read_files(
        (path for name in subpackages for path in (PACKAGE / name).rglob("*.py")), PACKAGE.parent
    )


def _wheel_files(name: str) -> Files:
    folder = vendor.wheel(name)
    unwanted = re.compile(r"\.dist-info/|(^|/)tests/|__pycache__/|\.pyi$|py\.typed$")
    return read_files(
        (p for p in folder.rglob("*") if not unwanted.search(p.relative_to(folder).as_posix())), folder
    )


def _numpy(names: set[str]) -> Files:
    files = {
        path: content for path, content in _wheel_files("numpy").items() if path.endswith((".py", ".so"))
    }
    files |= NO_DOCSTRINGS
    if {name.split(".")[2] for name in names if name.startswith("numpy.random.")} <= RANDOM_NAMES:
        return files | SLIM_RANDOM
    return files


def _imports(sources: Files, *, only_at_once: bool = False) -> tuple[set[str], set[str]]:
    """The names that the sources need in order to load, and those that they may use afterwards."""
    required: set[str] = set()
    optional: set[str] = set()
    for path, source in sources.items():
        if path.endswith(".py"):
            try:
                at_once, later = imported_names(source, ".".join(path.split("/")[:-1]))
            except SyntaxError as error:
                raise DicpfError(f"{path} is not valid Python, at line {error.lineno}.") from error
            required |= at_once
            optional |= set() if only_at_once else later | numpy_attributes(source)
    return _modules(required), _modules(optional)


def _modules(names: set[str]) -> set[str]:
    return {name for name in names if name.partition(".")[0] not in PROVIDED}


def _library(required: set[str], optional: set[str], packages: Files, *, all_codecs: bool = False) -> Files:
    files = in_pyodide("library", packages, {"names": sorted(required | optional), "all_codecs": all_codecs})
    if missing := required.intersection(json.loads(files.pop("missing.json"))):
        raise DicpfError(f"Code for the browser imports {', '.join(sorted(missing))}, which it cannot have.")
    return files


def _hashes(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def _cached(name: str, inputs: object, make: Callable[[], bytes]) -> bytes:
    """`make()`, remembered for as long as the inputs, the pins and the code that makes it stay the same."""
    recipe = _hashes(
        read_files([Path(__file__), BUILDER / "packing.py", *(BUILDER / "slim").iterdir()], BUILDER)
    )
    pins = [vendor.PINS[name].sha256 for name in ("pyodide", "numpy")]
    key = hashlib.sha256(json.dumps([inputs, recipe, pins]).encode()).hexdigest()[:24]

    def fill(folder: Path) -> None:
        (folder / "archive").write_bytes(make())

    return (vendor.cached_folder(f"{name}-{key}", fill) / "archive").read_bytes()
