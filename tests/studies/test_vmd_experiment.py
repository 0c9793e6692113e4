from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import welch
from sklearn.metrics import roc_auc_score

import bearinglab as bl
from bearinglab.studies.experiment import fit_seeded


@pytest.fixture(scope="module")
def small():
    recordings = {name: bl.simulate(faults={name: 0.3}, duration=3) for name in ("outer", "inner")}
    experiment = bl.VMDExperiment.from_recordings(
        recordings, bearing=bl.Bearing.named(6205), rpm=1772
    )
    return replace(experiment, n_runs=2)


def test_shared_features_give_what_the_whole_pipeline_gives(small):
    signals, labels = small.windows.signals, small.windows.labels
    train, test = small.split(1)
    model = fit_seeded(small.pipeline(), signals[train], labels[train], seed=1)
    truth, predicted = labels[test], model.predict(signals[test])
    assert small.accuracies()[1] == 100 * np.mean(truth == predicted)
    assert small.confusion().index.tolist() == ["outer", "inner"]
    assert np.trace(small.confusion()) == pytest.approx(small.accuracies().sum() * len(truth) / 100)


def test_features_do_not_depend_on_labels(small):
    relabelled = replace(small, windows=replace(small.windows, labels=small.windows.labels[::-1]))
    steps = relabelled.pipeline()[:2]
    features = steps.fit_transform(small.windows.signals, relabelled.windows.labels)
    np.testing.assert_array_equal(features, small.features())


def test_a_test_row_cannot_influence_scaling_or_tuning(small):
    once, spoilt = replace(small, n_runs=1), small.features()
    spoilt[once.split()[1][0]] = 1e9
    assert abs(once.confusion(spoilt) - once.confusion()).to_numpy().sum() <= 2


def test_features_for_other_windows_are_refused(small):
    with pytest.raises(ValueError, match="3 rows of features for 34 windows"):
        small.accuracies(np.ones((3, 2)))


@pytest.mark.cwru
def test_the_top_of_the_spectrum_no_longer_gives_the_healthy_class_away():
    def auroc(case):
        frequencies, power = welch(case.windows.signals, fs=case.fs, nperseg=512)
        return roc_auc_score(case.windows.labels == "N", power[:, frequencies > 5800].mean(axis=1))

    assert auroc(bl.case_1(max_frequency=None)) == 1
    assert auroc(bl.case_1()) < 0.8


@pytest.mark.cwru
def test_case_1_is_solved_label_blind():
    assert bl.case_1().accuracies("VMD-MPE").mean() > 98
