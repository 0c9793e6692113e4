"""The compiled inner loops of EMD.

Maxima and minima alternate, so one list of knots holds both envelopes: the neighbours of knot k on
its own envelope are k - 2 and k + 2. The list starts with two knots at the first sample and ends
with two at the last. An ``index`` is unsigned, which spares numba's test for a negative one.
"""

import numpy as np
from numpy import uint64 as index

from bearinglab._checks import Array, Indices
from bearinglab._compile import compiled


@compiled()
def add_modes(
    x: Array, modes: Array, start: int, sifts: Indices, tolerance: float, limit: int, flat: float
) -> None:
    """Add the IMFs of ``x`` to ``modes[:, start:]``, and the sifts that each took to ``sifts``.

    ``x`` should be of order one, so that its square neither overflows nor vanishes.
    """
    n, peak = x.size, np.abs(x).max()
    remainder, h, mean = x.copy(), x.copy(), np.empty(n + 8)
    turns, knots = np.zeros(n // 8 * 8 + 8, np.uint8), np.empty(n + 4, np.int64)
    work = np.empty((5, n + 2))
    for number in range(len(modes)):
        for sift in range(limit):
            _mark_extrema(h, flat * peak, turns)
            size = _list_knots(turns, n, knots)
            if size - 4 < 3:
                if sift == 0:
                    return
                break
            _fit_splines(h, knots[:size], work)
            _mean_of_splines(knots[:size], work, mean)
            sifts[number] += 1
            if _subtract(h, mean) < tolerance:
                break
        mode = modes[number, start:]
        for i in range(n):
            mode[i] += h[i]
            remainder[i] -= h[i]
            h[i] = remainder[i]


@compiled()
def _mark_extrema(h: Array, flat: float, turns: np.ndarray) -> None:
    """Set ``turns`` where the slope changes sign. A flat top or bottom counts at its middle."""
    any_flat = abs(h[1] - h[0]) <= flat
    for i in range(h.size - 2):
        before, after = h[i + 1] - h[i], h[i + 2] - h[i + 1]
        turns[i + 1] = before * after < 0
        any_flat |= abs(after) <= flat
    if any_flat:
        turns[:], arrival, before = 0, 0, 0.0
        for i in range(h.size - 1):
            after = h[i + 1] - h[i]
            if abs(after) > flat:
                turns[(arrival + i) // 2] = before * after < 0
                arrival, before = i + 1, after


@compiled()
def _list_knots(turns: np.ndarray, n: int, knots: Indices) -> int:
    """Write the knots' positions, and return how many there are."""
    size, eights = 2, turns.view(np.uint64)  # eight marks read as one number: 0 if none is set
    for block in range(eights.size):
        if eights[block]:
            for i in range(8):
                knots[index(size)] = 8 * block + i  # overwritten next, unless it is an extremum
                size += int(turns[index(8 * block + i)])
    knots[0] = knots[1] = 0
    knots[size] = knots[size + 1] = n - 1
    return size + 2


@compiled()
def _fit_splines(h: Array, knots: Indices, work: Array) -> None:
    """Find the natural splines: u samples past knot k, its envelope is a + b u + c u² + d u³."""
    size = knots.size
    a, b, c, d, width = work[0], work[1], work[2], work[3], work[4]
    for k in range(size):
        a[k] = h[index(knots[k])]
    # At an end, extend the line through the two nearest extrema, by at most their distance.
    for k, inward in ((0, 2), (1, 2), (size - 2, -2), (size - 1, -2)):
        near, far = k + inward, k + 2 * inward
        height = a[near]
        if 2 <= far < size - 2:
            reach = min((knots[k] - knots[near]) / (knots[near] - knots[far]), 1.0)
            height += reach * (a[near] - a[far])
        is_upper = (k % 2 == 1) == (a[3] > a[2])
        a[k] = max(height, a[k]) if is_upper else min(height, a[k])
    for k in range(size - 2):
        width[k] = knots[k + 2] - knots[k]
        b[k] = (a[k + 2] - a[k]) / width[k]

    # Smoothness at knot k asks that left c[k-2] + 2 (left + right) c[k] + right c[k+2] be three
    # times the change in slope. The Thomas algorithm solves this in one sweep each way.
    # The last two results stay in variables, which are quicker to read back than the arrays.
    c[0] = c[1] = c[size - 2] = c[size - 1] = c_1 = c_2 = d_1 = d_2 = 0.0
    for k in range(size - 4):
        left, right = width[k], width[k + 2]
        pivot = 1 / (2 * (left + right) - left * d_2)
        c_1, c_2 = (3 * (b[k + 2] - b[k]) - left * c_2) * pivot, c_1
        d_1, d_2 = right * pivot, d_1
        c[k + 2], d[k + 2] = c_1, d_1
    c_1 = c_2 = 0.0
    for k in range(size - 3, 1, -1):
        c_1, c_2 = c[index(k)] - d[index(k)] * c_2, c_1
        c[index(k)] = c_1
    for k in range(size - 2):
        b[k] -= width[k] * (2 * c[k] + c[k + 2]) * (1 / 3)
        d[k] = (c[k + 2] - c[k]) / (3 * width[k])


@compiled()
def _mean_of_splines(knots: Indices, work: Array, mean: Array) -> None:
    """From knot k + 1 to the next, one envelope follows cubic k + 1 and the other cubic k."""
    a, b, c, d = work[0], work[1], work[2], work[3]
    for k in range(knots.size - 3):
        first, lag = knots[k + 1], float(knots[k + 1] - knots[k])
        a0, b0, c0, d0 = a[k], b[k], c[k], d[k]
        a1, b1, c1, d1 = a[k + 1], b[k + 1], c[k + 1], d[k + 1]
        # Whole fours suit the processor. The next piece overwrites what is too much.
        for i in range((knots[k + 2] - first + 4) // 4 * 4):
            v = float(np.int32(i))
            u = v + lag
            one, other = a0 + u * (b0 + u * (c0 + u * d0)), a1 + v * (b1 + v * (c1 + v * d1))
            mean[index(first + i)] = (one + other) / 2


@compiled(fastmath={"reassoc"})
def _subtract(h: Array, mean: Array) -> float:
    """Take the mean from ``h``, and return the mean's share of the energy that ``h`` had."""
    energy = removed = 0.0
    for i in range(h.size):
        energy, removed = energy + h[i] * h[i], removed + mean[i] * mean[i]
        h[i] -= mean[i]
    return removed / energy
