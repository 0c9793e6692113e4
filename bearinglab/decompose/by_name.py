"""Every decomposition under the name that the transformers know it by."""

from bearinglab._checks import Array, ArrayLike, Seed, as_choice, as_count
from bearinglab.decompose.emd import eemd, emd
from bearinglab.decompose.screening import rsgwpt_eemd
from bearinglab.decompose.vmd import vmd
from bearinglab.decompose.wavelets import rsgwpt, wavelet_bands, wpt


def modes_by(
    x: ArrayLike,
    method: str,
    *,
    n_modes: int | None = None,
    alpha: float = 2000,
    level: int = 3,
    order: int = 8,
    n_trials: int = 200,
    rng: Seed = 0,
) -> Array:
    """The modes that ``method``, in either letter case, finds. It takes the options it needs."""
    count = 6 if n_modes is None else n_modes
    lifting = {"level": level, "predictor_order": order, "updater_order": order}
    methods = {
        # Many windows hold a few that converge slowly.
        "vmd": lambda: vmd(x, n_modes=count, alpha=alpha, max_iter=10_000),
        "emd": lambda: emd(x, max_modes=n_modes),
        "eemd": lambda: eemd(x, max_modes=n_modes, n_trials=n_trials, rng=rng),
        "wavelet": lambda: wavelet_bands(x, level=as_count(count, "n_modes", minimum=2) - 1),
        "wpt": lambda: wpt(x, level=level),
        "rsgwpt": lambda: rsgwpt(x, **lifting),
        "rsgwpt-eemd": lambda: rsgwpt_eemd(x, **lifting, n_trials=n_trials, rng=rng),
    }
    return methods[as_choice(str(method).lower(), "method", methods)]().modes
