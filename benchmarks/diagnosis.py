"""The diagnosis and its commands, against release 0.1.0 and against pandas' reading alone.

Each side runs in a process of its own, with default threads, and is timed by the wall clock.
The release is taken from the git history.
"""

import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.io import savemat
from timing import COMMAND, ROOT, Row, python

import bearinglab as bl

RELEASE = "1ac25cb"
READ = """import sys, pandas
for path in sys.argv[1:]: pandas.read_csv(path, sep="\\t", header=None)"""
DIAGNOSE = """import sys, timeit, numpy as np, bearinglab as bl
for path in sys.argv[1:]:
    x, fs, rpm = np.load(path).values()
    job = lambda: bl.diagnose(x, fs=float(fs), rpm=float(rpm), bearing=bl.Bearing.named(6205))
    print(min(timeit.repeat(job, number=1, repeat=5)))"""


def wall_clock(
    job: str, ours: Callable, peer: str, theirs: Callable, target: float, rounds: int
) -> Row:
    best = [np.inf, np.inf]
    for side, run in [*enumerate([ours, theirs])] * rounds:
        started = time.perf_counter()
        run()
        best[side] = min(best[side], 1000 * (time.perf_counter() - started))
    return Row(job, best[0], peer, best[1], target, "whole processes")


def calls(folder: Path, seconds: int, fs: int, recordings: Sequence[bl.Recording]) -> Row:
    """A record is read as if it had this rate and repeated to this length."""
    paths = [folder / f"{number}.npz" for number in range(len(recordings))]
    for path, rec in zip(paths, recordings, strict=True):
        np.savez(path, np.resize(rec.signal, seconds * fs), fs, rec.rpm * fs / rec.fs)
    printed = (python(DIAGNOSE, *paths, folder=side) for side in (ROOT, folder))
    ours, theirs = (np.array(times.split(), float) for times in printed)
    job, ratios = f"bl.diagnose, {seconds} s at {fs / 1000:g} kHz", (theirs / ours).tolist()
    return Row(job, 1000 * ours.mean(), "0.1.0", 1000 * theirs.mean(), 3, "own rules", ratios)


def rows() -> Iterator[Row]:
    drive_end = bl.cwru.catalogue().loc[bl.cwru.book_records()].query("fault_end != 'FE'").index
    cwru = [bl.cwru.load(record) for record in drive_end]
    hit = [bl.datasets.load("hit", record) for record in bl.datasets.catalogue("hit").index[::4]]
    with TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.check_output(["git", "archive", RELEASE, "bearinglab"], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        yield calls(folder, 3, 12_000, cwru[::4])
        yield calls(folder, 20, 25_600, hit)
        yield calls(
            folder, 10, 48_000, [bl.cwru.load(record, fs=None) for record in (97, 109, 174)]
        )

        files = [folder / f"{number}.mat" for number in range(100)]
        for number, file in enumerate(files):
            rec = cwru[number % len(cwru)]
            savemat(file, {"x": rec.signal, "fs": rec.fs, "rpm": rec.rpm})
        report = ["--report", folder / "report.html", "--overwrite"]
        command = [COMMAND, "diagnose", *files, "--bearing", 6205, *report]
        ours, theirs = (partial(python, *command, folder=side) for side in (ROOT, folder))
        yield wall_clock("diagnose --report, 100 files", ours, "0.1.0", theirs, 4, rounds=2)

        files = [bl.datasets.fetch("ims", record) for record in bl.datasets.catalogue("ims").index]
        machine = ["--fs", 20_480, "--rpm", 2000, "--bpfi", 8.908, "--bpfo", 7.092]
        ours = partial(python, COMMAND, "trend", files[0].parent, *machine, *report)
        theirs = partial(python, READ, *files)
        job = f"trend --report, {len(files)} IMS files"
        yield wall_clock(job, ours, "pandas, only reading", theirs, 1 / 3, rounds=5)
