"""The shaft's true rate, measured from its harmonics."""

from typing import NamedTuple

import numpy as np

from bearinglab._checks import Array
from bearinglab.diagnosis.envelopes import Envelopes, plain_heights
from bearinglab.diagnosis.lines import SUPPLY_DRIFT, SUPPLY_RATES, Lines, is_multiple

SPEED_ERROR = 0.1  # a nameplate's speed may be 8% off
FAR = 1.42  # covers a 50 Hz speed given for a 60 Hz one, but no half or double of the shaft's rate
SHAFT_SPREAD = 0.001  # the shaft's harmonics keep step with it
RATE_STEP = SHAFT_SPREAD / 2  # between the logarithms of the rates that are tried
RACE_ERROR = 0.02  # ordinary slip moves an inner race's line by less than this
COMB_TEETH = 10
PLAIN_NOISE, BEST_NOISE = 8.0, 3.0  # heights that noise reaches in one bin of a few hundred
CONFIRMING = 7.0  # the score of four harmonics that stand 40 times above the noise
RIVAL = 0.6  # a cage's or a fault's lines imitate a shaft at up to this share of the true score


class Shaft(NamedTuple):
    """What is known of the shaft's speed."""

    rate: float  # Hz
    confirmed: bool  # by the signal
    far: bool = False  # from the given speed
    smears_hum: bool = False  # it was tracked over so wide a range that no hum is left as a line


def find_shaft(x: Array, fs: float, spectra: Envelopes, given: float, bpfi: float) -> Shaft:
    """The rate near the ``given`` one whose multiples best fit the plain and envelope spectra.

    ``bpfi`` is the inner race's order.
    """
    rates = given * np.exp(np.arange(-np.log(FAR), np.log(FAR), RATE_STEP))
    heights, step = plain_heights(x, fs=fs, shaft=given, orders=FAR * (COMB_TEETH + 1))
    plain = _clear_lines(heights, step, PLAIN_NOISE)
    envelope = _clear_lines(spectra.best, spectra.step, BEST_NOISE)
    scores = _comb_scores([plain, envelope], rates) + _sideband_scores(envelope, rates, bpfi)
    if scores.max() <= CONFIRMING:
        return Shaft(given, False)
    near = np.where(abs(rates / given - 1) <= SPEED_ERROR, scores, -np.inf).argmax()
    far = bool(scores[near] <= max(CONFIRMING, RIVAL * scores.max()))
    rate = rates[scores.argmax() if far else near]
    # A fault's sidebands can pull the envelope's lines aside. The plain spectrum is finer, so it
    # has the last word if it can confirm the shaft alone.
    close = rates[abs(rates - rate) < 2 * spectra.step]
    alone = _comb_scores([plain], close)
    return Shaft(float(close[alone.argmax()] if alone.max() > CONFIRMING else rate), True, far)


def _comb_scores(spectra: list[Lines], rates: Array) -> Array:
    """How well the multiples of each of the ``rates`` in Hz meet the lines."""
    orders = np.arange(1, COMB_TEETH + 1)
    # On a logarithmic axis a multiple is a shift, so one table of votes serves them all.
    places = np.exp(np.arange(np.log(rates[0]), np.log(rates[-1] * (COMB_TEETH + 1)), RATE_STEP))
    table = sum(lines.votes(places, SHAFT_SPREAD) for lines in spectra)
    shifted = np.lib.stride_tricks.sliding_window_view(table, rates.size)

    def votes(multiples: np.ndarray) -> Array:
        total = shifted[np.rint(np.log(multiples) / RATE_STEP).astype(int)]
        return total / np.sqrt(multiples[:, None])  # a shaft's first harmonics are its surest

    on = votes(orders)
    # A fault near k times the rate supplies every k-th multiple, so those count by half.
    one_family = np.max([on[k - 1 :: k].sum(axis=0) for k in orders[1:]], axis=0)
    # Lines halfway or at thirds show that the rate is twice or three times a slower one.
    half, third, two_thirds = (votes(orders + part).sum(axis=0) for part in (1 / 2, 1 / 3, 2 / 3))
    return on.sum(axis=0) - one_family / 2 - np.maximum(half, np.minimum(third, two_thirds))


def _sideband_scores(envelope: Lines, rates: Array, bpfi: float) -> Array:
    """A damaged inner race shows the shaft's rate too, as a pair of sidebands round its line."""
    centres = envelope.frequencies[np.argsort(envelope.heights)[-10:], None]
    pair = np.minimum(*(envelope.votes(centres + side, SHAFT_SPREAD) for side in (-rates, rates)))
    return 2 * np.max(pair * (abs(centres / rates / bpfi - 1) < RACE_ERROR), axis=0)


def _clear_lines(heights: Array, step: float, noise: float) -> Lines:
    """What rises above the ``noise``, without the supply's hum."""
    lines = Lines.of(heights, step)
    hum = [is_multiple(lines.frequencies, rate, SUPPLY_DRIFT / 2) for rate in SUPPLY_RATES]
    kept = ~np.any(hum, axis=0)
    return Lines(lines.frequencies[kept], np.maximum(lines.heights[kept] / noise, 1), step)
