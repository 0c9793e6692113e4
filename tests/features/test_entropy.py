import tracemalloc

import antropy
import EntropyHub
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from scipy import stats

import bearinglab as bl
from bearinglab.features import template_entropy

NOISE = np.random.default_rng(0).normal(size=600)
pytestmark = pytest.mark.filterwarnings("ignore:Too few points")


def coarse(x, n_scales):
    return [x[: x.size // s * s].reshape(-1, s).mean(axis=1) for s in range(1, n_scales + 1)]


@pytest.mark.parametrize(("order", "bits"), [(2, 0.918), (3, 1.522)])
def test_worked_example(order, bits):
    nats = bl.mpe([4, 7, 9, 10, 6, 11, 3], order=order, n_scales=1, normalize=False)
    assert nats[0] / np.log(2) == pytest.approx(bits, abs=5e-4)


@given(
    order=st.integers(2, 9),
    delay=st.integers(1, 3),
    step=st.sampled_from([1e-9, 0.1, 0.7]),
    offset=st.sampled_from([0, 9.81]),
)
def test_mpe_of_digitised_samples_equals_an_exact_count(order, delay, step, offset):
    counts, expected = np.round(NOISE / step).astype(int), []
    for scale in range(1, 21):
        sums = counts[: counts.size // scale * scale].reshape(-1, scale).sum(axis=1)
        windows = sliding_window_view(sums, (order - 1) * delay + 1)[:, ::delay]
        patterns = np.unique(windows.argsort(kind="stable"), axis=0, return_counts=True)[1]
        expected.append(stats.entropy(patterns))
    found = bl.mpe(step * counts + offset, order=order, delay=delay, n_scales=20, normalize=False)
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_of_equal_samples_the_earlier_ranks_lower():
    assert bl.mpe([1, 1, 2, 2, 2, 3, 3], n_scales=1) == 0
    assert bl.mpe([3, 3, 2, 2, 2, 1, 1], n_scales=1) > 0.5


@pytest.mark.parametrize("order", [1, 2, 3])
def test_mse_agrees_with_antropy(order):
    expected = [antropy.sample_entropy(y, order, 0.3 * NOISE.std()) for y in coarse(NOISE, 5)]
    np.testing.assert_allclose(
        bl.mse(NOISE, order=order, n_scales=5, tolerance=0.3), expected, atol=1e-9
    )


@pytest.mark.parametrize("order", [1, 2, 3])
def test_mfe_agrees_with_entropyhub(order):
    r = ((0.15 * NOISE.std()) ** 2, 2)
    expected = [EntropyHub.FuzzEn(y, m=order, r=r)[0][-1] for y in coarse(NOISE, 5)]
    np.testing.assert_allclose(bl.mfe(NOISE, order=order, n_scales=5), expected, atol=1e-9)


def test_no_match_gives_the_largest_measurable_sample_entropy():
    assert bl.mse(NOISE[:12], n_scales=1, tolerance=1e-6) == pytest.approx(np.log(45))


@pytest.mark.parametrize("entropy", [bl.mpe, bl.mse, bl.mfe])
def test_unit_offset_and_constants(entropy):
    np.testing.assert_allclose(entropy(1e-6 * NOISE + 1e-4), entropy(NOISE), atol=1e-9)
    np.testing.assert_allclose(entropy(np.full(200, 0.1)), 0, atol=1e-12)


@pytest.mark.parametrize("entropy", [bl.mpe, bl.mse, bl.mfe])
def test_too_few_points_are_refused_or_reported(entropy, recwarn):
    with pytest.raises(ValueError, match="largest usable scale is 6"):
        entropy(NOISE[:64])
    entropy(np.resize(NOISE, 2048))
    assert not recwarn
    with pytest.warns(UserWarning, match="Too few points .* from scale [16] on"):
        entropy(NOISE, order=4)


@pytest.mark.parametrize("entropy", [bl.mse, bl.mfe])
def test_template_entropies_are_batched_small_and_limited(entropy, monkeypatch):
    whole = entropy(NOISE)
    monkeypatch.setattr(template_entropy, "_PAIRS_A_CALL", 20_000)
    monkeypatch.setattr(template_entropy, "_PAIRS_A_BLOCK", 1000)
    np.testing.assert_allclose(entropy(NOISE), whole)
    tracemalloc.start()
    entropy(np.tile(NOISE, 10), n_scales=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e6  # an n-by-n matrix of bytes would take 36 MB
    with pytest.raises(ValueError, match="cut it into windows"):
        entropy(np.zeros(1_500_001))


@pytest.mark.parametrize(("order", "delay"), [(2, 1), (3, 1), (3, 1500), (5, 3), (7, 1), (8, 2)])
def test_mpe_agrees_with_antropy_across_a_long_signals_pieces(order, delay):
    x = np.random.default_rng(0).normal(size=16_387)
    expected = [antropy.perm_entropy(y, order, delay, normalize=True) for y in coarse(x, 3)]
    np.testing.assert_allclose(bl.mpe(x, order=order, delay=delay, n_scales=3), expected, atol=1e-9)


def test_too_many_scales_for_a_high_order_are_refused():
    with pytest.warns(UserWarning), pytest.raises(ValueError, match="n_scales, at order 9"):
        bl.mpe(np.arange(10_000), order=9, n_scales=1000)
