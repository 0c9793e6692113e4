"""The trend of every sensor in a series of files, and what it comes to."""

from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from bearinglab._checks import as_positive
from bearinglab._parallel import parallel_map
from bearinglab.data.bearing import Bearing
from bearinglab.data.recording import Recording
from bearinglab.diagnosis.trend import Watch, damaged_part, indicators
from bearinglab.files.reader import read_channels

LAPSE = 10  # normal recordings in a row, after which a warning no longer counts as the first


def trend_of_files(
    paths: list[Path],
    *,
    channels: list[str] | None,
    fs: float | None,
    rpm: float | None,
    bearing: Bearing | None,
    baseline: int,
) -> pd.DataFrame:
    """Each sensor's :func:`trend`, with the ``number``, ``file`` and ``channel`` of each row."""
    rpm = None if rpm is None else as_positive(rpm, "rpm")

    def read(path: Path, wanted: list[str] | None) -> dict[str, Recording]:
        # A file's only signal may go by another name in each file, so it is known as "".
        found = read_channels(path, fs=fs, channels=None if wanted == [""] else wanted)
        names = wanted or [recording.channel if found[1:] else "" for recording in found]
        if len(set(names)) < len(found):
            raise ValueError(f"The signals of {path.name} cannot be told apart; give --channel.")
        return dict(zip(names, found, strict=True))

    def measure(path: Path, wanted: list[str] | None = channels) -> dict[str, dict] | str:
        try:
            return {name: indicators(recording) for name, recording in read(path, wanted).items()}
        except (OSError, ValueError) as error:
            return str(error)

    # Processes take a second to start, which only a long series repays.
    each = partial(parallel_map, threads=len(paths) <= 400)
    measured = list(each(measure, paths, label="Reading"))
    layouts = Counter(tuple(rows) for rows in measured if isinstance(rows, dict))
    if not layouts:
        raise ValueError(f"No file could be read. {measured[0]}")
    watches = {sensor: Watch(baseline) for sensor in layouts.most_common(1)[0][0]}
    due = defaultdict(list)
    for number, (path, rows) in enumerate(zip(paths, measured, strict=True)):
        for sensor, watch in watches.items():
            # One bad column fails the whole file, so each sensor then gets a reading of its own.
            own = rows if isinstance(rows, dict) and sensor in rows else measure(path, [sensor])
            row = own[sensor] if isinstance(own, dict) else {"name": path.name, "note": own}
            if watch.add(row) and bearing and (rpm or row["rpm"]):
                due[number].append(sensor)

    def name_parts(number: int) -> dict[str, str | None]:
        found = read(paths[number], due[number])
        return {sensor: damaged_part(found[sensor], rpm, bearing) for sensor in found}

    named = each(name_parts, list(due), label="Diagnosing" if due else "")
    for number, parts in zip(due, named, strict=True):
        for sensor, part in parts.items():
            watches[sensor].rows[number]["part"] = part
    files = [str(path) for path in paths]
    tables = {sensor: watch.table().assign(file=files) for sensor, watch in watches.items()}
    table = pd.concat(tables, names=["channel", "number"]).reset_index()
    table = table.sort_values("number", kind="stable", ignore_index=True)
    return table.join(_first_mover(table), on="number")


def _first_mover(table: pd.DataFrame) -> pd.DataFrame:
    """At each file, the sensor whose warning has stood longest, and the file where it began."""
    began: dict[str, tuple[int, float]] = {}
    calm: Counter[str] = Counter()
    leaders = {}
    for row in table.itertuples():
        if row.state in ("warning", "alarm"):
            began.setdefault(row.channel, (row.number, -row.rise))  # a tie goes to the larger rise
            calm[row.channel] = 0
        calm[row.channel] += row.state == "normal"
        if calm[row.channel] >= LAPSE:
            began.pop(row.channel, None)
        leader = min(began, key=began.__getitem__, default=None)
        leaders[row.number] = (None, None) if leader is None else (leader, began[leader][0])
    columns = ["moved_first", "moved_at"]
    return pd.DataFrame(leaders.values(), columns=columns).astype({"moved_at": "Int64"})


def findings(table: pd.DataFrame) -> tuple[str, list[dict[str, Any]]]:
    """One sentence on the machine, and each sensor's latest state with the facts behind it."""
    sensors = []
    for channel, rows in table.groupby("channel", sort=False):
        usable, lost = rows[rows.state != "unusable"], rows[rows.state == "unusable"]
        firsts = usable[usable.note != ""].drop_duplicates("state")
        facts = [(f"First {row.state}", _cite(row, row.note)) for row in firsts.itertuples()]
        if facts:
            unnamed = "not named (that takes a speed, a bearing and clear lines)"
            facts.append(("Part", next(iter(rows.part.mode()), unnamed)))
        for row in usable.tail(1).itertuples():
            rms = f"RMS {row.rms:.3g} (at first {usable.rms.iloc[0]:.3g})"
            facts.append(("Latest", _cite(row, f"{rms}, kurtosis {row.kurtosis:.1f}")))
        for row in lost.tail(1).itertuples():
            facts.append(("Unusable", f"{len(lost)} in all, the last being {_cite(row, row.note)}"))
        state = usable.state.iloc[-1] if len(usable) else "unusable"
        sensors.append({"title": _title(channel), "state": state, "facts": facts, "rows": rows})
    last = table.iloc[-1]
    if pd.notna(last.moved_at):
        name = sensors[0]["rows"].name.iloc[last.moved_at]
        headline = f"{_title(last.moved_first)} moved first, at file {last.moved_at} ({name})."
        return headline + " Others may only be hearing it." * (len(sensors) > 1), sensors
    if not table.state.eq("normal").any():
        return "Too few usable files to judge: they only fill the baseline (--baseline).", sensors
    return "No warning stands. Damage older than the baseline would not show.", sensors


def _cite(row: Any, fact: str) -> str:
    return f"file {row.number} ({row.name}): {fact}"


def _title(channel: str) -> str:
    return f"Channel {channel}" if channel else "The signal"
