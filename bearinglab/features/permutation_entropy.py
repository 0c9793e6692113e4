"""Multiscale permutation entropy."""

import math

import numpy as np

from bearinglab._checks import Array, ArrayLike, Indices, as_count, as_signal
from bearinglab._compile import compiled
from bearinglab.features.coarse_graining import check_scales, running_sum

MAX_PATTERN_LENGTH = 9
_MAX_COUNTS = 10**8  # one for each pattern at each scale


def mpe(
    x: ArrayLike, *, order: int = 3, n_scales: int = 15, delay: int = 1, normalize: bool = True
) -> Array:
    """Permutation entropy at scales 1 to ``n_scales`` (Eqs. 11 to 14 of the VMD paper).

    A pattern is the ranking of ``order`` points (2 to 9) that lie ``delay`` apart. Of two that are
    equal, or parted only by rounding, the earlier ranks lower. At scale s a point is the mean of s
    samples. A scale with under five points for each of the m! patterns reads too low and gives a
    warning; one with under 10 points is refused. Returns an array of shape (n_scales,), divided by
    ln(m!) to run from 0 to 1, or without ``normalize`` in nats, as in Eq. 14.

    Examples
    --------
    >>> bl.mpe(np.tile([1, 2, 3, 2], 50), n_scales=1).round(2)  # 4 patterns of the 6 occur
    array([0.77])
    """
    order = as_count(order, "order", minimum=2, maximum=MAX_PATTERN_LENGTH)
    span, n_patterns = (order - 1) * as_count(delay, "delay") + 1, math.factorial(order)
    x = as_signal(x, min_length=span)
    n_scales = check_scales(n_scales, x.size, fewest=span, enough=5 * n_patterns)
    as_count(n_scales, f"n_scales, at order {order},", maximum=_MAX_COUNTS // n_patterns)
    nats = _entropies(x, *running_sum(x), n_scales, order, delay)
    return np.minimum(nats / math.log(n_patterns), 1) if normalize else nats


@compiled()
def _entropies(x: Array, sums: Array, error: float, n_scales: int, order: int, delay: int) -> Array:
    """-Σ p ln p at each scale (Eq. 14). For counts c that total n, it is ln n - Σ c ln c / n."""
    entropies = np.empty(n_scales)
    for scale in range(1, n_scales + 1):
        points = x if scale == 1 else sums[scale::scale] - sums[:-scale:scale]  # rank as the means
        counts = _count_patterns(points, 0.0 if scale == 1 else scale * error, order, delay)
        n, total = counts.sum(), 0.0
        for count in counts:
            total += count * math.log(count) if count > 1 else 0.0
        entropies[scale - 1] = (n * math.log(n) - total) / n
    return entropies


@compiled()
def _count_patterns(points: Array, rounding: float, order: int, delay: int) -> Indices:
    """Number each pattern by its Lehmer code: digit d counts the higher points before point d."""
    codes, place = np.zeros(points.size - (order - 1) * delay, np.uint32), 1
    for d in range(1, order):
        place *= d
        for before in range(d):
            earlier, later = points[before * delay :], points[d * delay :]
            for i in range(codes.size):
                codes[i] += np.uint32(place * (earlier[i] > later[i] + rounding))
    counts = np.zeros(place * order, np.int64)
    if order <= 3:  # for so few patterns, a vectorised pass for each is quicker
        for pattern in range(counts.size):
            count = np.uint32(0)
            for i in range(codes.size):
                count = np.uint32(count + (codes[i] == np.uint32(pattern)))
            counts[pattern] = count
        return counts
    for code in codes:
        counts[code] += 1
    return counts
