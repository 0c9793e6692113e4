"""Where a family of lines comes from."""

from collections.abc import Mapping

import numpy as np

from bearinglab.data.bearing import FAULTS
from bearinglab.diagnosis.lines import SUPPLY_DRIFT, SUPPLY_RATES, Lines, is_multiple
from bearinglab.diagnosis.speed import SPEED_ERROR, Shaft

Orders = Mapping[str, float]

LOCKED = 0.003  # a family this close to a multiple of the shaft's rate keeps step with the shaft
LAG = 0.05  # the most that the cage of a lightly loaded bearing falls behind
GEOMETRY_ERROR = 0.015  # from rounded diameters, and a contact angle that changes with the load
NEIGHBOURS = np.array([-2, -1, 1, 2])  # the sidebands that are high enough to count on
SIDEBAND_DROP = np.log(20)  # a defect that leaves the load zone has higher sidebands than this


def source_of(rate: float, lines: Lines, shaft: Shaft, orders: Orders) -> tuple[str, float]:
    """What causes a family at ``rate`` Hz, and that source's own rate."""
    if shaft.confirmed and is_multiple(rate, shaft.rate, LOCKED):
        return "shaft", rate
    # Magnetic pull peaks twice in a cycle of the supply, and a rectifier's ripple six times.
    hum = abs(rate / np.outer(SUPPLY_RATES, [1, 2, 6]) - 1) <= SUPPLY_DRIFT
    if hum.any() and not shaft.smears_hum:
        return "supply", rate
    if abs(rate / shaft.rate / orders["cage"] - 1) < LAG:
        return "cage", rate
    error = GEOMETRY_ERROR if shaft.confirmed else SPEED_ERROR
    # A ball's two impacts in a spin differ, so its family may start at the BSF itself.
    for impacts in (rate, 2 * rate):
        if "ball" in faults_at(impacts / shaft.rate, orders, error):
            own, by_cage, by_shaft = (
                _sidebands(lines, impacts, step)
                for step in (0, cage_of(impacts, orders), shaft.rate)
            )
            if by_cage > max(by_shaft, own - SIDEBAND_DROP, 1):
                return "ball", impacts
    exact = faults_at(rate / shaft.rate, orders)
    fits = {
        "outer": True,
        "inner": "inner" in exact,  # at another speed, its sidebands would have revealed that
        "ball": shaft.confirmed and exact == ["ball"] and _sidebands(lines, rate, shaft.rate) < 1,
    }
    return next(filter(fits.get, faults_at(rate / shaft.rate, orders, error)), "unknown"), rate


def faults_at(order: float, orders: Orders, error: float = GEOMETRY_ERROR) -> list[str]:
    """The faults that could repeat at this order, the nearest first."""
    reaches = {fault: reach(fault, orders, error) for fault in FAULTS if fault in orders}
    possible = [fault for fault, (low, high) in reaches.items() if low < order < high]
    return sorted(possible, key=lambda fault: abs(order / orders[fault] - 1))


def reach(fault: str, orders: Orders, error: float = GEOMETRY_ERROR) -> tuple[float, float]:
    """A fault's lowest and highest order. A lagging cage raises the BPFI and lowers the others."""
    slipped = 1 + LAG * orders["outer"] / orders["inner"] if fault == "inner" else 1 - LAG
    return orders[fault] * min(1 - error, slipped), orders[fault] * max(1 + error, slipped)


def cage_of(rate: float, orders: Orders) -> float:
    """The cage's rate that goes with a ball's ``rate``, both having slipped alike."""
    return rate * orders["cage"] / orders["ball"]


def _sidebands(lines: Lines, rate: float, step: float) -> float:
    """The mean vote for two pairs of lines, ``step`` Hz apart, round the first two harmonics."""
    places = np.add.outer([rate, 2 * rate], step * NEIGHBOURS)
    return float(lines.votes(places, LAG / 10).mean())
