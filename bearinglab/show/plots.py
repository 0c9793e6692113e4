"""Plots of signals and spectra."""

from collections.abc import Mapping, Sequence
from typing import Literal

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearinglab._checks import ArrayLike, as_choice, as_positive, as_signal
from bearinglab.data.bearing import ACRONYMS
from bearinglab.show.style import COLORS
from bearinglab.spectra import fourier

_CURSOR_DASHES = {"inner": "--", "outer": "-.", "ball": (0, (4, 1, 1, 1, 1, 1))}


def waveform(x: ArrayLike, *, fs: float, ax: Axes | None = None, ylabel: str = "Amplitude") -> Axes:
    """Draw a signal against time in seconds."""
    x = as_signal(x)
    ax = ax or plt.subplots()[1]
    ax.plot(np.arange(x.size) / as_positive(fs, "fs"), x, color=COLORS["signal"], linewidth=0.6)
    ax.set(xlabel="Time (s)", ylabel=ylabel)
    return ax


def spectrum(
    lines: fourier.Spectrum,
    *,
    ax: Axes | None = None,
    max_frequency: float | None = None,
    ylabel: str = "Amplitude",
) -> Axes:
    """Draw a spectrum from 0 Hz to ``max_frequency``."""
    frequencies, amplitudes = lines
    limit = max_frequency or frequencies[-1]
    shown = frequencies <= limit
    ax = ax or plt.subplots()[1]
    ax.plot(frequencies[shown], amplitudes[shown], color=COLORS["signal"], linewidth=0.8)
    ax.set(xlabel="Frequency (Hz)", ylabel=ylabel, xlim=(0, limit))
    ax.update_datalim([(0, 0)])
    return ax


def cursors(
    ax: Axes, frequencies: Mapping[str, float], *, harmonics: int = 3, legend: bool = True
) -> None:
    """Mark the first multiples of each named frequency, as from ``Bearing.fault_frequencies``."""
    limits = ax.get_xlim()
    for name, frequency in frequencies.items():
        label = f"{ACRONYMS[name]} ({name})" if name in ACRONYMS else name
        ax.vlines(
            frequency * np.arange(1, harmonics + 1),
            0,
            1,
            transform=ax.get_xaxis_transform(),
            colors=COLORS.get(name, COLORS["shaft"]),
            linestyles=[_CURSOR_DASHES.get(name, ":")],  # type: ignore[arg-type]
            linewidth=1,
            zorder=1,
            label=f"{label} {frequency:.1f} Hz",
        )
    ax.set_xlim(limits)
    if legend:
        ax.legend(loc="upper right", frameon=True, framealpha=0.9, edgecolor="none", fontsize=8)


def signals(
    rows: ArrayLike,
    *,
    fs: float,
    labels: Sequence[str] | None = None,
    beside: Literal["spectrum", "envelope spectrum"] = "spectrum",
    max_frequency: float | None = None,
    shared_scale: bool = True,
    unit: str | None = None,
) -> Figure:
    """Draw one signal a row, such as a decomposition's modes, each with a spectrum beside it.

    ``figure.axes[1::2]`` are the spectra, for adding :func:`cursors`.
    """
    rows = np.atleast_2d(as_signal(rows, name="rows", stacked=True))
    transforms = {"spectrum": fourier.spectrum, "envelope spectrum": fourier.envelope_spectrum}
    transform = transforms[as_choice(beside, "beside", transforms)]
    figure, axes = plt.subplots(
        len(rows),
        2,
        figsize=(7.5, 0.9 + (0.75 if len(rows) < 11 else 0.55) * max(len(rows), 2)),
        sharex="col",
        sharey="col" if shared_scale else "none",
        squeeze=False,
    )
    labels = labels or [f"Mode {number}" for number in range(1, len(rows) + 1)]
    for row, label, (left, right) in zip(rows, labels, axes, strict=True):
        waveform(row, fs=fs, ax=left, ylabel="").set_xlabel("")
        left.set_ylabel(label, rotation=0, ha="right", va="center", fontsize=9)
        lines = transform(row, fs=fs)
        spectrum(lines, ax=right, max_frequency=max_frequency, ylabel="").set_xlabel("")
    suffix = f" ({unit})" if unit else ""
    axes[0, 0].set_title(f"Waveform{suffix}")
    axes[0, 1].set_title(f"{beside.capitalize()}{suffix}")
    axes[-1, 0].locator_params(axis="x", nbins=5)
    axes[-1, 0].set_xlabel("Time (s)")
    axes[-1, 1].set_xlabel("Frequency (Hz)")
    return figure
