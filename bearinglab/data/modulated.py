"""The simulated test signal of the RSGWPT paper: two amplitude-modulated tones in noise."""

import numpy as np

from bearinglab._checks import Seed, as_choice, as_positive
from bearinglab.data.recording import Recording

FS = 2048
MODULATION_OF_CARRIER = {100: 20, 300: 50}  # Hz


def am_signal(
    *, snr_db: float | None = 1, reference: str = "unit", duration: float = 1, rng: Seed = 0
) -> Recording:
    """Simulate Eq. 14 of the RSGWPT paper at 2,048 Hz, with white Gaussian noise.

    The signal is (1.5 + sin 2π20t) sin 2π100t + (1.5 + sin 2π50t) sin 2π300t, for ``duration``
    seconds, which the paper does not give. The noise is ``snr_db`` decibels below a ``reference``
    power, or absent for ``None``. ``"measured"`` is the signal's own power, 2.75, as the words
    mean. ``"unit"`` is 1, which gives less noise and fits the paper's Table 1.

    Examples
    --------
    >>> print(np.mean(bl.am_signal(snr_db=None).signal ** 2).round(6))
    2.75
    """
    as_choice(reference, "reference", ("unit", "measured"))
    n = round(as_positive(duration, "duration") * FS)
    if n < 2:
        raise ValueError(f"duration must be at least two samples, {2 / FS:g} s, but is {duration}.")
    phase = 2 * np.pi * np.arange(n) / FS
    x = np.zeros(n)
    for carrier, modulation in MODULATION_OF_CARRIER.items():
        x += (1.5 + np.sin(modulation * phase)) * np.sin(carrier * phase)
    if snr_db is not None:
        if not np.isfinite(snr_db):
            raise ValueError(f"snr_db must be finite, or None for no noise, but is {snr_db}.")
        power = 1 if reference == "unit" else np.mean(x**2)
        x += np.sqrt(power) * 10 ** (-snr_db / 20) * np.random.default_rng(rng).standard_normal(n)
    return Recording(x, fs=FS, name="simulated AM signal")
