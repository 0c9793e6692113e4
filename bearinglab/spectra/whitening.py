"""The floor of a spectrum, and keeping tones and resonances from outweighing it."""

import numpy as np
from scipy import fft

from bearinglab._checks import Array, ArrayLike, as_signal

FADE = 1 / 64  # the share of a record that is faded in, and out


def prewhiten(x: ArrayLike) -> Array:
    """Cepstral pre-whitening: give every frequency the same amplitude, and keep its phase.

    Zeroing the real cepstrum comes to ``ifft(X / |X|)`` (Borghesani and others, 2013). The result
    has the shape of ``x``, one signal or one a row, with mean 0, RMS 1 and no unit. A frequency
    that holds only rounding error stays empty.

    Examples
    --------
    >>> abs(np.fft.rfft(bl.prewhiten([5, 1, 4, 2, 8]))).round(6)
    array([0. , 2.5, 2.5])
    """
    x = as_signal(x, stacked=True)
    lines = fft.rfft(x)
    sizes = abs(lines)
    sizes[sizes <= 1e-14 * sizes.max(axis=-1, keepdims=True)] = sizes[..., 0] = np.inf
    white = fft.irfft(lines / sizes, x.shape[-1])
    return white / np.maximum(white.std(axis=-1, keepdims=True), 1e-300)


def flattened(lines: np.ndarray, width: int, *, ceiling: float) -> np.ndarray:
    """Complex spectra over their median size in blocks of ``width``, clipped at ``ceiling``."""
    sizes, count = abs(lines), lines.shape[-1]
    floor = quick_median(in_blocks(sizes, width)[..., :: max(width // 64, 1)])
    floor = floor.take(np.arange(count) // width, axis=-1, mode="clip")
    return lines / (np.maximum(floor, sizes / ceiling) + 1e-20)


def faded(x: Array, share: float = FADE) -> Array:
    """``x`` centred, scaled and faded at its ends, where a tone cut short would be an impact."""
    x, ramp = x - x.mean(), np.sin(np.pi / 2 * np.arange(share * x.size) / (share * x.size)) ** 2
    x[: ramp.size] *= ramp
    x[x.size - ramp.size :] *= ramp[::-1]
    return np.divide(x, np.ptp(x) or 1, out=x)


def noise_floor(power: np.ndarray, width: float) -> Array:
    """The typical level near each point, from medians over blocks of ``width`` points."""
    medians = quick_median(in_blocks(power, width))
    neighbours = np.add.outer(np.arange(medians.size), [-1, 0, 1])
    levels = quick_median(medians.take(neighbours, mode="clip"))
    return spread_blocks(levels, width, power.size) + (1e-14 * power.max() + 1e-300)


def in_blocks(values: np.ndarray, width: float) -> np.ndarray:
    """The last axis cut into rows of ``width``, without the values that are left over."""
    size = min(max(int(width), 1), values.shape[-1])
    return values[..., : values.shape[-1] // size * size].reshape(*values.shape[:-1], -1, size)


def spread_blocks(levels: np.ndarray, width: float, size: int) -> Array:
    """One level a block, interpolated back to each of ``size`` points."""
    return np.interp(np.arange(size), (np.arange(levels.size) + 0.5) * max(int(width), 1), levels)


def quick_median(values: np.ndarray) -> np.ndarray:
    """The median of the last axis. NumPy sorts several times faster than its own median runs."""
    ranked, size = np.sort(values), values.shape[-1]
    return (ranked[..., (size - 1) // 2] + ranked[..., size // 2]) / 2
