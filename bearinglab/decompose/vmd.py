"""Variational mode decomposition.

Two facts make it fast. The spectrum of the mirrored signal is its DCT-II up to a phase, and the
mode filters are real, so the iteration needs real numbers only. And each mode is that spectrum
times a smooth gain curve, so the iteration follows the curves at a few hundred nodes and not at
every bin (see _panels.py). The cost of an iteration then hardly depends on the signal's length.
"""

import math
import warnings

import numpy as np
from scipy import fft

from bearinglab._checks import Array, ArrayLike, as_count, as_positive, as_signal
from bearinglab._compile import compiled
from bearinglab._summary import result_type
from bearinglab.decompose._panels import Nodes
from bearinglab.decompose.decomposition import Decomposition

MAX_MODES = 100
_ITERATIONS_A_CALL = 128  # between calls the nodes are checked, and Ctrl-C is noticed


class NotConvergedWarning(RuntimeWarning):
    """VMD reached its iteration limit while its modes were still moving."""


@result_type
class VMDDecomposition(Decomposition):
    """A :class:`Decomposition` with the modes' ascending ``center_frequencies`` in Hz.

    ``n_iterations`` is how many were run, and ``converged`` whether they met the tolerance.
    """

    center_frequencies: Array
    n_iterations: int
    converged: bool


def vmd(
    x: ArrayLike,
    *,
    n_modes: int = 6,
    alpha: float = 2000,
    fs: float = 1,
    tau: float = 0,
    tol: float = 1e-9,
    max_iter: int = 500,
) -> VMDDecomposition:
    """Split a signal into narrow-band modes (Eqs. 2 to 5 of the VMD paper).

    The ends are mirrored and the centre frequencies start evenly spread, as in vmdpy. Unlike
    vmdpy, it keeps an odd last sample and adds no component at the Nyquist frequency.

    Parameters
    ----------
    x, n_modes
        The signal, of shape (n,), and how many modes to find: at most 100.
    alpha
        The bandwidth penalty. A mode's filter is ``1 / (1 + alpha * (f - centre)**2)``, with
        frequencies in cycles a sample. That is vmdpy's convention; Eq. 4 has 2 alpha there.
    fs
        The sampling rate in Hz. It only scales ``center_frequencies``.
    tau
        The step of the Lagrange multiplier, below 4. Zero lets noise stay in the residual.
    tol, max_iter
        Stop when an iteration changes the modes by less than this share of the signal's energy
        about its mean. Reaching ``max_iter`` first gives a warning, unless ``tol`` is zero.

    Returns
    -------
    VMDDecomposition
        ``modes`` of shape (n_modes, n), lowest first, the ``residual`` and ``center_frequencies``.

    Examples
    --------
    >>> t = np.arange(1000) / 1000
    >>> x = np.cos(2 * np.pi * 24 * t) + 0.5 * np.cos(2 * np.pi * 288 * t)
    >>> bl.vmd(x, n_modes=2, fs=1000).center_frequencies.round()
    array([ 24., 288.])
    """
    n_modes = as_count(n_modes, "n_modes", maximum=MAX_MODES)
    x = as_signal(x, min_length=2 * n_modes)
    alpha, fs = as_positive(alpha, "alpha"), as_positive(fs, "fs")
    tau, tol = as_positive(tau, "tau", allow_zero=True), as_positive(tol, "tol", allow_zero=True)
    max_iter = as_count(max_iter, "max_iter")
    if tau >= 4:
        raise ValueError(f"tau must be below 4, where the iteration diverges, but is {tau:g}.")

    spectrum = fft.dct(x)
    power = (spectrum / (np.abs(spectrum).max() or 1)) ** 2
    power *= 1 / max(power[1:].sum(), 1e-20)  # without the mean, so an offset does not loosen tol
    # A panel is about as wide as a filter's pass band, which is 2 / sqrt(alpha).
    nodes = Nodes(power, n_panels=math.ceil(math.sqrt(alpha) / 3.5))
    done, converged = 0, False
    while done < max_iter and not converged:
        if done == 0:
            centres = np.arange(n_modes) / (2 * n_modes)
            unclaimed, multiplier = np.ones(nodes.weights.size), np.zeros(nodes.weights.size)
            gains = np.zeros((n_modes, nodes.weights.size))
        batch = min(max_iter - done, _ITERATIONS_A_CALL)
        state = gains, centres, unclaimed, multiplier
        steps, converged = _iterate(
            *state, nodes.frequencies, nodes.weights, alpha, tau, tol, batch
        )
        done += steps
        if nodes.refine(gains):  # there were too few nodes, so start again with more
            done, converged = 0, False

    if tol and not converged:
        message = f"VMD had not converged after {max_iter} iterations; raise max_iter or tol."
        warnings.warn(message, NotConvergedWarning, stacklevel=2)
    order = centres.argsort(kind="stable")
    modes = fft.idct(nodes.filtered(spectrum, gains[order]), overwrite_x=True)
    return VMDDecomposition(modes, x - modes.sum(axis=0), centres[order] * fs, done, converged)


@compiled(fastmath=True)
def _iterate(
    gains: Array,
    centres: Array,
    unclaimed: Array,
    multiplier: Array,
    frequencies: Array,
    weights: Array,
    alpha: float,
    tau: float,
    tol: float,
    n_steps: int,
) -> tuple[int, bool]:
    """Eqs. 4 and 5 for a spectrum of ones, in place. The signal's power enters as ``weights``.

    ``unclaimed`` is one plus half the Lagrange ``multiplier``, less the sum of the gains.
    """
    scale = math.sqrt(alpha)
    scaled = scale * frequencies  # in units of a filter's half-width
    for step in range(n_steps):
        change = 0.0
        for k in range(centres.size):
            gain, centre = gains[k], scale * centres[k]
            energy = moment = 0.0
            for i in range(frequencies.size):
                offered = unclaimed[i] + gain[i]
                taken = offered / (1 + (scaled[i] - centre) ** 2)  # Eq. 4
                change += weights[i] * (taken - gain[i]) ** 2
                gain[i], unclaimed[i] = taken, offered - taken
                energy += weights[i] * taken * taken
                moment += weights[i] * taken * taken * scaled[i]
            if energy > 1e-20:  # a mode that holds only rounding error has no centre to move to
                centres[k] = min(max(moment / energy / scale, 0.0), 0.5)  # Eq. 5
        if tau:
            for i in range(frequencies.size):
                ascent = tau * (unclaimed[i] - multiplier[i] / 2)
                multiplier[i] += ascent
                unclaimed[i] += ascent / 2
        if abs(change) < tol:
            return step + 1, True
    return n_steps, False
