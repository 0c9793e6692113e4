"""Cross-validated fitness, which does only once the work that folds or candidates share."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC
from sklearn.utils import _safe_indexing as take_rows  # public, despite its name
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d

from bearinglab._checks import Array
from bearinglab.classify.lssvm import LSSVC, solve_dual
from bearinglab.features.transformers import WindowTransformer

_MAX_DISTANCES = 2**25  # 270 MB over all the folds


def fold_scorer(
    model: Any, searched: Collection[str], X: Any, y: Any, folds: list[Any], scoring: Any
) -> Callable[[dict[str, Any]], Array]:
    """A function from parameter values to what ``cross_val_score`` would return for them."""
    model, X = _past_window_steps(model, X, searched)
    front, prefix, last = split_pipeline(model)
    if (
        (type(last) is LSSVC or (type(last) is SVC and last.kernel == "rbf"))
        and last.class_weight is None
        and scoring in (None, "accuracy")
        and set(searched) == {f"{prefix}C", f"{prefix}gamma"}
        and len(folds) * len(np.asarray(y)) ** 2 <= _MAX_DISTANCES
        and not issparse(X)
    ):
        check_classification_targets(y)
        codes, prepared = np.unique(column_or_1d(y), return_inverse=True)[1], []
        for train, test in folds:
            steps = clone(front)  # scaling, too, is learnt from the fold's training rows alone
            seen = steps.fit_transform(take_rows(X, train), take_rows(y, train))
            if issparse(seen):
                break
            rows = np.vstack([check_array(seen), check_array(steps.transform(take_rows(X, test)))])
            distances = cdist(rows, rows[: len(seen)], "sqeuclidean")
            prepared.append((distances, codes[train], codes[test]))
        else:
            return partial(_kernel_accuracies, last, prefix, prepared)
    return partial(_refitted_scores, model, X, y, folds, scoring)


def split_pipeline(model: Any) -> tuple[Pipeline, str, Any]:
    """The steps before the last, the prefix of the last step's parameters, and the last step."""
    steps: list[Any] = []
    prefix = ""
    while isinstance(model, Pipeline):
        *earlier, (name, model) = model.steps
        steps, prefix = steps + [step for _, step in earlier], f"{prefix}{name}__"
    return make_pipeline(*steps, "passthrough"), prefix, model


def _past_window_steps(model: Any, X: Any, searched: Collection[str] = ()) -> tuple[Any, Any]:
    """Apply the leading steps that treat each window alone, as far as the first searched one."""
    while isinstance(model, Pipeline) and isinstance(model[0], WindowTransformer):
        if any(name.partition("__")[0] == model.steps[0][0] for name in searched):
            break
        model, X = model[1:], clone(model[0]).fit_transform(X)
    return model, X


def _refitted_scores(
    model: Any, X: Any, y: Any, folds: list[Any], scoring: Any, values: dict[str, Any]
) -> Array:
    model, X = _past_window_steps(clone(model).set_params(**values), X)
    return cross_val_score(model, X, y, cv=folds, scoring=scoring, error_score="raise", n_jobs=1)


def _kernel_accuracies(last: Any, prefix: str, folds: list[Any], values: dict[str, Any]) -> Array:
    """The distances between a fold's rows are the same for every C and gamma."""
    C, gamma, accuracies = values[f"{prefix}C"], values[f"{prefix}gamma"], []
    settings = last.get_params() | {"C": C}
    for distances, taught, truth in folds:
        seen, unseen = np.split(np.exp(-gamma * distances), [len(taught)])
        if type(last) is LSSVC:
            dual, intercepts = solve_dual(seen, 2 * np.eye(taught.max() + 1)[taught] - 1, C)
            predicted = (unseen @ dual + intercepts).argmax(axis=1)
        else:
            # A function as the kernel spares the checks of a precomputed one, half of a small fit.
            svc = SVC(**settings | {"kernel": lambda kernel, _: kernel})
            with config_context(assume_finite=True, skip_parameter_validation=True):
                predicted = svc.fit(seen, taught).predict(unseen)
        accuracies.append(np.mean(predicted == truth))
    return np.array(accuracies)
