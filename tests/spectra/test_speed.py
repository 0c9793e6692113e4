"""The speed from a tachometer or from the vibration, and order tracking."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import signal

import bearinglab as bl

FS, N = 12_000, 60_000
U = np.linspace(0, 1, N)
RUN_UP = 900 + 900 * U
DRIFTS = {"ramp": 0.95 + 0.1 * U, "swing": 1 + 0.05 * np.sin(2 * np.pi * U + 1)}


def turns_of(rpm):
    return (np.cumsum(rpm) - rpm / 2) / 60 / FS


def pulse_train(rpm, per_turn=1, duty=0.1):
    return 1.0 * ((turns_of(rpm) * per_turn + 0.5) % 1 < duty)


def assert_follows(measured, rpm, *, rtol=0.02, turns=0.01):
    np.testing.assert_allclose(measured, rpm, rtol=rtol)
    assert np.ptp((turns_of(measured) - turns_of(rpm))[2500:-2500]) < turns


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("per_turn", "duty"), [(1, 0.005), (1, 0.5), (4, 0.1), (60, 0.5)])
def test_a_noisy_tachometer_of_either_polarity_gives_the_speed(sign, per_turn, duty):
    pulses = pulse_train(RUN_UP, per_turn, duty) + np.random.default_rng(0).normal(7, 0.08, N)
    assert_follows(bl.speed_from_tacho(sign * pulses, fs=FS, pulses_per_turn=per_turn), RUN_UP)


@given(missed=st.integers(4, 108), extra=st.floats(4, 108), spike=st.sampled_from([1, 50]))
@example(missed=4, extra=4.375, spike=1)
def test_a_missed_and_a_doubled_pulse_do_no_harm(missed, extra, spike):
    pulses, turns = pulse_train(RUN_UP, duty=0.01), turns_of(RUN_UP)
    pulses[turns.astype(int) == missed] = 0
    pulses[np.searchsorted(turns, extra)] = spike
    # A false pulse just ahead of a true one cannot be told from it, and costs that much angle.
    assert_follows(bl.speed_from_tacho(pulses, fs=FS), RUN_UP, rtol=0.05, turns=0.08)


@pytest.mark.parametrize(
    ("missed", "false", "fewest"), [(0.1, 0.1, 40), (0.2, 0, 40), (0.3, 0, 10)]
)
def test_many_bad_pulses_give_the_right_speed_or_an_error(missed, false, fewest):
    answers = []
    turn, phase = np.divmod(turns_of(RUN_UP) + 0.5, 1)
    for rng in map(np.random.default_rng, range(50)):
        chances, places = rng.random((2, 200))[:, turn.astype(int)], rng.uniform(0.2, 0.85, 200)
        strays = (abs(phase - places[turn.astype(int)]) < 0.04) & (chances[1] < false)
        with suppress(ValueError):
            pulses = (phase < 0.1) & (chances[0] > missed) | strays
            answers.append(bl.speed_from_tacho(pulses, fs=FS))
    assert len(answers) >= fewest
    np.testing.assert_allclose(answers / RUN_UP, 1, rtol=0.08)


@pytest.mark.parametrize("share", [0.3, 1])
def test_a_contact_that_often_bounces_is_counted_once(share):
    turns = turns_of(RUN_UP) + 0.5
    bounces = (np.random.default_rng(0).random(200) < share)[turns.astype(int)]
    pulses = (turns % 1 < 0.01) | (abs(turns % 1 - 0.03) < 0.005) & bounces
    assert_follows(bl.speed_from_tacho(pulses, fs=FS), RUN_UP)


def test_a_wheel_with_uneven_teeth_and_one_missing_gives_a_smooth_speed():
    teeth = 36 * turns_of(RUN_UP) + 0.1 * np.sin(2 * np.pi * turns_of(RUN_UP))
    pulses = np.sin(2 * np.pi * teeth) * (teeth % 36 > 1)
    assert_follows(bl.speed_from_tacho(pulses, fs=FS, pulses_per_turn=36), RUN_UP)


@pytest.mark.parametrize(
    ("pulses", "cause"),
    [
        (np.zeros(N), "no regular train"),
        (np.random.default_rng(0).standard_normal(N), "no regular train"),
        (pulse_train(RUN_UP) * ((U < 0.5) | (turns_of(RUN_UP) % 2 < 1)), "no regular train"),
        (pulse_train(RUN_UP)[:2000], "five turns"),
        (pulse_train(RUN_UP) * (abs(U - 0.5) > 0.1), r"from 1\.\d+ to 3\.\d+ s"),
        (pulse_train(RUN_UP) * (U < 0.8), "to 5 s"),
    ],
)
def test_what_is_no_tachometer_is_refused(pulses, cause):
    with pytest.raises(ValueError, match=cause):
        bl.speed_from_tacho(pulses, fs=FS)


@pytest.mark.parametrize("order", [0.4, 5.4, 160])
def test_an_order_becomes_the_sine_that_a_steady_shaft_would_give(order):
    turns = turns_of(RUN_UP)
    tracked = bl.order_track(np.cos(2 * np.pi * order * turns), fs=FS, rpm=RUN_UP)
    steady = np.cos(2 * np.pi * order * (turns[0] + np.arange(N) / FS * 1350 / 60))
    assert (tracked.fs, tracked.rpm) == (FS, pytest.approx(1350))
    np.testing.assert_allclose(tracked.signal[200:-200], steady[200:-200], atol=0.01)


def test_an_order_too_high_for_the_result_vanishes_and_does_not_alias():
    # Order 300 is below 5.9 kHz in the first 30% of the run, and 6.75 kHz at the mean speed.
    x = np.cos(2 * np.pi * 300 * turns_of(RUN_UP)) * np.sin(np.pi * np.minimum(U / 0.3, 1)) ** 2
    assert abs(bl.order_track(x, fs=FS, rpm=RUN_UP).signal).max() < 1e-3


@given(n=st.integers(2, 3000))
def test_a_steady_speed_changes_nothing_and_any_length_is_kept(n):
    x = np.random.default_rng(n).standard_normal(n)
    np.testing.assert_array_equal(bl.order_track(x, fs=1, rpm=7).signal, x)
    assert bl.order_track(x, fs=1, rpm=np.linspace(1, 9, n)).signal.shape == (n,)


@pytest.mark.parametrize(
    ("rpm", "cause"),
    [([900, 1800], "each of 60000"), (1800 * U, "stands still"), (-RUN_UP, "above"), (0, "above")],
)
def test_bad_speeds_are_named(rpm, cause):
    with pytest.raises(ValueError, match=cause):
        bl.order_track(U, fs=FS, rpm=rpm)


def course_error(x, fs, rpm, pace):
    measured = bl.speed_from_vibration(x, fs=fs, rpm=rpm)
    assert measured.mean() == pytest.approx(rpm)
    return np.std(np.log(measured / pace))


@pytest.mark.parametrize("drift", DRIFTS)
@pytest.mark.parametrize(("fault", "error"), [("inner", 1.08), ("outer", 0.92)])
def test_fault_lines_alone_give_the_course_despite_mains_hum(drift, fault, error):
    machine, pace = bl.Machine(shaft=0, hum=0.2), DRIFTS[drift]
    rec = bl.simulate(faults={fault: 0.5}, rpm=1772 * pace, duration=5, machine=machine)
    assert course_error(rec.signal, FS, 1772 * error, pace) < 0.003


@pytest.mark.cwru
@pytest.mark.parametrize("drift", DRIFTS)
@pytest.mark.parametrize("record", [97, 105, 118, 130, 222])
def test_the_course_of_a_warped_real_record_is_found(record, drift):
    rec, pace = bl.cwru.load(record), DRIFTS[drift]
    fine = signal.resample_poly(rec.signal, 8, 1)
    warped = np.interp(8 * np.cumsum(pace), np.arange(fine.size), fine)
    assert course_error(warped, FS, rec.rpm, pace) < 0.001
    assert np.ptp(bl.speed_from_vibration(rec.signal, fs=FS, rpm=rec.rpm)) == 0


@given(n=st.integers(2, N), rpm=st.floats(100, 6000), tails=st.sampled_from([2, 100]))
def test_noise_is_never_sharpened_into_a_line(n, rpm, tails):
    x = np.random.default_rng(n).standard_t(tails, n)
    np.testing.assert_array_equal(bl.speed_from_vibration(x, fs=FS, rpm=rpm), np.full(n, rpm))


@pytest.mark.parametrize(
    "x",
    [np.ones(N), 1.0 * (U == 0), np.sin(4000 * U), np.arange(N) % 2, U, U > 0.5],
    ids=["constant", "click", "tone", "alternating", "ramp", "step"],
)
def test_a_signal_with_no_moving_line_has_a_flat_course(x):
    assert np.ptp(bl.speed_from_vibration(x, fs=FS, rpm=1800)) == 0
