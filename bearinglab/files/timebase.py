"""The rate and speed that a file states, and the step and gaps of its time column."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bearinglab.files.contents import Column, Unreadable

LOWEST, HIGHEST = 300, 1e6  # Hz. Outside these, a number with no unit is likely in another.
_WRAPS = (60, 256, 1e3, 3600, 2**16, 86_400, 1e6, 1e9, 2**32)  # where clocks and counters restart
_SECONDS = {"s|secs?|seconds?|sekunden": 1, "ms|msecs?|millis(?:econds?)?": 1e-3}
_SECONDS |= {"[uµμ\ufffd]s(?:ecs?)?|micros(?:econds?)?": 1e-6, "ns|nanos(?:econds?)?": 1e-9}
_SECONDS |= {"min|minutes?": 60, "h|hrs?|hours?": 3600, "d|days?": 86_400}
_TIME_UNIT = "|".join(_SECONDS)
TIME = re.compile(
    r"(?i)(?:.*\.)?(?:elapsed|rel(?:ative)?|date|unix|epoch)?[\W_]*"
    r"(?:(?-i:t)|T(?=[ _]?[(\[/]m?s)|time[ _]?(?:stamp)?s?|zeit|temps|tiempo|tempo|elapsed)"
    rf"(?: in)?[\W_]*(?:(?:{_TIME_UNIT})\W*|[(\[]\w+[)\]])?"
)
_RATE_UNIT = "k?hz|k?(?:sa?|samples)/s(?:ec)?|k?sps"
_UNIT = f"{_RATE_UNIT}|rpm|{_TIME_UNIT}"
# A whole statement, such as "Sample rate (kHz): 25.6", with nothing else in its cell or clause.
# "FS" in capitals needs its "Hz", as it also stands for full scale.
STATEMENT = re.compile(
    rf"""(?ix) (?: ^\W* | [,;|\t]\s* | (?<=[\dz])\s+(?=\w+\s?[:=]) )
    (?: (?P<rate> sampl(?:e|es|ing)[ -]?(?:rate|freq(?:uency)?|per\ second) | sampled\ at
                | abtast(?:rate|frequenz) )
      | (?P<short> (?!(?-i:FS)\W+\d++(?![.\d]{{3}}|\W*k?hz)) f\ ?s | sr | srate | sfreq )
      | (?P<step> sampl(?:e|ing)[ -]?(?:interval|period|time) | dt | delta\ ?[tx] | wf\ increment )
      | (?P<speed> (?:shaft|motor|running|rotation(?:al)?|x\d+)?\ ?(?:speed|rpm) ) )
    (?:\ in)? [ (\[]* (?P<before>{_UNIT})? [)\]]? [\s:=,;|]++
    (?P<number> \d++ (?:[.,]\d++)?+ ) (?P<power> e[-+]?\d+ )?+
    [\s,;|(\[]* (?P<after>{_UNIT})? [)\]]? \s* (?= $ | (?<=[,;|\t]) | [,;|\t] | \w+\s?[:=] )"""
)


class Rate(NamedTuple):
    hertz: float
    source: str
    doubt: float = 0.0  # the fraction by which rounding may have moved it
    sure: bool = True  # if not, it can confirm another rate but not stand alone
    units: tuple[float, ...] = (1,)  # the seconds in each unit that its source may be in

    def agrees(self, hertz: float, doubt: float = 0.0) -> bool:
        return any(abs(self.hertz / u / hertz - 1) <= 1e-3 + self.doubt + doubt for u in self.units)


def time_unit(text: str) -> float | None:
    """The seconds in the unit that ends ``Time [ms]`` or ``time_s``."""
    ending = re.search(rf"(?i)(?:^|time|stamp|[\W_])({_TIME_UNIT})\W*$", text)
    return ending and next(s for u, s in _SECONDS.items() if re.fullmatch(u, ending[1], re.I))


def settle(
    fs: float | None, facts: list[tuple[str, str]], steps: dict[Column, tuple[float, float]]
) -> tuple[float, float | None, dict[str, str]]:
    """The rate, the speed and their origins, from the caller, the facts and the clocks' steps."""
    stated = [found for fact in facts for found in _stated(*fact)]
    rates = [found for found in stated if isinstance(found, Rate)]
    speeds = dict(found for found in stated if not isinstance(found, Rate))
    rpm = next(iter(speeds)) if len(speeds) == 1 else None
    origins = {"rpm": f"from {speeds[rpm]}"} if rpm else {}
    for clock, (step, doubt) in steps.items():
        source = f"the time column {clock.name!r}".removesuffix(" ''")
        if unit := 1 if clock.is_timestamp else time_unit(clock.name):
            rates.append(Rate(1 / step / unit, source, doubt, doubt < 0.01))
        elif step < 0.999 or (step > 1.001 and TIME.fullmatch(clock.name)):  # else it counts rows
            sure = LOWEST <= 1 / step <= HIGHEST and not re.search(r"[(\[]\D", clock.name)
            rates.append(Rate(1 / step, source, doubt, sure, (*_SECONDS.values(),)))
    rates.sort(key=lambda rate: (not rate.sure, rate.doubt))
    listed = " and ".join(dict.fromkeys(f"{rate.hertz:.6g} Hz by {rate.source}" for rate in rates))
    if fs and rates and not any(rate.agrees(fs) for rate in rates):
        raise Unreadable(f"its sampling rate is {listed}, not the given {fs:g} Hz.")
    if fs:
        return fs, rpm, origins | {"fs": "given"}
    if not rates or not rates[0].sure:
        why = f": {listed} holds only if the step is exact and in seconds" if rates else ""
        raise Unreadable(f"it does not say its sampling rate{why}. Give fs, in Hz.")
    hertz, source, doubt, *_ = rates[0]
    if not all(rate.agrees(hertz, doubt) for rate in rates):
        raise Unreadable(f"its sampling rate is {listed}. Give fs, to say which is right.")
    hertz = round(hertz) if abs(round(hertz) / hertz - 1) <= doubt + 1e-6 else hertz
    within = f", to within {doubt:.1%}" if 1e-3 < doubt <= 0.01 else ""
    return float(hertz), rpm, origins | {"fs": f"from {source}{within}"}


