"""The one place where arguments are checked and converted."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
import numpy.typing as npt
from typing_extensions import TypeAliasType

# These aliases keep their short names in help(), where NumPy's own would fill the screen.
ArrayLike = TypeAliasType("ArrayLike", npt.ArrayLike)
Array = TypeAliasType("Array", npt.NDArray[np.float64])
Indices = TypeAliasType("Indices", npt.NDArray[np.int64])
Mask = TypeAliasType("Mask", npt.NDArray[np.bool_])
Seed = TypeAliasType("Seed", int | np.random.Generator | np.random.SeedSequence | None)

_FEWEST_SAMPLES_A_ROW = 32


def as_signal(
    x: ArrayLike, *, name: str = "x", min_length: int = 2, stacked: bool = False
) -> Array:
    """Return ``x`` as contiguous, finite float64 samples. Callers must not write to the result.

    With ``stacked``, a matrix that holds one signal a row is accepted too.
    """
    if np.ma.is_masked(x):
        raise ValueError(f"{name} has masked samples; fill or cut out the gaps first.")
    values = np.asarray(x)
    if values.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, but holds {values.dtype}.")
    if values.ndim != 1 and not (stacked and values.ndim == 2):
        wanted = "one signal, or one signal a row" if stacked else "one signal, of shape (n,)"
        raise ValueError(f"{name} must be {wanted}, but has shape {values.shape}; pick a channel.")
    if values.ndim == 2 and 0 < values.shape[1] < min(len(values), _FEWEST_SAMPLES_A_ROW):
        raise ValueError(
            f"{name} has shape {values.shape}, like a table with a channel a column, but time "
            f"must be the last axis; pick one column, or pass {name}.T."
        )
    if values.shape[-1] < min_length:
        problem = f"is too short: it has {values.shape[-1]} samples" if values.size else "is empty"
        raise ValueError(f"{name} {problem}; pass at least {min_length} samples.")
    # numba compiles a kernel anew for a read-only array, so such input is copied instead.
    values = np.array(values, np.float64, order="C", copy=None if values.flags.behaved else True)
    if not np.isfinite(values).all():
        first = np.flatnonzero(~np.isfinite(values))[0]
        what = "NaN" if np.isnan(values.flat[first]) else "infinity"
        raise ValueError(
            f"{name} contains {what} at sample {first % values.shape[-1]}; "
            "fill or cut out the bad samples first."
        )
    return values


def as_count(value: Any, name: str, *, minimum: int = 1, maximum: int | None = None) -> int:
    """Return ``value`` as a whole number within the given limits."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, but is {value!r}.")
    count = int(value)
    if count < minimum or (maximum is not None and count > maximum):
        limits = f"at least {minimum}" if maximum is None else f"from {minimum} to {maximum}"
        raise ValueError(f"{name} must be {limits}, but is {count}.")
    return count


def as_positive(value: Any, name: str, *, allow_zero: bool = False) -> float:
    """Return ``value`` as a finite float above zero."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, but is {value!r}.")
    number = float(value)
    if not math.isfinite(number) or number < 0 or (number == 0 and not allow_zero):
        limit = "zero or more" if allow_zero else "above zero"
        raise ValueError(f"{name} must be finite and {limit}, but is {value}.")
    return number


def as_choice(value: Any, name: str, choices: Collection[Any]) -> Any:
    """Return ``value`` if it is one of ``choices``."""
    if value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}, but is {value!r}.")
    return value
