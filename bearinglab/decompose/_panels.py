"""Standing a few nodes in for many frequency bins, which is what makes VMD quick.

The bins are cut into equal panels. A smooth curve is known all over a panel from its values at
the panel's Chebyshev nodes, by polynomial interpolation. The products below are loops, since on
a busy machine a threaded BLAS takes longer to wake than they take to run.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.polynomial import chebyshev

from bearinglab._checks import Array, Indices
from bearinglab._compile import compiled

_NODES_A_PANEL = 32
_MAX_BINS_A_PANEL = 2048
_ALLOWED_ERROR = 1e-12  # of the signal's energy


class Nodes:
    """``weights @ curve`` at the ``frequencies`` stands for ``power @ curve`` over all the bins.

    The panels' nodes come first. After them come the ``exact`` bins, each a node of its own.
    """

    def __init__(self, power: Array, *, n_panels: int) -> None:
        self.power = power
        # A round number of bins suits the processor.
        self.width = min(16 * math.ceil(power.size / n_panels / 16), _MAX_BINS_A_PANEL)
        self.places, self.to_bins, self.to_last_terms = _panels(power.size, self.width)
        self._set_exact(np.arange(0 if self.places.size else power.size))

    def _set_exact(self, bins: Indices) -> None:
        self.exact, self.smooth_power = bins, self.power.copy()
        self.smooth_power[bins] = 0
        weights = _weights(self.smooth_power, self.to_bins, self.places.size)
        self.weights = np.concatenate([weights, self.power[bins]])
        self.frequencies = np.concatenate([self.places, bins]) / (2 * self.power.size)

    def refine(self, curves: Array) -> bool:
        """Make exact the panels in which these curves are too sharp. True if there were any."""
        errors = _errors(
            curves, self.smooth_power, self.width, self.to_last_terms, self.places.size
        )
        if errors.sum() > _ALLOWED_ERROR:
            too_sharp = np.repeat(errors > _ALLOWED_ERROR / errors.size, self.width)
            self._set_exact(np.union1d(self.exact, np.flatnonzero(too_sharp[: self.power.size])))
            return True
        return False

    def filtered(self, spectrum: Array, curves: Array) -> Array:
        """The spectrum times each row of ``curves``, at every bin."""
        gains = _interpolated(curves, self.to_bins, self.places.size, spectrum.size)
        gains[:, self.exact] = curves[:, self.places.size :]
        gains *= spectrum
        return gains


@lru_cache(maxsize=8)
def _panels(n_bins: int, width: int) -> tuple[Array, Array, Array]:
    """The nodes' places in bins, and from a panel's nodes to its bins and its last two terms."""
    # The nodes include both ends, so that the bin at 0 Hz, which may be huge, is exact.
    nodes, degree = chebyshev.chebpts2(_NODES_A_PANEL), _NODES_A_PANEL - 1
    to_terms = np.linalg.inv(chebyshev.chebvander(nodes, degree))
    to_bins = to_terms.T @ chebyshev.chebvander(np.linspace(-1, 1, width), degree).T
    to_bins[:, 0] = nodes == -1
    covered = n_bins if width >= 2 * _NODES_A_PANEL else 0  # narrower panels would save little
    places = np.arange(0, covered, width)[:, None] + (nodes + 1) / 2 * (width - 1)
    return places.ravel(), to_bins, np.array(to_terms[-2:], float)


@compiled(fastmath=True)
def _weights(power: Array, to_bins: Array, n_nodes: int) -> Array:
    each, width = to_bins.shape
    weights = np.zeros((n_nodes // each, each))
    for panel in range(len(weights)):
        bins = power[panel * width : (panel + 1) * width]
        for node in range(each):
            for i in range(bins.size):
                weights[panel, node] += to_bins[node, i] * bins[i]
    return weights.ravel()


@compiled(fastmath=True)
def _errors(curves: Array, power: Array, width: int, to_last_terms: Array, n_nodes: int) -> Array:
    """An estimate of each panel's error: the energy that its polynomials' last two terms pass."""
    each = to_last_terms.shape[1]
    errors = np.zeros(n_nodes // each)
    for panel in range(errors.size):
        energy = power[max(panel * width, 1) : (panel + 1) * width].sum()
        for k in range(len(curves)):
            for row in range(2):
                term = 0.0
                for node in range(each):
                    term += to_last_terms[row, node] * curves[k, panel * each + node]
                errors[panel] += energy * term**2
    return errors


@compiled(fastmath=True)
def _interpolated(curves: Array, to_bins: Array, n_nodes: int, n_bins: int) -> Array:
    (each, width), result = to_bins.shape, np.zeros((len(curves), n_bins))
    for k in range(len(curves)):
        for panel in range(n_nodes // each):
            bins = result[k, panel * width : (panel + 1) * width]
            for j in range(0, each, 4):  # four nodes at a time, to write the bins less often
                a, b, c, d = curves[k, panel * each + j : panel * each + j + 4]
                p, q, r, s = to_bins[j], to_bins[j + 1], to_bins[j + 2], to_bins[j + 3]
                for i in range(bins.size):
                    bins[i] += a * p[i] + b * q[i] + c * r[i] + d * s[i]
    return result
