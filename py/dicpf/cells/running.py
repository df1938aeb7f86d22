"""Running a piece of a reader's code, and putting its value or its error into words."""

import ast
import linecache
import traceback
from itertools import count
from typing import Any

MOST_LINES = 5  # of a traceback
_runs = count(1)


def execute(code: str, names: dict[str, Any]) -> object:
    """Run the code among these names, and give the value of its last line, if that is an expression."""
    file = f"<cell {next(_runs)}>"
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    tree = ast.parse(code, file)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, file, "exec", optimize=0), names)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), file, "eval", optimize=0), names)
    return None


def explain(error: BaseException) -> str:
    """A short traceback, with only the reader's own lines."""
    report = traceback.TracebackException.from_exception(error)
    frames = [frame for frame in report.stack if frame.filename.startswith("<cell ")]
    # A function that calls itself without end would repeat one line.
    places = dict.fromkeys(
        f"Line {frame.lineno}{'' if frame.name == '<module>' else f', in {frame.name}'}:\n    {frame.line}\n"
        for frame in frames
    )
    lines = list(report.format_exception_only())
    if isinstance(error, SyntaxError) and str(error.filename).startswith("<cell "):
        lines[0] = f"Line {error.lineno}:\n"
    return "".join([*list(places)[-MOST_LINES:], *lines]).rstrip()


def is_out_of_memory(error: BaseException | None) -> bool:
    """In the browser sizes have 32 bits, and NumPy refuses larger ones with errors of other kinds."""
    signs = ("array is too big", "Maximum allowed", "too large to convert to C long", "index-sized integer")
    too_large = isinstance(error, ValueError | OverflowError) and any(sign in str(error) for sign in signs)
    return isinstance(error, MemoryError) or too_large
