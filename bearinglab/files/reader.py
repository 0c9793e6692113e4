"""Settle the channel, rate and speed of a user's file, or say what stands in the way."""

import os
import re
import warnings
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import numpy as np

from bearinglab._checks import as_positive
from bearinglab.data.recording import Recording
from bearinglab.files import timebase
from bearinglab.files.contents import BLOCK, Column, Contents, Unreadable, as_fact, check_size
from bearinglab.files.formats import read_any
from bearinglab.files.timebase import TIME, time_unit

Channels: TypeAlias = Sequence[str | int | None] | None
_INDEX = re.compile(r"(?i)|.*\[0]|(.*\.)?(index|samples?|n|x|x.values?)")
_LABEL = re.compile(r"(?i)(?<![a-z])(id|label|class|fault|status|load)\W*$")
_VIBRATION = re.compile(r"(?i)(?<![a-z])(acc|vib)|[(\[]m?(g|m/s.*)[)\]]")
_CAUSES = {
    Unreadable: "{}",
    MemoryError: "it does not fit in memory.",
    ModuleNotFoundError: "add the formats extra: pip install nptdms pyuff python-calamine pyarrow",
}


def read(
    path: str | os.PathLike[str], *, fs: float | None = None, channel: str | int | None = None
) -> Recording:
    """Read one channel of a text, WAV, MAT, NumPy, Excel, Parquet, TDMS, LVM or UFF file.

    ``fs``, in Hz, is needed if the file gives no rate. ``channel``, a name or a position counted
    from 0, is needed if it holds several signals. The Recording's ``origins`` say how each was
    settled. If the file is damaged or ambiguous, or has a gap, a ValueError says what to do.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     np.savez(f"{folder}/pump", x=np.sin(np.arange(4000)), fs=8000)
    ...     bl.read(f"{folder}/pump.npz")
    <Recording pump.npz, channel x: 4,000 samples at 8,000 Hz (0.5 s)>
    """
    return read_channels(path, fs=fs, channels=[channel])[0]


