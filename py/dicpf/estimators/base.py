"""What scikit-learn asks of both classifiers."""

from abc import ABCMeta, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from dicpf.arrays import Bools, Floats
from dicpf.errors import DicpfError
from dicpf.modeler.model import Model


class FairClassifier(ClassifierMixin, BaseEstimator, metaclass=ABCMeta):
    """After `fit`, `model_` is the frozen model, which reads rows as `scaler_` rescales them.

    Of the two `classes_` and the two `groups_`, both sorted, the second is the flag and the group.
    """

    # With metadata routing on, the private column reaches `fit` without being requested.
    __metadata_request__fit: ClassVar = {"sensitive_features": True}
    random_state: Any

    @abstractmethod
    def _fit(self, features: Floats, labels: Bools, rng: np.random.Generator, *, group: Bools) -> Model: ...

    def fit(self, X: Any, y: Any, *, sensitive_features: Any = None) -> Self:
        """`sensitive_features` is the private column: one of two values for each row. Leave it out of `X`."""
        X, y = validate_data(self, X, y, dtype=np.float64, order="C", ensure_min_samples=2)
        check_classification_targets(y)
        classes = np.unique(y)
        if len(classes) != 2:
            raise DicpfError(f"Only binary classification is supported, and y has {len(classes)} class(es).")
        groups, group = _two_groups(sensitive_features, len(y))
        scaler = MinMaxScaler().set_output(transform="default").fit(X)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        self.model_ = self._fit(scaler.transform(X), y == classes[1], rng, group=group)
        self.classes_, self.groups_, self.scaler_ = classes, groups, scaler
        return self

    def decision_function(self, X: Any) -> Floats:
        """The score less the cut, so a row is flagged where this is above 0. It is not a probability."""
        check_is_fitted(self, "model_")
        rows = self.scaler_.transform(validate_data(self, X, dtype=np.float64, order="C", reset=False))
        return self.model_.score(rows) - np.nextafter(self.model_.cut, -np.inf)

    def predict(self, X: Any) -> Any:
        flags = self.decision_function(X) > 0
        return self.classes_[flags.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True  # parity costs accuracy
        return tags


def _two_groups(column: Any, rows: int) -> tuple[Any, Bools]:
    if column is None:
        raise DicpfError(
            "fit needs the private column: fit(X, y, sensitive_features=s). To pass it through a Pipeline "
            "or a search, first call sklearn.set_config(enable_metadata_routing=True)."
        )
    values = np.asarray(column)
    if values.shape not in ((rows,), (rows, 1)):
        raise DicpfError(
            f"sensitive_features must be one column of {rows:,} rows, not of shape {values.shape}."
        )
    try:
        groups, places = np.unique(values.ravel(), return_inverse=True)
        has_blank = any(value is None or value != value for value in groups)
    except TypeError:  # None and pandas' NA cannot be sorted among other values
        has_blank = True
    if has_blank:
        raise DicpfError("sensitive_features has blanks, or values of mixed kinds. Drop or fill those rows.")
    if len(groups) != 2:
        raise DicpfError(
            f"sensitive_features must take two values, and takes {len(groups):,}. "
            "Say who is in the group, as in sensitive_features=(age >= 60)."
        )
    return groups, places == 1
