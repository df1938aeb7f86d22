"""K-SVD by the authors' recipe: scikit-learn's pursuit, then a full SVD for each atom.

`dicpf.office.dictionary` is timed and tested against it, because its pursuit is another library's.
"""

import warnings

import numpy as np
from sklearn.linear_model import orthogonal_mp

from dicpf.arrays import Floats


def learn(rows_by_features: Floats, rounds: int) -> Floats:
    """One office's dictionary: features × atoms."""
    data = rows_by_features.T
    dictionary = np.linalg.svd(data, full_matrices=False)[0]
    for _ in range(rounds):
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a row may stop early
            code = orthogonal_mp(dictionary, data, n_nonzero_coefs=max(len(data) // 10, 1))
        code = code.reshape(data.shape)
        if np.linalg.norm(data - dictionary @ code) < 1e-6:
            break
        for atom in np.flatnonzero(code.any(axis=1)):
            users = np.flatnonzero(code[atom])
            dictionary[:, atom] = 0
            part = data[:, users] - dictionary @ code[:, users]
            left, values, right = np.linalg.svd(part, full_matrices=False)
            dictionary[:, atom], code[atom, users] = left[:, 0], values[0] * right[0]
    return dictionary
