"""The protocol of Vieira, Bauler, Rosa and Silva, which tests only on bearings not trained on."""

from functools import partial
from itertools import product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupShuffleSplit, StratifiedGroupKFold

from bearinglab._checks import Array, Indices, Mask, as_choice
from bearinglab._parallel import parallel_map
from bearinglab.data import cwru
from bearinglab.data.bearing import FAULTS
from bearinglab.features.line_heights import LineHeights
from bearinglab.spectra.fourier import envelope_spectrum
from bearinglab.studies.cache import cached
from bearinglab.studies.comparison import Measurements
from bearinglab.studies.experiment import scaled

Split: TypeAlias = tuple[Indices, Indices]

DETECTORS = ("baseline", "bearinglab")
SENSORS = ("DE", "FE")
SECONDS = 10
N_SEEDS = 50


def segments() -> pd.DataFrame:
    """One row for each of the 1,440 one-second segments, with a yes-or-no column for each fault.

    ``fault``, ``mils``, ``end`` and ``bearing`` describe the damaged bearing in the rig. The three
    labels describe the bearing under the ``sensor``, so all are false at the other end.
    """
    records = (
        cwru.catalogue()
        .query("fs_hz == 12_000 and fault_size_in < 0.025 and outer_position != '12:00'")
        .sort_values("outer_position")  # so that 6:00 comes last, and is kept where it exists
        .drop_duplicates(["specimen", "load_hp"], keep="last")
        .sort_index()
    )
    rows = [
        (number, sensor, second, r.fault, round(r.fault_size_in * 1000), r.fault_end, r.load_hp)
        for (number, r), sensor, second in product(records.iterrows(), SENSORS, range(SECONDS))
    ]
    table = pd.DataFrame(
        rows, columns=["record", "sensor", "second", "fault", "mils", "end", "load"]
    )
    labels = {fault: (table.fault == fault) & (table.sensor == table.end) for fault in FAULTS}
    return table.assign(bearing=table.record.map(records.specimen), **labels)


def splits() -> list[Split]:
    """The 100 pairs of training and test rows of :func:`segments`.

    Each seed holds out one size for each end and fault. The healthy bearing at one end then
    trains and that at the other end tests, both ways round.
    """
    table, pairs = segments(), []
    healthy = (table.sensor != table.end).to_numpy()
    for seed in range(N_SEEDS):
        splitter = GroupShuffleSplit(1, test_size=1, random_state=np.random.RandomState(seed))
        held_out = np.zeros(len(table), bool)
        for _, kind in table.groupby(["end", "fault"]):
            held_out[kind.index[next(splitter.split(kind, groups=kind.mils))[1]]] = True
        for sensor in SENSORS:
            trains = (table.sensor == sensor).to_numpy()
            train, test = ~held_out & (~healthy | trains), held_out & (~healthy | ~trains)
            pairs.append((np.flatnonzero(train), np.flatnonzero(test)))
    return pairs


@cached
def features(method: str) -> Array:
    """The "baseline" or "bearinglab" features of each of the :func:`segments`, taken alone."""
    signals = segments()[["record", "sensor"]].drop_duplicates().to_numpy().tolist()
    describe = partial(_describe, as_choice(method, "method", DETECTORS))
    return np.concatenate(list(parallel_map(describe, signals, label=method)))


@cached
def aurocs(method: str) -> pd.DataFrame:
    """The AUROC in percent for each fault (columns) on each split (rows)."""
    score = partial(_score, method, features(method), segments())
    return pd.DataFrame(parallel_map(score, splits(), label=method), columns=FAULTS)


def detector(method: str, rows: Array, labels: Mask, bearings: pd.Series) -> Any:
    """Fit the yes-or-no classifier of one fault. Tuning, too, keeps each bearing on one side."""
    if method == "baseline":
        return RandomForestClassifier(random_state=0).fit(rows, labels)
    model = scaled(LogisticRegression(solver="newton-cholesky"))
    # From scikit-learn 1.10 on, the penalty is given as alpha, which is 1 / C.
    grid: dict[str, list[float]] = {"classify__alpha": [100, 10, 1]}
    if "classify__alpha" not in model.get_params():
        grid = {"classify__C": [0.01, 0.1, 1]}
    search = GridSearchCV(model, grid, scoring="roc_auc", cv=StratifiedGroupKFold(2))
    return search.fit(rows, labels, groups=bearings)


def _score(method: str, rows: Array, table: pd.DataFrame, split: Split) -> list[float]:
    train, test = split
    scores = []
    for fault in FAULTS:
        labels = table[fault].to_numpy()
        model = detector(method, rows[train], labels[train], table.bearing.iloc[train])
        scores.append(100 * roc_auc_score(labels[test], model.predict_proba(rows[test])[:, 1]))
    return scores


def _describe(method: str, signal: tuple[int, str]) -> Array:
    rec = cwru.load(signal[0], channel=signal[1])
    assert rec.rpm and rec.bearing  # every CWRU record has both
    seconds = rec.windows(round(rec.fs), count=SECONDS)
    if method == "bearinglab":
        return LineHeights(fs=rec.fs, rpm=rec.rpm, bearing=rec.bearing).transform(seconds)
    centred = seconds - seconds.mean(axis=1, keepdims=True)
    rms = centred.std(axis=1)
    skewness, kurtosis = ((centred**power).mean(axis=1) / rms**power for power in (3, 4))
    statistics = [rms, np.ptp(centred, axis=1), kurtosis, skewness, abs(centred).max(axis=1) / rms]
    frequencies, amplitudes = envelope_spectrum(seconds, fs=rec.fs, band=(500, 6000))
    peaks = [
        amplitudes[:, abs(frequencies / (harmonic * rate) - 1) < 0.02].max(axis=1)
        for rate in rec.bearing.fault_frequencies(rec.rpm).values()
        for harmonic in range(1, 6)
    ]
    return np.column_stack(statistics + peaks)


def bearings_table() -> Measurements:
    return {
        (method, column): values
        for method, scores in zip(DETECTORS, map(aurocs, DETECTORS), strict=True)
        for column, values in [("macro AUROC", scores.mean(axis=1)), *scores.items()]
    }
