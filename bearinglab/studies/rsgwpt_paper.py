"""The RSGWPT paper: its experiment, its data sets, its tables, and other readings of its text."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

from sklearn.base import BaseEstimator
from sklearn.feature_selection import VarianceThreshold
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

from bearinglab._checks import Array, as_choice
from bearinglab._parallel import parallel_map
from bearinglab.classify.lssvm import LSSVC
from bearinglab.classify.search import PSOSearchCV
from bearinglab.data import cwru
from bearinglab.data.modulated import am_signal
from bearinglab.decompose.emd import eemd, emd
from bearinglab.decompose.screening import energy_ratios, rsgwpt_eemd
from bearinglab.features.transformers import SingularValues
from bearinglab.studies.cache import cached
from bearinglab.studies.comparison import Measurements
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

# The paper's Table 3 is lost. That A has the 7 mil faults and B the 14 mil ones is our inference.
_SMALL = {"inner 7": 105, "outer 7": 130, "ball 7": 118}
_LARGE = {"inner 14": 169, "outer 14": 197, "ball 14": 185}
DATA_SETS = {"A": _SMALL, "B": _LARGE, "C": _SMALL | _LARGE}


@dataclass(frozen=True, eq=False, kw_only=True)
class RSGWPTExperiment(Experiment):
    """Labelled windows and the RSGWPT paper's settings, used like a :class:`VMDExperiment`.

    A ``method`` is RSGWPT-EEMD (the default), WPT, RSGWPT, EMD or EEMD. ``level``, ``order`` and
    ``n_trials`` are those of :class:`SingularValues`.
    """

    WINDOW_LENGTH = 3000
    METHODS = ("RSGWPT-EEMD", "WPT", "RSGWPT", "EMD", "EEMD")

    level: int = 3
    order: int = 8
    n_trials: int = 200
    train_size: float = 0.25
    n_runs: int = 30

    @classmethod
    def from_recordings(
        cls, labelled: Labelled, *, length: int = WINDOW_LENGTH, count: int | None = None
    ) -> Self:
        """Cut ``count`` windows (default: all) from each recording, given by its label."""
        windows, fs = cut(labelled, length, count)
        return cls(windows=windows, fs=fs)

    def feature_steps(self, method: str | None = None) -> Steps:
        """The named, unfitted steps from windows to features."""
        method = as_choice(method or self.METHODS[0], "method", self.METHODS)
        settings = {name: getattr(self, name) for name in ("level", "order", "n_trials")}
        return [("describe", SingularValues(method=method, **settings, n_jobs=-1))]

    @staticmethod
    def classifier() -> BaseEstimator:
        """The swarm-tuned LSSVM on the places that some training window fills, not yet fitted."""
        return Pipeline([("trim", VarianceThreshold()), ("tune", PSOSearchCV(scaled(LSSVC())))])


def rsgwpt_case(
    data_set: str, *, corrected: bool = False, max_frequency: float | None = COMMON_BAND
) -> RSGWPTExperiment:
    """Data set A, B or C of the RSGWPT paper: 40 windows a class from CWRU records at no load.

    As published, the healthy record 97 is read at 12 kHz although it was measured at 48 kHz.
    ``corrected`` converts it, which leaves 20 windows, and adds 20 from record 98. Every record
    goes through :func:`band_limit`.
    """
    if corrected:
        healthy = [cwru.load(97), cwru.load(98)]
    else:
        healthy = [replace(cwru.load(97, fs=None), fs=12_000)]
    faults = DATA_SETS[as_choice(data_set, "data_set", DATA_SETS)]
    parts = [("healthy", recording, 40 // len(healthy)) for recording in healthy]
    parts += [(label, cwru.load(record), 40) for label, record in faults.items()]
    labelled = []
    for label, recording, count in parts:
        used = replace(recording, signal=recording.signal[: count * RSGWPTExperiment.WINDOW_LENGTH])
        labelled.append((label, band_limit(used, max_frequency=max_frequency)))
    return RSGWPTExperiment.from_recordings(labelled)


def rsgwpt_readings() -> dict[str, Array]:
    """A reading that needs new modes gets a tenth of the paper's EEMD trials, to save minutes."""
    ours = rsgwpt_case("C")
    runs = {"3 levels, order 8": ours.accuracies(), **other_scalings(ours)}
    runs["rate corrected"] = rsgwpt_case("C", corrected=True).accuracies()
    changes: dict[str, Any] = {"": {}, ", order 4": {"order": 4}, ", order 16": {"order": 16}}
    changes |= {f", {level} levels": {"level": level} for level in (2, 4)}
    changes[", not cut at 5 kHz"] = {"windows": rsgwpt_case("C", max_frequency=None).windows}
    for name, change in changes.items():
        runs[f"20 trials{name}"] = replace(ours, n_trials=20, **change).accuracies()
    return runs


def rsgwpt_table(number: int) -> Measurements:
    """Our values for a table. Table 2 continues Table 1 from the ninth IMF."""
    if number <= 2:
        return _imf_ratios(slice(8) if number == 1 else slice(8, None))
    return {3: _data_sets, 4: _rival_decompositions, 5: _training_sizes}[number]()


@cached
def _ratios_by_imf(method: str, reference: Any, n_seeds: int = 10) -> list[list[float]]:
    """The IMFs that are kept vary with the noise, so runs are matched by band and rank in it."""

    def run(seed: int) -> dict[int, Any]:
        x = am_signal(reference=reference, rng=seed).signal
        if method != "RSGWPT-EEMD":
            return {0: energy_ratios(x, (emd(x) if method == "EMD" else eemd(x, rng=seed)).modes)}
        parts = rsgwpt_eemd(x, rng=seed)
        return {band: parts.ratios[parts.bands == band] for band in parts.bands}

    ratios = defaultdict(list)
    for by_band in parallel_map(run, range(n_seeds), label=method, threads=True):
        for band, in_band in by_band.items():
            for rank, ratio in enumerate(in_band):
                ratios[band, rank].append(ratio)
    return [ratios[imf] for imf in sorted(ratios)]


def _imf_ratios(imfs: slice) -> Measurements:
    return {
        (method + suffix, f"IMF{number}"): runs
        for reference, suffix in {"unit": "", "measured": ", measured SNR"}.items()
        for method in ("EMD", "EEMD", "RSGWPT-EEMD")
        for number, runs in list(enumerate(_ratios_by_imf(method, reference), start=1))[imfs]
    }


def _data_sets() -> Measurements:
    cells = {}
    for name in DATA_SETS:
        case = rsgwpt_case(name)
        cells[name, "classes"] = len(case.classes)
        cells[name, "training windows"], cells[name, "test windows"] = map(len, case.split())
    return cells


def _rival_decompositions() -> Measurements:
    cells = {}
    for corrected, rate in {False: "", True: ", rate corrected"}.items():
        cases = {name: rsgwpt_case(name, corrected=corrected) for name in DATA_SETS}
        for suffix, model in {"": None, ", plain SVM": scaled(SVC())}.items():
            for method, name in product(("WPT", "RSGWPT", "EMD", "EEMD", "RSGWPT-EEMD"), cases):
                cells[method + suffix + rate, name] = cases[name].accuracies(method, model=model)
    return cells


def _training_sizes() -> Measurements:
    """The paper does not say which set of 160 windows it used. We compare A, and show B."""
    cases = {"accuracy": rsgwpt_case("A"), "accuracy on B": rsgwpt_case("B")}
    return {
        (str(size), column): replace(case, train_size=size / len(case.windows)).accuracies()
        for size, (column, case) in product((20, 40, 60, 80), cases.items())
    }
