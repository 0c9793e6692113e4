"""What a user's file holds, whatever its format."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

MAX_NUMBERS = 500_000_000  # an hour at 25.6 kHz is 92 million a channel
BLOCK = 2**18  # rows worked on at once, so that only the chosen channels are ever held whole


class Unreadable(ValueError):
    """A refusal in our own words, as opposed to a decoder's failure."""


@dataclass(eq=False)
class Column:
    name: str  # after its sheet, group or structs, as in "run.sensor.x"
    values: np.ndarray  # NaN where one is missing; empty for a column of text
    is_timestamp: bool = False  # if so, the values are seconds past the hour
    place: Callable[[int], str] = "sample {}".format
    breaks: Sequence[int] = ()  # for each line that was passed over, the sample after it


@dataclass
class Contents:
    columns: list[Column] = field(default_factory=list)
    facts: list[tuple[str, str, str]] = field(default_factory=list)  # name, text and source
    notes: list[str] = field(default_factory=list)
    more: Iterable[Sequence[np.ndarray]] = ()  # further blocks of all the columns, read on demand
    seams: Container[int] = ()  # the breaks at which the format shows that nothing is missing


def check_size(numbers: float) -> None:
    if numbers > MAX_NUMBERS:
        raise Unreadable(f"it holds over {MAX_NUMBERS:,} numbers. Export a shorter stretch.")


def as_fact(name: str, value: Any) -> str:
    """A field as a title row would give it. Nine figures show that a step is not rounded."""
    number = f"{value:#.9g}" if isinstance(value, Real) else value
    return f"{name.rpartition('.')[2]} = {number}".replace("_", " ")
