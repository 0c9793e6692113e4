"""The recordings of the Case Western Reserve University Bearing Data Center."""

import warnings
from functools import cache
from pathlib import Path

import pandas as pd
import scipy  # loads scipy.signal, which is slow, only for the few records that need it

from bearinglab._checks import as_choice, as_count
from bearinglab.data.bearing import Bearing
from bearinglab.data.download import data_folder, verified_file
from bearinglab.data.recording import Recording

PUBLISHER_URL = "https://engineering.case.edu/sites/default/files/"

# The variables of these files carry another record's number.
_VARIABLE_NUMBERS = {174: 173, 3001: 56, 3002: 57, 3003: 58, 3004: 59}
_VARIABLE_NUMBERS |= {3005: 48, 3006: 49, 3007: 50, 3008: 51}
_COPIED_CHANNEL = {189, 201, 213, 226, 238}
_CLIPPED = {236, 237}
# Copies converted to 12 kHz by the same call as in load(), so either file gives the same samples.
_CONVERTED_SHA256 = {
    98: "71f580e0581f9186b07d9a88ed553284584e80e91dc27132ff4cb1b2e0ab6ec7",
    99: "970db9f497074903cbf237ad1d80ae499f2c32e05fdf476365e0af94e12c95b6",
    100: "36438b619e4216f540cbd2fcd334fe4c6a2852f298e4d7efd83c4df0b430f44c",
}


def catalogue() -> pd.DataFrame:
    """All 161 records, indexed by number, with their labels, size and checksum.

    ``specimen`` names the physical bearing, which was rerun at several loads. ``grade`` is how
    diagnosable Smith and Randall (2015) found the record (Y clearly, P partly, N not), taken
    second-hand from the benchmark of the predictive-maintenance-mcp project.

    Examples
    --------
    >>> bl.cwru.catalogue().loc[106, "specimen"]
    'DE inner 0.007'
    """
    return _catalogue().copy()


def folder() -> Path:
    """Where the files are kept: ``cwru`` in ``$BEARINGLAB_DATA``, or in the user's cache folder."""
    return data_folder() / "cwru"


def book_records() -> list[int]:
    """The records that the book reads: the healthy ones, and every fault measured at 12 kHz."""
    return _catalogue().query("fs_hz == 12_000 or fault == 'healthy'").index.tolist()


def fetch(record: int, *, fs: int | None = 12_000) -> Path:
    """The verified file from which :func:`load` reads this record, downloaded if it is absent."""
    name, checksum = f"{record}.mat", _entry(record).sha256
    copy = folder() / f"{record}_12k.mat"
    may_convert = fs == 12_000 and record in _CONVERTED_SHA256
    if may_convert and copy.exists() and not (folder() / name).exists():
        name, checksum = copy.name, _CONVERTED_SHA256[record]
    return verified_file(f"cwru/{name}", checksum, PUBLISHER_URL + name)


def load(record: int, *, channel: str = "DE", fs: int | None = 12_000) -> Recording:
    """Read one channel of a record of the :func:`catalogue`, downloading the file on first use.

    ``channel`` is ``"DE"`` (drive end), ``"FE"`` (fan end) or ``"BA"`` (base plate). The result's
    ``bearing`` is the one at that end, and the drive end's for the base. An ``fs`` of 12,000
    filters and converts the 48 kHz records, among them all the healthy ones; ``None`` does not.
    """
    entry = _entry(record)
    as_choice(channel, "channel", ("DE", "FE", "BA"))
    native_fs = int(entry.fs_hz)
    fs = as_choice(native_fs if fs is None else fs, f"fs of record {record}", {12_000, native_fs})
    path = fetch(record, fs=fs)

    # Some files also hold another record's variables, so ours are asked for by their full names.
    prefix = f"X{_VARIABLE_NUMBERS.get(record, record):03d}"
    signal_name, speed_name = f"{prefix}_{channel}_time", f"{prefix}RPM"
    variables = scipy.io.loadmat(path, variable_names=[signal_name, speed_name])
    if signal_name not in variables:
        raise ValueError(f"CWRU record {record} has no {channel} channel; try channel='DE'.")
    signal = variables[signal_name].ravel()
    if fs != native_fs and not path.stem.endswith("_12k"):
        signal = scipy.signal.resample_poly(signal, 1, 4)

    notes = []
    if speed_name not in variables:
        notes.append("The file holds no speed, so rpm is the nominal one.")
    if record in _CLIPPED:
        notes.append("Some samples of this record are clipped.")
    if record in _COPIED_CHANNEL:
        notes.append(f"In CWRU record {record} the DE channel is the FE channel times 1.0154.")
        warnings.warn(notes[-1], stacklevel=2)
    return Recording(
        signal,
        fs=fs,
        rpm=float(variables[speed_name].item() if speed_name in variables else entry.nominal_rpm),
        bearing=Bearing.named(6203 if channel == "FE" else 6205),
        name=str(record),
        channel=channel,
        specimen=entry.specimen,
        native_fs=native_fs,
        notes=tuple(notes),
    )


@cache
def _catalogue() -> pd.DataFrame:
    table = pd.read_csv(Path(__file__).with_name("cwru_records.csv"), index_col="record")
    damaged = table.fault_end + " " + table.fault + " " + table.fault_size_in.map("{:.3f}".format)
    return table.assign(specimen=damaged.fillna("healthy"))


def _entry(record: int) -> pd.Series:
    if as_count(record, "record") not in _catalogue().index:
        raise ValueError(f"There is no CWRU record {record}; bl.cwru.catalogue() lists them all.")
    return _catalogue().loc[record]


def __dir__() -> list[str]:
    return ["book_records", "catalogue", "fetch", "folder", "load"]
