"""Weighting modes by their feature energy ratio (Eqs. 6 to 10 of the VMD paper)."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy import fft

from bearinglab._checks import Array, ArrayLike, as_count, as_positive, as_signal
from bearinglab._summary import result_type
from bearinglab.spectra.fourier import envelope

SLIP = 0.01
Rates = Mapping[str, float] | Iterable[float]


@result_type
class FERWeighting:
    """One entry a mode in ``ratios`` (Eq. 6), ``weights`` (Eq. 8) and ``normalized_weights``
    (Eq. 9), and the reconstructed ``signal`` (Eq. 10)."""

    ratios: Array
    weights: Array
    normalized_weights: Array
    signal: Array


def fer(
    modes: ArrayLike,
    *,
    fs: float,
    fault_frequencies: Rates,
    n_harmonics: int = 3,
    half_width: int = 2,
) -> FERWeighting:
    """Rebuild a signal from its modes, favouring those whose envelope beats at a fault rate.

    A mode's ratio is the energy of its envelope spectrum around the harmonics, over the energy
    of all the bins above 0 Hz. A bin shared by two harmonics counts once.

    ``modes`` has one mode a row. The paper counts ``n_harmonics`` of the true fault's frequency,
    which a diagnosis cannot know: as ``fault_frequencies`` pass all the candidates, in Hz.
    ``half_width`` bins count on each side of a harmonic, since one bin may hold only 40% of a
    line's energy and five hold over 90%. In a long signal the reach grows to 1% of the frequency,
    as slip moves a line that far. Returns a :class:`FERWeighting`.

    Examples
    --------
    >>> t = np.arange(1000) / 1000
    >>> modes = [(1 + 0.5 * np.cos(2 * np.pi * f * t)) * np.sin(600 * np.pi * t) for f in (7, 30)]
    >>> bl.fer(modes, fs=1000, fault_frequencies=[30]).ratios.round(6)
    array([0., 1.])
    """
    modes = np.atleast_2d(as_signal(modes, name="modes", stacked=True))
    n, half_width = modes.shape[1], as_count(half_width, "half_width", minimum=0)
    counted = np.zeros(n // 2 + 1, dtype=bool)
    for centre in _harmonic_bins(fault_frequencies, n_harmonics, as_positive(fs, "fs"), n):
        reach = max(half_width, int(SLIP * centre))
        counted[max(centre - reach, 1) : centre + reach + 1] = True
    power = np.abs(fft.rfft(envelope(modes / np.abs(modes).max(initial=1e-300)))) ** 2
    # The floor gives a steady envelope, whose spectrum is rounding error, a ratio of zero.
    total = np.maximum(power[:, 1:].sum(axis=1), 1e-12 * power[:, 0] + 1e-300)
    ratios = power[:, counted].sum(axis=1) / total
    merit = ratios if (ratios > 1e-12).any() else np.ones_like(ratios)
    normalized = merit / merit.max(initial=0)
    return FERWeighting(ratios, merit / merit.sum(), normalized, normalized @ modes)


def _harmonic_bins(frequencies: Rates, n_harmonics: int, fs: float, n: int) -> list[int]:
    values = frequencies.values() if isinstance(frequencies, Mapping) else np.ravel([frequencies])
    rates = [as_positive(value, "each of fault_frequencies") for value in values]
    if not rates:
        raise ValueError("fault_frequencies is empty; pass bearing.fault_frequencies(rpm).")
    if min(rates) < fs / n:
        raise ValueError(
            f"{n} samples hold less than one period of {min(rates):g} Hz; use longer windows."
        )
    if max(rates) * as_count(n_harmonics, "n_harmonics") >= fs / 2:
        raise ValueError(
            f"Harmonic {n_harmonics} of {max(rates):g} Hz is beyond half the sampling rate "
            f"({fs / 2:g} Hz); lower n_harmonics or check fs."
        )
    return [round(h * rate * n / fs) for rate in rates for h in range(1, n_harmonics + 1)]
