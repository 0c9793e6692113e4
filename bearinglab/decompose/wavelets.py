"""Fixed frequency bands: by redundant lifting, by wavelet packets, and by octaves."""

import math

import numpy as np
import pywt

from bearinglab._checks import Array, ArrayLike, as_choice, as_count, as_signal
from bearinglab.decompose.decomposition import Decomposition

_MAX_VALUES = 2**27  # 1 GB of bands
_ORDERS = range(2, 21, 2)


def rsgwpt(
    x: ArrayLike, *, level: int = 3, predictor_order: int = 8, updater_order: int = 8
) -> Decomposition:
    """The bands of the redundant second-generation wavelet packet transform.

    One lifting step finds the detail ``d = x - P(x)`` and the approximation ``a = x + U(d)``.
    ``P`` interpolates each sample from its neighbours 1, 3, 5, ... places away with a Lagrange
    polynomial, and ``U`` is half of such an interpolation. Each further level splits every node
    again, with the neighbours twice as far away. A band is the inverse transform of one node
    alone. Nothing is down-sampled, although Eq. 10 of the RSGWPT paper suggests so, and therefore
    the bands shift with the signal. The signal is mirrored at its ends.

    The orders count the neighbours that ``P`` and ``U`` use: an even number up to 20. More give
    sharper bands. Returns ``2**level`` modes, of 1 GB at most, for ``x`` of shape (n,) and at least
    as many samples. Mode k covers about k to k + 1 times ``fs / 2**(level + 1)`` Hz.

    Examples
    --------
    >>> x = np.sin(2 * np.pi * 300 * np.arange(2048) / 2048)  # bands are 128 Hz wide
    >>> print(bl.rsgwpt(x, level=3).modes.std(axis=1).argmax())
    2
    """
    x = as_signal(x)
    level = _as_level(level, x)
    predictor = _midpoint_weights(predictor_order, "predictor_order")
    updater = [weight / 2 for weight in _midpoint_weights(updater_order, "updater_order")]
    bands = [x]
    for spacing in (2**depth for depth in range(level)):
        parents, bands = bands, []
        for position, parent in enumerate(parents):
            detail = parent - _interpolate(parent, predictor, spacing)
            approximation = parent + _interpolate(detail, updater, spacing)
            # The mean of the two inverse branches, with the detail set to zero. The filters
            # commute, so a node can be inverted at once, before it is split again.
            smooth = (approximation + _interpolate(approximation, predictor, spacing)) / 2
            # In every second band the spread-out filter's pass band is the upper half.
            bands += [parent - smooth, smooth] if position % 2 else [smooth, parent - smooth]
    return _decomposition(x, bands)


def wpt(x: ArrayLike, *, level: int = 3, wavelet: str = "db4") -> Decomposition:
    """The bands of the ordinary, down-sampled wavelet packet transform, from PyWavelets.

    ``wavelet`` is one of ``pywt.wavelist(kind="discrete")``. The other arguments and the result
    are those of :func:`rsgwpt`.

    Examples
    --------
    >>> bl.wpt(np.arange(101.0), level=2).modes.shape
    (4, 101)
    """
    x = as_signal(x)
    level = _as_level(level, x)
    bands = []
    for node in pywt.WaveletPacket(x, wavelet, maxlevel=level).get_level(level, order="freq"):
        alone = pywt.WaveletPacket(None, wavelet, maxlevel=level)
        alone[node.path] = node.data
        bands.append(alone.reconstruct()[: x.size])
    return _decomposition(x, bands)


def wavelet_bands(x: ArrayLike, *, level: int = 5, wavelet: str = "db4") -> Decomposition:
    """Split a signal into ``level + 1`` fixed octave bands, lowest first.

    The first mode is the approximation; the others are the details, from coarse to fine.

    Examples
    --------
    >>> bl.wavelet_bands(np.sin(np.arange(1001.0))).modes.shape
    (6, 1001)
    """
    level = as_count(level, "level", maximum=30)
    x = as_signal(x, min_length=(pywt.Wavelet(wavelet).dec_len - 1) * 2**level)
    return _decomposition(x, pywt.mra(x, wavelet, level=level, transform="dwt", mode="symmetric"))


def _as_level(level: int, x: Array) -> int:
    deepest = min(x.size, _MAX_VALUES // x.size).bit_length() - 1
    return as_count(level, f"level, for a signal of {x.size} samples,", maximum=deepest)


def _midpoint_weights(order: int, name: str) -> list[float]:
    """Lagrange's weights for the value at 0 from the pairs of samples at ±1, ±3, ±5, ..."""
    nodes = range(1, as_choice(as_count(order, name), name, _ORDERS), 2)
    return [math.prod(m**2 / (m**2 - k**2) for m in nodes if m != k) / 2 for k in nodes]


def _interpolate(x: Array, weights: list[float], spacing: int) -> Array:
    reach = (2 * len(weights) - 1) * spacing
    padded, result = np.pad(x, reach, mode="symmetric"), np.zeros(x.size)
    for offset, weight in zip(range(spacing, reach + 1, 2 * spacing), weights, strict=True):
        result += weight * (padded[reach - offset :][: x.size] + padded[reach + offset :][: x.size])
    return result


def _decomposition(x: Array, bands: list[Array]) -> Decomposition:
    modes = np.array(bands)
    return Decomposition(modes, x - modes.sum(axis=0))
