"""How a result prints: its fields, with each large array shown by its shape."""

from dataclasses import dataclass, fields
from typing import Any, TypeVar, dataclass_transform

import numpy as np

Record = TypeVar("Record")


@dataclass_transform(frozen_default=True, eq_default=False)
def result_type(cls: type[Record]) -> type[Record]:
    """Make a frozen dataclass that prints as its :func:`summary`."""
    cls.__repr__ = summary  # type: ignore[method-assign]
    return dataclass(frozen=True, eq=False, repr=False)(cls)


def summary(result: Any) -> str:
    """The ``__repr__`` of a dataclass or a named tuple."""
    names = getattr(result, "_fields", None) or [field.name for field in fields(result)]
    shown = ", ".join(f"{name}={_briefly(getattr(result, name))}" for name in names)
    return f"{type(result).__name__}({shown})"


def _briefly(value: Any) -> str:
    if not isinstance(value, np.ndarray):
        return repr(value)
    if value.ndim == 1 and value.size <= 10:
        return np.array2string(value, separator=", ", formatter={"float": "{:.4g}".format})
    return f"<array of shape {value.shape}>"
