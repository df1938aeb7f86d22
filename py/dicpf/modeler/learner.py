"""The paper's z-Sparse Fair Learner: a lasso on the scores of the atoms that the offices sent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.errors import DicpfError, NoBlockError
from dicpf.messages import BlocksMessage
from dicpf.modeler import lasso
from dicpf.modeler.descent import Couplings, couple, descend
from dicpf.modeler.model import Linear, Model
from dicpf.numerics.linear import Equations, moments

Mode = Literal["described", "released"]
MODES: tuple[Mode, ...] = ("described", "released")
STEPS = 1500
PENALTY = 50.0


@dataclass(frozen=True)
class Recipe:
    """The defaults are the paper's."""

    penalty: float = PENALTY
    steps: int | None = STEPS  # None solves the lasso exactly
    mode: Mode = "described"  # whether every step draws its coefficient, or only the first
    intercept: bool = False
    rule: Literal["size", "half"] | float = "size"  # |score| ≥ 0.5, score ≥ 0.5, or a share to flag

    def __post_init__(self) -> None:
        if not 0 <= self.penalty < np.inf:
            raise DicpfError(f"The penalty must be a number from 0 up, not {self.penalty}.")
        if self.steps is not None and self.steps < 1:
            raise DicpfError(f"The learner needs at least one step, not {self.steps}.")
        if isinstance(self.rule, str) and self.rule not in ("size", "half"):
            raise DicpfError(f'The flag rule must be "size", "half" or a share, not "{self.rule}".')


@dataclass(frozen=True, eq=False)
class SparseModel(Model):
    coefficients: Floats = field(kw_only=True)  # β, one for each atom received


def fit(
    features: Floats,
    labels: Bools,
    messages: Sequence[BlocksMessage],
    recipe: Recipe,
    rng: np.random.Generator,
) -> SparseModel:
    """The modeler's whole job, from all that the modeler has: public rows, their labels, and the messages."""
    ((model,),) = fit_many([Equations.of(moments(features, labels))], messages, recipe, rng)
    return (
        model if isinstance(recipe.rule, str) else model.flagging(recipe.rule, np.sort(model.score(features)))
    )


def fit_many(
    systems: Sequence[Equations],
    messages: Sequence[BlocksMessage],
    recipe: Recipe,
    rng: np.random.Generator,
    subsets: Bools | None = None,
    couplings: Couplings | None = None,
    guess: Floats | None = None,
) -> list[list[SparseModel]]:
    """`fit` for several sets of rows at once, from their sums: a list of models for each subset of the atoms.

    `couplings` and `guess` only save time. A share to flag needs the rows, and is left to the caller.
    """
    atoms = received(messages)
    subsets = np.ones((1, len(atoms)), dtype=bool) if subsets is None else subsets
    systems = [system.centred() if recipe.intercept else system for system in systems]
    if recipe.steps is None:
        betas = np.zeros((len(subsets), len(systems), len(atoms)))
        for subset, found in zip(subsets, betas, strict=True):
            for trial, system in enumerate(systems):
                before = found[trial - 1] if trial or guess is None else guess
                found[trial, subset] = lasso.solve(system, atoms[subset], recipe.penalty, before[subset])
    else:
        couplings, stuck = couplings or couple(systems, atoms), recipe.mode == "released"
        betas = descend(couplings, subsets, recipe.penalty, recipe.steps, rng, stuck=stuck)
    weights = np.vecdot(betas[:, :, None], np.ascontiguousarray(atoms.T))
    by_size = recipe.rule == "size"
    return [
        [
            SparseModel(Linear(w, system.intercept(w)), by_size=by_size, coefficients=beta)
            for system, beta, w in zip(systems, *setting, strict=True)
        ]
        for setting in zip(betas, weights, strict=True)
    ]


def received(messages: Sequence[BlocksMessage]) -> Floats:
    """W: atoms × features, in order of office."""
    if not any(len(message.atoms) for message in messages):
        raise NoBlockError
    return np.concatenate([message.atoms for message in messages])
