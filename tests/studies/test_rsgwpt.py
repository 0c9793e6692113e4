from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import bearinglab as bl
from bearinglab.studies import rsgwpt_paper


def test_the_first_two_tables_need_no_data_and_list_every_imf(tmp_path, monkeypatch):
    monkeypatch.setenv("BEARINGLAB_DATA", str(tmp_path))
    one_seed = partial(rsgwpt_paper._ratios_by_imf, n_seeds=1)
    monkeypatch.setattr(rsgwpt_paper, "_ratios_by_imf", one_seed)
    cells = bl.reproduce("rsgwpt-table-1").cells + bl.reproduce("rsgwpt-table-2").cells
    ours = [cell.ours for cell in cells if cell.row == "RSGWPT-EEMD" and cell.ours is not None]
    np.testing.assert_allclose(ours, bl.rsgwpt_eemd(bl.am_signal().signal).ratios)


@pytest.mark.cwru
def test_the_data_sets_match_the_papers_counts():
    assert {cell.verdict for cell in bl.reproduce("rsgwpt-table-3").cells} == {"reproduced"}


@pytest.mark.cwru
def test_correcting_the_rate_changes_only_the_healthy_windows():
    published, corrected = (
        bl.rsgwpt_case("C", corrected=corrected, max_frequency=None).windows
        for corrected in (False, True)
    )
    np.testing.assert_array_equal(published.labels, corrected.labels)
    np.testing.assert_array_equal(published.signals[40:], corrected.signals[40:])
    native = bl.cwru.load(97, fs=None).signal
    np.testing.assert_array_equal(published.signals[:40].ravel(), native[:120_000])
    converted = [bl.cwru.load(record).signal[:60_000] for record in (97, 98)]
    np.testing.assert_array_equal(corrected.signals[:40].ravel(), np.concatenate(converted))


@pytest.mark.cwru
def test_shared_features_equal_the_transformers_in_any_order():
    case = bl.rsgwpt_case("A")
    case = replace(case, windows=case.windows[[150, 0, 77, 40, 151]])
    expected = bl.SingularValues(method="emd").transform(case.windows.signals)
    np.testing.assert_array_equal(case.features("EMD"), expected)
