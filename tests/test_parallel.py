import os
import threading

import joblib
import numpy as np
import pytest

import bearinglab as bl
from bearinglab._parallel import parallel_map


def test_threads_work_at_the_same_time_and_keep_the_order():
    second_is_done = threading.Event()

    def job(number):
        if number == 0:
            assert second_is_done.wait(timeout=30)
        second_is_done.set()
        return number

    assert list(parallel_map(job, range(5), n_jobs=2, threads=True)) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_workers_error_reaches_the_caller(n_jobs):
    with pytest.raises(ZeroDivisionError):
        list(parallel_map(lambda number: 1 / number, [2, 1, 0, 1], n_jobs=n_jobs, threads=True))


def test_a_chosen_backend_overrides_the_preference_for_threads():
    def process_ids():
        return set(parallel_map(lambda _: os.getpid(), range(4), n_jobs=2, threads=True))

    assert process_ids() == {os.getpid()}
    with joblib.parallel_config(backend="loky"):
        assert os.getpid() not in process_ids()


def test_the_multiprocessing_backend_gives_the_same_results():
    windows = np.random.default_rng(0).normal(size=(4, 600))

    def results():
        ensemble = bl.eemd(windows[0], n_trials=20, n_jobs=2)
        return ensemble.modes, bl.MultiscaleEntropy(n_jobs=2).transform(windows)

    expected = results()
    with joblib.parallel_config(backend="multiprocessing"):
        np.testing.assert_equal(results(), expected)
