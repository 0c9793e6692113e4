"""Watch one sensor over many recordings: indicators, a baseline, a warning and an alarm."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import fft

from bearinglab._checks import Array, as_count, as_positive
from bearinglab.data.bearing import Bearing
from bearinglab.data.recording import Recording
from bearinglab.diagnosis.procedure import diagnose
from bearinglab.spectra.whitening import quick_median

LEVELS = ["level", *(f"band_{number}" for number in range(1, 9))]
COLUMNS = ["name", "state", "rms", "crest", "kurtosis", "velocity", *LEVELS]
COLUMNS += ["rise", "broad_rise", "part", "note", "fs", "rpm"]
SMALLEST_DB = 1  # 12% in amplitude: a sound bearing's levels wander by nearly this much
DOUBLED_DB, QUADRUPLED_DB, TENFOLD_DB = 6, 12, 20
DEVIATIONS = 5  # more than Gaussian scatter would need, as real levels have heavy tails
SAME_WITHIN = {"fs": 0.01, "rpm": 0.1}  # levels compare only at one rate and about one speed
FEWEST_VALUES = 16  # a signal with fewer is no more than the converter's own noise


def trend(
    recordings: Iterable[Recording | None],
    *,
    baseline: int = 10,
    rpm: float | None = None,
    bearing: Bearing | None = None,
) -> pd.DataFrame:
    """Judge each of one sensor's recordings against those before it, reading one at a time.

    Levels are compared with the first ``baseline`` recordings, and later with the earlier half
    of the history. It is a *warning* when a level is out of its usual scatter three times in a
    row. It is an *alarm* when, twice in a row, the median band has doubled, or the overall level
    has quadrupled (grown tenfold, if a band has fallen). Chapter 16 derives the rule.

    Parameters
    ----------
    recordings
        In time order, from a machine that starts sound. ``None`` stands for a lost recording.
    rpm, bearing
        Needed only to name the part. By default they are each recording's own.

    Returns
    -------
    One row a recording, which never depends on later ones. ``state`` is baseline, normal, warning,
    alarm or unusable, and ``note`` says why. ``rms`` is in the signal's unit, ``crest`` is peak
    over RMS, ``kurtosis`` is 3 for noise, and ``velocity`` is the RMS from 10 to 1,000 Hz, in mm/s
    if the signal is in g. ``level`` and ``band_1`` to ``band_8``, which share 0 to fs/2 equally,
    are in dB. ``rise`` is the largest of their rises over the baseline and ``broad_rise`` the
    median band's. ``part`` is what :func:`diagnose` last named; it runs when a warning or an
    alarm begins, and 1, 4, 9, 16, ... recordings later.

    Examples
    --------
    >>> noise = np.random.default_rng(0).normal(size=(20, 8000))
    >>> gains = [1] * 13 + [1.5] * 4 + [3] * 3
    >>> table = bl.trend(bl.Recording(g * x, fs=8000) for g, x in zip(gains, noise))
    >>> table.state.drop_duplicates().to_dict()
    {0: 'baseline', 10: 'normal', 15: 'warning', 18: 'alarm'}
    """
    watch = Watch(baseline)
    rpm = None if rpm is None else as_positive(rpm, "rpm")
    for recording in recordings:
        if not isinstance(recording, Recording | None):
            raise TypeError(f"recordings must hold bl.Recording objects, not {type(recording)}.")
        row: dict[str, Any] = indicators(recording) if recording else {"note": "no recording"}
        if watch.add(row) and recording:
            row["part"] = damaged_part(recording, rpm, bearing)
    return watch.table()


def indicators(recording: Recording) -> dict[str, Any]:
    """What one recording adds to the table, before it is compared with any other."""
    x, fs = recording.signal - recording.signal.mean(), recording.fs
    row = {"name": recording.name, "fs": fs, "rpm": recording.rpm}
    if x.size < 256:
        return row | {"note": "too short: under 256 samples"}
    if all(np.unique(part).size < FEWEST_VALUES for part in (x[:256], x)):  # the quick look first
        return row | {"note": "almost constant: a dead channel or a stopped machine"}
    rms = np.sqrt(np.mean(x**2))
    x /= rms
    row |= {"rms": rms, "crest": abs(x).max(), "kurtosis": np.mean(np.square(x**2))}

    # A stray knock lands in a few of the 15 segments and a fault in all, so the median is taken.
    length = 16 * fft.prev_fast_len(x.size // 128, real=True)
    power = _power(np.lib.stride_tricks.sliding_window_view(x, length)[:: length // 2])
    bands = power.reshape(len(power), 8, -1).sum(axis=2, dtype=float)
    typical = quick_median(np.vstack([bands.sum(axis=1), bands.T]))
    row |= zip(LEVELS, 10 * np.log10(np.maximum(typical, 1e-12) * rms**2), strict=True)

    hertz = fft.rfftfreq(x.size, 1 / fs)[1:]
    kept = (hertz >= 10) & (hertz <= 1000)
    velocities = _power(x)[kept] / (2 * np.pi * hertz[kept]) ** 2
    return row | {"velocity": 9806.65 * rms * np.sqrt(velocities.sum())}


def damaged_part(recording: Recording, rpm: float | None, bearing: Bearing | None) -> str | None:
    """What :func:`diagnose` names, as ``"inner"`` or ``"inner+outer"``, if it can name anything."""
    rpm, bearing = rpm or recording.rpm, bearing or recording.bearing
    if rpm is None or bearing is None:
        return None
    result = diagnose(recording.signal, fs=recording.fs, rpm=rpm, bearing=bearing)
    return "+".join(result.faults) or None


class Watch:
    """One sensor's history, which gives each new row of :func:`indicators` its state."""

    def __init__(self, baseline: int) -> None:
        self.size = as_count(baseline, "baseline", minimum=3)
        self.rows: list[dict[str, Any]] = []
        self.first: list[dict[str, Any]] = []  # those measured while the baseline was filling
        self.history: list[Array] = []  # the levels from which the baseline is drawn
        self.state = "baseline"
        self.repeats = self.raised = self.severe = 0  # each counts recordings in a row

    def add(self, row: dict[str, Any]) -> bool:
        """Give the row its state, and say whether its recording is due for a diagnosis."""
        self.rows.append(row)
        judge = self._learn if len(self.history) < self.size else self._compare
        row["state"] = state = judge(row) if "level" in row else "unusable"
        if state == "unusable":
            return False
        self.repeats = self.repeats + 1 if state == self.state else 0
        self.state = state
        return state in ("warning", "alarm") and math.sqrt(self.repeats).is_integer()

    def table(self) -> pd.DataFrame:
        table = pd.DataFrame(self.rows, columns=COLUMNS)
        table["part"] = table.part.ffill().where(table.state.isin(["warning", "alarm"]))
        return table.astype({"part": object, "rpm": float}).fillna({"name": "", "note": ""})

    def _learn(self, row: dict[str, Any]) -> str:
        # The third loudest is a running machine, however long it stood still or if twice bumped.
        self.running = sorted(past["level"] for past in self.first or [row])[-3:][0]
        self.first.append(row)
        stated = {key: [past[key] for past in self.first if past[key]] for key in SAME_WITHIN}
        self.usual = {key: np.median(values or np.nan) for key, values in stated.items()}
        alike = (p for p in self.first if p["level"] < self.running + QUADRUPLED_DB)
        self.history = [_levels(past) for past in alike if not self._objection(past)]
        row["note"] = self._objection(row)
        return "unusable" if row["note"] else "baseline"

    def _compare(self, row: dict[str, Any]) -> str:
        n = len(self.history)
        earlier = np.array(self.history[: max(self.size, n // 2) : 1 + n // (40 * self.size)])
        centre = quick_median(earlier.T)
        self.running = centre[0]
        row["note"] = self._objection(row)
        if row["note"]:
            return "unusable"
        deviation = 1.4826 * quick_median(abs(earlier - centre).T)
        rises = _levels(row) - centre
        doubt = 1 + 5 / len(earlier)  # a short baseline's own centre and scatter are uncertain
        limits = doubt * np.maximum(DEVIATIONS * deviation, SMALLEST_DB)
        excess = rises / np.minimum(limits, DOUBLED_DB)
        row |= {"rise": rises.max(), "broad_rise": quick_median(rises[1:])}
        # Running in moves energy from band to band. Damage only adds to it.
        settling = rises.min() < -SMALLEST_DB
        too_loud = rises[0] > (TENFOLD_DB if settling else QUADRUPLED_DB)
        self.raised = self.raised + 1 if excess.max() > 1 else 0
        self.severe = self.severe + 1 if too_loud or row["broad_rise"] > DOUBLED_DB else 0
        state = "alarm" if self.severe >= 2 else "warning" if self.raised >= 3 else "normal"
        if state == "normal" or (state == "warning" and settling):
            self.history.append(_levels(row))
        if state != "normal":
            band, width = excess.argmax(), row["fs"] / 16
            where = f"from {(band - 1) * width:.0f} to {band * width:.0f} Hz" if band else "overall"
            row["note"] = f"{rises[band]:+.1f} dB {where}, median band {row['broad_rise']:+.1f} dB"
        return state

    def _objection(self, row: dict[str, Any]) -> str:
        for key, tolerance in SAME_WITHIN.items():
            if row[key] and abs(row[key] / self.usual[key] - 1) > tolerance:
                return f"{key} is {row[key]:g}, and {self.usual[key]:g} in the baseline"
        if row["level"] < self.running - QUADRUPLED_DB:
            return "under a quarter of the usual level: a stopped machine or a loose sensor"
        return ""


def _levels(row: dict[str, Any]) -> Array:
    return np.array([row[name] for name in LEVELS])


def _power(x: Array) -> Array:
    """Each FFT line's share of the mean square, from the first line above 0 Hz."""
    return abs(fft.rfft((x * _taper(x.shape[-1])).astype(np.float32))[..., 1:]) ** 2


@lru_cache(maxsize=2)
def _taper(length: int) -> Array:
    taper = np.hanning(length)
    return taper * np.sqrt(2 / (length * np.sum(taper**2)))
