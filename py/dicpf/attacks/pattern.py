"""The pattern attack: which blocks were sent says what the offices were hiding.

Let w be the covariance of the whitened features U with the private column. Every block's covariance is
linear in w, so the attacker looks for the w that best explains the pattern, and ranks the rows by U w.
Nothing here receives the private column, a block's covariance, or the name of a feature.
"""

import math
from dataclasses import dataclass

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.attacks.likelihood import Evidence
from dicpf.numerics.lbfgs import Minima, minimise
from dicpf.numerics.linear import gram_of
from dicpf.numerics.whitening import Whitening

TOLERANCE = 1e-4
LEAST_BLUR = 1e-13  # even a block along which the rows do not vary is measured with rounding
START_SIZE = 0.3  # beside the prior's; a start near w = 0 is free to grow in the best direction
CURVATURE = 0.1  # of a typical block's surprise, in units of its τ; it affects speed, not the optimum
NO_BETTER = 1e-4  # a fit must lower the surprise of w = 0 by more than this


@dataclass(frozen=True)
class Constants:
    """Chosen on hidden columns other than the real one. scripts/settle_attack.py repeats the search."""

    scatter: float = 0.4  # deviation of the private column about what the features explain
    variance: float = 0.05  # the prior's E‖w‖²: the variance that they do explain
    tilt: float = 0.75  # an axis's share of the prior grows as its variance to this power
    lapse: float = 0.001  # chance of a decision that the model cannot explain
    doubt: float = 0.25  # the same for a stand-in, which may well resemble a block that was sent
    widening: float = 3.0  # a first search with τ this much wider steps over shallow optima
    starts: int = 4


@dataclass(frozen=True)
class Noise:
    """What the attacker knows of a defence."""

    flipped: float = 0.0  # chance that a decision was reversed
    answer_variance: float = 0.0  # variance that randomised response adds to one row's answer


SETTLED = Constants()
NO_NOISE = Noise()


def knowing_rows(
    whitening: Whitening,
    atoms: Floats,
    sent: Bools,
    rho: float,
    rows_held: int,
    rng: np.random.Generator,
    noise: Noise = NO_NOISE,
    constants: Constants = SETTLED,
) -> Floats | None:
    """An attacker who knows each office's rows learns its `atoms` again, and sees which were withheld.

    `atoms` is blocks × features, and each office holds `rows_held` rows. Returns a score for each row,
    higher for the smaller group; all 0 when no column explains the pattern better than chance does;
    and None when every block was sent, or none, which leaves no pattern to read.
    """
    if sent.all() or not sent.any():
        return None
    seen = _Seen(atoms, sent, np.full(len(atoms), constants.lapse), np.ones(len(atoms)))
    return _rank(whitening, seen, rho, rows_held, rng, noise, constants)


def from_released(
    whitening: Whitening,
    released: Floats,
    stand_ins: Floats,
    offices: int,
    rho: float,
    rows_held: int,
    rng: np.random.Generator,
    noise: Noise = NO_NOISE,
    constants: Constants = SETTLED,
) -> Floats | None:
    """An attacker who sees only the `released` blocks (blocks × features). Returns as `knowing_rows` does.

    `stand_ins` are dictionaries (any number × features × atoms) that it learned on rows of its own choice.
    They show what blocks usually look like: the right w lets the released ones pass, and few of these.
    """
    tested = offices * stand_ins.shape[2]
    if len(released) in (0, tested):
        return None
    atoms = np.concatenate([released, *stand_ins.transpose(0, 2, 1)])
    sent = np.arange(len(atoms)) < len(released)
    lapses = np.where(sent, constants.lapse, constants.doubt)
    seen = _Seen(atoms, sent, lapses, np.where(sent, 1, offices / len(stand_ins)))
    return _rank(whitening, seen, rho, rows_held, rng, noise, constants)


@dataclass(frozen=True, eq=False)
class _Seen:
    atoms: Floats
    sent: Bools
    lapses: Floats
    weights: Floats


def _rank(
    whitening: Whitening,
    seen: _Seen,
    rho: float,
    rows_held: int,
    rng: np.random.Generator,
    noise: Noise,
    constants: Constants,
) -> Floats | None:
    if math.isinf(rho) or not len(whitening.axes):
        return None  # every block passed the test, whatever a defence did afterwards
    rows, features = whitening.features.shape
    tilted = whitening.spreads ** (2 * constants.tilt)
    signal = constants.variance * tilted / tilted.sum()
    # Randomised answers move w itself, alike for all offices, and add to each office's sampling noise.
    prior = signal + noise.answer_variance / rows
    scatter = constants.scatter**2 / rows_held + noise.answer_variance * (1 / rows_held - 1 / rows)

    loadings = whitening.loadings(seen.atoms)
    blurs = math.sqrt(scatter) * np.linalg.norm(loadings, axis=1) + LEAST_BLUR
    trust = np.where(seen.sent, 1, -1) * (0.5 - seen.lapses) * (1 - 2 * noise.flipped)
    evidence = Evidence(loadings * np.sqrt(prior), 0.5 + trust, 0.5 - trust, seen.weights, rho)
    # Drawn among the features, so that the starts do not depend on the signs that LAPACK gave the axes.
    starts = whitening.along_axes(rng.standard_normal((constants.starts, features)))
    unknowns = _most_likely(evidence, blurs, starts, constants.widening)

    scores = whitening.scores(unknowns * signal / np.sqrt(prior))
    # w and −w explain the pattern equally well. The long tail is taken to be the smaller group.
    return -scores if (scores * scores) @ scores < 0 else scores


def _most_likely(evidence: Evidence, blurs: Floats, starts: Floats, widening: float) -> Floats:
    """The least surprising unknowns. The search runs in coordinates where the surprise is about round."""
    sharpness = np.abs(evidence.if_passed - evidence.if_failed) * evidence.weights * CURVATURE
    hessian = gram_of(evidence.loadings * (np.sqrt(sharpness) / blurs)[:, None])
    root = np.linalg.cholesky(hessian + np.eye(len(hessian)))
    inverse = np.linalg.inv(root)
    back = np.ascontiguousarray(inverse.T)

    def descend(points: Floats, widths: Floats) -> Minima:
        def objective(points: Floats) -> tuple[Floats, Floats]:
            values, gradients = evidence.surprise(np.vecdot(points[:, None], back), widths)
            return values, np.vecdot(gradients[:, None], inverse)

        return minimise(objective, points, TOLERANCE)

    nudges = START_SIZE * starts @ root
    rough, _ = descend(nudges, widening * blurs)
    # The slope at w = 0 is always 0, so a search that ended there needs a push to leave.
    points, values = descend(rough + nudges / 10, blurs)
    nothing = np.zeros((1, len(root)))
    if values.min() > evidence.surprise(nothing, blurs)[0][0] - NO_BETTER:
        return nothing[0]
    return back @ points[values.argmin()]
