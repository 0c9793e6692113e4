"""Every table that the book computes, by its id."""

from functools import partial
from typing import Any

import pandas as pd

from bearinglab._checks import as_choice
from bearinglab.studies.comparison import Comparison, Study, compare, read_toml
from bearinglab.studies.rsgwpt_paper import rsgwpt_readings, rsgwpt_table
from bearinglab.studies.unseen_protocol import bearings_table
from bearinglab.studies.unseen_rigs import rigs_table
from bearinglab.studies.vmd_paper import vmd_readings, vmd_table

_MEASURES: dict[str, Any] = {"unseen-bearings": bearings_table, "unseen-rigs": rigs_table}
_MEASURES |= {f"vmd-table-{k}": partial(vmd_table, k) for k in range(1, 14)}
_MEASURES |= {f"rsgwpt-table-{k}": partial(rsgwpt_table, k) for k in range(1, 6)}
_FIELDS = read_toml("catalogue.toml")
STUDIES = {id: Study(id=id, measure=_MEASURES[id], **fields) for id, fields in _FIELDS.items()}


def reproduce(id: str) -> Comparison:
    """Compute a table, such as ``"vmd-table-4"``, and set it beside the published one.

    Returns a :class:`Comparison`. Slow steps use every core and are cached on disk.

    Examples
    --------
    >>> bl.reproduce("vmd-table-8").summary
    '21 reproduced'
    """
    return compare(STUDIES[as_choice(id, "id", STUDIES)])


def readings(paper: str) -> pd.DataFrame:
    """Test accuracies in percent for ``"vmd"`` (case 1) or ``"rsgwpt"`` (data set C).

    Returns a row for each run, and a column for each way to read the paper: the book's is first.
    """
    papers = {"vmd": vmd_readings, "rsgwpt": rsgwpt_readings}
    return pd.DataFrame(papers[as_choice(paper, "paper", papers)]())
