"""What a piece of source imports, read from its syntax tree."""

import ast
from collections.abc import Iterator
from functools import cache

# Blocks and functions that only a type checker or a module's own command line would run.
NEVER_TRUE = {"TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'"}
NEVER_CALLED = {"main", "_main", "test", "_test"}

FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef


def imported_names(source: bytes, package: str = "") -> tuple[set[str], set[str]]:
    """Dotted names imported when the source loads, and those imported later, inside its functions.

    `from a import b` gives `a.b`, though b may be no module. `package` resolves relative imports.
    """
    at_once: set[str] = set()
    later: set[str] = set()
    for statement, in_function in _import_statements(ast.parse(source), False):
        (later if in_function else at_once).update(_names(statement, package))
    return at_once, later


@cache
def numpy_attributes(source: bytes) -> set[str]:
    """`numpy.ma` for `np.ma` and `numpy.random.X` for `np.random.X`: NumPy imports these on first use."""
    nodes = list(ast.walk(ast.parse(source)))
    aliases = {
        alias.asname or alias.name.partition(".")[0]: alias.name if alias.asname else "numpy"
        for node in nodes
        if isinstance(node, ast.Import)
        for alias in node.names
        if alias.name.partition(".")[0] == "numpy"
    }
    aliases |= {
        alias.asname or alias.name: f"numpy.{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module == "numpy"
        for alias in node.names
    }
    chains = (_dotted(node).partition(".") for node in nodes if isinstance(node, ast.Attribute))
    return {f"{aliases[head]}.{rest}" for head, _, rest in chains if head in aliases}


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _import_statements(node: ast.AST, in_function: bool) -> Iterator[tuple[ast.stmt, bool]]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node, in_function
    elif isinstance(node, ast.If) and ast.unparse(node.test) in NEVER_TRUE:
        for child in node.orelse:
            yield from _import_statements(child, in_function)
    elif not (isinstance(node, ast.expr) or (isinstance(node, FUNCTIONS) and node.name in NEVER_CALLED)):
        for part in ast.iter_child_nodes(node):
            yield from _import_statements(part, in_function or isinstance(node, FUNCTIONS))


def _names(statement: ast.stmt, package: str) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    assert isinstance(statement, ast.ImportFrom)
    parents = package.rsplit(".", statement.level - 1)[:1] if statement.level else []
    module = ".".join(filter(None, [*parents, statement.module]))
    return [module if alias.name == "*" else f"{module}.{alias.name}" for alias in statement.names]
