"""Multiscale sample and fuzzy entropy, which compare every short template with every other."""

import math

import numpy as np

from bearinglab._checks import Array, ArrayLike, Indices, as_count, as_positive, as_signal
from bearinglab._compile import compiled
from bearinglab.features.coarse_graining import check_scales, running_sum

# The time of both grows with the square of the length; their memory only with the length.
MAX_SAMPLE_ENTROPY_LENGTH = 1_500_000
MAX_FUZZY_ENTROPY_LENGTH = 250_000
_PAIRS_A_CALL = 10**8  # a compiled call cannot be interrupted, so each is kept short
_PAIRS_A_BLOCK = 2**15  # as many as stay in the processor's cache


def mse(x: ArrayLike, *, order: int = 2, n_scales: int = 15, tolerance: float = 0.15) -> Array:
    """Sample entropy, -ln(A / B), at scales 1 to ``n_scales``: an array of shape (n_scales,).

    B pairs of templates of ``order`` points differ by less than r at every point, and A of them
    still do at the next point. At every scale r is ``tolerance`` times the standard deviation of
    ``x``. If no pair matches, the result is not infinity but the largest measurable entropy, the
    logarithm of the number of pairs. ``x`` may have up to 1.5 million samples. A scale with fewer
    than ``10**order`` points gives a warning, and a coarse one with fewer than 10 is refused.

    Examples
    --------
    >>> bl.mse([1, 2, 3] * 50, n_scales=1)  # a repeating signal holds no surprise
    array([0.])
    """
    entropies = []
    for points in _coarse_series(x, order, n_scales, tolerance, MAX_SAMPLE_ENTROPY_LENGTH):
        n, short, long = points.size - order, 0, 0
        # Sorted by their first point, a template's only possible matches follow it in one run.
        ranking, step = points[:n].argsort(), _PAIRS_A_CALL // n
        for start in range(0, n, step):
            matches = _count_matches(points, ranking, order, start, start + step)
            short, long = short + matches[0], long + matches[1]
        entropies.append(math.log(short / long if long else n * (n - 1) / 2))
    return np.array(entropies)


def mfe(x: ArrayLike, *, order: int = 2, n_scales: int = 15, tolerance: float = 0.15) -> Array:
    """Fuzzy entropy at scales 1 to ``n_scales``: an array of shape (n_scales,).

    Like :func:`mse`, but each template loses its own mean, and a pair at a distance d counts as
    ``exp(-(d / r)**2)`` of a match. Writing d / r keeps the result free of the signal's unit; in
    EntropyHub's terms it is ``r=(r**2, 2)``. ``x`` may have up to 250,000 samples.

    Examples
    --------
    >>> noise = np.random.default_rng(0).normal(size=1000)
    >>> bool(bl.mfe(noise, n_scales=1)[0] > bl.mfe(np.sin(np.arange(1000) / 5), n_scales=1)[0])
    True
    """
    entropies = []
    for points in _coarse_series(x, order, n_scales, tolerance, MAX_FUZZY_ENTROPY_LENGTH):
        n = points.size - order
        templates = np.array([points[k : k + n] for k in range(order + 1)])
        short, long = _similarity(templates[:-1]), _similarity(templates)
        entropies.append(math.log(short / long))
    return np.array(entropies)


def _coarse_series(
    x: ArrayLike, order: int, n_scales: int, tolerance: float, max_length: int
) -> list[Array]:
    """The series at each scale, in units of r."""
    order, tolerance = as_count(order, "order"), as_positive(tolerance, "tolerance")
    x = as_signal(x, min_length=order + 2)
    if x.size > max_length:
        raise ValueError(
            f"x has {x.size:,} samples, and the limit is {max_length:,} because the time grows "
            "with the square of the length; cut it into windows."
        )
    n_scales = check_scales(n_scales, x.size, fewest=order + 2, enough=10**order)
    centred = x - x.sum() / x.size
    radius = tolerance * math.sqrt(centred @ centred / x.size) or 1  # x.std(), but quicker
    return _block_means(running_sum(centred / radius)[0], n_scales)


@compiled()
def _block_means(sums: Array, n_scales: int) -> list[Array]:
    return [(sums[s::s] - sums[:-s:s]) / s for s in range(1, n_scales + 1)]


@compiled()
def _count_matches(
    points: Array, ranking: Indices, order: int, start: int, stop: int
) -> tuple[int, int]:
    """B and A, for the templates ``ranking[start:stop]`` against all those ranked after them."""
    n = ranking.size - start
    templates, alike = np.empty((order + 1, n)), np.empty(n, np.int64)
    for k in range(order + 1):
        for i in range(n):
            templates[k, i] = points[ranking[start + i] + k]
    short = long = end = 0
    for i in range(min(stop - start, n)):
        while end < n and templates[0, end] - templates[0, i] < 1:
            end += 1
        # The first points of this run match. An unsigned index needs no test for a negative one.
        first, count = np.uint64(i + 1), np.uint64(end - i - 1)
        for j in range(count):
            alike[j] = 1
        for k in range(1, order):
            point = templates[k, i]
            for j in range(count):
                alike[j] &= abs(templates[k, first + np.uint64(j)] - point) < 1
        point = templates[order, i]
        for j in range(count):
            short += alike[j]
            long += alike[j] & (abs(templates[order, first + np.uint64(j)] - point) < 1)
    return short, long


def _similarity(templates: Array) -> float:
    """The sum of exp(-d²) over all pairs of templates, which are the columns, less their means."""
    templates = templates - templates.sum(axis=0) / len(templates)
    n, total = templates.shape[1], 0.0
    step = max(_PAIRS_A_BLOCK // n, 1)
    for start in range(0, n, step):
        exponents = _exponents(templates, start, min(start + step, n))
        total += np.exp(exponents, out=exponents).sum()
    return total


@compiled(fastmath=True)
def _exponents(templates: Array, start: int, stop: int) -> Array:
    """-d² from each template in this range to every later one; d is their largest difference."""
    length, n = templates.shape
    exponents, filled = np.zeros((stop - start) * (2 * n - start - stop - 1) // 2), 0
    for i in range(start, stop):
        row = exponents[filled:]
        for k in range(length):
            point, others = templates[k, i], templates[k, i + 1 :]
            for j in range(others.size):
                # The floor keeps the similarity above zero, so that its logarithm exists.
                row[j] = max(min(row[j], -((others[j] - point) ** 2)), -200.0)
        filled += n - i - 1
    return exponents
