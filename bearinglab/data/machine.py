"""The simulated machine round a bearing: how it rings, and what else shakes it."""

from dataclasses import dataclass

import numpy as np

from bearinglab._checks import Array, Seed, as_count, as_positive

SHAFT_HARMONICS = 12


@dataclass(frozen=True, kw_only=True)
class Machine:
    """Everything in a simulated recording that stays when the bearing is changed.

    Levels are in g. The defaults describe a small, well-balanced rig with no gearbox.

    Parameters
    ----------
    resonances
        One ``(frequency in Hz, damping ratio, gain)`` a mode. By the thin-ring formula, the outer
        ring of a 6205 bends at about 3.8 and 10.7 kHz. The heavier seat and housing ring lower,
        move less, and have the 3 to 5% damping that is usual in bolted metal.
    shaft
        RMS of the first twelve shaft harmonics, from unbalance and misalignment. The default is
        1 to 2 mm/s at 1,500 rpm, which is a machine in good order.
    tone, tone_frequency
        RMS and frequency in Hz of a whine that has nothing to do with the shaft.
    gear_mesh, gear_teeth
        RMS of three harmonics of the mesh of a gear on the shaft, each with three pairs of
        sidebands at the shaft rate.
    hum, mains
        RMS of the first seven harmonics of the supply, and its frequency in Hz.
    looseness
        Strength of a blow once in each revolution, on the scale of a fault's severity.
    knocks, knock_rate
        Typical strength of stray blows at random times, and their mean number a second.
    seed
        Fixes the phases and the uneven heights of this machine's lines.

    Examples
    --------
    >>> gearbox = bl.Machine(gear_mesh=0.5, gear_teeth=31)
    >>> frequencies, amplitudes = gearbox.lines(rpm=1200)
    >>> print(frequencies[abs(amplitudes).argmax()])
    620.0
    """

    resonances: tuple[tuple[float, float, float], ...] = (
        (900, 0.05, 0.1),
        (2500, 0.04, 0.5),
        (3800, 0.03, 1.0),
        (10_700, 0.02, 0.5),
    )
    shaft: float = 0.03
    tone: float = 0.01
    tone_frequency: float = 1430.0
    gear_mesh: float = 0.0
    gear_teeth: int = 23
    hum: float = 0.0
    mains: float = 50.0
    looseness: float = 0.0
    knocks: float = 0.0
    knock_rate: float = 2.0
    seed: int = 0

    def __post_init__(self) -> None:
        if not len(self.resonances) or any(np.shape(mode) != (3,) for mode in self.resonances):
            raise ValueError(
                "resonances must list one (frequency, damping ratio, gain) a mode, such as "
                f"((3000, 0.03, 1.0),), but is {self.resonances!r}."
            )
        for frequency, damping, gain in self.resonances:
            as_positive(frequency, "A resonance's frequency")
            as_positive(gain, "A resonance's gain")
            if as_positive(damping, "A resonance's damping ratio") >= 1:
                raise ValueError(f"A damping ratio of {damping} cannot ring; write 3% as 0.03.")
        for name in ("shaft", "tone", "gear_mesh", "hum", "looseness", "knocks"):
            as_positive(getattr(self, name), name, allow_zero=True)
        for name in ("tone_frequency", "mains", "knock_rate"):
            as_positive(getattr(self, name), name)
        as_count(self.gear_teeth, "gear_teeth", minimum=4)
        as_count(self.seed, "seed", minimum=0)

    @classmethod
    def random(cls, rng: Seed = 0) -> "Machine":
        """Another quiet machine, with each resonance and the tone moved by up to a quarter.

        Add disturbances to it with ``dataclasses.replace(machine, hum=0.2)``.
        """
        rng = np.random.default_rng(rng)
        typical = np.array(cls.resonances)
        modes = typical * rng.uniform([0.75, 0.7, 0.5], [1.25, 1.4, 1.5], typical.shape)
        return cls(
            resonances=tuple(map(tuple, modes.tolist())),
            tone_frequency=cls.tone_frequency * rng.uniform(0.75, 1.25),
            gear_teeth=int(rng.integers(17, 48)),
            mains=float(rng.choice([50, 60])),
            seed=int(rng.integers(2**32)),
        )

    def lines(self, rpm: float) -> tuple[Array, np.ndarray]:
        """The frequency in Hz and the complex amplitude in g of each steady sine."""
        rng = np.random.default_rng(self.seed)
        shaft = as_positive(rpm, "rpm") / 60
        orders, supply = np.arange(1, SHAFT_HARMONICS + 1), np.arange(1, 8)
        mesh, side = np.mgrid[1:4, -3:4].reshape(2, -1)
        families = [
            (self.shaft, orders * shaft, 1 / orders),
            (self.tone, np.array([self.tone_frequency]), np.ones(1)),
            (self.gear_mesh, (mesh * self.gear_teeth + side) * shaft, 0.35 ** abs(side) / mesh**2),
            # Magnetic pull peaks twice in a cycle, so the second harmonic is as high as the first.
            (self.hum, supply * self.mains, 1 / np.maximum(supply - 1, 1)),
        ]
        amplitudes = []
        for rms, _, trend in families:
            heights = trend * rng.uniform(0.6, 1.4, trend.size)
            phases = np.exp(2j * np.pi * rng.random(trend.size))
            amplitudes.append(rms * np.sqrt(2) * heights / np.linalg.norm(heights) * phases)
        frequencies = np.concatenate([family[1] for family in families])
        present = np.concatenate(amplitudes) != 0
        return frequencies[present], np.concatenate(amplitudes)[present]

    def response(self, frequencies: Array, weights: Array) -> np.ndarray:
        """The Fourier transform of the ringing after a blow that has one weight for each mode.

        A mode of angular frequency w and damping ratio z contributes ``s / (s² + 2 z w s + w²)``,
        which is close to ``exp(-z w t) cos(w t)`` in time.
        """
        s = 2j * np.pi * frequencies
        total = np.zeros_like(s, dtype=np.complex128)
        for (frequency, damping, gain), weight in zip(self.resonances, weights, strict=True):
            omega = 2 * np.pi * frequency
            total += weight * gain * s / (s * (s + 2 * damping * omega) + omega**2)
        return total
