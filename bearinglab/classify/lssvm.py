"""The least-squares support vector machine (section 4 of the RSGWPT paper)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import linalg
from scipy.sparse import issparse
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from bearinglab._checks import Array, ArrayLike, as_positive

MAX_TRAINING_ROWS = 20_000


@dataclass(eq=False, repr=False, kw_only=True)
class LSSVC(ClassifierMixin, BaseEstimator):
    """A least-squares SVM with a Gaussian kernel, each class against the rest.

    With targets Y of +1 and -1 and the kernel matrix K, training solves one linear system,
    ``(K + I / C) @ dual_coef_ + intercept_ = Y``, in which each column of ``dual_coef_`` sums to
    zero. K is held in memory, so at most 20,000 training rows are accepted.

    ``C``, the paper's r, weighs the squared errors, and ``class_weight`` scales it as in ``SVC``.
    The kernel is ``exp(-gamma * distance**2)``, so a width sigma is gamma = 1 / (2 sigma²). As in
    ``SVC``, ``"scale"`` is 1 / (n_features * X.var()). ``gamma_`` is the value used.

    Examples
    --------
    >>> bl.LSSVC().fit([[0], [1], [5], [6]], ["ok", "ok", "worn", "worn"]).predict([[5]]).tolist()
    ['worn']
    """

    C: float = 1.0
    gamma: float | str = "scale"
    class_weight: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Solve the linear system for the training rows."""
        rows, labels = validate_data(self, X, y, dtype=np.float64, copy=True)
        check_classification_targets(labels)
        if len(rows) > MAX_TRAINING_ROWS:
            raise ValueError(f"X has {len(rows):,} rows; above {MAX_TRAINING_ROWS:,} use an SVC.")
        self.support_vectors_, self.classes_ = rows, np.unique(labels)
        if len(self.classes_) < 2:
            raise ValueError("y holds only one class; a classifier needs at least two.")
        scaled = self.gamma == "scale"
        self.gamma_ = gamma_scale(rows) if scaled else as_positive(self.gamma, "gamma")
        weights = compute_sample_weight(self.class_weight, labels).clip(1e-12)
        targets = np.where(labels[:, None] == self.classes_, 1.0, -1.0)
        penalties = as_positive(self.C, "C") * weights
        self.dual_coef_, self.intercept_ = solve_dual(self._kernel(rows), targets, penalties)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """One score a class; for two classes, only the second's."""
        scores = self._scores(X)
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the highest score."""
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def _scores(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self._kernel(validate_data(self, X, reset=False)) @ self.dual_coef_ + self.intercept_

    def _kernel(self, rows: Array) -> Array:
        exponent = cdist(rows, self.support_vectors_, "sqeuclidean")
        exponent *= -self.gamma_
        return np.exp(exponent, out=exponent)


def gamma_scale(rows: Any) -> float:
    """The gamma at which the kernel of two typical rows is about exp(-2), whatever their unit."""
    variance = rows.power(2).mean() - rows.mean() ** 2 if issparse(rows) else rows.var()
    return float(1 / (rows.shape[1] * variance or 1))


def solve_dual(kernel: Array, targets: Array, C: Array | float) -> tuple[Array, Array]:
    """The dual coefficients and the intercepts, a column a class. It overwrites ``kernel``."""
    kernel.flat[:: len(kernel) + 1] += 1 / C
    factor = linalg.cho_factor(kernel.T, lower=True, overwrite_a=True, check_finite=False)
    right_sides = np.column_stack([np.ones(len(targets)), targets])
    solved = linalg.cho_solve(factor, right_sides, check_finite=False)
    intercepts = solved[:, 1:].sum(axis=0) / solved[:, 0].sum()
    return solved[:, 1:] - solved[:, :1] * intercepts, intercepts
