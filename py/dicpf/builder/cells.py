"""The folder of files that a reader's cells need. No one downloads it until they open one."""

import keyword
import re

from markupsafe import Markup, escape

from dicpf.builder import editor, markup, runtime
from dicpf.builder.notebook import notebook
from dicpf.builder.packing import Files, read_files
from dicpf.builder.page import LEVELS
from dicpf.cells.listings import STEPS
from dicpf.cells.tasks import TASKS
from dicpf.paths import SITE

GIVEN = (
    ("`X`, `columns`", "The public features, a row for each case, and their names"),
    ("`y`, `s`", "The outcome and the private column, as True or False"),
    ("`training`, `test`", "The row numbers of the first split"),
    ("`offices`, `dictionaries`", "Each office’s row numbers, and its atoms, one a column"),
    ("`sent`, `withheld`", "The atoms that pass the test at `rho`, and the rest"),
    ("`rho`, `penalty`, `rng`", "The page’s threshold and penalty, and random numbers from its seed"),
    ("`np`, `plain`", "NumPy, and the method stated plainly: try `plain.ordinary(X, y)`"),
    ("`plot`", "`plot(x)` draws a histogram and `plot(x, y)` dots. It also takes `by=s` and `line=True`"),
    ("To import", "The standard library, and the page’s models: `from dicpf.modeler import coins, ordinary`"),
)
FIRST_CELL = """\
print(len(X), "rows")
print(s.sum(), "in the group")

plot(X[:, 0], by=s, x_title=columns[0])
y[s].mean(), y[~s].mean()  # how common the outcome is"""
TOKEN = re.compile(
    r'(?P<comment>#.*)|(?P<string>"""(?s:.*?)"""|"[^"\n]*")|(?P<number>\b\d[\d_.]*(?:e-?\d+)?)'
    rf"|\b(?P<keyword>{'|'.join(keyword.kwlist)})\b|\w+|(?s:.)"
)


def files() -> Files:
    context = {
        "styles": (SITE / "cells/cells.css").read_text(encoding="utf-8"),
        "steps": STEPS,
        "tasks": TASKS,
        "given": GIVEN,
        "first_cell": FIRST_CELL,
        "levels": list(LEVELS.values()),
        "ticked": ticked,
        "highlighted": highlighted,
    }
    return read_files([SITE / "cells/worker.js", SITE / "cells/guard.js"], SITE / "cells") | {
        # Code needs the indentation that `markup.render` would squeeze out.
        "cells.html": markup.environment().get_template("cells.html").render(context).encode(),
        "editor.js": editor.bundle(),
        "library.bin": runtime.cells_archive(),
        "plain.py": (runtime.PACKAGE / "plain.py").read_bytes(),
        "tasks.ipynb": notebook(solved=False),
        "tasks-solved.ipynb": notebook(solved=True),
    }


def ticked(text: str) -> Markup:
    return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(text))))


def highlighted(code: str) -> Markup:
    """In the classes that the editor gives the same words."""
    pieces = (
        Markup('<span class="tok-{}">{}</span>').format(token.lastgroup, token[0])
        if token.lastgroup
        else token[0]
        for token in TOKEN.finditer(code)
    )
    return Markup().join(pieces)
