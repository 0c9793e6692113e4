"""Empirical mode decomposition (EMD) and its noise-assisted ensemble (EEMD)."""

import math

import numpy as np

from bearinglab._checks import Array, ArrayLike, Indices, Seed, as_count, as_positive, as_signal
from bearinglab._parallel import parallel_map
from bearinglab._summary import result_type
from bearinglab.decompose._sifting import add_modes
from bearinglab.decompose.decomposition import Decomposition

TOLERANCE = 1e-3
MAX_SIFTS = 50
FLAT = 1e-13  # a step below this share of the largest sample is rounding error, not a slope
# Trials are summed in batches of a fixed size, so the sum does not depend on the number of workers.
_TRIALS_A_BATCH = 10
_SILENCE = 16  # in typical distances between extrema


@result_type
class SiftedDecomposition(Decomposition):
    """The result of :func:`emd` or :func:`eemd`, with the fastest mode first.

    ``n_sifts`` holds how many sifts each mode took; for EEMD, summed over the trials.
    """

    n_sifts: Indices


def emd(
    x: ArrayLike,
    *,
    max_modes: int | None = None,
    tolerance: float = TOLERANCE,
    max_sifts: int = MAX_SIFTS,
) -> SiftedDecomposition:
    """Split ``x``, of shape (n,), into intrinsic mode functions (IMFs) by sifting.

    One sift draws a natural cubic spline through the maxima and another through the minima, and
    subtracts their mean. A flat top counts as one extremum, at its middle. At each end an envelope
    follows the line through its two nearest extrema, for at most the distance between them, and
    never passes inside the end sample. A spline would swing wildly across a silence, so where
    the signal is flat for over 16 times the median distance between its extrema, the modes are
    zero and each side is sifted alone. Modes are taken until fewer than three extrema are left,
    so a constant or monotonic signal has none.

    A mode is finished after ``max_sifts``, or once a sift removes less than ``tolerance`` of its
    energy; with 0, every mode takes ``max_sifts``. Returns a :class:`SiftedDecomposition` of at
    most ``max_modes``, beside the residual.

    Examples
    --------
    >>> ramp = np.linspace(0, 2, 400)
    >>> parts = bl.emd(np.sin(2 * np.pi * np.arange(400) / 20) + ramp)
    >>> len(parts.modes), np.allclose(parts.residual, ramp, atol=0.01)
    (1, True)
    """
    x = as_signal(x)
    n_modes, *rule = _stopping_rule(x, max_modes, tolerance, max_sifts)
    modes, n_sifts = np.zeros((n_modes, x.size)), np.zeros(n_modes, np.int64)
    unit = binary_unit(x)
    scaled = x / unit
    for start, stop in _between_silences(scaled):
        add_modes(scaled[start:stop], modes, start, n_sifts, *rule, FLAT)
    return _result(x, modes, n_sifts, unit)


def eemd(
    x: ArrayLike,
    *,
    n_trials: int = 200,
    noise: float = 0.25,
    max_modes: int | None = None,
    tolerance: float = TOLERANCE,
    max_sifts: int = MAX_SIFTS,
    rng: Seed = 0,
    n_jobs: int | None = 1,
) -> SiftedDecomposition:
    """Average the IMFs of many noisy copies of a signal (Eqs. 5 to 7 of the RSGWPT paper).

    The paper's Eq. 8 leaves the mean of the added noise in the sum. Here the residual is the
    signal less its modes, so the parts add up to the signal exactly. A trial that runs out of
    modes adds zeros to the later ones. A constant or monotonic signal has no modes.

    The white ``noise`` has that share of the standard deviation of ``x``; PyEMD's ``noise_width``
    would be ``noise * x.std() / np.ptp(x)``. ``max_modes`` defaults to floor(log2(n)) - 1. The
    rest is as in :func:`emd`. Memory does not grow with ``n_trials``, and the number of threads,
    ``n_jobs`` (-1 for one a core), has no effect on the result.

    Examples
    --------
    >>> x = np.sin(2 * np.pi * np.arange(256) / 32)
    >>> parts = bl.eemd(x, n_trials=20)
    >>> np.allclose(parts.modes.sum(axis=0) + parts.residual, x)
    True
    """
    x = as_signal(x)
    n_trials = as_count(n_trials, "n_trials")
    max_modes = max(x.size.bit_length() - 2, 1) if max_modes is None else max_modes
    n_modes, *rule = _stopping_rule(x, max_modes, tolerance, max_sifts)
    unit = binary_unit(x)
    scaled = x / unit
    width = as_positive(noise, "noise", allow_zero=True) * scaled.std()
    seed = int(np.random.default_rng(rng).integers(2**63))

    def sum_batch(first: int) -> tuple[Array, Indices]:
        modes, n_sifts = np.zeros((n_modes, x.size)), np.zeros(n_modes, np.int64)
        for trial in range(first, min(first + _TRIALS_A_BATCH, n_trials)):
            noisy = scaled + width * np.random.default_rng([seed, trial]).standard_normal(x.size)
            add_modes(noisy, modes, 0, n_sifts, *rule, FLAT)
        return modes, n_sifts

    modes, n_sifts = np.zeros((n_modes, x.size)), np.zeros(n_modes, np.int64)
    if oscillates(x):
        batches = range(0, n_trials, _TRIALS_A_BATCH)
        sums = parallel_map(sum_batch, batches, n_jobs=n_jobs, threads=True)
        for batch_modes, batch_sifts in sums:
            modes += batch_modes
            n_sifts += batch_sifts
    return _result(x, modes, n_sifts, unit / n_trials)


def oscillates(x: Array) -> bool:
    """Whether a signal both rises and falls. If not, added noise would be all that is sifted."""
    return bool((x[1:] > x[:-1]).any() and (x[1:] < x[:-1]).any())


def binary_unit(x: Array) -> float:
    """A power of two near the largest sample: dividing by it is exact, and makes squaring safe."""
    return math.ldexp(0.5, math.frexp(np.abs(x).max())[1])


def _between_silences(x: Array) -> list[tuple[int, int]]:
    """The start and stop of each stretch to sift, for a signal of order one."""
    steps = x[1:] - x[:-1]
    if np.count_nonzero(is_flat := abs(steps) <= FLAT) <= _SILENCE:
        return [(0, x.size)]
    moving = np.flatnonzero(~is_flat)
    turns = moving[1:][np.diff(steps[moving] > 0)]
    if turns.size < 3:
        return []
    edges = np.concatenate([[-1], moving, [steps.size]])
    silent = np.diff(edges) - 1 > _SILENCE * np.median(np.diff(turns))
    starts, stops = [0, *edges[1:][silent].tolist()], [*(edges[:-1][silent] + 2).tolist(), x.size]
    return [(start, stop) for start, stop in zip(starts, stops, strict=True) if stop - start > 1]


def _stopping_rule(
    x: Array, max_modes: int | None, tolerance: float, max_sifts: int
) -> tuple[int, float, int]:
    ample = 2 * x.size.bit_length()  # each mode takes about half of the extrema
    n_modes = ample if max_modes is None else min(as_count(max_modes, "max_modes"), ample)
    tolerance = as_positive(tolerance, "tolerance", allow_zero=True)
    return n_modes, tolerance, as_count(max_sifts, "max_sifts")


def _result(x: Array, modes: Array, n_sifts: Indices, unit: float) -> SiftedDecomposition:
    found = np.count_nonzero(n_sifts)
    modes = modes[:found]
    modes *= unit
    return SiftedDecomposition(modes, x - modes.sum(axis=0), n_sifts[:found])
