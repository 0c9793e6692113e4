"""The spectra that the diagnosis reads, averaged over segments of a fixed number of turns."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft

from bearinglab._checks import Array
from bearinglab.spectra.whitening import noise_floor, quick_median

Band = tuple[float, float]

SEGMENT_TURNS = 64  # parts lines 0.05 orders apart, yet is too short for slip to split one
# Tones are cut down to this height, which noise never reaches. The few tones of a gear then count
# for little, while the long comb of impacts that hardly slip still adds up.
TONE_HEIGHT = 30.0
KNOCK_LIMIT = 64.0  # times the median power, so that a few stray impacts cannot drown the rest
BAND_HARMONICS = 6  # a narrower band would blur one impact into the next
MAX_HALVINGS = 4  # a sixteenth of the spectrum is about as wide as one resonance
LEAST_SPAN = 1000.0  # Hz; shows the rhythm of common machines even if the given speed is far off
MAX_ORDER = 1500  # bounds the memory, yet holds a family whose speed was typed in Hz


@dataclass(frozen=True, eq=False, repr=False)
class Envelopes:
    """The squared-envelope spectra of several ``bands``, one a row, in steps of ``step`` Hz.

    ``heights`` are powers over the noise ``floor``. Their product is a squared amplitude, the
    squared envelope's mean being 1. ``kurtosis`` is that of the whitened signal.
    """

    heights: np.ndarray
    floor: np.ndarray
    bands: list[Band]
    step: float
    kurtosis: float

    @property
    def frequencies(self) -> Array:
        """The frequency of each column, in Hz."""
        return self.step * np.arange(self.best.size, dtype=float)

    @cached_property
    def best(self) -> Array:
        """At each frequency the height in the band where it is greatest, over what is typical."""
        best = self.heights.max(axis=0)
        return best / noise_floor(best, best.size / 8)


def envelopes(
    x: Array, *, fs: float, shaft: float, fastest: float, band: Band | None, tracked: bool
) -> Envelopes:
    """Whiten ``x`` and take its bands' envelope spectra, to five times the ``fastest`` fault."""
    length = fft.prev_fast_len(min(x.size, int(SEGMENT_TURNS * fs / shaft)), real=True)
    count = 1 + int(np.ceil((x.size - length) / (0.7 * length) - 0.2))  # overlap hides no impact
    starts = np.linspace(0, x.size - length, count).astype(int)
    segments = np.array([x[start : start + length] for start in starts], np.float32)
    duration = length / fs
    span = min(max(5 * fastest, LEAST_SPAN), MAX_ORDER * shaft, fs / 2)
    turns, bins = shaft * duration, int(span * duration)

    # A sine taper on the signal is a Hann taper on its squared envelope.
    coefficients = fft.rfft(segments * np.sqrt(_hann(length)))
    power = np.mean(abs(coefficients) ** 2, axis=0)
    floor = noise_floor(power, max(1.5 * turns, 64))
    # Order tracking is never exact, and leaves each tone spread over about three times the bins.
    ceiling = TONE_HEIGHT / 3 if tracked else TONE_HEIGHT
    toneless = coefficients / np.sqrt(np.maximum(power / floor / ceiling, 1), dtype=np.float32)
    white = toneless / np.sqrt(floor).astype(np.float32)

    bands = [band] if band else _candidate_bands(fs, fastest)
    # Flattening weakens a fault that rings one sharp resonance. So the widest bands, and the
    # narrowest one round the highest resonance, are also read as they are.
    lowest = min(int(BAND_HARMONICS * fastest * duration), floor.size - 1)
    peak = (lowest + floor[lowest:].argmax()) / duration
    sharp = min(bands, key=lambda band: max(peak - band[0], band[1] - peak))
    views = [(white, band) for band in bands] + [(toneless, b) for b in sorted({*bands[:4], sharp})]
    heights = np.ones((len(views), 2 * bins), np.float32)
    floors = np.zeros_like(heights)
    cuts = [view[:, round(low * duration) : round(high * duration)] for view, (low, high) in views]
    for row, power in _envelope_powers(cuts, bins):
        floors[row, : power.size] = floor = noise_floor(power, max(8 * turns, 120))
        heights[row, : power.size] = power / floor
    squares = fft.irfft(white) ** 2
    kurtosis = np.mean(squares**2) / np.mean(squares) ** 2 / 1.5  # the taper alone gives 1.5
    return Envelopes(heights, floors, [band for _, band in views], 0.5 / duration, float(kurtosis))


def plain_heights(x: Array, *, fs: float, shaft: float, orders: float) -> tuple[Array, float]:
    """The signal's own spectrum over its floor, and its step in Hz.

    It is not cut into segments: a shaft's lines do not slip, so they gain from every turn.
    """
    size = fft.prev_fast_len(x.size, real=True)
    turns = shaft * size / fs
    power = _power(x[None, :size].astype(np.float32) * _hann(size), int(orders * turns))
    return power / noise_floor(power, max(3 * turns, 80)), fs / size / 2


def _candidate_bands(fs: float, fastest: float) -> list[Band]:
    """The whole spectrum, its halves, its quarters and so on, each overlapping the next by half."""
    halvings = int(np.clip(np.log2(fs / 2 / (BAND_HARMONICS * fastest)), 0, MAX_HALVINGS))
    return [
        (place * width / 2, place * width / 2 + width)
        for level in range(halvings + 1)
        for width in [fs / 2 ** (level + 1)]
        for place in range(2 ** (level + 1) - 1)
    ]


def _envelope_powers(cuts: list[np.ndarray], bins: int) -> Iterator[tuple[int, Array]]:
    """Each band's number and envelope spectrum. The FFT takes four as quickly as one or two."""
    for width in {cut.shape[1] for cut in cuts}:
        alike = [row for row, cut in enumerate(cuts) if cut.shape[1] == width]
        for four in (alike[start : start + 4] for start in range(0, len(alike), 4)):
            powers = _envelope_power(np.array([cuts[row] for row in four]), bins)
            yield from zip(four, powers, strict=True)


def _envelope_power(coefficients: np.ndarray, bins: int) -> Array:
    """The spectra of squared envelopes over their means, from (bands, segments, bins) of FFT."""
    n_bands, _, width = coefficients.shape
    bins = min(bins, 3 * width // 4)  # a band can show no faster rhythm
    # Shifting a band down to 0 Hz leaves its envelope as it was, and needs fewer samples.
    size = fft.next_fast_len(width + bins, real=True)
    squared, taper = abs(fft.ifft(coefficients, size)) ** 2, _hann(size)
    sample = (squared[..., 17::17] / taper[17::17]).reshape(n_bands, 1, 1, -1)
    np.minimum(squared, KNOCK_LIMIT * quick_median(sample) * taper, out=squared)
    means = squared.mean(axis=2, keepdims=True)
    squared -= 2 * means * taper
    return _power(squared, bins) / (2 * means.mean(axis=1) + 1e-15) ** 2


def _power(tapered: np.ndarray, bins: int) -> Array:
    """Squared amplitudes under a Hann taper, two points a bin, averaged over the segments."""
    size = tapered.shape[-1]
    lines = fft.rfft(tapered, 2 * size)[..., : 2 * bins]
    return np.mean(abs(lines) ** 2, axis=-2) * (4 / size) ** 2


def _hann(size: int) -> np.ndarray:
    return np.sin(np.arange(size, dtype=np.float32) * np.float32(np.pi / size)) ** 2
