"""Both methods as scikit-learn classifiers. They need the extra: pip install "dicpf[sklearn]".

These are simulations. `fit` sees the private column, plays the offices with the rows that it is given, and
follows `random_state`. The guarantee for each person belongs to `dicpf office`, whose coins are secret.
"""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ModuleNotFoundError(
        'dicpf.estimators needs scikit-learn: pip install "dicpf[sklearn]"', name="sklearn"
    )

from dicpf.estimators.blocks import BlocksClassifier
from dicpf.estimators.coins import CoinFlipClassifier

__all__ = ["BlocksClassifier", "CoinFlipClassifier"]
