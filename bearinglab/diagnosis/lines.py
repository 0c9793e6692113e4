"""The lines of a spectrum as a list, in which families can be looked up and struck out."""

from typing import NamedTuple

import numpy as np

from bearinglab._checks import Array, ArrayLike, Indices, Mask

LEAST_HEIGHT = 2.0  # lower peaks are everywhere, and add nothing
PLACING = 0.6  # steps; how well the top of a line in noise can be placed
SUPPLY_RATES = (50.0, 60.0)  # Hz
SUPPLY_DRIFT = 0.002  # a grid holds its frequency closer than this


class Lines(NamedTuple):
    """The frequency in Hz and the height of each peak, after a first one of height 1 at 0 Hz."""

    frequencies: Array
    heights: Array
    step: float

    @classmethod
    def of(cls, heights: Array, step: float) -> "Lines":
        """The peaks of a spectrum, each placed by a parabola through its top three points."""
        level = np.log(heights + 1e-300)
        left, middle, right = level[:-2], level[1:-1], level[2:]
        tops = np.flatnonzero((middle > left) & (middle >= right) & (middle > np.log(LEAST_HEIGHT)))
        shifts = (left - right)[tops] / (left - 2 * middle + right)[tops] / 2
        return cls(np.r_[0, tops + 1 + shifts] * step, np.r_[1, heights[tops + 1]], step)

    def nearest(self, places: np.ndarray, spread: float) -> tuple[Indices, Array]:
        """The line nearest to each place in Hz, and its closeness from 0 to 1.

        ``spread`` is the fraction of its frequency by which a line may stray.
        """
        numbers = np.arange(self.heights.size)
        which = np.rint(np.interp(places, self.frequencies, numbers)).astype(np.intp)
        misses = (places - self.frequencies[which]) / self.leeway(places, spread)
        return which, np.exp(-(misses**2) / 2)

    def leeway(self, places: ArrayLike, spread: float) -> Array:
        """How far in Hz a line may lie from each place."""
        return np.sqrt((PLACING * self.step) ** 2 + np.multiply(spread, places) ** 2)

    def votes(self, places: np.ndarray, spread: float) -> Array:
        """The logarithm of the height of the line at each place, and 0 where there is none."""
        which, closeness = self.nearest(places, spread)
        return np.log(self.heights[which]) * closeness


def is_multiple(frequencies: ArrayLike, rate: float, tolerance: float) -> Mask:
    """Whether each frequency is a multiple of ``rate``, to within the fraction ``tolerance``."""
    ratio = np.divide(frequencies, rate)
    return abs(ratio - ratio.round()) < tolerance * ratio
