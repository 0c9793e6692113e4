"""``bearinglab diagnose``"""

import argparse
import json
import sys
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from tqdm import tqdm

from bearinglab._parallel import always_show_progress, parallel_map
from bearinglab.commands import options
from bearinglab.data.bearing import Bearing
from bearinglab.data.recording import Recording
from bearinglab.data.simulator import simulate
from bearinglab.diagnosis.procedure import diagnose
from bearinglab.diagnosis.sensors import loudest
from bearinglab.files.reader import read_channels
from bearinglab.spectra.orders import speed_from_tacho

DEMO = "demo (a simulated inner-race fault)"
MANY_FILES = 8  # fewer are done before a second process has started


def run(arguments: argparse.Namespace) -> int:
    if bool(arguments.files) == arguments.demo:
        raise ValueError("Give either the files to diagnose or --demo.")
    bearing = options.given_bearing(arguments) or (Bearing.named(6205) if arguments.demo else None)
    if bearing is None:
        raise ValueError(f"Give the bearing: {options.BEARING_WAYS}.")
    if arguments.report:
        options.check_report(arguments.report, arguments.files, overwrite=arguments.overwrite)

    names, parts = arguments.files or [DEMO], []
    n_jobs, label = (-1, "Files") if len(names) >= MANY_FILES else (1, "")
    always_show_progress.set(True)
    work = partial(_diagnosed, bearing=bearing, arguments=arguments)
    for results in parallel_map(work, names, n_jobs=n_jobs, label=label):
        with tqdm.external_write_mode():  # lifts the progress bar out of the way
            for part in results:
                _print(part, as_json=arguments.json)
        parts += results
    if arguments.report:
        from bearinglab.show.report import page  # matplotlib is slow to load

        options.save_report(arguments.report, page(parts, bearing, arguments.bearing))
    return int(any(part["verdict"] is None for part in parts))


def _diagnosed(name: str, bearing: Bearing, arguments: argparse.Namespace) -> list[dict]:
    """The facts about each chosen channel of a file, or the error that stopped it."""
    try:
        recordings, measured = _recordings(name, bearing, arguments)
        speeds = [_speed(rec, measured, arguments.rpm) for rec in recordings]
        results = [
            diagnose(rec.signal, fs=rec.fs, rpm=rpm, bearing=bearing)
            for rec, (rpm, _, _) in zip(recordings, speeds, strict=True)
        ]
    except (OSError, ValueError, MemoryError) as error:
        message = str(error) or "There is not enough memory for this file."
        return [{"file": name, "verdict": None, "error": message}]
    parts, heard = [], loudest(recordings, results)
    for rec, result, (rpm, origin, doubts) in zip(recordings, results, speeds, strict=True):
        result = replace(result, warnings=(*doubts, *result.warnings))
        part = {"file": name, "channel": rec.channel, **result.to_dict(), "fs": rec.fs}
        part |= {"given_rpm": float(np.mean(rpm)), "duration": rec.duration, "_text": str(result)}
        part |= {"origins": rec.origins | {"rpm": origin}, "notes": rec.notes, "loudest": heard}
        if arguments.report:
            from bearinglab.show import page, report

            part["_picture"] = page.picture(partial(report.diagnosis, rec, result))
        parts.append(part)
    return parts


def _recordings(name: str, bearing: Bearing, arguments: argparse.Namespace) -> tuple[list, dict]:
    """The channels to diagnose, and any speed that a tachometer measured, under its origin."""
    if arguments.demo:
        fs, rpm = arguments.fs or 25_600, arguments.rpm or 1480
        rec = simulate(faults={"inner": 0.5}, bearing=bearing, rpm=rpm, fs=fs, duration=4)
        return [replace(rec, origins=dict.fromkeys(("channel", "fs", "rpm"), "simulated"))], {}
    channels = arguments.channel or [None]
    if arguments.tacho is None:
        return read_channels(name, fs=arguments.fs, channels=channels), {}
    tacho, *chosen = read_channels(name, fs=arguments.fs, channels=[arguments.tacho, *channels])
    course = speed_from_tacho(tacho.signal, fs=tacho.fs, pulses_per_turn=arguments.pulses_per_turn)
    return chosen, {f"from the tachometer {tacho.channel!r}": course}


def _speed(rec: Recording, measured: dict, given: float | None) -> tuple[Any, str, list[str]]:
    """The speed to start from, where it came from, and a warning for each that it overrides."""
    known = measured | {"given": given, rec.origins.get("rpm", "from the file"): rec.rpm}
    speeds = [(origin, rpm) for origin, rpm in known.items() if rpm is not None]
    if not speeds:
        raise ValueError("The file holds no shaft speed; give it with --rpm.")
    (origin, rpm), *others = speeds
    mean = np.mean(rpm)
    doubts = [
        f"The speed {source} is {other:g} rpm; the search began at {mean:.5g} rpm ({origin})."
        for source, other in others
        if abs(other - mean) > options.SAME_SPEED * mean
    ]
    return rpm, origin, doubts


def _print(part: dict[str, Any], *, as_json: bool) -> None:
    label = part["file"] if part["file"].isprintable() else ascii(part["file"])
    problems = [part["error"]] if "error" in part else part["warnings"] if as_json else []
    for problem in problems:
        print(f"bearinglab: {label}: {problem}", file=sys.stderr)
    if as_json:
        print(json.dumps({k: v for k, v in part.items() if not k.startswith("_")}), flush=True)
    elif "error" not in part:
        origins, channel = part["origins"], repr(part["channel"]) if part["channel"] else "unnamed"
        first, *rest = part["_text"].splitlines()
        inputs = (
            f"  Channel {channel} ({origins['channel']}), {part['fs']:g} Hz ({origins['fs']}), "
            f"{part['given_rpm']:g} rpm ({origins['rpm']})."
        )
        remarks = [f"  {sentence}" for sentence in (*part["loudest"], *part["notes"])]
        print(f"{label}: {first}", inputs, *rest, *remarks, sep="\n", flush=True)
