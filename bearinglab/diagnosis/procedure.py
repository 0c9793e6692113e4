"""From a recording to a diagnosis: check it, measure the speed, find the families, decide."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bearinglab._checks import Array, ArrayLike, as_positive, as_signal
from bearinglab.data.bearing import Bearing, as_bearing
from bearinglab.diagnosis.checks import find_problems
from bearinglab.diagnosis.envelopes import SEGMENT_TURNS, Band, Envelopes, envelopes
from bearinglab.diagnosis.families import find_families
from bearinglab.diagnosis.speed import Shaft, find_shaft
from bearinglab.diagnosis.verdict import Diagnosis, Findings, decide
from bearinglab.spectra.drift import speed_from_vibration
from bearinglab.spectra.orders import order_track

STRETCH_TURNS = 512  # more would let a quiet part of the recording dilute a loud one
STRETCH_SAMPLES = 2**21  # bounds the memory, unless the shaft is too slow to turn enough in it
SMEARING = 0.02  # tracking a speed that swings by more than this smears the lines of the mains
LEAST_SAMPLES = 4096  # bounds the time, should the speed or the rate be absurd


def diagnose(
    x: ArrayLike, *, fs: float, rpm: ArrayLike, bearing: Bearing, band: Band | None = None
) -> Diagnosis:
    """Say which part of a bearing is damaged, from the families of lines in its envelope spectrum.

    The recording is checked, and the shaft's true speed is measured. Each family of equally spaced
    lines is then traced to its source, and a part is named if its family is strong enough. A long
    recording is examined in stretches of at most 512 turns, and the result describes the worst.

    Parameters
    ----------
    x, fs, bearing
        Acceleration in any unit over 30 turns or more, its rate in Hz, and the sensor's bearing.
    rpm
        The shaft speed, which may be 8% off and may drift by 10%. Or the speed at each sample.
    band
        The lowest and highest frequency in Hz to demodulate. By default the band is searched for.

    Returns
    -------
    The verdict, with its reason and the evidence.

    Examples
    --------
    >>> rec = bl.simulate(faults={"inner": 0.5}, rpm=1480)
    >>> result = bl.diagnose(rec.signal, fs=rec.fs, rpm=1400, bearing=rec.bearing)
    >>> result.verdict, round(result.rpm)
    ('inner', 1480)
    """
    x, fs = as_signal(x), as_positive(fs, "fs")
    speeds, bearing = _as_speeds(rpm, x.size), as_bearing(bearing)
    if band is not None:
        band = _as_band(band, fs, max(bearing.fault_frequencies(speeds.mean()).values()))

    turns = speeds.mean() / 60 * x.size / fs
    count = max(turns / STRETCH_TURNS, min(x.size / STRETCH_SAMPLES, turns / SEGMENT_TURNS))
    count = min(np.ceil(count), x.size // LEAST_SAMPLES + 1)
    edges = np.linspace(0, x.size, int(count) + 1).astype(int)
    worst: dict[tuple[str, ...], Diagnosis] = {}  # only these are kept, so that memory is bounded
    counts: Counter[tuple[str, ...]] = Counter()
    warnings: dict[str, str] = {}
    for start, stop in pairwise(edges.tolist()):
        speed = speeds[start:stop] if speeds.size > 1 else float(speeds[0])
        found, spectra = examine(x[start:stop], fs=fs, rpm=speed, bearing=bearing, band=band)
        result = replace(decide(found), spectra=spectra, span=(start / fs, stop / fs))
        key = (result.verdict, *sorted(result.faults))
        worst[key] = max(worst.get(key, result), result, key=_strength)
        counts[key] += 1
        for text in result.warnings:  # the first of each kind, whatever its numbers
            warnings.setdefault("".join(filter(str.isalpha, text)), text)

    # Any named part outranks doubt, and doubt outranks "none". Among equals the commonest wins.
    key = max(worst, key=lambda key: (len(key) > 1, key[0] != "none", counts[key]))
    result = worst[key]
    if edges.size > 2:
        where = f"{counts[key]} of {edges.size - 1} stretches had this verdict"
        shown = f"{result.span[0]:.0f} to {result.span[1]:.0f} s"
        result = replace(result, reason=f"{result.reason} {where}; the evidence is from {shown}.")
    rms, kurtosis = _levels(x, edges)
    return replace(result, warnings=tuple(warnings.values()), rms=rms, kurtosis=kurtosis)


def examine(
    x: Array, *, fs: float, rpm: float | Array, bearing: Bearing, band: Band | None = None
) -> tuple[Findings, Envelopes | None]:
    """Measure one stretch. No fitted number has a say in this."""
    given, orders = float(np.mean(rpm)) / 60, bearing.orders
    fastest = given * max(orders.values())
    problems = find_problems(x, fs=fs, shaft=given, fastest=fastest)
    found = Findings(Shaft(given, False), orders, problems, band or (0, fs / 2))
    if any(problem.fatal for problem in problems):
        return found, None
    x = (x - x.mean()) / np.ptp(x)  # so that no unit can overflow when squared
    course = rpm if np.ndim(rpm) else speed_from_vibration(x, fs=fs, rpm=60 * given)
    swing = float(np.ptp(course) / np.mean(course))
    steady = order_track(x, fs=fs, rpm=course).signal
    spectra = envelopes(steady, fs=fs, shaft=given, fastest=fastest, band=band, tracked=swing > 0)
    shaft = find_shaft(steady, fs, spectra, given, orders["inner"])
    shaft = shaft._replace(smears_hum=swing > SMEARING)
    families = tuple(find_families(spectra, shaft, orders))
    return found._replace(shaft=shaft, families=families, kurtosis=spectra.kurtosis), spectra


def _strength(result: Diagnosis) -> float:
    return max((family.strength for family in result.families), default=-1)


def _levels(x: Array, edges: np.ndarray) -> tuple[float, float | None]:
    """The RMS and the kurtosis, a stretch at a time."""
    mean, scale = x.mean(), np.ptp(x)
    if not scale:
        return 0.0, None
    squares = (((x[start:stop] - mean) / scale) ** 2 for start, stop in pairwise(edges))
    second, fourth = np.mean([(part.mean(), np.mean(part**2)) for part in squares], axis=0)
    return float(scale * np.sqrt(second)), float(fourth / second**2)


def _as_speeds(rpm: ArrayLike, size: int) -> Array:
    if not np.ndim(rpm):
        return np.array([as_positive(rpm, "rpm")])
    speeds = as_signal(rpm, name="rpm", min_length=1)
    if speeds.size != size or speeds.min() <= 0:
        raise ValueError(f"rpm must be one number, or a speed above 0 at each of {size} samples.")
    return speeds


def _as_band(band: Band, fs: float, fastest: float) -> Band:
    low, high = (as_positive(edge, "An edge of band", allow_zero=True) for edge in band)
    if high > fs / 2 or high - low < 3 * fastest:
        raise ValueError(
            f"band must lie within 0 to {fs / 2:g} Hz and be at least {3 * fastest:.0f} Hz wide, "
            f"to hold a fault's harmonics, but is {band}."
        )
    return low, high
