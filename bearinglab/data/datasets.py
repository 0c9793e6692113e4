"""Public recordings of other rigs than CWRU's, each set with its catalogue."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat

from bearinglab._checks import as_choice
from bearinglab.data.bearing import Bearing
from bearinglab.data.bridge import from_bearing_datasets as from_bearing_datasets
from bearinglab.data.download import verified_file
from bearinglab.data.recording import Recording

SOURCES = tomllib.loads(Path(__file__).with_name("datasets.toml").read_text("utf-8"))
_COLUMNS: dict = {"ims": {1: 0, 2: 1, 3: 2, 4: 3}, "femto": {"horizontal": 4, "vertical": 5}}


def catalogue(name: str) -> pd.DataFrame:
    """The records of the set named hit, uestc, mfpt, mfpt-field, ims or femto.

    Returns a row for each: its ``label`` (inner, outer, ball, healthy or missing), ``specimen``,
    stated ``rpm``, ``fs`` and ``sha256``. IMS and FEMTO, the runs to failure, add the ``snapshot``
    number and the ``hours`` since the start. ``attrs`` holds the ``citation`` and ``licence``.

    Examples
    --------
    >>> bl.datasets.catalogue("hit").loc["IR2_600", "label"]
    'inner'
    """
    source = SOURCES[as_choice(name, "name", SOURCES)]
    table = _records().loc[name].copy()
    if "snapshot_seconds" in source:
        seconds = (table.snapshot - source["first_snapshot"]) * source["snapshot_seconds"]
        table = table.assign(snapshot=table.snapshot.astype(int), hours=seconds / 3600)
    else:
        table = table.drop(columns="snapshot")
    table.attrs = {key: source[key] for key in ("citation", "licence")}
    return table


def fetch(name: str, record: str) -> Path:
    """The verified file of a record of the :func:`catalogue`, downloaded if it is absent."""
    source = SOURCES[as_choice(name, "name", SOURCES)]
    if (name, record) not in _records().index:
        raise ValueError(f"There is no record {record!r}; see bl.datasets.catalogue({name!r}).")
    file = record + source["suffix"]
    url = source["address"].format(file=file, run=record.rpartition("_")[0])
    return verified_file(f"{source['folder']}/{file}", _records().sha256[name, record], url)


def load(name: str, record: str, *, channel: int | str | None = None) -> Recording:
    """Read a record of the :func:`catalogue` with its speed and bearing, downloading it once.

    ``channel`` is the bearing's number for IMS, 1 (the default) to 4, and ``"horizontal"`` (the
    default) or ``"vertical"`` for FEMTO. The other sets have one channel.
    """
    path, source, entry = fetch(name, record), SOURCES[name], _records().loc[name, record]
    bearing = Bearing(**source["bearing"]) if "bearing" in source else None
    if columns := _COLUMNS.get(name):
        channel = next(iter(columns)) if channel is None else as_choice(channel, "channel", columns)
        signal = np.loadtxt(path, delimiter=source["delimiter"], usecols=columns[channel])
    elif channel is not None:
        raise ValueError(f"The records of {name!r} have one channel; leave channel out.")
    else:
        # MFPT keeps its signal in a struct; in the other files it is the last variable.
        variables = loadmat(path, simplify_cells=True)
        struct = variables.get("bearing")
        signal = struct["gs"] if struct else list(variables.values())[-1]
        if bearing is None:
            parts = ("inner", "outer", "ball", "cage")
            bearing = Bearing.from_orders(**{part: struct[part] for part in parts})
    return Recording(
        signal,
        fs=float(entry.fs),
        rpm=float(entry.rpm),
        bearing=bearing,
        name=record,
        channel=str(channel or ""),
        specimen=entry.specimen,
        notes=tuple(source["notes"]),
    )


@cache
def _records() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("dataset_records.csv"), index_col=[0, 1])


def __dir__() -> list[str]:
    return ["catalogue", "fetch", "from_bearing_datasets", "load"]
