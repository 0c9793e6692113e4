"""The picture of a trend, and the report that holds one for each sensor."""

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearinglab.show.page import picture, plainly_labelled, render

_SHADES = {"baseline": "#d9ecf7", "warning": "#ffe9a8", "alarm": "#e3a0a3", "unusable": "#bbbbbb"}


def trend(table: pd.DataFrame, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """Draw the rises in a table of ``bl.trend`` against its index, shaded by state."""
    ax = ax or plt.subplots()[1]
    ax.plot(table.rise, linewidth=0.8, label="largest rise")
    ax.plot(table.broad_rise, color="#882255", linewidth=1.5, label="median band")
    # Each state is shaded from its own recording up to the next.
    edges = [*table.index, 2 * table.index[-1] - table.index[-2:][0]]
    behind: dict[str, Any] = {"step": "post", "zorder": 0, "transform": ax.get_xaxis_transform()}
    for state, shade in _SHADES.items():
        ax.fill_between(edges, [*(table.state == state), False], fc=shade, label=state, **behind)
    ax.set(xlabel=table.index.name, ylabel="Rise (dB)")
    if legend and (figure := ax.get_figure(root=True)):
        keys = ax.get_legend_handles_labels()
        figure.legend(*keys, loc="outside upper center", ncols=6, columnspacing=1, handlelength=1.2)
    return ax


def trend_page(headline: str, sensors: list[dict[str, Any]], notes: list[str]) -> str:
    """The HTML of ``bearinglab trend --report``."""
    files = zip(*(sensor["rows"].itertuples() for sensor in sensors), strict=True)
    facts = {"headline": headline, "sensors": sensors, "notes": notes, "files": files}
    return render("trend_report.html", facts | {"picture": picture(lambda: _figure(sensors))})


def _figure(sensors: list[dict[str, Any]]) -> Figure:
    height = 1 + 1.6 * len(sensors)
    figure = plt.figure(figsize=(7.5, height), layout="none")
    figure.subplots_adjust(0.1, 0.55 / height, 0.98, 1 - 0.6 / height, wspace=0.28, hspace=0.3)
    axes = figure.subplots(len(sensors), 2, sharex=True, sharey="col", width_ratios=(2, 1))
    for sensor, (left, right) in zip(sensors, axes.reshape(-1, 2), strict=True):
        rows = sensor["rows"].set_index("number").rename_axis(None)
        trend(rows, ax=left, legend=sensor is sensors[0])
        left.set_title(sensor["title"], y=1, parse_math=False)
        right.plot(rows.rms)
        right.set_ylabel("RMS (file's unit)")
    for ax in figure.axes:
        plainly_labelled(ax)
    figure.supxlabel("File number", fontsize=10)
    return figure
