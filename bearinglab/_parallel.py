"""Ordered parallel work through joblib, with a progress bar."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import ContextVar
from functools import partial
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import MultiprocessingBackend, ThreadingBackend, get_active_backend
from tqdm import tqdm

# Bars appear on a terminal only, so that notebooks store none. The commands always show them.
always_show_progress = ContextVar("always_show_progress", default=False)


def parallel_map(
    job: Callable, items: Any, *, n_jobs: int | None = -1, label: str = "", threads: bool = False
) -> Iterator[Any]:
    """Yield ``job(item)`` for each item, in order. A ``label`` asks for a progress bar.

    ``threads`` start at once, but gain only on work that releases the GIL, as the kernels do.
    An enclosing ``joblib.parallel_config`` overrides that choice: so a cluster takes over.
    """
    prefer = "threads" if threads else "processes"
    backend = get_active_backend(prefer)[0]
    with ExitStack() as stack:
        if n_jobs not in (None, 1) and isinstance(backend, ThreadingBackend):
            # joblib would poll its threads every 10 ms, which is a third of a window's EEMD.
            pool = ThreadPoolExecutor(effective_n_jobs(n_jobs))
            stack.callback(pool.shutdown, cancel_futures=True)
            results: Any = pool.map(job, items)
        else:
            # The "multiprocessing" backend can neither yield results nor send a closure.
            instead = "loky" if isinstance(backend, MultiprocessingBackend) else None
            run = Parallel(n_jobs=n_jobs, backend=instead, prefer=prefer, return_as="generator")
            # dask would store a bare array argument on one worker only, and lose it with that one.
            results = run(delayed(partial(job, item))() for item in items)
        hidden = False if always_show_progress.get() else None
        if label:
            results = tqdm(results, desc=label, total=len(items), disable=hidden, mininterval=1)
        yield from results