def _stated(text: str, source: str) -> Iterator[Rate | tuple[float, str]]:
    """The rates, and the speeds in rpm, under labels that can mean nothing else."""
    for match in STATEMENT.finditer(re.sub("[\"']", "", text).replace("_", " ")):
        digits, unit = match["number"], (match["after"] or match["before"] or "").lower()
        value = float(digits.replace(",", ".") + (match["power"] or ""))
        grouped = re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits + (match["power"] or ""))
        if match["speed"]:
            if (unit or match["speed"].lower()).endswith("rpm") and value and not grouped:
                yield value, source
        elif match["step"] and value and (time_unit(unit) or not unit):
            hertz, figures = 1 / value / (time_unit(unit) or 1), int(re.sub(r"\D", "", digits))
            # One figure is an exact step. Two, as in 0.000020, may be a recorder's rounding.
            if unit or LOWEST <= hertz <= HIGHEST:
                yield Rate(hertz, source, min(0.5 / figures, 0.05), not 10 <= figures < 50)
        elif (match["rate"] or match["short"]) and re.fullmatch(_RATE_UNIT, unit or "hz"):
            hertz = value * (1000 if unit.startswith("k") or (grouped and value < 100) else 1)
            if hertz >= LOWEST or (hertz and unit and match["rate"]):  # a low "fs" is the shaft's
                yield Rate(hertz, source)


def steady_step(column: Column, times: np.ndarray, offset: int) -> tuple[float, float] | None:
    """The step of some times and its doubt, after checking for gaps. None if too coarse to tell.

    Printed times are rounded, often so far that they repeat, so single steps say little. The
    middle of each run of equal times is compared with a straight line instead. Rounding averages
    out along that line, while a lost sample shifts all that follow.
    """
    if (times[1:] < times[:-1]).any() and (wraps := [w for w in _WRAPS if w >= times.max()]):
        times = np.unwrap(times, period=wraps[0])
    steps = np.diff(times := times - times[0])
    starts, rows = np.flatnonzero(steps) + 1, np.arange(times.size)
    if starts.size < steps.size:  # the first and last runs may be incomplete
        rows, times = (starts[:-1] + starts[1:] - 1) / 2, times[starts[:-1]]
    if rows.size < 2:
        return None
    centred = rows - rows.mean()
    step = centred @ times / (centred @ centred)
    lag = times / step - centred  # in samples
    jumps, span = np.abs(np.diff(lag)), min(max(rows.size // 8, 1), 256)
    sums = np.cumsum(np.r_[0, lag - lag.mean()])
    shifts = np.abs(sums[2 * span :] - 2 * sums[span:-span] + sums[: -2 * span]) / span
    jitter = np.quantile(jumps, 0.9, method="lower")
    slack = np.ptp(np.diff(rows))  # a run's middle moves where the printed precision changes
    if steps.min() < 0:
        row = np.argmax(steps < 0) + 1
    elif jumps.max() > max(0.95, 4 * jitter) + slack:
        row = rows[jumps.argmax() + 1]
    elif shifts.max() > 0.6 + 2 * jitter / np.sqrt(span) + slack / span:
        row = rows[shifts.argmax() + span]
    else:
        return float(step), float(np.ptp(lag) / np.ptp(rows))
    raise Unreadable(
        "its time or index column jumps or goes backwards at or near "
        f"{column.place(offset + int(row))}. Keep one unbroken stretch."
    )
