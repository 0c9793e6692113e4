"""The envelope, the amplitude spectrum and the envelope spectrum."""

from typing import NamedTuple

import numpy as np
from scipy import fft

from bearinglab._checks import Array, ArrayLike, as_positive, as_signal
from bearinglab._summary import summary


def analytic_signal(x: ArrayLike) -> np.ndarray:
    """``scipy.signal.hilbert`` of ``x`` less its mean, by real FFTs, which do half the work."""
    x = as_signal(x, stacked=True)
    x = x - x.mean(axis=-1, keepdims=True)
    # irfft ignores the imaginary parts at 0 Hz and at the Nyquist frequency, as the transform must.
    return x + 1j * fft.irfft(-1j * fft.rfft(x), x.shape[-1])


def envelope(x: ArrayLike) -> Array:
    """The magnitude of the analytic signal, for one signal or one signal a row.

    The mean is removed first, so an offset such as gravity has no effect.

    Examples
    --------
    >>> tone = 3 * np.sin(2 * np.pi * np.arange(8) / 4)
    >>> bl.envelope(tone).round(6)
    array([3., 3., 3., 3., 3., 3., 3., 3.])
    """
    return np.abs(analytic_signal(x))


class Spectrum(NamedTuple):
    """Frequencies in Hz, and the amplitude at each along the last axis."""

    frequencies: Array
    amplitudes: Array

    def __repr__(self) -> str:
        return summary(self)


def spectrum(x: ArrayLike, *, fs: float) -> Spectrum:
    """The one-sided amplitude spectrum of one signal, or of one signal a row, with no taper.

    A sine of amplitude A that falls on a bin gives a line of height A.

    Examples
    --------
    >>> frequencies, amplitudes = bl.spectrum(3 * np.sin(2 * np.pi * np.arange(100) / 10), fs=100)
    >>> print(frequencies[amplitudes.argmax()], amplitudes.max().round(6))
    10.0 3.0
    """
    x = as_signal(x, stacked=True)
    n = x.shape[-1]
    frequencies = fft.rfftfreq(n, 1 / as_positive(fs, "fs"))
    amplitudes = np.abs(fft.rfft(x)) / n
    amplitudes[..., 1 : (n + 1) // 2] *= 2  # 0 Hz and the Nyquist bin have no negative twin
    return Spectrum(frequencies, amplitudes)


def envelope_spectrum(
    x: ArrayLike, *, fs: float, band: tuple[float, float] | None = None
) -> Spectrum:
    """The spectrum of the envelope, less its mean (Eq. 7 of the VMD paper).

    ``band`` gives the lowest and highest frequency in Hz to keep before taking the envelope.
    By default everything above 0 Hz is kept, so that a sensor's offset has no effect.

    Examples
    --------
    >>> t = np.arange(1000) / 1000
    >>> x = (1 + 0.5 * np.cos(2 * np.pi * 7 * t)) * np.sin(2 * np.pi * 200 * t)
    >>> frequencies, amplitudes = bl.envelope_spectrum(x, fs=1000, band=(150, 250))
    >>> print(frequencies[amplitudes.argmax()], amplitudes.max().round(6))
    7.0 0.5
    """
    outline = envelope(x if band is None else band_pass(x, fs=fs, band=band))
    return spectrum(outline - outline.mean(axis=-1, keepdims=True), fs=fs)


def band_pass(x: ArrayLike, *, fs: float, band: tuple[float, float]) -> Array:
    """Keep the Fourier components from ``band[0]`` to ``band[1]`` Hz, and remove the rest.

    It shifts no phase, and returns the shape of ``x``: one signal, or one signal a row.

    Examples
    --------
    >>> bl.band_pass([6, 4, 6, 4], fs=4, band=(1, 2))
    array([ 1., -1.,  1., -1.])
    """
    x = as_signal(x, stacked=True)
    frequencies = fft.rfftfreq(x.shape[-1], 1 / as_positive(fs, "fs"))
    low, high = band
    inside = (low <= frequencies) & (frequencies <= high)
    if not inside.any():
        raise ValueError(
            f"band {band} holds no frequency; give (low, high) within 0 to {fs / 2:g} Hz."
        )
    return fft.irfft(fft.rfft(x) * inside, x.shape[-1])
