"""The VMD paper: its experiment, its two cases, its tables, and other readings of its text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.svm import SVC

from bearinglab._checks import Array, as_choice
from bearinglab.classify.search import PSOSearchCV
from bearinglab.data import cwru
from bearinglab.data.bearing import Bearing
from bearinglab.data.simulator import simulate
from bearinglab.decompose.fer import fer
from bearinglab.decompose.vmd import vmd
from bearinglab.features.transformers import FERReconstruction, MultiscaleEntropy, RMSKurtosis
from bearinglab.studies.comparison import Measurements, published
from bearinglab.studies.experiment import (
    COMMON_BAND,
    Experiment,
    Labelled,
    Steps,
    band_limit,
    cut,
    other_scalings,
    scaled,
)

BEARING_6205 = Bearing.named(6205)
# The paper does not give the outer-race position. Only 6 o'clock exists in all three sizes.
CASE_1_RECORDS = dict(N=98, IRF1=106, IRF2=170, IRF3=210, ORF1=131, ORF2=198, ORF3=235, BF=186)
CASE_2_RPM = 1050
CASE_2_CLASSES = ("N", "ORF", "IRF", "BF", "OIF", "OBF", "OIBF")  # O, I and B name the parts


@dataclass(frozen=True, eq=False, kw_only=True)
class VMDExperiment(Experiment):
    """Labelled windows and the VMD paper's settings. Vary one with ``dataclasses.replace``.

    A ``method`` is VMD-MPE (the default), EMD-MPE, WT-MPE, VMD-MSE, VMD-MFE, MPE or RMS-kurtosis.
    ``order`` is the permutation entropy's; the other entropies keep their default. Run k uses
    seed k for its split and its swarm. Slow steps run on every core and are cached on disk.
    """

    WINDOW_LENGTH = 2048
    METHODS = ("VMD-MPE", "EMD-MPE", "WT-MPE", "VMD-MSE", "VMD-MFE", "MPE", "RMS-kurtosis")

    fault_frequencies: Mapping[str, float]
    n_modes: int = 6
    alpha: float = 2000
    n_harmonics: int = 3
    half_width: int = 2
    order: int = 3
    n_scales: int = 15
    train_size: float = 0.6
    n_runs: int = 5

    @classmethod
    def from_recordings(
        cls,
        labelled: Labelled,
        *,
        bearing: Bearing,
        rpm: float,
        length: int = WINDOW_LENGTH,
        count: int | None = None,
    ) -> Self:
        """Cut ``count`` windows (default: all) from each recording, given by its label."""
        windows, fs = cut(labelled, length, count)
        return cls(windows=windows, fs=fs, fault_frequencies=bearing.fault_frequencies(rpm))

    def feature_steps(self, method: str | None = None) -> Steps:
        """The named, unfitted steps from windows to features."""
        method = as_choice(method or self.METHODS[0], "method", self.METHODS)
        if method == "RMS-kurtosis":
            return [("describe", RMSKurtosis())]
        decomposition, _, entropy = method.rpartition("-")
        describe = MultiscaleEntropy(order=self.order, n_scales=self.n_scales)
        if entropy != "MPE":
            kind = "sample" if entropy == "MSE" else "fuzzy"
            describe = MultiscaleEntropy(kind=kind, n_scales=self.n_scales, n_jobs=-1)
        if not decomposition:
            return [("describe", describe)]
        shared = ("fs", "fault_frequencies", "n_harmonics", "half_width", "n_modes", "alpha")
        settings = {name: getattr(self, name) for name in shared}
        settings["method"] = decomposition.replace("WT", "wavelet").lower()
        return [("rebuild", FERReconstruction(**settings, n_jobs=-1)), ("describe", describe)]

    @staticmethod
    def classifier() -> BaseEstimator:
        """The swarm-tuned SVM, from features to labels, not yet fitted."""
        return PSOSearchCV(scaled(SVC()))

    def entropy_grid(self, orders: Sequence[int], scales: Sequence[int]) -> pd.DataFrame:
        """The first run's test accuracy for each order (rows) and number of scales (columns).

        It is for looking at. Choosing a setting from it would be tuning on the test windows.
        """
        once = replace(self, n_runs=1, n_scales=max(scales))
        by_order = [replace(once, order=order).features() for order in orders]
        grid = [[once.accuracies(rows[:, :n])[0] for n in scales] for rows in by_order]
        return pd.DataFrame(grid, index=list(orders), columns=list(scales))


def case_1(*, max_frequency: float | None = COMMON_BAND) -> VMDExperiment:
    """Case 1 of the VMD paper: 50 windows from each of eight CWRU records at 1 hp and 12 kHz.

    Every record first goes through :func:`band_limit`, since only the healthy one was converted.
    """
    recordings = {
        label: band_limit(cwru.load(record), max_frequency=max_frequency)
        for label, record in CASE_1_RECORDS.items()
    }
    return VMDExperiment.from_recordings(recordings, bearing=BEARING_6205, rpm=1772, count=50)


def case_2(*, distance: float = 2, first_seed: int = 0) -> VMDExperiment:
    """Case 2 of the VMD paper, with its m = 6 and s = 14, on a simulated replica of its rig.

    The paper's defects are all 1 mm spark-eroded cuts, so all get the simulator's severity for
    such a pit, 1 g. Its sensor was moved away from the bearing, which we take as two bolted joints.
    Each class is a new bearing in the default machine. None of this was adjusted to an accuracy.
    """
    rig = partial(simulate, bearing=BEARING_6205, rpm=CASE_2_RPM, fs=12_000, distance=distance)
    recordings = {}
    for seed, label in enumerate(CASE_2_CLASSES, start=first_seed):
        faults = {part: 1.0 for part in ("outer", "inner", "ball") if part[0].upper() in label}
        recordings[label] = rig(faults=faults, duration=10, rng=seed)
    case = VMDExperiment.from_recordings(recordings, bearing=BEARING_6205, rpm=CASE_2_RPM, count=50)
    return replace(case, order=6, n_scales=14)


def vmd_readings() -> dict[str, Array]:
    """Each run's accuracy on case 1, as the book reads the paper and in the other ways."""
    ours, runs = case_1(), {}
    for half_width, bins in {2: "5 bins", 0: "1 bin"}.items():
        case = replace(ours, half_width=half_width)
        leaky, inner = case.features(), {"inner": case.fault_frequencies["inner"]}
        for fault, rate in case.fault_frequencies.items():
            rows = np.char.startswith(case.windows.labels, fault[0].upper())
            told = replace(case, windows=case.windows[rows], fault_frequencies={fault: rate})
            leaky[rows] = told.features()
        runs[f"{bins}, all three frequencies"] = case.accuracies()
        runs[f"{bins}, BPFI alone"] = replace(case, fault_frequencies=inner).accuracies()
        runs[f"{bins}, true fault's (leaks)"] = case.accuracies(leaky)
    runs["3 bins"] = replace(ours, half_width=1).accuracies()
    runs["penalty as in Eq. 4"] = replace(ours, alpha=2 * ours.alpha).accuracies()
    runs["not cut at 5 kHz"] = case_1(max_frequency=None).accuracies()
    return runs | other_scalings(ours)


