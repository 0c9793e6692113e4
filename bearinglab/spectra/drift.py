"""The course of the shaft's speed, from the vibration alone."""

import numpy as np
from scipy import fft, ndimage

from bearinglab._checks import Array, ArrayLike, as_positive, as_signal
from bearinglab.spectra.whitening import flattened

PER_TURN, TOP_ORDER = 64, 28  # samples in a turn, and the highest order that is followed
FRAME, FEWEST_TURNS = 16, 24  # turns in a frame of the spectrogram, and in a record
STEP, REACH = 0.002, 80  # a step of the logarithmic axis, and the most that a frame may move
ORDERS = TOP_ORDER * np.exp(STEP * np.arange(-1750, 0))
STIFFNESS = 4e-4  # the correlation that a move of one step between frames must earn
# Sliding must raise the frames' mean correlation by more than the cage's slip or noise can.
GAIN, CHANCE = 1.15, 0.7  # noise gains up to 0.5 / sqrt(turns)


def speed_from_vibration(x: ArrayLike, *, fs: float, rpm: float) -> Array:
    """The speed in rpm at each sample of ``x``, of shape (n,), for a drift of up to about 15%.

    On a logarithmic frequency axis a change of speed slides every line by the same distance. So
    the frames of a spectrogram of ``x`` and its envelopes are slid until they agree. No line
    need be the shaft's own, and so only the course is measured: its mean is the ``rpm`` given.
    It is flat if the frames agree no better for it than noise would, and under 24 turns.

    Examples
    --------
    >>> rec = bl.simulate(faults={"outer": 1}, rpm=[1700, 1800], duration=5)
    >>> bl.speed_from_vibration(rec.signal, fs=rec.fs, rpm=1750)[[0, -1]].round(-2)
    array([1700., 1800.])
    """
    x, fs, rpm = as_signal(x), as_positive(fs, "fs"), as_positive(rpm, "rpm")
    turns = x.size / fs * rpm / 60
    if not FEWEST_TURNS <= turns <= x.size / 8 or np.ptp(x) == 0:
        return np.full(x.size, rpm)
    views = _views(x, turns)
    hop = PER_TURN * int(np.clip(turns / 12, 3, FRAME / 2))  # a short record gets short frames
    knots = np.linspace(0, 1, round(turns * PER_TURN / hop) + 1)
    time = np.linspace(0, 1, hop * (knots.size - 1))
    course, agreements = np.zeros(knots.size), []  # the logarithm of the speed at the knots
    for reach in (REACH, REACH // 4, REACH // 4):  # each pass sharpens the lines for the next
        angle = np.cumsum(np.exp(np.interp(time, knots, course)))
        places = np.interp(time * np.ptp(angle) + angle[0], angle, time)
        frames = _spectrogram(views, places, hop)
        agreements.append((np.sum(frames.sum(axis=0) ** 2) / len(frames) - 1) / (len(frames) - 1))
        luck = CHANCE / np.sqrt(turns) if len(agreements) == 3 else 0  # asked of the last pass only
        if len(agreements) > 1 and agreements[-1] < GAIN * agreements[0] + luck:
            return np.full(x.size, rpm)
        shifts = _shifts(frames, reach, placed=frames * (reach < REACH))  # none at first
        shifts = np.pad(shifts, 1, "reflect", reflect_type="odd")
        course += STEP * np.interp(knots, np.r_[places[::hop], 1], shifts)
        course[1:-1] = np.convolve(course, [0.1, 0.8, 0.1], "valid")
    pace = np.interp(np.linspace(0, 1, x.size), knots, np.exp(course))
    return pace * (rpm / pace.mean())


def _views(x: Array, turns: float) -> np.ndarray:
    """The low orders of the signal and of the squared envelopes of three bands, one a row."""
    size = fft.next_fast_len(x.size, real=True)
    lines = fft.rfft(((x - x.mean()) / np.ptp(x)).astype(np.float32), size)
    per_order = turns * size / x.size
    top, width = int(TOP_ORDER * per_order), int(2 * per_order)
    bands = flattened(lines, width, ceiling=4)[: lines.size // 3 * 3].reshape(3, -1)
    envelopes = abs(fft.ifft(bands, fft.next_fast_len(max(bands.shape[1], top) + top, True))) ** 2
    rows = np.vstack([np.pad(lines[:top], (0, top))[:top], fft.rfft(envelopes)[:, :top]])
    rows[:, : width // 4] = 0
    # A fixed tone such as mains hum fills one bin and is cut down. A moving line fills many.
    rows = flattened(rows, width, ceiling=2 * max(turns / FRAME, 4) ** 0.5)
    length = fft.next_fast_len(4 * top, real=True)
    return fft.irfft(rows, length)[:, : round(length * x.size / size)]


def _spectrogram(views: np.ndarray, places: Array, hop: int) -> np.ndarray:
    """The lines at ``ORDERS`` in each frame of the views, which are read at ``places`` (0 to 1)."""
    tracked = _read(views, places * (views.shape[1] - 2))
    pieces = np.lib.stride_tricks.sliding_window_view(tracked, 2 * hop, axis=1)[:, ::hop]
    power = abs(fft.rfft(pieces * np.hanning(2 * hop).astype(np.float32), 4 * hop)) ** 2
    heights = np.log1p(power / (power.mean(axis=(1, 2), keepdims=True) + 1e-30)).sum(axis=0)
    heights -= ndimage.uniform_filter1d(heights, 32)  # a broad hump is a resonance, and stays put
    # The logarithmic axis widens the low lines, and the root takes back the weight that they gain.
    frames = _read(heights, ORDERS * 4 * hop / PER_TURN) * np.sqrt(ORDERS, dtype=np.float32)
    return _unit(frames)


def _shifts(frames: np.ndarray, reach: int, placed: np.ndarray) -> Array:
    """The steps by which each frame in turn lies above the sum of the others ``placed`` so far."""
    steps, shifts, others = np.arange(-reach, reach + 1), np.zeros(len(frames)), placed.sum(axis=0)
    for i, frame in enumerate(np.pad(frames, ((0, 0), (reach, reach)))):
        others -= placed[i]
        match = np.correlate(frame, _unit(others)) - STIFFNESS * (steps - shifts[i - 1]) ** 2
        best = match[1:-1].argmax() + 1
        below, at, above = match[best - 1 : best + 2]  # a parabola's vertex lies between steps
        shifts[i] = steps[best] + (above - below) / (abs(at - below) + abs(at - above) + 1e-9) / 2
        others += frame[best : best + others.size]
    return shifts


def _read(rows: np.ndarray, places: Array) -> np.ndarray:
    left = places.astype(int)
    share = (places - left).astype(np.float32)
    return rows.take(left, axis=1) * (1 - share) + rows.take(left + 1, axis=1) * share


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.sqrt(np.vecdot(rows, rows))[..., None] + 1e-30)
