"""Each function at two lengths, with default threads and with one: python benchmarks/growth.py

Times are by the wall clock, so run it beside a busy process too, to see what waits for a thread.
"""

import timeit
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits
from timing import real_windows

import bearinglab as bl

FS, RPM, BEARING = 12_000, 1772, bl.Bearing.named(6205)
RATES = BEARING.fault_frequencies(RPM)
SHORT, LONG, PRIME = 20_000, 200_000, 200_003
JOBS: dict[str, Callable[[Any], Any]] = {
    "envelope_spectrum": partial(bl.envelope_spectrum, fs=FS, band=(2000, 4000)),
    "hilbert_spectrum": partial(bl.hilbert_spectrum, fs=FS),
    "prewhiten": bl.prewhiten,
    "kurtogram": partial(bl.kurtogram, fs=FS),
    "spectral_coherence": partial(bl.spectral_coherence, fs=FS),
    "order_track": lambda x: bl.order_track(x, fs=FS, rpm=np.linspace(900, 1800, x.size)),
    "speed_from_tacho": lambda x: bl.speed_from_tacho(np.arange(x.size) % 400 < 9, fs=FS),
    "speed_from_vibration": partial(bl.speed_from_vibration, fs=FS, rpm=RPM),
    "emd": bl.emd,
    "rsgwpt": bl.rsgwpt,
    "wpt": bl.wpt,
    "rsgwpt_eemd": partial(bl.rsgwpt_eemd, n_trials=2),
    "vmd": bl.vmd,
    "fer": lambda x: bl.fer(np.tile(x, (6, 1)), fs=FS, fault_frequencies=RATES),
    "mpe": bl.mpe,
    "SingularValues": lambda x: bl.SingularValues(method="rsgwpt").transform([x]),
    "LineHeights": lambda x: bl.LineHeights(fs=FS, rpm=RPM, bearing=BEARING).transform([x]),
    "diagnose": partial(bl.diagnose, fs=FS, rpm=RPM, bearing=BEARING),
    "trend": lambda x: bl.trend([bl.Recording(x, fs=FS)] * 20),
    "simulate": lambda x: bl.simulate(faults={"inner": 1}, duration=x.size / FS),
}


def milliseconds(job: Callable[[Any], Any], length: int) -> float:
    """The mean over five kinds of record of each one's median time."""
    calls = (partial(job, x) for x in real_windows(length, 10)[::2])
    return 1000 * np.mean([np.median(timeit.repeat(call, number=1, repeat=3)) for call in calls])


warnings.filterwarnings("ignore", "VMD had not converged")
print(f"| Function | {SHORT:,} samples (ms) | Ten times as long | And prime | Default threads |")
print("|---|--:|--:|--:|--:|")
for name, job in JOBS.items():
    short, long, prime = (milliseconds(job, length) for length in (SHORT, LONG, PRIME))
    with threadpool_limits(1):
        pinned = short / milliseconds(job, SHORT), long / milliseconds(job, LONG)
    ratios = f"{long / short:.0f}x | {prime / short:.0f}x | {max(pinned):.1f}x one thread's time"
    print(f"| {name} | {short:.3g} | {ratios} |", flush=True)
