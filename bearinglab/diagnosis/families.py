"""The families of equally spaced lines in the envelope spectrum."""

from dataclasses import dataclass

import numpy as np

from bearinglab._checks import Array, Mask
from bearinglab.data.bearing import FAULTS
from bearinglab.diagnosis.envelopes import Band, Envelopes
from bearinglab.diagnosis.lines import Lines
from bearinglab.diagnosis.sources import NEIGHBOURS, Orders, cage_of, reach, source_of
from bearinglab.diagnosis.speed import Shaft
from bearinglab.spectra.whitening import quick_median

RACES = ("inner", "outer")
HARMONICS = 4
SIDEBANDS = np.arange(-4, 5)
MAX_FAMILIES = 6  # three faults, the shaft, and two strangers
SLOWEST_ORDER = 0.25  # no cage turns more slowly
MAX_DIVISOR = 50  # more than a bearing has balls
SPREAD = 0.002  # slip scatters a bearing's lines by this fraction of their frequency
CLOSE = 0.3  # the closeness from which a line counts as lying on a place
SKIRT = 0.007  # a wandering speed spreads a line's foot over this fraction
ALIKE = 2.0  # neighbouring harmonics of brief impacts differ by less than a factor of 2
DEEP = 1.0  # lines as large as the envelope's mean: impacts that hold much of the band's power
HUMP_WIDTH = 0.07  # a tumbling ball's rate swings by this fraction
HUMP_HEIGHT = 3.0  # the median of many bins of noise never comes near this


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """One family of lines.

    Attributes
    ----------
    fault
        Its source: inner, outer, ball, cage, shaft, supply or unknown.
    frequency, order
        How often it repeats, in Hz and in events a turn.
    expected
        For a fault, its frequency by the geometry.
    band, width
        The band in Hz whose envelope shows it best, and the width of its lines as a fraction of
        their frequency, which is 0 unless they are the humps of a tumbling ball.
    fundamental, support
        Natural logarithms of height over the noise floor: of the first line, and the mean over
        four harmonics without the highest, since one line alone can be anything.
    depth
        The harmonics' amplitude (root sum of squares) over the mean of the squared envelope.
        Here and in the support, sidebands count too for a ball, and for a fault under a deeper one.
    significant
        Whether the family was strong enough for its part to be named.
    """

    fault: str
    frequency: float
    order: float
    expected: float | None
    band: Band
    width: float = 0.0
    fundamental: float = 0.0
    support: float = 0.0
    depth: float = 0.0
    significant: bool = False

    @property
    def strength(self) -> float:
        """The depth times the root of the support, since damage is both deep and certain."""
        return self.depth * self.support**0.5


def find_families(spectra: Envelopes, shaft: Shaft, orders: Orders) -> list[Evidence]:
    """Take the strongest family, find its source, strike out all that it explains, and repeat."""

    def family(
        fault: str, rate: float, votes: Array, heights: Array, columns: np.ndarray, width: float = 0
    ) -> Evidence:
        # Of the bands that show the lines about equally well, take the one where they are deepest.
        clarity = np.log(heights).mean(axis=1)
        depths = np.sqrt(((heights - 1).clip(min=0) * spectra.floor[:, columns]).sum(axis=1))
        row = np.where(clarity >= clarity.max() - np.log(ALIKE), depths, -1).argmax()
        return Evidence(
            fault=fault,
            frequency=float(rate),
            order=float(rate / shaft.rate),
            expected=orders[fault] * shaft.rate if fault in FAULTS else None,
            band=spectra.bands[row],
            width=width,
            fundamental=float(votes[0]),
            support=float(np.sort(votes)[-HARMONICS:-1].mean()),
            depth=float(depths[row]),
        )

    lines = Lines.of(spectra.best, spectra.step)
    families: list[Evidence] = []
    struck = lines.frequencies < SLOWEST_ORDER * shaft.rate
    # No family starts on a line that is dwarfed by one a shaft rate or two away: a sideband.
    beside = np.add.outer(shaft.rate * NEIGHBOURS, lines.frequencies)
    leading = ALIKE * lines.heights > np.interp(beside, spectra.frequencies, spectra.best).max(0)
    while len(families) < MAX_FAMILIES and (leading & ~struck).any():
        rate, votes, members = _strongest(lines, leading & ~struck, struck, shaft, orders)
        rate /= _divisor(lines, rate, float(quick_median(votes[:3])), shaft)
        source, rate = source_of(rate, lines, shaft, orders)
        # Sidebands count as well where they hold most of what can be seen: for a ball (unless they
        # were the only ground for calling it one), and under a deep fault that buries harmonics.
        buried = any(other.fault in FAULTS and other.depth > DEEP for other in families)
        if (source == "ball" and shaft.confirmed) or (source in ("inner", "ball") and buried):
            sides = _swell(source, rate, shaft, orders) * NEIGHBOURS
            which, closeness = lines.nearest(lines.frequencies[members, None] + sides, SPREAD)
            extra = np.setdiff1d(which[(closeness > CLOSE) & ~struck[which]], members)
            votes, members = np.r_[votes, np.log(lines.heights[extra])], np.r_[members, extra]
        columns = np.rint(lines.frequencies[members] / spectra.step).astype(int)
        families.append(family(source, rate, votes, spectra.heights[:, columns], columns))
        struck |= _is_explained(lines, source, rate, shaft, orders)
        struck[members] = True
    if "ball" in orders:
        rate = sum(reach("ball", orders)) / 2 * shaft.rate
        if humps := _humps(spectra, rate, shaft):
            families.append(family("ball", rate, *humps, HUMP_WIDTH))
    return sorted(families, key=lambda family: -family.strength)


