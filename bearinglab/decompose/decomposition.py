"""What every decomposition returns."""

from bearinglab._checks import Array
from bearinglab._summary import result_type


@result_type
class Decomposition:
    """A signal split into parts: ``modes.sum(axis=0) + residual`` is the signal.

    ``modes`` has one mode a row, or none: shape (n_modes, n). ``residual`` has shape (n,).
    """

    modes: Array
    residual: Array
