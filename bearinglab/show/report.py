"""A diagnosis as a figure, and as an HTML page."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearinglab.data.bearing import ACRONYMS, Bearing
from bearinglab.data.recording import Recording
from bearinglab.diagnosis.envelopes import Envelopes
from bearinglab.diagnosis.families import HARMONICS
from bearinglab.diagnosis.verdict import PARTS, THRESHOLDS, Diagnosis
from bearinglab.show import plots
from bearinglab.show.page import plainly_labelled, render
from bearinglab.show.style import COLORS
from bearinglab.spectra.fourier import Spectrum

TURNS = 4  # few enough for single impacts to show


def diagnosis(rec: Recording, result: Diagnosis) -> Figure:
    """Draw four turns of the waveform, and the envelope spectrum in the band behind the verdict.

    Triangles mark the harmonics of each family that is not negligible, and cursors the frequencies
    that the geometry predicts. A recording that failed its checks has only the waveform.
    """
    rows = 1 if result.spectra is None else 2
    figure, axes = plt.subplots(
        rows, figsize=(7.5, 2.3 * rows), layout="none", squeeze=False, height_ratios=[2, 3][:rows]
    )
    figure.subplots_adjust(0.1, 0.21 / rows, 0.98, 1 - 0.12 / rows, hspace=0.6)
    start = round(sum(result.span) / 2 * rec.fs) if result.spectra else 0
    shown = rec.signal[start:][: max(round(TURNS * 60 / result.rpm * rec.fs), 2)]
    plots.waveform(shown, fs=rec.fs, ax=axes[0, 0], ylabel="Signal (file's unit)")
    axes[0, 0].set_title(f"Waveform from {start / rec.fs:.3g} s on", y=1)
    if result.spectra is not None:
        _envelope_spectrum(axes[1, 0], result, result.spectra)
    for ax in axes.flat:
        plainly_labelled(ax)
    return figure


def page(parts: list[dict[str, Any]], bearing: Bearing, designation: str | None) -> str:
    """The whole report, from the facts that ``bearinglab diagnose`` gathered about each channel."""
    facts = {"parts": parts, "bearing": bearing, "designation": designation}
    return render("report.html", facts | {"thresholds": THRESHOLDS, "names": PARTS})


def _envelope_spectrum(ax: Axes, result: Diagnosis, spectra: Envelopes) -> None:
    low, high = result.band or spectra.bands[0]
    frequencies = spectra.frequencies
    rows = [row for row, band in enumerate(spectra.bands) if band == (low, high)]
    row = max(rows, key=lambda row: spectra.heights[row].max())  # flattened, or not
    amplitudes = np.sqrt(spectra.heights[row] * spectra.floor[row])
    marked = [case for case in result.families if case.strength >= THRESHOLDS.faint]
    expected = {fault: case.expected or 0 for fault, case in sorted(result.evidence.items())}
    fastest = max(*expected.values(), *(case.frequency for case in marked[:1]), 0)
    limit = min((HARMONICS + 0.3) * fastest, frequencies[-1])
    plots.spectrum(Spectrum(frequencies, amplitudes), ax=ax, max_frequency=limit)
    for case in marked[:3]:
        places = case.frequency * np.arange(1, HARMONICS + 1)
        tops = amplitudes * (abs(frequencies / places[:, None] - 1) < max(case.width / 2, 0.005))
        label = f"{ACRONYMS.get(case.fault, case.fault)} found, {case.frequency:.1f} Hz"
        color = COLORS.get(case.fault, COLORS["shaft"])
        ax.plot(places, tops.max(axis=1), marker=7, ms=8, ls="", color=color, label=label)
    plots.cursors(ax, expected, harmonics=1, legend=False)
    ax.legend(loc="upper right", ncols=2, fontsize=8, frameon=True, edgecolor="none")
    top = amplitudes[(frequencies > 0.1 * result.rpm / 60) & (frequencies < limit)].max()
    ax.set(ylabel="Amplitude over the mean", ylim=(0, 1.55 * top))
    ax.set_title(f"Spectrum of the squared envelope, {low:.0f} to {high:.0f} Hz", y=1)
