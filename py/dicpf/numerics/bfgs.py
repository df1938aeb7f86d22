"""BFGS for a smooth, strictly convex function of a few hundred unknowns. It needs only the gradient."""

from collections.abc import Callable

import numpy as np

from dicpf.arrays import Floats

MOST_STEPS = 500


def minimum(gradient: Callable[[Floats], Floats], point: Floats, inverse: Floats, tolerance: float) -> Floats:
    """`inverse` guesses the inverse Hessian at `point`. `tolerance` is a distance in the Hessian's norm."""
    slope = gradient(point)
    for _ in range(MOST_STEPS):
        move = -inverse @ slope
        if -move @ slope < tolerance**2:
            break
        # A move has gone too far if the function climbs at its end half as steeply as it fell at its start.
        while (new_slope := gradient(point + move)) @ move > -(slope @ move) / 2:
            move = move / 2
        change = new_slope - slope
        curvature, expected = change @ move, inverse @ change
        # Where the function is flatter than was thought, all later moves are lengthened.
        stretch = max(float(curvature / (change @ expected)), 1.0)
        half = np.outer(move, (1 + stretch * (change @ expected) / curvature) / 2 * move - stretch * expected)
        inverse = stretch * inverse + (half + half.T) / curvature
        point, slope = point + move, new_slope
    return point
