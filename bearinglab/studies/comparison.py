"""Our results beside the published ones, judged by one rule."""

import math
import tomllib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.resources import files
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from bearinglab._checks import ArrayLike, as_choice

# For each (row, column) of a table: one value, or one value for each seed.
Measurements: TypeAlias = Mapping[tuple[str, str], ArrayLike]

VERDICTS = ("reproduced", "close", "not reproduced", "not comparable")


@dataclass(frozen=True, kw_only=True)
class Study:
    """How one table is computed, and where the book discusses it."""

    id: str
    title: str
    data: Literal["cwru", "simulated", "rigs"]
    chapter: str
    measure: Callable[[], Measurements]
    headline: Sequence[str]  # its row and its column
    headings: Sequence[str] = ("", "")  # what the rows and the columns stand for
    decimals: int = 2
    # Only results are counted. A repeat's headline is another table's, from the very same runs.
    kind: Literal["result", "repeat", "set-up"] = "result"
    comparable: bool = True  # False if the published values were measured on other data


@dataclass(frozen=True)
class Cell:
    """One published value, our mean, our standard deviation over seeds, and the verdict."""

    row: str
    column: str
    paper: float | None
    ours: float | None
    spread: float | None
    verdict: str


@dataclass(frozen=True, repr=False)
class Comparison:
    """A whole table. ``comparison[row, column]`` is one of its cells."""

    study: Study
    cells: tuple[Cell, ...]

    def __getitem__(self, position: Sequence[str]) -> Cell:
        cells: dict = {(cell.row, cell.column): cell for cell in self.cells}
        return cells[tuple(position)]

    def __repr__(self) -> str:
        return f"Comparison({self.study.id}: {self.study.title}; {self.summary})"

    @property
    def headline(self) -> Cell:
        """The cell that stands for the table on the scoreboard: the paper's own method."""
        return self[self.study.headline]

    @property
    def summary(self) -> str:
        """How many cells got each verdict, in words."""
        counts = Counter(cell.verdict for cell in self.cells)
        return ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])

    def select(self, *rows: str) -> "Comparison":
        """The same table with only these rows."""
        return replace(self, cells=tuple(cell for cell in self.cells if cell.row in rows))

    def to_frame(self) -> pd.DataFrame:
        """A line a cell, indexed by row and column: paper, ours, spread and verdict."""
        return pd.DataFrame(self.cells).set_index(["row", "column"])

    def to_dict(self) -> dict[str, Any]:
        """The table as ``bearinglab reproduce --json`` prints it."""
        cells = [asdict(cell) for cell in self.cells]
        return {"id": self.study.id, "data": self.study.data, "cells": cells}


def published(id: str) -> dict[str, Any]:
    """What a paper prints for a table or figure, misprints included. None of it is our result.

    Returns a dictionary, in which a table has ``columns`` and ``rows``; NaN marks a lost value.

    Examples
    --------
    >>> bl.published("vmd-table-6")["rows"]
    {'VMD-MPE-PSOSVM': [99.87], 'MPE-PSOSVM': [93.37]}
    """
    tables = read_toml("published.toml")
    return tables[as_choice(id, "id", tables)]


def read_toml(name: str) -> dict[str, Any]:
    """One of this folder's data files."""
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))


def agreement(paper: float | None, ours: float | None, spread: float | None) -> str:
    """Within 1% of the paper's value is reproduced; within 5%, or two spreads, is close."""
    if paper is None:
        return "not comparable"
    gap = math.inf if ours is None else abs(ours - paper)
    if gap <= 0.01 * abs(paper):
        return "reproduced"
    return "close" if gap <= max(0.05 * abs(paper), 2 * (spread or 0)) else "not reproduced"


def compare(study: Study) -> Comparison:
    """Run a study and judge every cell. A published cell that it did not produce is kept."""
    table = read_toml("published.toml").get(study.id, {"rows": {}})
    paper = {
        (row, column): value
        for row, values in table["rows"].items()
        for column, value in zip(table["columns"], values, strict=True)
        if not math.isnan(value)
    }
    measurements, cells = study.measure(), []
    for position in dict.fromkeys([*measurements, *paper]):
        runs = np.ravel(measurements.get(position, []))
        ours = float(runs.mean()) if runs.size else None
        spread = float(runs.std(ddof=1)) if runs.size > 1 else None
        verdict = agreement(paper.get(position) if study.comparable else None, ours, spread)
        cells.append(Cell(*position, paper.get(position), ours, spread, verdict))
    return Comparison(study, tuple(cells))
