"""scikit-learn transformers over a matrix of windows, one window a row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from bearinglab._checks import Array, ArrayLike, as_choice, as_count
from bearinglab._parallel import parallel_map
from bearinglab.decompose.by_name import modes_by
from bearinglab.decompose.fer import Rates, fer
from bearinglab.features.permutation_entropy import mpe
from bearinglab.features.template_entropy import mfe, mse

_SAMPLES_A_TASK = 2**16  # one window is too quick to be worth sending to a worker


class WindowTransformer(TransformerMixin, BaseEstimator):
    """A step that treats each window alone. It learns nothing, so it cannot leak a label."""

    n_jobs: int | None = None
    _transform_window: Callable[..., Array]  # each step defines these two
    _column_names: Callable[..., list[str]]

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Note the windows' length."""
        validate_data(self, X)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """One row of output for each row of ``X``, computed on ``n_jobs`` workers."""
        windows = validate_data(self, X, reset=False, dtype=np.float64, order="C")
        n_tasks = max(effective_n_jobs(self.n_jobs), windows.size // _SAMPLES_A_TASK)
        batches = np.array_split(windows, min(n_tasks, len(windows)))
        job = partial(np.apply_along_axis, self._transform_window, 1)
        n_jobs = self.n_jobs if len(batches) > 1 else 1
        return np.concatenate(list(parallel_map(job, batches, n_jobs=n_jobs)))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the output's columns."""
        return np.array(self._column_names(), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class FERReconstruction(WindowTransformer):
    """Decompose each window and rebuild it with :func:`fer` weights; the shape is unchanged.

    ``method`` is vmd, emd, eemd, wavelet, wpt, rsgwpt or rsgwpt-eemd, in either letter case.
    ``n_modes`` counts the VMD modes, leading IMFs or octave bands. The other options are those of
    :func:`fer` and :func:`vmd`.

    Examples
    --------
    >>> windows = bl.simulate(faults={"inner": 1}).windows(2048, count=3)
    >>> bl.FERReconstruction(fs=12_000, fault_frequencies=[160]).fit_transform(windows).shape
    (3, 2048)
    """

    fs: float
    fault_frequencies: Rates
    n_harmonics: int = 3
    half_width: int = 2
    method: str = "vmd"
    n_modes: int = 6
    alpha: float = 2000
    n_jobs: int | None = None

    def _transform_window(self, window: Array) -> Array:
        modes = modes_by(window, self.method, n_modes=self.n_modes, alpha=self.alpha)
        if not len(modes):  # EMD finds nothing that oscillates in a flat or monotonic window
            return window
        return fer(
            modes,
            fs=self.fs,
            fault_frequencies=self.fault_frequencies,
            n_harmonics=self.n_harmonics,
            half_width=self.half_width,
        ).signal

    def _column_names(self) -> list[str]:
        return [f"sample_{i}" for i in range(self.n_features_in_)]


@dataclass(eq=False, repr=False, kw_only=True)
class MultiscaleEntropy(WindowTransformer):
    """Describe each window by ``n_scales`` entropies.

    ``kind`` is ``"permutation"`` (:func:`mpe`), ``"sample"`` (:func:`mse`) or ``"fuzzy"``
    (:func:`mfe`). An ``order`` of None takes that function's default.

    Examples
    --------
    >>> bl.MultiscaleEntropy(n_scales=2).fit_transform([np.arange(200.0)])
    array([[0., 0.]])
    """

    kind: str = "permutation"
    order: int | None = None
    n_scales: int = 15
    n_jobs: int | None = None

    def _transform_window(self, window: Array) -> Array:
        entropies: dict[str, Any] = {"permutation": mpe, "sample": mse, "fuzzy": mfe}
        entropy = entropies[as_choice(str(self.kind).lower(), "kind", entropies)]
        options = {} if self.order is None else {"order": self.order}
        return entropy(window, n_scales=self.n_scales, **options)

    def _column_names(self) -> list[str]:
        return [f"{self.kind.lower()}_entropy_{scale + 1}" for scale in range(self.n_scales)]


class RMSKurtosis(WindowTransformer):
    """The trivial baseline: each window's RMS about its mean, and its kurtosis (3 for noise).

    Examples
    --------
    >>> bl.RMSKurtosis().fit_transform([[2, -2, 2, -2]])
    array([[2., 1.]])
    """

    def _transform_window(self, window: Array) -> Array:
        squares = (window - window.mean()) ** 2
        power = squares.mean()
        return np.array([np.sqrt(power), np.mean((squares / (power or 1)) ** 2)])

    def _column_names(self) -> list[str]:
        return ["rms", "kurtosis"]


@dataclass(eq=False, repr=False, kw_only=True)
class SingularValues(WindowTransformer):
    """Decompose each window, and describe it by the singular values of two matrices of modes.

    The first matrix holds the first half of the modes, with the odd one if there is one, and the
    second the rest. The output has shape (n_windows, 2 * n_values), in the signal's unit: each
    matrix's values in descending order, padded with zeros, since the number of modes varies from
    window to window. Follow this step with scikit-learn's ``VarianceThreshold()``, which fixes the
    length on the training set by dropping the places that no training window fills.

    ``method`` is as in :class:`FERReconstruction`. ``level``, ``order`` (the predictor's and the
    updater's) and ``n_trials`` are as in :func:`rsgwpt_eemd`. Every window gets the same added
    noise, from the whole number ``random_state``, so its features do not depend on the others.

    Examples
    --------
    >>> tone = np.sin(2 * np.pi * np.arange(200) / 20)  # one mode, whose norm is 10
    >>> bl.SingularValues(method="emd", n_values=2).fit_transform([tone]).round(6)
    array([[10.,  0.,  0.,  0.]])
    """

    method: str = "rsgwpt-eemd"
    level: int = 3
    order: int = 8
    n_trials: int = 200
    n_values: int = 16
    random_state: int = 0
    n_jobs: int | None = None

    def _transform_window(self, window: Array) -> Array:
        features = np.zeros((2, as_count(self.n_values, "n_values")))
        seed = as_count(self.random_state, "random_state", minimum=0)
        modes = modes_by(
            window,
            self.method,
            level=self.level,
            order=self.order,
            n_trials=self.n_trials,
            rng=seed,
        )
        for places, matrix in zip(features, np.array_split(modes, 2), strict=True):
            values = np.linalg.svdvals(matrix)[: self.n_values]
            places[: values.size] = values
        return features.ravel()

    def _column_names(self) -> list[str]:
        return [f"{k}_half_{i + 1}" for k in ("first", "second") for i in range(self.n_values)]