def read_channels(
    path: str | os.PathLike[str], *, fs: float | None = None, channels: Channels = None
) -> list[Recording]:
    """Like :func:`read`, for several channels or all. A channel of None is the one left over."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own fails on "~$book.xlsx")
    fs = None if fs is None else as_positive(float(fs), "fs")
    if not path.stat().st_size or not path.is_file():
        raise ValueError(f"Cannot read {path.name}: it is empty, or is not a file.")
    try:
        with warnings.catch_warnings(action="ignore"):  # decoders remark on parts we do not use
            return [*_recordings(path, fs, channels)]
    except PermissionError:
        raise
    except Exception as error:  # on a damaged file the decoders raise a dozen unrelated types
        cause = _CAUSES.get(type(error), "it is cut off, damaged, or not of plain numbers ({}).")
        raise ValueError(f"Cannot read {path.name}: {cause.format(error)}") from error


def _recordings(path: Path, fs: float | None, channels: Channels) -> Iterator[Recording]:
    contents = read_any(path)
    columns, (clocks, signals) = contents.columns, _roles(contents)
    named: dict = {c: _choose(columns, signals, c) for c in channels or () if c is not None}
    rest = [signal for signal in signals if signal not in named.values()]
    chosen = [named.get(c) or _choose(columns, rest, None) for c in channels or ()] or signals

    def applies(name: str, signal: Column) -> bool:  # unless it is in another signal's struct
        scope = name.rpartition(".")[0]
        owners = [s for s in signals if s.name.startswith(f"{scope}.")]
        owners += [c for c in columns if scope and c.name == scope]
        return signal in owners or not owners

    def is_timed_by(clock: Column, signal: Column) -> bool:
        return clock.values.size == signal.values.size and applies(clock.name, signal)

    clocks = [clock for clock in clocks if any(is_timed_by(clock, s) for s in chosen)]
    samples, steps = _load(contents, chosen, clocks)
    resolved = path.resolve()
    for signal, channel in zip(chosen, channels or [None] * len(chosen), strict=False):
        timed = {clock: step for clock, step in steps.items() if is_timed_by(clock, signal)}
        inside = range(1, len(samples[signal]))
        inner = [row for row in signal.breaks if row in inside and row not in contents.seams]
        if inner and not timed and inner != [*inside]:  # a file may be double-spaced
            raise Unreadable(
                f"a blank line or text comes before {signal.place(inner[0])}, and no time column "
                "shows that nothing is missing there. Fill the gap, or delete the line."
            )
        facts = [(text, source) for name, text, source in contents.facts if applies(name, signal)]
        rate, rpm, origins = timebase.settle(fs, facts, timed)
        found = "found in the file" if channels is None else "the only signal that is not constant"
        found = found if rest[1:] else f"the only {'other ' * bool(named)}signal in the file"
        yield Recording(
            samples[signal],
            fs=rate,
            rpm=rpm,
            name=path.name,
            notes=tuple(contents.notes),
            channel=signal.name or (str(columns.index(signal)) if columns[1:] else ""),
            path=resolved,
            origins={"channel": found if channel is None else "given", **origins},
        )


def _is_flat(column: Column) -> bool:
    values = column.values[:BLOCK]
    return bool(values.min() == values.max() or np.isnan(values).all())


def _roles(contents: Contents) -> tuple[list[Column], list[Column]]:
    """The time and index columns, and the signals. Settings and labels are neither."""
    shortest = max(2, min(64, max((c.values.size for c in contents.columns), default=0)))
    clocks: list[Column] = []
    signals: list[Column] = []
    for column in (c for c in contents.columns if c.values.size >= shortest):
        name, values = column.name, column.values[:BLOCK]
        moves = [values[1:] > values[:-1], values[1:] < values[:-1]]
        fewer, more = sorted(map(np.count_nonzero, moves))
        is_time = column.is_timestamp or TIME.fullmatch(name)
        if is_time or fewer < 0.05 * more:  # it runs one way, bar a few restarts
            if re.match(r"(?i)freq|order|hz", name) and not signals and not clocks:
                raise Unreadable(f"it holds a spectrum, against {name!r}. Export the waveform.")
            # Constants ahead of a clock are its hour and minute. Another ramp is a slow reading.
            signals = [s for s in signals if not _is_flat(s) or (s.name and not time_unit(s.name))]
            leads = column is contents.columns[0] or (not signals and _INDEX.fullmatch(name))
            if is_time or leads or time_unit(name):
                clocks.append(column)
        elif _is_flat(column) and timebase.STATEMENT.match(fact := as_fact(name, values[0])):
            contents.facts.append((name, fact, f"the column {name!r}"))
        elif not (_is_flat(column) and _LABEL.search(name)):
            signals.append(column)
    if not signals:
        raise Unreadable(" ".join(["it holds no signal, or is cut off.", *contents.notes]))
    return clocks, signals


def _choose(columns: list[Column], signals: list[Column], channel: str | int | None) -> Column:
    if channel is None:
        # A constant may be a dead sensor, unless the names show which column is the vibration.
        named = [s for s in signals if _VIBRATION.search(s.name)]
        is_clear = len(named) == 1 and named == [s for s in signals if not _is_flat(s)]
        found, problem = named if is_clear else signals, "it holds several signals"
    else:
        found = [column for column in _matches(columns, channel) if column in signals]
        problem = f"it has {'several signals' if found else 'no signal'} {channel!r}"
    if len(found) == 1:
        return found[0]
    if not signals:
        raise Unreadable("it holds no other signal.")
    listed = ", ".join(
        str(columns.index(c)) + f" ({c.name!r})" * bool(c.name) + " which is constant" * _is_flat(c)
        for c in (found or signals)[:40]
    )
    raise Unreadable(f"{problem}. Choose a channel by name or number: {listed}.")


def _matches(columns: list[Column], channel: str | int) -> list[Column]:
    """The columns of that name; or bar case, unit and struct; or of that number, or word."""
    word = re.escape(str(channel).strip())
    patterns = [f"^{word}$", rf"(?i)(^|\.){word}\s*([(\[]\D.*)?$"] * isinstance(channel, str)
    if not word.isdecimal():
        patterns.append(rf"(?i)(?<![^\W_]){word}(?![^\W_])")
    matches = ([c for c in columns if re.search(pattern, c.name)] for pattern in patterns)
    return next(filter(None, matches), columns[int(word) :][:1] if word.isdecimal() else [])


def _load(contents: Contents, chosen: list[Column], clocks: list[Column]) -> tuple[dict, dict]:
    """The chosen samples, and each clock's step. A clock is checked in blocks, and never kept."""
    samples: dict = {c: array("d") if contents.more else c.values for c in chosen}
    steps: dict = {}
    tails, done = dict.fromkeys(clocks, np.empty(0)), 0
    settings = {c for c in contents.columns if c.name and c.name in [f[0] for f in contents.facts]}
    for block in chain([[column.values for column in contents.columns]], contents.more):
        for position, (column, values) in enumerate(zip(contents.columns, block, strict=True)):
            if (column in samples or column in tails) and not np.isfinite(values).all():
                place = column.place(done + int(np.isfinite(values).argmin()))
                raise Unreadable(
                    f"column {column.name or position!r} has no plain number at {place}. "
                    "Fill the gap, or keep one unbroken stretch."
                )
            if column in settings and (values != column.values[0]).any():  # it changed after all
                contents.facts = [fact for fact in contents.facts if fact[0] != column.name]
            if column in samples and contents.more:
                samples[column].frombytes(values.astype(np.float64).tobytes())
            for start in range(0, values.size, BLOCK) if column in tails else ():
                times = np.r_[tails[column], values[start : start + BLOCK]]
                if step := timebase.steady_step(column, times, done + start - tails[column].size):
                    steps.setdefault(column, step)
                tails[column] = times[-BLOCK // 2 :]
        done += max(map(len, block))
        check_size(done)
    return samples, steps
