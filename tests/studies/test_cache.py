import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

import bearinglab as bl
from bearinglab.decompose import fer
from bearinglab.studies import cache


@pytest.fixture
def counted(tmp_path, monkeypatch):
    monkeypatch.setenv("BEARINGLAB_CACHE", str(tmp_path))
    calls = []

    monkeypatch.setattr(cache, "_TRACKED", {*cache._TRACKED, __name__.partition(".")[0]})

    @cache.cached
    def double(x):
        calls.append(x)
        return 2 * x

    return double, calls


def test_a_result_is_reused_only_for_the_same_arguments(counted):
    double, calls = counted
    assert [double(1), double(1), double(2)] == [2, 2, 4]
    assert calls == [1, 2]


def test_a_constant_changed_in_a_module_far_away_is_noticed(counted, monkeypatch):
    double, calls = counted
    steps = [bl.FERReconstruction(fs=1, fault_frequencies=[0.1])]
    double(steps)
    with monkeypatch.context() as changed:
        changed.setattr(fer, "SLIP", 0.2)
        double(steps)
    double(steps)
    assert len(calls) == 2


def test_an_edited_file_never_leaves_a_stale_result(tmp_path):
    package = tmp_path / "bearinglab"
    shutil.copytree(Path(bl.__file__).parent, package, ignore=shutil.ignore_patterns("*.nb?"))
    (package / "far.py").write_text("def answer(): return 1")
    (package / "near.py").write_text(
        "from bearinglab.far import answer\nfrom bearinglab.studies.cache import cached\n"
        "@cached\ndef ask(): print('computed'); return answer()"
    )

    def session(code):
        command = [sys.executable, "-B", "-c", f"from bearinglab.near import ask; {code}"]
        environment = os.environ | {"BEARINGLAB_CACHE": "results"}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    edit = "open('bearinglab/far.py', 'w').write('def answer(): return 2')"
    assert session(f"print(ask()); {edit}; print(ask())") == ["computed", "1", "computed", "1"]
    assert session("print(ask())") == ["computed", "2"]
    assert session("print(ask())") == ["2"]
    assert session("import os; os.remove('bearinglab/far.py'); print(ask())") == ["computed", "2"]


def test_a_folder_that_cannot_be_written_means_no_cache(counted, tmp_path, monkeypatch):
    double, calls = counted
    (tmp_path / "file").touch()
    monkeypatch.setenv("BEARINGLAB_CACHE", str(tmp_path / "file" / "results"))
    assert [double(1), double(1)] == [2, 2]
    assert calls == [1, 1]


def test_a_damaged_entry_is_computed_again(counted, tmp_path):
    double, _ = counted
    double(np.arange(999))
    (entry,) = tmp_path.rglob("output.pkl")
    entry.write_bytes(entry.read_bytes()[:500])
    np.testing.assert_array_equal(double(np.arange(999)), 2 * np.arange(999))


def test_a_users_own_code_is_never_cached(counted):
    double, calls = counted
    ours, theirs = [bl.LSSVC()], [FunctionTransformer(pytest.approx)]
    for models in (ours, ours, theirs, theirs):
        double(models)
    assert calls == [ours, theirs, theirs]


def test_a_changed_constant_reaches_the_work_that_other_processes_would_do(tmp_path, monkeypatch):
    monkeypatch.setenv("BEARINGLAB_CACHE", str(tmp_path))
    rec = bl.simulate(faults={"inner": 1})
    case = bl.VMDExperiment.from_recordings({"inner": rec}, bearing=rec.bearing, rpm=rec.rpm)
    before = case.features()
    monkeypatch.setattr(fer, "SLIP", 0.2)
    in_this_process = Pipeline(case.feature_steps()).set_params(rebuild__n_jobs=1)
    expected = in_this_process.fit_transform(case.windows.signals)
    assert not np.allclose(expected, before)
    np.testing.assert_array_equal(case.features(), expected)
