"""The proxy π(x): how much likelier than average a row is to be in the group, by its public features."""

import numpy as np

from dicpf.arrays import Floats
from dicpf.modeler.model import Linear
from dicpf.modeler.ordinary import inverse_spreads
from dicpf.numerics.linear import Equations, inner, weighted_sum

FOLDS = 10
PENALTIES = (0.001, 0.01, 0.1, 1.0, 10.0)  # times the number of rows


def fit(features: Floats, centred: Floats, system: Equations) -> tuple[Linear, Floats]:
    """Ridge regression of the centred answers c on the standardised features Z: ‖Z w − c‖² + penalty ‖w‖².

    Returns the fit, and for each row a prediction that has not seen its own answer. Without that, the
    modeler would close the gap in the coins' noise and not the one in s. Row i is in fold i mod 10.
    Only the answers are secret, so a fold's fit keeps every row of Z: the fold's own c is set to 0 and the
    rest scaled up to match. All folds then share one matrix. The penalty is the one that predicts best.
    """
    rows, means, scales = len(centred), system.feature_means, inverse_spreads(system)
    gram = system.centred().gram * np.outer(scales, scales)
    folds = [slice(start, None, FOLDS) for start in range(FOLDS)]
    own = np.array([weighted_sum(centred[k], features[k]) - centred[k].sum() * means for k in folds])
    kept = np.array([1 - len(centred[k]) / rows for k in folds])
    whole = own.sum(axis=0)
    targets = np.vstack([(whole - own) / kept[:, None], whole]) * scales

    ridges = [
        np.linalg.solve(gram + penalty * rows * np.eye(len(gram)), targets.T).T for penalty in PENALTIES
    ]
    weights = np.ascontiguousarray(np.array(ridges) * scales)  # penalties × (folds, then all rows) × features
    held_out = np.empty((rows, len(PENALTIES)))
    for number, k in enumerate(folds):
        held_out[k] = inner(features[k], weights[:, number]) - weights[:, number] @ means
    misses = held_out - centred[:, None]
    best = np.einsum("ij,ij->j", misses, misses).argmin()
    return Linear(weights[best, -1], float(-weights[best, -1] @ means)), held_out[:, best].copy()