def vmd_table(number: int) -> Measurements:
    """Our values for a table. Tables 9 to 13 repeat Tables 2 to 6 on case 2."""
    settings = partial(_svm_settings, f"vmd-table-{number}")
    results = [_worked_example, _training_shares, _rival_features, settings, _ablation]
    tables: list[Any] = [_sizes_and_counts, *results, _replica_bearing, _window_counts, *results]
    return tables[number - 1](case_1() if number <= 6 else case_2())


def _window_counts(case: VMDExperiment) -> Measurements:
    train, test = (case.windows.labels[rows] for rows in case.split())
    cells = {}
    for number, name in enumerate(case.classes, start=1):
        cells[name, "training windows"] = np.sum(train == name)
        cells[name, "test windows"] = np.sum(test == name)
        cells[name, "label"] = number
    return cells


def _sizes_and_counts(case: VMDExperiment) -> Measurements:
    sizes = 25.4 * cwru.catalogue().fault_size_in.fillna(0)
    by_class = {(name, "fault size (mm)"): sizes[record] for name, record in CASE_1_RECORDS.items()}
    return {**by_class, **_window_counts(case)}


def _worked_example(case: VMDExperiment) -> Measurements:
    """The first inner-race window, weighed at that fault's frequency."""
    window = case.windows.signals[np.char.startswith(case.windows.labels, "IRF")][0]
    modes = vmd(window, max_iter=10_000).modes
    weighting = fer(modes, fs=case.fs, fault_frequencies=[case.fault_frequencies["inner"]])
    columns = {"FER": weighting.ratios, "weight": weighting.weights}
    columns["normalised weight"] = weighting.normalized_weights
    return {(f"IMF{k + 1}", name): columns[name][k] for k in range(len(modes)) for name in columns}


def _training_shares(case: VMDExperiment) -> Measurements:
    shares = (0.2, 0.3, 0.4, 0.5, 0.6)
    return {(f"{p:.0%}", "accuracy"): replace(case, train_size=p).accuracies() for p in shares}


def _rival_features(case: VMDExperiment) -> Measurements:
    return {(method, "accuracy"): case.accuracies(method) for method in case.METHODS[:5]}


def _svm_settings(id: str, case: VMDExperiment) -> Measurements:
    fixed, models = published(id)["fixed_settings"], {"PSO-SVM": case.classifier()}
    models |= {f"SVM c={c:g} g={g:g}": scaled(SVC(C=c, gamma=g)) for c, g in fixed}
    return {(name, "accuracy"): case.accuracies(model=model) for name, model in models.items()}


def _ablation(case: VMDExperiment) -> Measurements:
    methods = ("VMD-MPE", "MPE", "RMS-kurtosis")
    return {(f"{method}-PSOSVM", "accuracy"): case.accuracies(method) for method in methods}


def _replica_bearing(case: VMDExperiment) -> Measurements:
    columns = {
        "inside diameter (mm)": 25,  # the standard bore and outside diameter of every 6205
        "ball diameter (mm)": BEARING_6205.ball_diameter,
        "outside diameter (mm)": 52,
        "balls": BEARING_6205.n_balls,
        "contact angle (degrees)": BEARING_6205.contact_angle,
        "inner-race frequency (Hz)": case.fault_frequencies["inner"],
    }
    return {("HRB 6205", column): value for column, value in columns.items()}
