"""The protocol that both papers share: split at random, tune on one side, test on the other."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from bearinglab._checks import Array, Indices, as_positive
from bearinglab._parallel import parallel_map
from bearinglab.data.recording import Recording, Windows
from bearinglab.spectra.fourier import band_pass
from bearinglab.studies.cache import cached

Labelled: TypeAlias = Mapping[Any, Recording] | Iterable[tuple]
Steps: TypeAlias = list[tuple[str, BaseEstimator]]

# CWRU's recorder and our conversion of its healthy records are both flat up to here, in Hz.
COMMON_BAND = 5000


def band_limit(recording: Recording, *, max_frequency: float | None) -> Recording:
    """Return a copy with nothing above ``max_frequency`` Hz; None keeps everything.

    Recordings that went through different anti-alias filters differ near their Nyquist frequency.
    Cutting them all below both filters' edges leaves a classifier no such clue.

    Examples
    --------
    >>> tone = bl.Recording(np.tile([3.0, 1.0], 4), fs=8)  # 4 Hz, about a mean of 2
    >>> bl.band_limit(tone, max_frequency=3).signal
    array([2., 2., 2., 2., 2., 2., 2., 2.])
    """
    if max_frequency is None:
        return recording
    band = (0, as_positive(max_frequency, "max_frequency"))
    return replace(recording, signal=band_pass(recording.signal, fs=recording.fs, band=band))


def cut(labelled: Labelled, length: int, count: int | None) -> tuple[Windows, float]:
    """The windows of labelled recordings, and their sampling rate."""
    pairs = list(labelled.items() if isinstance(labelled, Mapping) else labelled)
    return Windows.cut(pairs, length=length, count=count), pairs[0][1].fs


def scaled(classifier: BaseEstimator) -> Pipeline:
    """Standardise each feature with the training rows' mean and spread, then classify."""
    return Pipeline([("scale", StandardScaler()), ("classify", classifier)])


def fit_seeded(model: BaseEstimator, features: Any, labels: np.ndarray, seed: int) -> Any:
    """Fit a copy of ``model`` in which every ``random_state`` is ``seed``."""
    seeds = {name: seed for name in model.get_params() if name.endswith("random_state")}
    return clone(model).set_params(**seeds).fit(features, labels)


@dataclass(frozen=True, eq=False, kw_only=True)
class Experiment:
    """Labelled windows and a paper's settings. Each paper adds its features and its classifier."""

    WINDOW_LENGTH: ClassVar[int]
    METHODS: ClassVar[tuple[str, ...]]  # the paper's own comes first
    feature_steps: ClassVar[Callable[..., Steps]]
    classifier: ClassVar[Callable[..., BaseEstimator]]

    windows: Windows = field(repr=False)
    fs: float
    train_size: float
    n_runs: int

    @property
    def classes(self) -> list[Any]:
        """The labels, in the order in which they were given."""
        return list(dict.fromkeys(self.windows.labels.tolist()))

    def pipeline(self, method: str | None = None) -> Pipeline:
        """The whole method, from windows to labels, not yet fitted."""
        return Pipeline([*self.feature_steps(method), ("classify", self.classifier())])

    def features(self, method: str | None = None) -> Array:
        """One row a window. These steps learn nothing, so every split can share their output."""
        # Each recording is cached alone, for the experiments that have it in common.
        blocks = np.split(self.windows.signals, np.flatnonzero(self.windows.starts[1:] == 0) + 1)
        for name, step in self.feature_steps(method):
            blocks = list(parallel_map(partial(_transformed, step), blocks, n_jobs=1, label=name))
        return np.concatenate(blocks)

    def split(self, run: int = 0) -> list[Indices]:
        """A run's training and test rows, with the same share of each class in training."""
        rows, labels = np.arange(len(self.windows)), self.windows.labels
        return train_test_split(rows, train_size=self.train_size, stratify=labels, random_state=run)

    def accuracies(
        self, method: str | Array | None = None, *, model: BaseEstimator | None = None
    ) -> Array:
        """Each run's test accuracy in percent, with the paper's classifier or another ``model``.

        In place of a method's name you may pass features of your own, one row a window.
        """
        return 100 * np.equal(*self._answers(method, model)).mean(axis=1)

    def confusion(self, method: str | Array | None = None) -> pd.DataFrame:
        """Test windows by true class (rows) and predicted class, summed over the runs."""
        counts = confusion_matrix(*map(np.ravel, self._answers(method, None)), labels=self.classes)
        return pd.DataFrame(counts, index=self.classes, columns=self.classes)

    def _answers(self, method: str | Array | None, model: Any) -> list[np.ndarray]:
        rows = self.features(method) if isinstance(method, str | None) else np.asarray(method)
        if len(rows) != len(self.windows):
            raise ValueError(f"Got {len(rows)} rows of features for {len(self.windows)} windows.")
        labels, splits = self.windows.labels, [self.split(run) for run in range(self.n_runs)]
        model = self.classifier() if model is None else model
        return [labels[[test for _, test in splits]], _predicted(model, rows, labels, splits)]


def other_scalings(case: Experiment) -> dict[str, Array]:
    """Each run's accuracy if the features are not standardised, on which the papers are silent."""
    (step,) = [name for name in case.classifier().get_params() if name.endswith("__scale")]
    return {
        name: case.accuracies(model=case.classifier().set_params(**{step: scaler}))
        for name, scaler in {"scaled from 0 to 1": MinMaxScaler(), "not scaled": None}.items()
    }


@cached
def _transformed(step: Any, rows: Array) -> Array:
    return step.fit_transform(rows)


@cached
def _predicted(model: Any, rows: Array, labels: np.ndarray, splits: list[Any]) -> np.ndarray:
    def run(seed: int) -> np.ndarray:
        train, test = splits[seed]
        return fit_seeded(model, rows[train], labels[train], seed).predict(rows[test])

    runs = parallel_map(run, range(len(splits)), label="Training")
    return np.array(list(runs))
