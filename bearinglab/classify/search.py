"""Tuning a scikit-learn estimator with a particle swarm."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import GridSearchCV, GroupKFold, StratifiedGroupKFold, check_cv
from sklearn.utils import indexable
from sklearn.utils.validation import check_array

from bearinglab._checks import Array, ArrayLike, Seed, as_positive
from bearinglab._parallel import parallel_map
from bearinglab.classify.fitness import fold_scorer, split_pipeline
from bearinglab.classify.lssvm import gamma_scale
from bearinglab.classify.swarm import particle_swarm

DEFAULT_BOUNDS = {"C": (1e-2, 1e3), "gamma": (1e-3, 1e2)}  # gamma in units of "scale"


@dataclass(eq=False, repr=False)
class PSOSearchCV(GridSearchCV):
    """Search for the parameters with the best cross-validated score, then refit with them.

    It has the methods of scikit-learn's ``GridSearchCV``, such as ``predict`` and ``score``. The
    swarm flies over the logarithms of the parameters, so each decade gets equal attention.

    Parameters
    ----------
    estimator
        Any estimator or pipeline. Every step that learns is fitted inside each fold.
    bounds
        A (low, high) pair of positive numbers for each parameter, named as in ``set_params``.
        Two integers search whole numbers, if the parameter's present value is an integer or None.
        The default searches the last step's C from 0.01 to 1000, and its gamma from 0.001 to 100
        times the value of ``gamma="scale"``.
    n_particles, n_iterations, inertia, cognitive, social
        As in :func:`particle_swarm`.
    target_score
        Stop once the score is this good: the VMD paper's desired accuracy. None never stops early.
    cv, scoring
        As in ``cross_val_score``; a classifier's default score is its accuracy (Eq. 15).
    random_state
        The seed of the swarm.
    n_jobs
        How many workers share the particles. It does not change the result.

    Attributes
    ----------
    best_params_, best_score_, best_estimator_, best_index_, cv_results_
        As in ``GridSearchCV``, without the timings. Of equal scores the first found wins.
    bounds_, history_
        The bounds searched, and columns for a data frame with a row for each evaluation:
        ``iteration``, ``particle``, each parameter, and ``score``.

    Examples
    --------
    >>> from sklearn.svm import SVC
    >>> X, y = np.arange(20.0).reshape(-1, 1) % 2, np.arange(20) % 2
    >>> bl.PSOSearchCV(SVC()).fit(X, y).best_score_
    1.0
    """

    estimator: BaseEstimator
    bounds: Mapping[str, tuple[float, float]] | None = None
    _: KW_ONLY
    n_particles: int = 10
    n_iterations: int = 10
    inertia: float = 0.7
    cognitive: float = 1.5
    social: float = 1.5
    target_score: float | None = 1.0
    cv: Any = 5
    scoring: Any = None
    random_state: Seed = 0
    n_jobs: int | None = None
    refit, multimetric_ = True, False  # read by the inherited predict, score and their like

    def fit(self, X: ArrayLike, y: ArrayLike, *, groups: ArrayLike | None = None) -> Self:
        """Run the search. With ``groups``, a whole number as ``cv`` keeps each in one fold."""
        if y is None:
            raise ValueError("PSOSearchCV requires y to be passed, but the target y is None.")
        X, y, groups = indexable(X, y, groups)
        bounds = self.bounds_ = self._scaled_bounds(X, y) if self.bounds is None else self.bounds
        whole, box = self._box()
        folds = list(self._splitter(y, groups).split(X, y, groups))
        score_folds = fold_scorer(self.estimator, bounds, X, y, folds, self.scoring)
        tried: list[dict[str, Any]] = []
        fold_scores: list[Array] = []

        def values_at(position: Array) -> dict[str, Any]:
            values = np.exp(position).clip(*np.transpose(list(bounds.values()))).tolist()
            return {k: round(v) if k in whole else v for k, v in zip(bounds, values, strict=True)}

        def cost(positions: Array) -> list[float]:
            batch = [values_at(position) for position in positions]
            tried.extend(batch)
            results = list(parallel_map(score_folds, batch, n_jobs=self.n_jobs))
            fold_scores.extend(results)
            # Rounding makes equal scores tie, whichever folds their errors fell in.
            return [-float(f"{scores.mean():.12g}") for scores in results]

        flight = particle_swarm(
            cost,
            np.log(box),
            n_particles=self.n_particles,
            n_iterations=self.n_iterations,
            inertia=self.inertia,
            cognitive=self.cognitive,
            social=self.social,
            target=None if self.target_score is None else -self.target_score,
            rng=self.random_state,
        )
        iteration, particle = np.indices(flight.costs.shape).reshape(2, -1)
        columns = {name: np.array([values[name] for values in tried]) for name in bounds}
        means = -flight.costs.ravel()
        self.history_ = dict(iteration=iteration + 1, particle=particle, **columns, score=means)
        self.cv_results_ = {
            **{f"param_{name}": column for name, column in columns.items()},
            "params": tried,
            **{f"split{k}_test_score": row for k, row in enumerate(np.transpose(fold_scores))},
            "mean_test_score": means,
            "std_test_score": np.std(fold_scores, axis=1),
            "rank_test_score": rankdata(-means, method="min").astype(int),
        }
        self.best_index_, self.best_score_ = int(means.argmax()), -flight.best_cost
        self.best_params_, self.n_splits_ = tried[self.best_index_], len(folds)
        self.best_estimator_ = clone(self.estimator).set_params(**self.best_params_).fit(X, y)
        self.scorer_ = check_scoring(self.best_estimator_, self.scoring)
        if hasattr(self.best_estimator_, "feature_names_in_"):
            self.feature_names_in_ = self.best_estimator_.feature_names_in_
        return self

    def _scaled_bounds(self, X: Any, y: Any) -> Mapping[str, Any]:
        front, prefix, last = split_pipeline(self.estimator)
        if not DEFAULT_BOUNDS.keys() <= last.get_params().keys():
            raise ValueError(f"{type(last).__name__} has no C and gamma to search; pass bounds.")
        rows = check_array(clone(front).fit_transform(X, y), accept_sparse="csr")
        low, high = np.multiply(DEFAULT_BOUNDS["gamma"], gamma_scale(rows)).tolist()
        return {f"{prefix}C": DEFAULT_BOUNDS["C"], f"{prefix}gamma": (low, high)}

    def _box(self) -> tuple[set[str], Array]:
        """The parameters that are whole numbers, and the range that the swarm flies in."""
        whole, box, present = set(), [], self.estimator.get_params()
        for name, pair in self.bounds_.items():
            ends = [as_positive(end, f"each bound of {name}") for end in np.ravel(pair)]
            if len(ends) != 2 or ends[0] >= ends[1]:
                raise ValueError(f"bounds must give (low, high) for {name}, but gives {pair}.")
            if all(isinstance(value, Integral | None) for value in (*pair, present.get(name))):
                whole.add(name)
                ends = [ends[0] - 0.5, ends[1] + 0.5]  # all that rounds to either end
            box.append(ends)
        return whole, np.array(box)

    def _splitter(self, y: Any, groups: Any) -> Any:
        classifies = is_classifier(self.estimator)
        splitter = check_cv(self.cv, y, classifier=classifies)
        if groups is None or not isinstance(self.cv, Integral | None):
            return splitter
        n_folds = min(splitter.get_n_splits(), max(len(np.unique(groups)), 2))
        return StratifiedGroupKFold(n_folds) if classifies else GroupKFold(n_folds)
