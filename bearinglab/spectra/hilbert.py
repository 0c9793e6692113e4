"""Instantaneous frequency, and the Hilbert and marginal spectra that are built on it."""

from typing import NamedTuple

import numpy as np

from bearinglab._checks import Array, ArrayLike, as_count, as_positive, as_signal
from bearinglab._summary import summary
from bearinglab.spectra.fourier import Spectrum, analytic_signal


class HilbertSpectrum(NamedTuple):
    """Times in seconds, frequencies in Hz, and amplitudes of shape (n_frequencies, n_times)."""

    times: Array
    frequencies: Array
    amplitudes: Array

    def __repr__(self) -> str:
        return summary(self)


def instantaneous_frequency(x: ArrayLike, *, fs: float) -> Array:
    """The rate at which the analytic signal's phase turns, in Hz, with the shape of ``x``.

    It describes a signal that holds one oscillation at a time, such as an IMF. For any other it
    swings widely and can be negative. ``x`` is one signal, or one signal a row.

    Examples
    --------
    >>> bl.instantaneous_frequency(np.sin(2 * np.pi * np.arange(5) / 5), fs=100).round(6)
    array([20., 20., 20., 20., 20.])
    """
    return _frequency(analytic_signal(x), as_positive(fs, "fs"))


def hilbert_spectrum(
    modes: ArrayLike, *, fs: float, n_bins: int = 256, n_times: int = 256
) -> HilbertSpectrum:
    """Each mode's envelope, placed at its instantaneous frequency and summed over the modes.

    ``modes`` holds one mode a row. The frequencies run from 0 to ``fs / 2`` Hz in ``n_bins``
    steps, and moments of negative frequency are left out. The samples are averaged in ``n_times``
    stretches of time, or left as they are if fewer. Returns a :class:`HilbertSpectrum`.

    Examples
    --------
    >>> tone = np.sin(2 * np.pi * np.arange(100) / 5)
    >>> times, frequencies, amplitudes = bl.hilbert_spectrum(tone, fs=100, n_bins=5, n_times=2)
    >>> print(frequencies[amplitudes.argmax(axis=0)], amplitudes.max(axis=0).round(6))
    [20. 20.] [1. 1.]
    """
    modes = np.atleast_2d(as_signal(modes, name="modes", stacked=True))
    fs, n = as_positive(fs, "fs"), modes.shape[1]
    frequencies = np.linspace(0, fs / 2, as_count(n_bins, "n_bins") + 1)
    n_times = min(as_count(n_times, "n_times"), n)
    stretch = np.arange(n) * n_times // n
    sums = np.zeros(frequencies.size * n_times)
    for analytic in map(analytic_signal, modes):
        rows = np.rint(_frequency(analytic, fs) / frequencies[1]).astype(np.int64)
        cells = (rows * n_times + stretch)[rows >= 0]
        sums += np.bincount(cells, np.abs(analytic)[rows >= 0], minlength=sums.size)
    counts = np.bincount(stretch)
    times = np.bincount(stretch, np.arange(n) / fs) / counts
    return HilbertSpectrum(times, frequencies, sums.reshape(-1, n_times) / counts)


def marginal_spectrum(modes: ArrayLike, *, fs: float, n_bins: int = 256) -> Spectrum:
    """The :func:`hilbert_spectrum` averaged over time, so a sine of amplitude A has height A.

    It is not a Fourier spectrum: a mode whose amplitude alone varies has no sidebands here.

    Examples
    --------
    >>> tone = 3 * np.sin(2 * np.pi * np.arange(100) / 5)
    >>> bl.marginal_spectrum(tone, fs=100, n_bins=5).amplitudes.round(6)
    array([0., 0., 3., 0., 0., 0.])
    """
    _, frequencies, amplitudes = hilbert_spectrum(modes, fs=fs, n_bins=n_bins, n_times=1)
    return Spectrum(frequencies, amplitudes[:, 0])


def _frequency(analytic: np.ndarray, fs: float) -> Array:
    return np.gradient(np.unwrap(np.angle(analytic)), axis=-1) * fs / (2 * np.pi)
