"""Order tracking: the speed from a tachometer, and a signal resampled in the shaft's angle."""

from typing import NamedTuple

import numpy as np
import scipy  # loads scipy.interpolate, which is slow, only if there is a tachometer
from scipy import fft, ndimage

from bearinglab._checks import Array, ArrayLike, as_count, as_positive, as_signal
from bearinglab._summary import summary

LONGEST_GAP = 16  # turns without a usable pulse; over more, the shaft may have stopped
SHARPEST_KINK = 0.03  # a speed that bends by more from turn to turn was miscounted across a gap
SLOWEST = 0.05  # of the mean speed; the work of order tracking grows as its inverse


class OrderTracked(NamedTuple):
    """A signal as if the shaft had kept to ``rpm``: f Hz in it is order ``60 * f / rpm``."""

    signal: Array
    fs: float
    rpm: float

    def __repr__(self) -> str:
        return summary(self)


def speed_from_tacho(pulses: ArrayLike, *, fs: float, pulses_per_turn: int = 1) -> Array:
    """The speed in rpm at each sample of a tachometer's signal ``pulses``, of shape (n,).

    Pulses may point up or down. One that is out of step with its neighbours is passed over, and
    the turns across the gap are counted at their pace, so a missed or doubled pulse does no harm.
    Only whole turns are timed, so the marks on the shaft need not be quite evenly spaced.

    Examples
    --------
    >>> pulses = np.arange(5000) % 40 < 4
    >>> print(bl.speed_from_tacho(pulses, fs=1000).mean().round(6))
    1500.0
    """
    pulses, fs = as_signal(pulses, name="pulses", min_length=16), as_positive(fs, "fs")
    per_turn = as_count(pulses_per_turn, "pulses_per_turn")
    times = _leading_edges(pulses)
    intervals = np.diff(times, prepend=0)
    times = times[intervals > 0.08 * ndimage.rank_filter(intervals, -3, 13)]  # less any bounces
    intervals = np.diff(times)
    usual = ndimage.median_filter(intervals, 15, mode="mirror")
    in_step = abs(intervals - usual) < np.minimum(0.15 * usual + 1, 0.4 * usual)
    trusted = np.flatnonzero(in_step[:-1] & in_step[1:]) + 1
    leaps = abs(np.diff(np.log(usual[trusted]))) > 0.5  # many misses in a row halve the usual pace
    if trusted.size <= max(2 * per_turn, 0.4 * times.size) or leaps.any():
        raise ValueError(
            "pulses holds no regular train of pulses over five turns or more. "
            "Check that it is the tachometer's channel."
        )
    times, usual = times[trusted], (intervals[trusted - 1] + intervals[trusted]) / 2
    bounds, usual = np.r_[0, times, pulses.size], np.pad(usual, 1, "edge")
    counts = np.round(2 * np.diff(bounds) / (usual[:-1] + usual[1:]))
    if counts.max() > LONGEST_GAP * per_turn:
        start, stop = bounds[counts.argmax() :][:2] / fs
        raise ValueError(
            f"pulses has no regular pulses from {start:.3g} to {stop:.3g} s, where the shaft "
            "stood still or the tachometer failed. Cut that part out."
        )
    turns = np.r_[0, np.cumsum(counts[1:-1].clip(1))] / per_turn
    whole = scipy.interpolate.pchip_interpolate(turns, times, np.arange(int(turns[-1]) + 1))
    speeds = 60 * fs / np.diff(whole)
    smooth = ndimage.median_filter(speeds, 5, mode="mirror")
    odd = abs(speeds / smooth - 1) > 0.03  # a false pulse that stood close to a true one's place
    speeds[odd] = smooth[odd]
    kinks = abs(np.diff(np.log(speeds), 2)) - 4 / np.diff(whole)[1:-1]  # less four samples' jitter
    if counts[1:-1].max() > 1 and kinks.max(initial=0) > SHARPEST_KINK:
        raise ValueError(
            f"pulses has too many missed or false pulses near {whole[kinks.argmax() + 1] / fs:.3g} "
            "s to count the turns. Cut that part out, or mend the tachometer."
        )
    # Each end continues the trend of as many turns as it must be carried over.
    middles = (whole[:-1] + whole[1:]) / 2
    head, tail = (counts[[0, -1]] // per_turn + 2).astype(int)
    first = np.polyval(np.polyfit(middles[:head], speeds[:head], 1), 0)
    last = np.polyval(np.polyfit(middles[-tail:], speeds[-tail:], 1), pulses.size)
    speeds = np.r_[first, speeds, last].clip(speeds.min() / 2)
    return np.interp(np.arange(pulses.size), np.r_[0, middles, pulses.size], speeds)


def _leading_edges(pulses: Array) -> Array:
    """Where, in samples, the signal passes 2/3 of a pulse's height after being below 1/3."""
    parts = np.array_split(pulses, 5)  # a stray spike spoils the extremes of one part only
    low, high = np.median([(part.min(), part.max()) for part in parts], axis=0)
    if pulses.mean() > (low + high) / 2:
        pulses, low, high = -pulses, -high, -low
    lower, upper = (2 * low + high) / 3, (low + 2 * high) / 3
    decided = np.flatnonzero((pulses < lower) | (pulses > upper))
    is_high = pulses[decided] > upper
    after = decided[1:][is_high[1:] & ~is_high[:-1]]
    return after - (pulses[after] - upper) / (pulses[after] - pulses[after - 1])


def order_track(x: ArrayLike, *, fs: float, rpm: ArrayLike) -> OrderTracked:
    """Resample ``x``, of shape (n,), at equal steps of the shaft's angle.

    ``rpm`` is the speed at each sample. Orders that the result cannot hold, which arise where the
    shaft is slower than its mean, are filtered out and do not alias. Returns an
    :class:`OrderTracked` of the same length and ``fs``, whose ``rpm`` is the mean speed.

    Examples
    --------
    >>> rpm = np.linspace(900, 1500, 4000)
    >>> tracked = bl.order_track(np.sin(2 * np.pi * 3 * np.cumsum(rpm) / 60e3), fs=1000, rpm=rpm)
    >>> frequencies, amplitudes = bl.spectrum(tracked.signal, fs=tracked.fs)
    >>> print(60 * frequencies[amplitudes.argmax()] / tracked.rpm, amplitudes.max().round(2))
    3.0 1.0
    """
    x, fs = as_signal(x), as_positive(fs, "fs")
    rpm = as_signal(np.full(x.size, rpm) if np.ndim(rpm) == 0 else rpm, name="rpm")
    if rpm.size != x.size:
        raise ValueError(f"rpm must hold a speed for each of {x.size} samples, but has {rpm.size}.")
    if rpm.min() <= SLOWEST * abs(rpm.mean()):
        raise ValueError(
            f"rpm is {rpm.min():.3g} at {rpm.argmin() / fs:.3g} s, but must stay above "
            f"{SLOWEST:.0%} of its mean size. Cut out any part where the shaft stands still."
        )
    if np.ptp(rpm) == 0:
        return OrderTracked(x.copy(), fs, float(rpm[0]))
    # Mirrored ends keep the FFTs from joining the end of the signal to its start.
    size = fft.next_fast_len(x.size + 256, real=True)
    padded, pace = np.pad([x, rpm / rpm.mean()], ((0, 0), (128, size - x.size - 128)), "reflect")
    angle = np.cumsum(pace) - pace / 2
    # Steps so fine that nothing aliases at the lowest speed; a cubic needs close samples too.
    steps = fft.next_fast_len(int(np.ceil(size / pace.min())), real=True)
    places = np.interp(angle[128] - 128 + np.arange(steps) * size / steps, angle, np.arange(size))
    fine = ndimage.map_coordinates(_resized(padded, 4 * size), [4 * places], mode="nearest")
    return OrderTracked(_resized(fine, size)[128 : 128 + x.size], fs, float(rpm.mean()))


def _resized(x: Array, size: int) -> Array:
    """The same stretch of signal in ``size`` samples, less the frequencies they cannot hold."""
    return fft.irfft(fft.rfft(x, norm="forward"), size, norm="forward")
