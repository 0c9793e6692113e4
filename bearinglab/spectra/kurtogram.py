"""The kurtogram: how impulsive a signal is in each band, at each bandwidth."""

import numpy as np
from scipy import fft

from bearinglab._checks import Array, ArrayLike, as_count, as_positive, as_signal
from bearinglab._summary import result_type
from bearinglab.spectra.whitening import FADE, faded


@result_type
class Kurtogram:
    """The ``band`` in Hz with the highest spectral ``kurtosis``, and the ``values`` of all bands.

    Row i of ``values`` runs from 0 Hz to ``fs / 2`` in ``2 ** levels[i]`` bands of equal cells.
    """

    band: tuple[float, float]
    kurtosis: float
    levels: Array
    values: Array


def kurtogram(x: ArrayLike, *, fs: float, levels: int = 7) -> Kurtogram:
    """The spectral kurtosis of ``x``, of shape (n,), in 1, 2, 3, 4, 6, 8 ... ``2**levels`` bands.

    That is ``mean(|c|⁴) / mean(|c|²)² - 2`` for a band's complex envelope c: 0 for Gaussian noise
    and -1 for a tone. The bands are those of Antoni (2007), but cut sharply from one FFT.
    For an envelope spectrum, keep ``fs / 2 ** (levels + 1)`` over twice the fault frequencies.

    Examples
    --------
    >>> bl.kurtogram(bl.simulate(faults={"outer": 0.3}).signal, fs=12_000).band
    (3000.0, 6000.0)
    """
    x, fs = as_signal(x, min_length=128), as_positive(fs, "fs")
    levels = as_count(levels, f"levels, for {x.size} samples,", maximum=x.size.bit_length() - 7)
    cells = 3 * 2**levels
    size = 2 * cells * fft.next_fast_len(x.size // (2 * cells) + 1, real=True)
    lines = fft.rfft(faded(x).astype(np.float32), size)[:-1]
    # Fading and padding make a steady signal look as if it were on for only part of the time.
    on = (1 - FADE) * x.size / size
    counts = np.sort(np.r_[2 ** np.arange(levels + 1), 3 * 2 ** np.arange(levels - 1)])
    values = np.empty((counts.size, cells))
    for row, count in zip(values, counts, strict=True):
        bands = lines.reshape(count, -1)
        if padded := count % 4 > 1:  # the FFT takes four rows in less time than two
            bands = np.pad(bands, ((0, -count % 4), (0, 0)))
        power = abs(fft.ifft(bands, norm="ortho", overwrite_x=padded)[:count])
        power *= power
        mean, square = power.mean(axis=1), np.vecdot(power, power) / power.shape[1]
        ratio = on * square / np.maximum(mean, 1e-15) ** 2
        row[:] = np.where(mean > 1e-12 * mean.max(), ratio - 2, 0).repeat(cells // count)
    best, cell = divmod(int(values.argmax()), cells)
    low, width = fs / 2 * cell / cells, fs / 2 / int(counts[best])
    return Kurtogram((low, low + width), float(values.max()), np.log2(counts), values)
