"""Features that describe a fault's rhythm, and not the bearing that happens to have it."""

from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage

from bearinglab._checks import Array, as_positive
from bearinglab.data.bearing import Bearing
from bearinglab.features.transformers import WindowTransformer
from bearinglab.spectra.whitening import faded, in_blocks, noise_floor, spread_blocks

MULTIPLES = np.arange(1, 6)
OVERSAMPLING = 4  # points a bin, so that the top of a line is never far from a point
SLIPS = np.linspace(-0.015, 0.015, 31)
LEAST_WINDOW_TURNS = 4


@dataclass(eq=False, repr=False, kw_only=True)
class LineHeights(WindowTransformer):
    """How far the inner, outer, ball, cage and shaft families stand above the noise floor.

    A feature is the mean of ln(1 + H) over five harmonics, where H is a line's height over the
    local floor in the spectrum of the squared envelope. A bearing's rates may slip by 1.5%.
    The five families are measured in the signal as recorded, then whitened without its tones,
    then whitened with long runs of tones kept: 15 columns, which no change of unit alters.
    A window must last at least four revolutions, and should last about thirty.

    Examples
    --------
    >>> rec = bl.simulate(faults={"outer": 1.0})
    >>> describe = bl.LineHeights(fs=rec.fs, rpm=rec.rpm, bearing=rec.bearing)
    >>> describe.transform(rec.windows(12_000))[:, :5].argmax(axis=1)
    array([1, 1])
    """

    fs: float
    rpm: float
    bearing: Bearing
    n_jobs: int | None = None

    def _column_names(self) -> list[str]:
        versions = ("recorded", "without tones", "with runs of tones")
        return [f"{name}, {version}" for version in versions for name in self.bearing.orders]

    def _transform_window(self, window: Array) -> Array:
        rates, fs = self.bearing.frequencies(self.rpm), as_positive(self.fs, "fs")
        duration, shaft, fastest = window.size / fs, rates["shaft"], max(rates.values())
        if duration * shaft < LEAST_WINDOW_TURNS:
            raise ValueError(
                f"A window lasts {duration * shaft:.1f} revolutions, too few to show a line; "
                f"pass at least {np.ceil(LEAST_WINDOW_TURNS / shaft * fs):.0f} samples."
            )
        window = (window - window.mean()) / (np.ptp(window) or 1)
        count, features = int((MULTIPLES[-1] + 0.4) * fastest * duration), []
        for version in (fft.rfft(window), *_whitened(window, shaft * duration, fastest * duration)):
            heights = _heights(version[: round(window.size / 2)], count, shaft * duration)
            for name, rate in rates.items():
                places = np.outer(rate * (1 + SLIPS * (name != "shaft")), MULTIPLES)
                columns = np.rint(places * duration * OVERSAMPLING).astype(int)
                features.append(np.log1p(heights.take(columns, mode="clip")).mean(axis=1).max())
        return np.array(features)


def _whitened(x: Array, turns: float, spacing: float) -> tuple[np.ndarray, np.ndarray]:
    """Two flat spectra: without tones, and with long runs of tones ``spacing`` bins apart kept."""
    # Whitening would turn the jump between the two ends into the loudest impact of the window.
    coefficients = fft.rfft(faded(x, 0.05))
    white = coefficients / np.sqrt(_mean_floor(abs(coefficients) ** 2, max(1.5 * turns, 64)))
    heights = abs(white) ** 2
    runs = ndimage.median_filter(in_blocks(heights, spacing).max(axis=1), 21, mode="reflect")
    ceiling = spread_blocks(runs, spacing, heights.size).clip(min=1)
    is_tone = ndimage.maximum_filter1d(heights > 6, 3)  # noise passes 6 in one bin of 400
    return white * ~is_tone, white / np.sqrt(np.maximum(heights / ceiling, 1))


def _heights(coefficients: np.ndarray, count: int, turns: float) -> Array:
    """The first ``count`` bins of the squared envelope's spectrum, over their floor."""
    size = fft.next_fast_len(max(coefficients.size, count) + count)
    squared = abs(fft.ifft(coefficients, size)) ** 2
    squared = squared.clip(max=64 * np.median(squared[::4])) + 1e-30  # tames stray knocks
    slow = fft.rfft(squared / squared.mean() - 1)[:count]
    outline = fft.irfft(slow, fft.next_fast_len(2 * count, real=True))
    padded = fft.rfft(outline * np.hanning(outline.size), outline.size * OVERSAMPLING)
    power = abs(padded[: count * OVERSAMPLING]) ** 2
    return power / _mean_floor(power[::OVERSAMPLING], max(1.5 * turns, 40)).repeat(OVERSAMPLING)


def _mean_floor(power: Array, width: float) -> Array:
    return noise_floor(power, width) / np.log(2)  # the median of noise's power is ln 2 of its mean
