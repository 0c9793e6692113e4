"""A physical simulator of the vibration of a rolling bearing."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import fft, special

from bearinglab._checks import Array, ArrayLike, Seed, as_choice, as_count, as_positive, as_signal
from bearinglab.data.bearing import FAULTS, Bearing, as_bearing
from bearinglab.data.machine import Machine
from bearinglab.data.recording import Recording

MAX_SAMPLES = 50_000_000
MARGIN = 0.25  # seconds simulated before and after, so that the ends are like the middle
JOINT_CORNER = 2000.0  # Hz
# The anti-aliasing filter is a Kaiser-windowed sinc: flat to 0.41 fs, 90 dB down from 0.5 fs.
CUTOFF, HALF_TAPS, KAISER_BETA = 0.455, 32, 9.0

_Blows = tuple[Array, Array]  # their times and strengths


class _Motion(NamedTuple):
    """The angles of the shaft and the cage, in revolutions, at each of ``times``."""

    times: Array
    shaft: Array
    cage: Array


def simulate(
    *,
    faults: Mapping[str, float] | None = None,
    bearing: Bearing | None = None,
    rpm: ArrayLike = 1772.0,
    fs: float = 12_000,
    duration: float = 2.0,
    machine: Machine | None = None,
    noise: float = 0.05,
    distance: float = 0.0,
    slip: float = 0.01,
    specimen: int | None = None,
    channel: str = "vibration",
    rng: Seed = 0,
) -> Recording:
    """Simulate an accelerometer on a machine, at a steady or changing speed. The signal is in g.

    A defect is struck whenever the geometry brings it into contact, and each blow rings the
    machine's resonances. Its strength follows the load on the ball (Stribeck's distribution) and
    scatters by 10%. An outer-race defect lies at the centre of the load zone. An inner-race defect
    passes through the zone once in a turn of the shaft, and a ball once in a turn of the cage.
    A ball also tumbles, so its defect comes and goes, and its blows on the inner race reach the
    sensor at 0.7 of those on the outer. Blows fall between samples and pass an anti-aliasing
    filter, so a resonance above ``fs / 2`` is absent, as it is from a real recording.

    Parameters
    ----------
    faults
        The severity of each of ``"inner"``, ``"outer"`` and ``"ball"``; by default none.
        Severity is the amplitude in g at which a fully loaded blow starts a resonance of gain 1,
        at any speed. A spark-eroded pit gives blows of the order of 1 g.
    bearing, machine
        The geometry (by default a 6205) and all that surrounds it (by default ``Machine()``).
        Neither depends on ``rng``.
    rpm
        The shaft's speed, or several speeds spread evenly from the first sample to the last:
        ``[900, 1800]`` is a run-up. Resonances, hum and whine stay put. The result has the mean.
    fs, duration
        Sampling rate in Hz, and seconds. At most 50 million samples are made.
    noise
        RMS of the Gaussian background, of the order of a small healthy motor's. Half its power is
        white, and half is the roughness of rolling, which rings the resonances too.
    distance
        Bolted joints between the bearing and the sensor: 0 on the housing, 2 for a weak, distant
        sensor on the frame. A joint is a spring, taken as a first-order low-pass filter at 2 kHz.
        It weakens the bearing's blows, while the rest of the machine stays as loud.
    slip
        The balls slide a little, typically by 1%. The time between two balls scatters by this
        fraction, and the cage lags by up to the same fraction on average, which lowers the outer
        and ball rates and raises the inner. From 0 to 0.1.
    specimen
        Fixes what belongs to one physical bearing: its cage's lag, the width of its load zone, and
        how strongly each defect excites each resonance (a scatter of 30%). Repeat the number to
        record one bearing twice. By default ``rng`` draws a new bearing.
    channel
        ``"vibration"``, or ``"tacho"`` for the same run's tachometer: a 5 V pulse in each turn.
    rng
        Seed for the noise, the slip, the starting angles and the strength of each blow.

    Examples
    --------
    >>> rec = bl.simulate(faults={"outer": 1.0}, rpm=1797, slip=0)
    >>> frequencies, amplitudes = bl.envelope_spectrum(rec.signal, fs=rec.fs)
    >>> print(frequencies[amplitudes.argmax()], round(rec.bearing.frequencies(1797)["outer"], 1))
    107.5 107.4
    """
    if not isinstance(faults, Mapping | None):
        raise TypeError(f"faults must map names to severities, as {{'inner': 1}}, not {faults!r}.")
    severities = {
        as_choice(fault, "A fault", FAULTS): as_positive(level, "A severity", allow_zero=True)
        for fault, level in (faults or {}).items()
    }
    bearing = Bearing.named(6205) if bearing is None else as_bearing(bearing)
    machine = Machine() if machine is None else machine
    if not isinstance(machine, Machine):
        raise TypeError(f"machine must be a Machine, such as Machine(hum=0.1), not {machine!r}.")
    if severities.get("ball") and "ball" not in bearing.orders:
        raise ValueError("A ball fault needs the bearing's ball order; give ball= to from_orders.")
    speeds, fs = as_signal(np.atleast_1d(rpm), name="rpm", min_length=1), as_positive(fs, "fs")
    as_positive(speeds.min(), "rpm")
    noise = as_positive(noise, "noise", allow_zero=True)
    distance = as_positive(distance, "distance", allow_zero=True)
    if as_positive(slip, "slip", allow_zero=True) > 0.1:
        raise ValueError(f"slip is a fraction from 0 to 0.1, but is {slip}; write 1% as 0.01.")
    n = round(as_positive(duration, "duration") * fs)
    if n < 2 or max(n, fs * MARGIN) > MAX_SAMPLES:
        raise ValueError(f"duration times fs must be 2 to {MAX_SAMPLES:,} samples, but is {n:,}.")
    fastest = max(machine.knock_rate, *bearing.frequencies(speeds.max()).values())
    if fastest > fs / 2:
        raise ValueError(f"fs ({fs:g} Hz) must be over twice the rate of blows ({fastest:g} Hz).")

    # Each source has its own stream, so adding a fault leaves the rest of the signal as it was.
    seeds = np.random.default_rng(rng).integers(2**32, size=7).tolist()
    specimen = seeds[0] if specimen is None else as_count(specimen, "specimen", minimum=0)
    traits = np.random.default_rng(specimen)
    motion_rng, noise_rng, stray_rng, *fault_rngs = map(np.random.default_rng, seeds[1:])
    lag = slip * traits.random()
    load_zone = traits.uniform(0.5, 1)  # from no clearance (half the ring) to light preload (all)
    weights = traits.lognormal(0, 0.3, (len(FAULTS), len(machine.resonances)))

    lead = int(MARGIN * fs)
    size = fft.next_fast_len(n + 2 * lead, real=True)
    frequencies = fft.rfftfreq(size, 1 / fs)
    # The shaft and the balls keep a clock of their own, on which they turn at the mean speed.
    speeds = np.interp(np.linspace(0, speeds.size - 1, n), np.arange(speeds.size), speeds)
    rpm = float(speeds[0] + np.mean(speeds - speeds[0]))
    time, ahead = np.arange(n) / fs, np.cumsum(speeds / rpm - 1) / fs
    motion = _motion(bearing, rpm, duration, slip, lag, motion_rng)
    start = np.interp(0, motion.times, motion.shaft) * 60 / rpm  # since the shaft's angle was zero
    clock = time + start + ahead
    motion = motion._replace(times=motion.times - np.interp(motion.times, time + ahead, ahead))
    even = machine.response(frequencies, np.ones(len(machine.resonances)))

    ringing = np.abs(even) ** 2  # half of the noise is white, and half has this shape
    shape = np.sqrt((1 + ringing / ringing.mean()) / 2)
    spectrum = noise * (fft.rfft(noise_rng.standard_normal(size)) * shape)
    if machine.looseness or machine.knocks:
        spectrum += even * _sampled(_stray_blows(machine, motion, stray_rng), fs, lead, size)
    for fault, weight, fault_rng in zip(FAULTS, weights, fault_rngs, strict=True):
        if severities.get(fault):
            blows = _fault_blows(fault, bearing, motion, load_zone, fault_rng)
            path = machine.response(frequencies, weight)
            path /= (1 + 1j * frequencies / JOINT_CORNER) ** distance
            spectrum += severities[fault] * path * _sampled(blows, fs, lead, size)
    signal = fft.irfft(spectrum, size)[lead : lead + n]

    turning = machine.lines(rpm)[0] != machine.lines(2 * rpm)[0]
    for frequency, amplitude, turns in zip(*machine.lines(rpm), turning, strict=True):
        phase = 2 * np.pi * frequency * (clock if turns else time + start) + np.angle(amplitude)
        passed = frequency * (speeds / rpm if turns else 1) < CUTOFF * fs
        signal += abs(amplitude) * passed * np.cos(phase)
    if as_choice(channel, "channel", ("vibration", "tacho")) == "tacho":
        signal = 5 * special.expit(200 * (np.cos(2 * np.pi * clock * rpm / 60) - 0.98))

    condition = " + ".join(fault for fault in FAULTS if severities.get(fault)) or "healthy"
    return Recording(
        signal,
        fs=fs,
        rpm=rpm,
        bearing=bearing,
        name=f"simulated {condition}",
        specimen=f"simulated bearing {specimen}",
        notes=("This recording is simulated.",),
    )


def _motion(
    bearing: Bearing, rpm: float, duration: float, slip: float, lag: float, rng: np.random.Generator
) -> _Motion:
    """Step the cage one ball at a time. Nothing pulls it back into step, so its errors add up."""
    interval = 1 / (bearing.frequencies(rpm)["outer"] * (1 - lag))
    shaft_start, cage_start = rng.random(2)
    count = int((1 + 3 * slip) * (duration + 2 * MARGIN) / interval) + 3
    steps = interval * (1 + slip * rng.standard_normal(count).clip(-3, 3))
    times = np.cumsum(steps) - steps[0] - MARGIN
    cage = cage_start + np.arange(count) / _balls(bearing)
    return _Motion(times, shaft_start + times * rpm / 60, cage)


def _balls(bearing: Bearing) -> float:
    return round(bearing.orders["inner"] + bearing.orders["outer"], 9)


def _crossings(times: Array, count: Array) -> Array:
    """The times at which a rising ``count`` passes each whole number."""
    return np.interp(np.arange(np.ceil(count[0]), count[-1]), count, times)


def _fault_blows(
    fault: str, bearing: Bearing, motion: _Motion, load_zone: float, rng: np.random.Generator
) -> _Blows:
    balls, orders = _balls(bearing), bearing.orders
    # What counts the contacts, and the defect's angle from the centre of the load zone.
    contacts, angle = {
        "outer": (balls * motion.cage, np.zeros_like(motion.cage)),
        "inner": (balls * (motion.shaft - motion.cage), motion.shaft),
        "ball": (orders.get("ball", 0) / (orders["outer"] / balls) * motion.cage, motion.cage),
    }[fault]
    times = _crossings(motion.times, contacts)
    turns = np.interp(times, motion.times, angle)
    load = np.maximum(1 - (1 - np.cos(2 * np.pi * turns)) / (2 * load_zone), 0) ** 1.5
    strengths = load * rng.lognormal(0, 0.1, times.size)
    if fault == "ball":
        strengths[::2] *= 0.7
        tumbles = np.arange(angle[0], angle[-1] + 4, 4)  # a new spin axis every four cage turns
        strengths *= np.interp(turns, tumbles, rng.uniform(0.2, 1, tumbles.size))
    return times, strengths


def _stray_blows(machine: Machine, motion: _Motion, rng: np.random.Generator) -> _Blows:
    start, stop = motion.times[[0, -1]]
    knocks = rng.uniform(start, stop, rng.poisson(machine.knock_rate * (stop - start)))
    turns = _crossings(motion.times, motion.shaft)
    strengths = [
        machine.knocks * rng.lognormal(0, 0.5, knocks.size),
        machine.looseness * rng.lognormal(0, 0.1, turns.size),
    ]
    return np.concatenate([knocks, turns]), np.concatenate(strengths)


def _sampled(blows: _Blows, fs: float, lead: int, size: int) -> np.ndarray:
    """The spectrum of the blows as the anti-aliasing filter passes them, time 0 being ``lead``."""
    times, strengths = blows
    positions = times * fs + lead
    inside = (positions >= HALF_TAPS) & (positions < size - HALF_TAPS)
    positions, strengths = positions[inside], strengths[inside]
    train = np.zeros(size)
    for tap in range(1 - HALF_TAPS, HALF_TAPS + 1):
        samples = positions.astype(int) + tap
        offsets = samples - positions
        taper = special.i0(KAISER_BETA * np.sqrt(1 - (offsets / HALF_TAPS) ** 2))
        np.add.at(train, samples, strengths * taper * np.sinc(2 * CUTOFF * offsets))
    return fft.rfft(train) * (2 * CUTOFF * fs / special.i0(KAISER_BETA))
