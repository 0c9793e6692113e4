"""Times our function and its peers on the same inputs, in one run."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import bearinglab as bl

ROOT = Path(__file__).parents[1]
COMMAND = "import sys; from bearinglab.cli import main; sys.exit(main())"
MIN_TURN_SECONDS = 0.1
CWRU_RECORDS = {
    "CWRU drive end": (107, 132, 187, 171),
    "CWRU fan end": (272, 280, 284, 296),
    "CWRU healthy": (97, 98, 99, 100),
    "CWRU 48 kHz": (109, 174),
}
OTHER_SETS = ("hit", "uestc", "mfpt", "mfpt-field", "ims", "femto")


class Row(NamedTuple):
    """One line of the table. ``agreement`` shows that the work done is comparable."""

    job: str
    ours_ms: float
    peer: str
    peer_ms: float
    target: float | None
    agreement: str
    ratios: Sequence[float] = ()  # one for each input


def race(
    job: str,
    ours: Callable[[Any], Any],
    peers: Mapping[str, Callable[[Any], Any]],
    inputs: Sequence[Any],
    *,
    target: float | None = None,
    agreement: str = "",
    rounds: int = 3,
) -> Row:
    """Ours against the fastest peer: the mean over the inputs of each one's best processor time."""
    runners = {"ours": ours, **peers}
    best = {name: np.full(len(inputs), np.inf) for name in runners}
    # The runners take turns, so that a drifting clock speed slows them all alike.
    # The first round absorbs any compilation.
    for _ in range(rounds):
        for name, run in runners.items():
            # A quick runner repeats its turn, since the first pass finds the caches cold.
            turn_ends = time.process_time() + MIN_TURN_SECONDS
            while time.process_time() < turn_ends:
                for i, item in enumerate(inputs):
                    started = time.process_time()
                    run(item)
                    best[name][i] = min(best[name][i], 1000 * (time.process_time() - started))
    peer = min(peers, key=lambda name: best[name].mean())
    ratios = (best[peer] / best["ours"]).tolist()
    ours_ms, peer_ms = float(best["ours"].mean()), float(best[peer].mean())
    return Row(job, ours_ms, peer, peer_ms, target, agreement, ratios)


def python(code: str, *arguments: object, folder: Path = ROOT, **environment: str) -> str:
    """What the code prints in a new process, with the ``bearinglab`` of that folder."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    default_threads = {k: value for k, value in os.environ.items() if "NUM_THREADS" not in k}
    env = default_threads | environment
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, check=True)
    return done.stdout.decode()


@cache
def _recordings() -> list[list[Any]]:
    """For each of ten kinds of record, a few signals."""
    kinds = [
        [bl.cwru.load(record, fs=48_000 if "48" in kind else 12_000).signal for record in records]
        for kind, records in CWRU_RECORDS.items()
    ]
    for name in OTHER_SETS:
        records = bl.datasets.catalogue(name).index
        spread = records[np.linspace(0, len(records) - 1, 4).astype(int)]
        kinds.append([bl.datasets.load(name, record).signal for record in spread])
    return kinds


def real_windows(length: int, count: int) -> list[Any]:
    """Windows taken from each kind of record in turn. A record that is too short is repeated."""
    windows = []
    for i in range(count):
        turn, kind = divmod(i, len(_recordings()))
        signal = _recordings()[kind][turn % len(_recordings()[kind])]
        windows.append(np.resize(np.roll(signal, -turn * length), length))
    return windows