def _strongest(
    lines: Lines, firsts: Mask, struck: Mask, shaft: Shaft, orders: Orders
) -> tuple[float, Array, np.ndarray]:
    """The rate in Hz whose harmonics meet the highest lines, their votes, and those lines."""
    starts = lines.frequencies[firsts][np.argsort(lines.heights[firsts])[-100:]]
    # A slow family's first line is placed too roughly to find its harmonics, so it may shift.
    rates = np.add.outer(starts, lines.step * np.linspace(-0.4, 0.4, 5)).ravel()
    which, closeness = lines.nearest(np.outer(rates, np.arange(1, 2 * HARMONICS + 1)), SPREAD)
    # A harmonic that an earlier family explains is no evidence either way, so the next stands in.
    shared = struck[which] & (closeness > CLOSE)
    used = np.argsort(shared, axis=1, kind="stable")[:, :HARMONICS]
    each = np.arange(rates.size)[:, None]
    which, closeness = which[each, used], closeness[each, used]
    votes = np.log(lines.heights[which]) * closeness * ~struck[which]
    # Between a family and its own sideband, the one that the geometry predicts wins a near tie.
    low, high = shaft.rate * np.transpose([reach(f, orders) for f in FAULTS if f in orders])
    predicted = ((low < starts[:, None]) & (starts[:, None] < high)).any(axis=1).repeat(5)
    best = (votes.sum(axis=1) + votes[:, 0] + HARMONICS * np.log(ALIKE) * predicted).argmax()
    harmonics, votes, which = used[best] + 1, votes[best], which[best]
    rate = (votes * harmonics) @ lines.frequencies[which] / (votes @ harmonics**2)  # least squares
    return float(rate), votes, which[votes > CLOSE * np.log(lines.heights[which])]


def _divisor(lines: Lines, rate: float, level: float, shaft: Shaft) -> int:
    """Into how many steps lines as high as a family's own divide the gaps between its harmonics."""
    divisors = 1 + np.arange(min(rate // (SLOWEST_ORDER * shaft.rate), MAX_DIVISOR))[:, None]
    steps = np.arange(3 * divisors.size)
    between = (steps % divisors > 0) & (steps < 3 * divisors)
    as_high = lines.votes(steps * rate / divisors, SPREAD) > max(level - np.log(ALIKE), 1)
    return int(divisors[2 * (as_high & between).sum(axis=1) > between.sum(axis=1)].max(initial=1))


def _is_explained(lines: Lines, source: str, rate: float, shaft: Shaft, orders: Orders) -> Mask:
    """Whether each line is one of a family's harmonics or sidebands, or the skirt of one."""
    frequencies, heights, _ = lines
    n_balls = orders["inner"] + orders["outer"]
    spacing = {"ball": rate / 2, "shaft": shaft.rate}.get(source, rate)
    swell = _swell(source, rate, shaft, orders)
    sides = swell * SIDEBANDS * (spacing > 1.5 * swell)
    if source in RACES:  # balls of unequal size add sidebands at the cage's rate
        outer = rate if source == "outer" else n_balls * shaft.rate - rate
        sides = np.r_[sides, outer / n_balls * NEIGHBOURS]
    centres = frequencies[:, None] - sides
    misses = abs(centres - (centres / spacing).round() * spacing).min(axis=1)
    own = misses < 2 * lines.leeway(frequencies, SPREAD)
    if source in RACES:
        # Sidebands that would fall below 0 Hz come back mirrored. One is the other race's line.
        steps = (frequencies + rate) / shaft.rate
        mirrored = abs(steps - steps.round()) * shaft.rate < lines.leeway(rate, SPREAD)
        own |= mirrored & (steps.round() != round(n_balls))
    own[0] = True
    nearest, _ = Lines(frequencies[own], heights[own], lines.step).nearest(frequencies, SPREAD)
    distances = (frequencies - frequencies[own][nearest]) / (SKIRT * frequencies + 1e-9)
    return own | (heights * (1 + distances**4) < heights[own][nearest])


def _swell(source: str, rate: float, shaft: Shaft, orders: Orders) -> float:
    """The spacing in Hz of a family's sidebands."""
    return cage_of(rate, orders) if source == "ball" else shaft.rate


def _humps(spectra: Envelopes, rate: float, shaft: Shaft) -> tuple[Array, Array, np.ndarray] | None:
    """A ball that tumbles gives humps in place of lines. Each counts as one line of equal power."""
    half = int(HUMP_WIDTH / 2 * rate / spectra.step)
    columns = np.rint(rate * np.arange(1, HARMONICS + 1) / spectra.step).astype(int)
    windows = np.add.outer(columns, np.arange(-half, half + 1)).clip(max=spectra.best.size - 1)
    # A median passes over sharp lines, provided that the window is several lines wide.
    levels = quick_median(spectra.best[windows])
    beside = np.add.outer(round(shaft.rate / spectra.step) * np.array([-1, 1]), windows[0])
    if half < 8 or levels[0] < HUMP_HEIGHT * quick_median(spectra.best[beside.ravel()]).clip(1):
        return None
    widths = 2 * half / 3  # a line under the taper is three points wide
    heights = 1 + widths * (quick_median(spectra.heights[:, windows]) - 1).clip(min=0)
    return np.log1p(widths * (levels - 1).clip(min=0)), heights, windows[:, half]
