"""A classifier of whole recordings, each with its own speed and bearing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from bearinglab._checks import Array, as_choice
from bearinglab.data.recording import Recording
from bearinglab.features.line_heights import LineHeights
from bearinglab.studies.experiment import scaled
from bearinglab.studies.vmd_paper import VMDExperiment


@dataclass(eq=False, repr=False)
class RecordingClassifier(ClassifierMixin, BaseEstimator):
    """Learn from a list of recordings, and label each new one by a vote of its windows.

    ``method`` is ``"line heights"`` (:class:`LineHeights` and logistic regression) or one of
    :class:`VMDExperiment`'s. A window lasts ``duration`` seconds. Every recording needs its
    ``rpm`` and ``bearing``, and the sampling rate of the first training recording, ``fs_``.

    Examples
    --------
    >>> known = [bl.simulate(faults={part: 1.0}) for part in ("inner", "outer")]
    >>> model = bl.RecordingClassifier().fit(known, ["inner", "outer"])
    >>> model.predict([bl.simulate(faults={"outer": 1.0}, rpm=1500, rng=1)]).tolist()
    ['outer']
    """

    method: str = "line heights"
    duration: float = field(default=1.0, kw_only=True)

    def fit(self, X: Sequence[Recording], y: Any) -> Self:
        """Train on every window of the recordings ``X``, whose labels are ``y``."""
        as_choice(self.method, "method", ("line heights", *VMDExperiment.METHODS))
        self.fs_, self.classes_ = X[0].fs, np.unique(y)
        blocks = [self._describe(recording) for recording in X]
        is_lines = self.method == "line heights"
        model = scaled(LogisticRegression()) if is_lines else VMDExperiment.classifier()
        self.model_ = model.fit(np.concatenate(blocks), np.repeat(y, list(map(len, blocks))))
        return self

    def predict(self, X: Sequence[Recording]) -> Any:
        """For each recording, the label that most of its windows get."""
        check_is_fitted(self)
        return np.array([pd.Series(self.model_.predict(self._describe(r))).mode()[0] for r in X])

    def _describe(self, rec: Recording) -> Array:
        if not np.isclose(rec.fs, self.fs_, rtol=1e-3):
            raise ValueError(
                f"{rec.name!r} is sampled at {rec.fs:g} Hz, but the model at {self.fs_:g} Hz. "
                "Record at that rate, or convert every file to one rate and train again."
            )
        if rec.rpm is None or rec.bearing is None:
            raise ValueError(f"{rec.name!r} needs an rpm and a bearing: use dataclasses.replace.")
        windows = rec.windows(round(self.duration * self.fs_))
        if self.method == "line heights":
            return LineHeights(fs=rec.fs, rpm=rec.rpm, bearing=rec.bearing).transform(windows)
        case = VMDExperiment.from_recordings({"": rec}, bearing=rec.bearing, rpm=rec.rpm)
        return Pipeline(case.feature_steps(self.method)).fit_transform(windows)
