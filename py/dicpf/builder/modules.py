"""Our own modules, and which of them one can reach from another."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from dicpf.builder.slim.imports import imported_names
from dicpf.errors import DicpfError

PACKAGE = Path(__file__).parents[1]
IMPORTS_BY_NAME = re.compile(rb"\b(import_module|exec)\(")


@cache
def imports(path: str, source: bytes) -> tuple[set[str], set[str]]:
    """The names that a file imports as it loads, and those that its functions import."""
    try:
        return imported_names(source, ".".join(path.split("/")[:-1]))
    except SyntaxError as error:
        raise DicpfError(f"{path} is not valid Python, at line {error.lineno}.") from error


def reachable(modules: Iterable[str], *, by_name: bool = True) -> set[Path]:
    """Every file of ours that the modules can run. One that imports `by_name` may run all of its folder."""
    found: set[Path] = set()
    waiting = _files(modules)
    while waiting:
        found.add(path := waiting.pop())
        source = path.read_bytes()
        at_once, later = imports(path.relative_to(PACKAGE.parent).as_posix(), source)
        beside = path.parent.glob("*.py") if by_name and IMPORTS_BY_NAME.search(source) else ()
        waiting |= _files(at_once | later).union(beside) - found
    return found


def _files(names: Iterable[str]) -> set[Path]:
    return {
        file for name in names if name.partition(".")[0] == PACKAGE.name for file in _run_by(name, PACKAGE)
    }


@cache
def _run_by(name: str, package: Path) -> list[Path]:
    """The files that importing a dotted name runs first: the module's, and its packages'."""
    parts = name.split(".")
    stems = [package.joinpath(*parts[1 : end + 1]) for end in range(len(parts))]
    return [
        file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")) if file.is_file()
    ]
