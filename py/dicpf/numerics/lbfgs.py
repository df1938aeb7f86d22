"""L-BFGS from several starts at once, so that one array operation serves them all."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from dicpf.arrays import Floats

# Points (starts × unknowns) → their values (starts) and gradients (starts × unknowns).
Objective: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]
# One remembered step: the move, the change in gradient, and 1 / their product (0 to ignore the step).
Correction: TypeAlias = tuple[Floats, Floats, Floats]

MEMORY = 8
SUFFICIENT_FALL = 1e-4  # Armijo's constant
ROUNDING = 1e-13  # relative changes in value below this say nothing about a step


class Minima(NamedTuple):
    points: Floats  # starts × unknowns
    values: Floats


def minimise(objective: Objective, starts: Floats, tolerance: float = 1e-6, limit: int = 1000) -> Minima:
    """Where `descend` ends."""
    return deque(descend(objective, starts, tolerance, limit), maxlen=1)[0]


def descend(
    objective: Objective, starts: Floats, tolerance: float = 1e-6, limit: int = 1000
) -> Iterator[Minima]:
    """The best points so far, after each step, until no entry of any gradient exceeds `tolerance`.

    Every round evaluates the objective once. A start whose trial step fails stays where it is and
    tries a shorter one in the next round, so it never holds up the others. Finished starts leave.
    """
    points = starts.copy()
    values, gradients = objective(points)
    found, lowest, running = points.copy(), values.copy(), np.arange(len(points))
    history: list[Correction] = []
    scales = 1 / np.maximum(np.linalg.norm(gradients, axis=1), 1)
    lengths = np.ones(len(points))
    minima = Minima(found, lowest)  # updated in place
    yield minima
    for _ in range(limit):
        going = np.abs(gradients).max(axis=1) > tolerance
        if not going.any():
            return
        if not going.all():
            state = running, points, values, gradients, scales, lengths
            running, points, values, gradients, scales, lengths = (part[going] for part in state)
            history = [(move[going], change[going], weight[going]) for move, change, weight in history]

        moves = -lengths[:, None] * _newton_steps(gradients, history, scales)
        new_values, new_gradients = objective(points + moves)
        promised = SUFFICIENT_FALL * np.vecdot(moves, gradients)
        accepted = new_values <= values + promised + ROUNDING * np.abs(values)

        changes = new_gradients - gradients
        curvatures = np.vecdot(moves, changes)
        curved = accepted & (curvatures > 0)
        weights = np.divide(1, curvatures, out=np.zeros(len(points)), where=curved)
        history = [*history[1 - MEMORY :], (moves, changes, weights)]
        np.divide(curvatures, np.vecdot(changes, changes), out=scales, where=curved)
        # A step that met no upward curve was too timid.
        lengths = np.where(curved, 1.0, lengths * np.where(accepted, 2.0, 0.25))

        points = np.where(accepted[:, None], points + moves, points)
        gradients = np.where(accepted[:, None], new_gradients, gradients)
        values = np.where(accepted, new_values, values)
        found[running], lowest[running] = points, values
        if accepted.any():
            yield minima


def _newton_steps(gradients: Floats, history: list[Correction], scales: Floats) -> Floats:
    """The two-loop recursion: each gradient times its start's estimate of the inverse Hessian."""
    steps = gradients.copy()
    shares = []
    for move, change, weight in reversed(history):
        shares.append(weight * np.vecdot(move, steps))
        steps -= shares[-1][:, None] * change
    steps *= scales[:, None]
    for move, change, weight in history:
        steps += (shares.pop() - weight * np.vecdot(change, steps))[:, None] * move
    return steps
