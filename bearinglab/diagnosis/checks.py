"""What an analyst makes sure of before reading a spectrum."""

from typing import NamedTuple

import numpy as np

from bearinglab._checks import Array

MIN_REVOLUTIONS = 10  # fewer cannot separate lines a tenth of the shaft rate apart
ENOUGH_REVOLUTIONS = 30


class Problem(NamedTuple):
    """Something wrong with a recording. A ``fatal`` one rules out any verdict."""

    message: str
    fatal: bool


def find_problems(x: Array, *, fs: float, shaft: float, fastest: float) -> list[Problem]:
    """Look for a dead channel, clipping, too few revolutions and too low a sampling rate."""
    found = [_dead(x) or _clipped(x), _short(x.size / fs * shaft, shaft), _slow(fs, fastest)]
    return [problem for problem in found if problem]


def _dead(x: Array) -> Problem | None:
    remedy = "Check the sensor, its cable and the gain."
    levels = np.unique(x).size if np.unique(x[:100]).size <= 4 else x.size
    if levels <= 4 and levels < x.size / 2:
        values = "never changes" if levels == 1 else f"takes only {levels} values"
        return Problem(f"The channel is dead: it {values}. {remedy}", True)
    changes = np.flatnonzero(np.diff(x))
    runs = np.diff(changes, prepend=-1, append=x.size - 1)
    frozen = runs[runs >= 200].sum() / x.size
    if frozen > 0.01:
        return Problem(f"The channel is dead for {frozen:.0%} of the time. {remedy}", frozen > 0.25)
    return None


def _clipped(x: Array) -> Problem | None:
    # Clipped samples pile up at a limit, where an intact signal has fewer than just inside it.
    share, span = 0.0, np.ptp(x)
    for gap in (x.max() - x, x - x.min()):
        at_limit, near_limit = (np.count_nonzero(gap < part * span) for part in (1e-4, 0.02))
        if at_limit >= 5 and 4 * at_limit > near_limit:
            share += at_limit / x.size
    if not share:
        return None
    message = f"The signal is clipped: {100 * share:.2g}% of its samples sit at its limits."
    return Problem(f"{message} Record it again with a wider range.", share > 0.02)


def _short(revolutions: float, shaft: float) -> Problem | None:
    if round(revolutions, 1) >= ENOUGH_REVOLUTIONS:
        return None
    fatal = round(revolutions, 1) < MIN_REVOLUTIONS
    return Problem(
        f"The recording is short: {revolutions:.1f} revolutions are too few "
        f"{'for any verdict' if fatal else 'to find a weak fault'}. "
        f"Record at least {ENOUGH_REVOLUTIONS / shaft:.3g} s, and check that the speed of "
        f"{60 * shaft:.4g} is in rpm and not in Hz.",
        fatal,
    )


def _slow(fs: float, fastest: float) -> Problem | None:
    if fs >= 11 * fastest:  # an envelope reaches three eighths of fs
        return None
    return Problem(
        f"The sampling rate is too low: {fs:g} Hz cannot show four harmonics of "
        f"{fastest:.0f} Hz. Check fs and rpm, or record at 10 kHz or more.",
        fs < 6 * fastest,
    )
