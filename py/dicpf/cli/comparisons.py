"""A comparison as text, JSON, CSV, LaTeX and charts. None of them holds a word from a user's file."""

import csv
import io
import json

from dicpf.arrays import for_json
from dicpf.cli.reports import aligned
from dicpf.evaluation.comparison import LIMITS, Best, Point, default_among
from dicpf.figures import knob, methods
from dicpf.figures.chart import Figure
from dicpf.figures.words import decimal
from dicpf.methods import ELEVEN, named
from dicpf.paper import comparable_rows
from dicpf.research.comparing import Comparison
from dicpf.table import Table

MEASURES = ("gap", "error", "flagged")
CHOICE = """\
Each trial takes the setting with the least training error among those whose training gap is within
the limit. The figures are of test rows, so a gap can be over it. "-": no setting was within it.
"*": in some trials none was, and those count as doing nothing."""


def as_text(result: Comparison) -> str:
    lines = [f"{result.rows:,} rows, {result.features} features; means over {result.trials} trials", ""]
    curves = [["", "setting", *MEASURES, "trials"]]
    for name, curve in result.methods.items():
        titles = [f"{name} ({result.knobs[name]})", *[""] * len(curve)]
        curves += [
            [title, f"{point.setting:g}", *_figures(point), str(point.trials)]
            for title, point in zip(titles, curve, strict=False)
        ]
    limits = ["Least error at a gap of", *(text for limit in LIMITS for text in (f"{limit:.0%}:", "", ""))]
    lines += [*aligned(curves), "", *aligned([limits, ["", *MEASURES * len(LIMITS)], *_least_errors(result)])]
    yardsticks = [[name, *_figures(point)] for name, point in result.yardsticks.items()]
    lines += ["", CHOICE, "", *aligned([["For comparison", *MEASURES], *yardsticks])]
    lines += [f"{name} cannot run. {reason}" for name, reason in result.refused.items()]
    return "\n".join(line.rstrip() for line in lines)


def as_json(result: Comparison) -> str:
    return json.dumps(result.to_dict(), indent=2, allow_nan=False)


def as_csv(result: Comparison) -> str:
    rows = [
        {"kind": "curve", "method": name} | point._asdict()
        for name, curve in result.methods.items()
        for point in curve
    ]
    for name, by_limit in result.best.items():
        for limit, best in by_limit.items():
            found = best._asdict() | {"trials": sum(one is not None for one in best.settings)} if best else {}
            rows.append({"kind": "best", "method": name, "limit": limit} | found)
    rows += [{"kind": "yardstick", "method": name} | one._asdict() for name, one in result.yardsticks.items()]
    rows += [{"kind": "refused", "method": name, "reason": why} for name, why in result.refused.items()]
    text, columns = io.StringIO(), ["kind", "method", "limit", *Point._fields, "reason"]
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(for_json(rows))
    return text.getvalue().rstrip()


def as_latex(result: Comparison) -> str:
    """A tabular that needs no package. Its caption is left to the writer."""
    limits = ["", *(rf"\multicolumn{{3}}{{c}}{{Training gap $\le {limit:g}$}}" for limit in LIMITS)]
    header = [limits, ["Method", *(name.capitalize() for name in MEASURES * len(LIMITS))]]
    yardsticks = [
        [name.capitalize(), *_figures(one) * len(LIMITS)] for name, one in result.yardsticks.items()
    ]
    about = f"Means over {result.trials} trials.\n{CHOICE}"
    lines = [*(f"% {line}" for line in about.splitlines()), rf"\begin{{tabular}}{{l{'rrr' * len(LIMITS)}}}"]
    for rows in header, _least_errors(result), yardsticks:
        lines += [r"\hline", *(" & ".join(row) + r" \\" for row in rows)]
    return "\n".join([*lines, r"\hline", r"\end{tabular}"])


def figures(result: Comparison, table: Table) -> dict[str, tuple[Figure, int]]:
    """The page's two charts: every method at its default, and each along its knob."""
    printed, curves = comparable_rows(table), {name: one for name, one in result.methods.items() if one}
    beside: dict[str, Point | str] = {**result.refused, **result.yardsticks}
    defaults = {one.name: default_among(curves[one.name], one) for one in ELEVEN if one.name in curves}
    return {"methods-rows": (methods.figure(beside | defaults, printed), methods.HEIGHT)} | {
        f"methods-knob-{name.replace(' ', '-')}": (
            knob.figure(named(name), curve, beside, printed.get(name)),
            knob.HEIGHT,
        )
        for name, curve in curves.items()
    }


def _least_errors(result: Comparison) -> list[list[str]]:
    return [
        [name, *(cell for best in by_limit.values() for cell in _best(best))]
        for name, by_limit in result.best.items()
    ]


def _best(best: Best | None) -> list[str]:
    if best is None:
        return ["-"] * len(MEASURES)
    return [cell + "*" * (None in best.settings) for cell in _figures(best)]


def _figures(found: Point | Best) -> list[str]:
    return [decimal(getattr(found, name)) for name in MEASURES]
