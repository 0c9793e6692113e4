"""Screening by energy ratio, and RSGWPT-EEMD, which screens twice."""

import numpy as np

from bearinglab._checks import Array, ArrayLike, Indices, Seed, as_count, as_positive, as_signal
from bearinglab._summary import result_type
from bearinglab.decompose.decomposition import Decomposition
from bearinglab.decompose.emd import binary_unit, eemd, oscillates
from bearinglab.decompose.wavelets import rsgwpt


@result_type
class ScreenedDecomposition(Decomposition):
    """The result of :func:`rsgwpt_eemd`: lowest band first, and within a band fastest IMF first.

    For each mode, ``bands`` is the band that it came from, counted from 0, and ``ratios`` its
    energy ratio within that band (Eq. 13). ``band_ratios`` holds every band's ratio within the
    signal (Eq. 12), kept or not.
    """

    bands: Indices
    ratios: Array
    band_ratios: Array


def energy_ratios(x: ArrayLike, parts: ArrayLike) -> Array:
    """The share of the energy of ``x`` that is left when each part alone is taken away.

    This is ``sum((x - part)**2) / sum(x**2)``, Eq. 11 of the RSGWPT paper. **Lower means more
    important**: 0 is the whole signal, 1 explains none of it, and above 1 makes matters worse.
    ``parts`` has one part a row, like a decomposition's ``modes``. Returns one ratio a part, and
    1 for every part of a signal of zeros.

    Examples
    --------
    >>> bl.energy_ratios([3, 4], [[3, 0], [0, 4]])
    array([0.64, 0.36])
    """
    x, parts = as_signal(x), np.atleast_2d(as_signal(parts, name="parts", stacked=True))
    if parts.shape[1] != x.size:
        raise ValueError(f"parts must have shape (n_parts, {x.size}), but has {parts.shape}.")
    if not x.any():
        return np.ones(len(parts))
    unit = binary_unit(x)
    return np.array([np.sum(((x - part) / unit) ** 2) for part in parts]) / np.sum((x / unit) ** 2)


def rsgwpt_eemd(
    x: ArrayLike,
    *,
    level: int = 3,
    threshold: float = 0.99,
    n_trials: int = 200,
    noise: float = 0.25,
    predictor_order: int = 8,
    updater_order: int = 8,
    rng: Seed = 0,
    n_jobs: int | None = 1,
) -> ScreenedDecomposition:
    """Split a signal into bands, and each important band into IMFs (Fig. 2 of the RSGWPT paper).

    A band is kept if its :func:`energy_ratios` within the signal is below ``threshold``, and then
    an IMF if its ratio within its band is. Unlike the paper, we first set the signal's mean aside,
    since a sensor's offset would count as energy and screen out every band but the lowest.

    The paper's 0.99 keeps what explains over 1% of the energy. The other options are those of
    :func:`rsgwpt` and :func:`eemd`, with ``noise`` a share of each band's own deviation. Returns a
    :class:`ScreenedDecomposition`, whose ``residual`` is all that was screened out.

    Examples
    --------
    >>> t = np.arange(2048) / 2048
    >>> x = np.sin(2 * np.pi * 60 * t) + np.sin(2 * np.pi * 700 * t)
    >>> bl.rsgwpt_eemd(x, n_trials=10).band_ratios.round(1)  # bands are 128 Hz wide
    array([0.5, 1. , 1. , 1. , 1. , 0.5, 1. , 1. ])
    """
    x = as_signal(x)
    # Checked here as well, since eemd never sees them if no band is kept.
    as_count(n_trials, "n_trials")
    as_positive(noise, "noise", allow_zero=True)
    threshold = as_positive(threshold, "threshold")
    centred = x - x.mean()
    bands = rsgwpt(
        centred, level=level, predictor_order=predictor_order, updater_order=updater_order
    ).modes
    band_ratios = energy_ratios(centred, bands)
    seeds = np.random.default_rng(rng).integers(2**63, size=len(bands))
    modes, origins, ratios = [], [], []
    for band in np.flatnonzero((band_ratios < threshold) & oscillates(x)):
        imfs = eemd(bands[band], n_trials=n_trials, noise=noise, rng=seeds[band], n_jobs=n_jobs)
        for imf, ratio in zip(imfs.modes, energy_ratios(bands[band], imfs.modes), strict=True):
            if ratio < threshold:
                modes.append(imf.copy())  # a view would hold on to the IMFs that are dropped
                origins.append(band)
                ratios.append(ratio)
    kept = np.reshape(modes, (-1, x.size))
    return ScreenedDecomposition(
        kept, x - kept.sum(axis=0), np.array(origins, np.int64), np.array(ratios), band_ratios
    )
