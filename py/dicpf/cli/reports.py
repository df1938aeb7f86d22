"""Results as text for a terminal."""

import math
from collections.abc import Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING, Any

from dicpf.messages import flip_chance
from dicpf.paper import comparable
from dicpf.research.findings import ABOUT
from dicpf.table import Table

if TYPE_CHECKING:
    from dicpf.research.auditing import Audit
    from dicpf.research.provenance import Result
    from dicpf.research.training import Run

LONGEST_TABLE = 30  # rows; a longer one is left to the record
EDITIONS = {
    "authors": "Crime (the authors' files)",
    "crime": "Crime (bundled)",
    "credit": "Credit",
    "compas": "COMPAS",
    "income": "Income",
}
LEARNERS = {"described": "as described", "released": "released code", "finished": "finished"}


def run(result: "Run", table: Table) -> str:
    over = (
        f"draws of the split and the {'coins' if result.method == 'coins' else 'offices'}"
        if table.is_own
        else "trials"
    )
    rows = [
        ["", "gap", "error"],
        [f"This run, {result.trials} {over}", _cell(result.gap), _cell(result.error)],
        ["  95% interval", _range(result.gap_interval), _range(result.error_interval)],
        ["  deviation", _cell(result.gap_deviation), _cell(result.error_deviation)],
        ["  as many flags, given at random", _cell(result.luck_gap), ""],
    ]
    if result.gaps_with_other_offices:
        rows.append(["  with five other choices of offices", _range(result.gaps_with_other_offices), ""])
    if (coins := result.coins) and result.method == "blocks":
        rows.append(
            [
                f"Coin flips, epsilon {coins['epsilon'] or math.inf:g}",
                _cell(coins["gap"]),
                _cell(coins["error"]),
            ]
        )
    rule = "flag no one" if result.do_nothing_error == result.flag_no_one_error else "the commoner answer"
    rows += [
        [f"Do nothing: {rule}", _cell(0.0), _cell(result.do_nothing_error)],
        ["Ordinary model", _cell(result.ordinary_gap), _cell(result.ordinary_error)],
    ]
    if paper := comparable(table):
        figures = _spread(paper.gap, paper.gap_deviation), _spread(paper.error, paper.error_deviation)
        rows.append([f"Paper, Table {paper.table}, rho {paper.rho:g}", *figures])
    inside, outside = _cell(result.flagged_in_group), _cell(result.flagged_outside)
    flagged = f"Share flagged: {inside} in the group, {outside} outside it."
    closing = [flagged, *_own_estimate(result), *result.remarks]
    return "\n".join([*_heading(result, table), _learner(result), "", *aligned(rows), "", *closing])


def _learner(result: "Run") -> str:
    if result.method == "coins" and (coins := result.coins):
        flipped = flip_chance(coins["epsilon"] or math.inf)
        share = f", flagging {coins['share']:g} of the rows" if coins["share"] else ""
        return (
            f"Coin flips: epsilon {coins['epsilon'] or math.inf:g}, flipping {flipped:.0%} of the answers; "
            f"allowed gap {coins['allowed_gap']:g}{share}, seed {result.seed}"
        )
    steps = f"{result.steps:,} steps" if result.steps else "solved exactly"
    return (
        f"Learner: {LEARNERS[str(result.mode)]}, penalty {result.penalty:.4g}, {steps}, "
        f"{'an' if result.intercept else 'no'} intercept, seed {result.seed}"
    )


def _own_estimate(result: "Run") -> list[str]:
    if result.method != "coins" or not result.coins or result.coins["estimated_gap"] is None:
        return []
    gap, interval = result.coins["estimated_gap"], _range(result.coins["estimated_gap_interval"])
    return [f"The modeler's mean estimate of their difference: {gap:.4f} (95%: {interval})."]


def audit(result: "Audit", table: Table) -> str:
    verdicts = {
        "Pattern attack, knowing the offices' rows": result.knowing_rows,
        "Pattern attack, from the released blocks": result.from_released,
        "Genetic attack (the paper's)": result.genetic,
        "Lazy guess: all on the larger side": result.lazy,
        "Best single feature": result.one_feature,
        f"Fit to {result.known_rows_count} known rows": result.known_rows,
        "Linear fit to half the rows": result.linear_fit,
    }
    rows = [["", "AUC", "accuracy", "balanced"]]
    for name, each in verdicts.items():
        rows.append([name, *([f"{figure:.3f}" for figure in astuple(each)] if each else ["-"] * 3)])
    closing = (
        "Fits are scored on rows that they have not seen, and each measure picks its own best feature.\n"
        f"By AUC that is: {result.one_feature_name}."
    )
    return "\n".join([*_heading(result, table), "", *aligned(rows), "", closing, *result.remarks])


def record(made: dict[str, Any]) -> str:
    lines = [f"Seed {made['seed']}; dictionaries {made['dictionaries']}."]
    for name, entry in made["tables"].items():
        settings = ", ".join(f"{key} {value:g}" for key, value in entry["settings"].items())
        lines += ["", f"== {EDITIONS[name]}: {settings}", f"   SHA-256 {entry['data_sha256']}"]
        for finding, figures in entry["results"].items():
            lines += ["", f"{finding}: {ABOUT[finding]}", *(f"  {line}" for line in _finding(figures))]
    return "\n".join(lines)


def _finding(figures: dict[str, Any]) -> list[str]:
    lines = []
    for key, value in figures.items():
        if not isinstance(value, dict):
            lines.append(f"{_words(key)}: {_cell(value)}")
        elif len(value) > LONGEST_TABLE:
            lines.append(f"{_words(key)}: {len(value)} rows, in the record")
        else:
            columns = list(dict.fromkeys(column for row in value.values() for column in row))
            rows = [
                [_words(name), *(_cell(row.get(column)) for column in columns)] for name, row in value.items()
            ]
            lines += aligned([[_words(key).upper(), *map(_words, columns)], *rows])
    return lines


def _heading(result: "Result", table: Table) -> list[str]:
    words, counts = table.wording, result.blocks_passed
    group = words.group if result.data == "own" else words.private
    lines = [
        f"{EDITIONS.get(result.data, words.title)}: {result.rows:,} rows, {result.features} features",
        f"Outcome: {words.outcome.removeprefix('the outcome ')}",
        f"Private column: {group} ({table.group.sum():,} rows in the group)",
    ]
    if counts:
        rho = "none" if result.rho in (None, math.inf) else f"{result.rho:.3g}"
        lines.append(
            f"Blocks passed at rho {rho}, after {result.rounds:,} rounds: "
            f"{' + '.join(map(str, counts))} = {sum(counts)} of {result.blocks_tested}"
        )
    return lines


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["   ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in rows]


def _range(values: Sequence[float | None]) -> str:
    known = [value for value in values if value is not None]
    return f"{min(known):.4f} to {max(known):.4f}" if known else "-"


def _spread(mean: float | None, deviation: float | None) -> str:
    return "undefined" if mean is None else f"{mean:.4f} +/- {deviation:.4f}"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.00005 else f"{value:.4f}"
    if isinstance(value, list):
        return ", ".join(map(_cell, value)) or "none"
    return "-" if value is None else str(value)


def _words(key: str) -> str:
    return key.replace("_", " ")
