import joblib
import numpy as np
import pytest

import bearinglab as bl
from bearinglab.studies.experiment import Experiment


@pytest.mark.cwru
@pytest.mark.parametrize("paper", ["vmd", "rsgwpt"])
def test_every_reading_is_another_experiment_and_ours_comes_first(paper, monkeypatch):
    def fingerprint(case, method=None, *, model=None):
        rows = case.windows.signals if method is None else method
        settings = case.feature_steps(), case.classifier() if model is None else model
        return [joblib.hash((rows, settings))]

    def rates_used(case):
        return np.full((len(case.windows), 1), sum(case.fault_frequencies.values()))

    monkeypatch.setattr(Experiment, "accuracies", fingerprint)
    monkeypatch.setattr(Experiment, "features", rates_used)
    readings = bl.readings(paper).iloc[0]
    assert readings.is_unique
    ours = bl.case_1() if paper == "vmd" else bl.rsgwpt_case("C")
    assert [readings.iloc[0]] == ours.accuracies()
