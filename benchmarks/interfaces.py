"""Wall-clock times through the command, the pipeline and the notebook, which have no peer."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from timing import COMMAND, python, real_windows

import bearinglab as bl


def seconds(job: Callable[[], Any], rounds: int = 3) -> float:
    best = np.inf
    for _ in range(rounds):
        started = time.perf_counter()
        job()
        best = min(best, time.perf_counter() - started)
    return best


def compilation(name: str) -> float:
    code = f"""if True:
        import time, numpy as np, bearinglab as bl
        method, started = bl.{name}, time.perf_counter()
        method(np.sin(np.arange(2000.0) ** 1.1))
        print(time.perf_counter() - started)"""
    with tempfile.TemporaryDirectory() as empty:
        return float(python(code, NUMBA_CACHE_DIR=empty))


def rows() -> Iterator[tuple[str, str, str]]:
    """Each job, what was measured, and its budget."""
    for job, arguments, budget in [
        ("`import bearinglab`", ["import bearinglab"], "0.5 s"),
        ("`bearinglab --help`", [COMMAND, "--help"], "0.5 s"),
        ("`bearinglab diagnose --demo`", [COMMAND, "diagnose", "--demo"], "–"),
    ]:
        yield job, f"{seconds(partial(python, *arguments)):.2f} s", budget
    slowest, name = max((compilation(name), name) for name in ("vmd", "emd", "mpe", "mse", "mfe"))
    yield f"The slowest first call, which compiles: `bl.{name}`", f"{slowest:.1f} s", "5 s"

    windows = np.resize(real_windows(2048, 400), (10_000, 2048))
    rates = bl.Bearing.named(6205).fault_frequencies(1750)
    for count, n_jobs in [(1, 1), (1000, 1), (10_000, 1), (10_000, 2)]:
        pipeline = make_pipeline(
            bl.FERReconstruction(fs=12_000, fault_frequencies=rates, n_jobs=n_jobs),
            bl.MultiscaleEntropy(n_jobs=n_jobs),
        )
        taken = seconds(partial(pipeline.fit_transform, windows[:count]), rounds=2)
        yield (
            f"VMD-MPE pipeline, {count:,} × 2,048 samples, `n_jobs={n_jobs}`",
            f"{taken:.2g} s",
            "–",
        )

    for length in (3000, 12_000):
        ensemble = partial(bl.eemd, real_windows(length, 1)[0])
        one, two = (seconds(partial(ensemble, n_jobs=n_jobs), rounds=7) for n_jobs in (1, 2))
        job = f"EEMD of {length:,} samples ({one:.2f} s), two workers against one"
        yield job, f"{one / two:.2f} times", "1.7 times"
