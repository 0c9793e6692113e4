"""The spectral coherence: at which rate each frequency of a signal swells and fades."""

import numpy as np
from scipy import fft

from bearinglab._checks import Array, ArrayLike, as_count, as_positive, as_signal
from bearinglab._summary import result_type
from bearinglab.spectra.fourier import Spectrum
from bearinglab.spectra.whitening import faded


@result_type
class SpectralCoherence:
    """``values`` from 0 to 1, of shape (carriers, rates). Both of those are in Hz."""

    carriers: Array
    rates: Array
    values: Array

    def enhanced_envelope_spectrum(self, band: tuple[float, float] = (0, np.inf)) -> Spectrum:
        """The mean of ``values`` over the carriers in ``band`` (Antoni, Xin and Hamzaoui, 2017)."""
        inside = (band[0] <= self.carriers) & (self.carriers <= band[1])
        if not inside.any():
            raise ValueError(f"band {band} holds no carrier; give a wider (low, high) in Hz.")
        return Spectrum(self.rates, self.values[inside].mean(axis=0))


def spectral_coherence(
    x: ArrayLike, *, fs: float, max_rate: float = 500, window: int = 128
) -> SpectralCoherence:
    """The size of the correlation between the spectrum of ``x``, of shape (n,), at f and at f - α.

    The cyclic frequency α runs to ``max_rate`` Hz in steps of ``fs / n``, and the carrier f in
    steps of ``fs / window``. The result is the averaged cyclic periodogram's, for Hann windows of
    ``window`` samples that overlap fully, but is found by averaging neighbouring frequencies.

    Examples
    --------
    >>> coherence = bl.spectral_coherence(bl.simulate(faults={"outer": 0.3}).signal, fs=12_000)
    >>> rates, heights = coherence.enhanced_envelope_spectrum()
    >>> print(rates[heights.argmax()])
    105.0
    """
    x, fs = as_signal(x, min_length=64), as_positive(fs, "fs")
    window = as_count(window, f"window, for {x.size} samples,", minimum=8, maximum=x.size // 8)
    count = int(as_positive(max_rate, "max_rate") * x.size / fs)
    if not 1 <= count <= x.size / 2:
        raise ValueError(f"max_rate must be {fs / x.size:g} to {fs / 2:g} Hz, but is {max_rate}.")
    lines, reach = fft.fft(faded(x)), 2 * x.size // window
    offsets = np.arange(-reach, reach + 1) * window / x.size
    weights = (np.sinc(offsets) + np.sinc(offsets - 1) / 2 + np.sinc(offsets + 1) / 2) ** 2  # Hann
    centres = np.round(np.arange(window // 2 + 1) * x.size / window).astype(int)
    size, values = fft.next_fast_len(count + weights.size), np.empty((centres.size, count))
    kernel = fft.rfft(np.roll(np.pad(weights, (0, x.size - weights.size)), -reach))
    power = fft.irfft(fft.rfft(abs(lines) ** 2) * kernel, x.size)
    level = np.sqrt(power + 1e-14 * power.max() + 1e-100)  # rounding error is no signal
    for row, centre in zip(values, centres, strict=True):
        # Sliding one factor along the other gives the sums for every α at once, by FFT.
        below = centre + reach - np.arange(count + weights.size)
        fixed = fft.fft(weights * lines[below[: weights.size]], size).conj()
        cross = fft.ifft(fft.fft(lines[below], size) * fixed)[1 : count + 1]
        row[:] = abs(cross) / (level[centre] * level[below[reach + 1 : -reach]])
    rates = np.arange(1, count + 1) * fs / x.size
    return SpectralCoherence(centres * fs / x.size, rates, values)
