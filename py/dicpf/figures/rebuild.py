"""One row, rebuilt from its first few blocks: all its columns at a glance, and a few by name."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Floats
from dicpf.figures.chart import Axis, Boxes, Chart, Dots, Figure, Label, Mark, round_ticks
from dicpf.figures.filter import heaviest
from dicpf.figures.learn import ERROR
from dicpf.figures.words import BLOCK, BLOCKS, decimal, listed, percent, say, spelled
from dicpf.office.pursuit import Step
from dicpf.table import Table

NAMED = 5
LINE_LENGTH = 46  # what a phone has room for


@dataclass(frozen=True, eq=False)
class Rebuilding:
    number: int  # as the reader knows the row
    row: Floats
    steps: Sequence[Step]
    used: int  # how many of the steps have been taken

    @property
    def rebuilt(self) -> Floats:
        return self.steps[self.used - 1].rebuilt if self.used else np.zeros_like(self.row)

    def error(self, used: int) -> float:
        """What that many blocks leave, as a share of the row's length."""
        if not (length := float(np.linalg.norm(self.row))):
            return 0.0
        return self.steps[used - 1].error / length if used else 1.0


def figures(table: Table, dictionary: Floats, state: Rebuilding) -> dict[str, Figure]:
    columns = [["Column", "True", "Rebuilt"]]
    for name, true, rebuilt in zip(table.columns, state.row.tolist(), state.rebuilt.tolist(), strict=True):
        columns.append([name, _number(true), _number(rebuilt)])
    return {
        "rebuild-all": Figure(_profile(state), _progress(table, state), columns),
        "rebuild-named": Figure(
            _named(table, state), _newest(table, dictionary, state), _recipe(table, dictionary, state)
        ),
    }


def _value_axis(state: Rebuilding, title: str) -> Axis:
    """It holds every step, so that it stays still as blocks are added."""
    values = np.concatenate([[0, 1], state.row, *(step.rebuilt for step in state.steps)])
    low, high = float(values.min()) - 0.03, float(values.max()) + 0.03
    return Axis(low, high, [(tick, f"{tick:g}".replace("-", "−")) for tick in round_ticks(low, high)], title)


def _profile(state: Rebuilding) -> Chart:
    order = np.argsort(state.row, kind="stable")
    true, rebuilt, count = state.row[order].tolist(), state.rebuilt[order].tolist(), len(order)
    x = Axis(-0.6, count - 0.4, title="The columns, from lowest to highest", grid=False)
    y = _value_axis(state, "Value, on a scale from 0 to 1")
    marks: list[Mark] = [
        Boxes([(place - 0.4, place + 0.4, 0, value) for place, value in enumerate(true)], "held"),
        Dots(list(range(count)), rebuilt, "model", size=5 if count > 40 else 9),
        Label(x.low, y.high, "▮ true", "muted", "bottom right", 4),
        Label(x.low, y.high - 0.07 * (y.high - y.low), "● rebuilt", "model", "bottom right", 4),
    ]
    return Chart(x, y, marks, margins=(10, 8, 6, 36))


def _named(table: Table, state: Rebuilding) -> Chart:
    """The columns in which the row is furthest from the table's mean."""
    unusual = np.abs(state.row - table.features.mean(axis=0)).round(9)
    chosen = np.argsort(-unusual, kind="stable")[:NAMED].tolist()
    x, levels = _value_axis(state, "Bars are true, dots are rebuilt"), [-0.8 - i for i in range(len(chosen))]
    places = list(zip(chosen, levels, strict=True))
    marks: list[Mark] = [
        Boxes([(0, float(state.row[i]), y - 0.11, y + 0.11) for i, y in places], "held"),
        Dots(state.rebuilt[chosen].tolist(), levels, "model", size=11),
        *(label for i, y in places for label in _name(table.columns[i], x.low, y)),
    ]
    return Chart(x, Axis(-NAMED, 0, grid=False), marks, margins=(4, 12, 26, 4))


def _progress(table: Table, state: Rebuilding) -> str:
    who = f"{table.wording.row.capitalize()} {state.number:,}"
    if not state.steps:
        return f"{who} is 0, or nearly so, in every column: there is nothing to rebuild."
    if not state.used:
        return f"{who}, before any {BLOCK}: every column starts at 0."
    amount = f"its {spelled(len(state.steps))} {BLOCKS if len(state.steps) > 1 else BLOCK}"
    if state.used < len(state.steps):
        amount = f"{spelled(state.used)} of {amount}"
    return f"{who}, from {amount}: the {ERROR} is {percent(state.error(state.used))}."


def _newest(table: Table, dictionary: Floats, state: Rebuilding) -> str:
    if not state.used:
        return f"No {BLOCK} is in use."
    atom = int(state.steps[state.used - 1].atoms[-1])
    return f"The newest is {BLOCK} {atom + 1}, which weighs most {_weights(table, dictionary[:, atom])}."


def _recipe(table: Table, dictionary: Floats, state: Rebuilding) -> list[list[str]]:
    rows = [[say("Block", "Atom"), say("Amount", "Coefficient"), "Error once added", "Largest weights"]]
    if state.used:
        step = state.steps[state.used - 1]
        for used, (atom, amount) in enumerate(zip(step.atoms.tolist(), step.coefficients, strict=True), 1):
            weights = _weights(table, dictionary[:, atom])
            rows.append([str(atom + 1), _number(amount), percent(state.error(used)), weights])
    return rows


def _weights(table: Table, atom: Floats) -> str:
    return listed([f"“{name}”{say('', f' ({weight})')}" for weight, name in heaviest(atom, table.columns)])


def _number(value: float) -> str:
    return decimal(round(value, 3) + 0.0, 3)  # Adding 0.0 drops the sign of −0.0.


def _name(name: str, left: float, bar: float) -> list[Label]:
    """On one or two lines above its bar. The table has longer names in full."""
    lines = textwrap.wrap(name, LINE_LENGTH, max_lines=2, placeholder="…")
    return [Label(left, bar + 0.29 + 0.27 * above, line, size=12) for above, line in enumerate(lines[::-1])]
