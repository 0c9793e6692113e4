"""Plots of what a classifier got right and wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from bearinglab._checks import ArrayLike
from bearinglab.show.style import COLORS


def confusion(counts: ArrayLike, *, labels: Sequence[str], ax: Axes | None = None) -> Axes:
    """Draw a confusion matrix whose rows are the true classes, leaving empty cells blank."""
    ax = ax or plt.subplots(figsize=(4.6, 4.2))[1]
    _numbered_cells(ax, np.asarray(counts), "g")
    ax.set_xticks(range(len(labels)), labels, rotation=45, ha="right")
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlabel="Predicted class", ylabel="True class", aspect="equal")
    return ax


def accuracy_grid(grid: pd.DataFrame, *, chosen: tuple[int, int]) -> Axes:
    """Draw ``VMDExperiment.entropy_grid``, outlining the ``chosen`` order and number of scales."""
    ax = plt.subplots(figsize=(6, 3))[1]
    _numbered_cells(ax, grid.to_numpy(), ".1f")
    corner = grid.columns.get_loc(chosen[1]) - 0.5, grid.index.get_loc(chosen[0]) - 0.5
    outline = Rectangle(corner, 1, 1, fill=False, color=COLORS["envelope"], lw=3, clip_on=False)
    ax.add_patch(outline)
    ax.set_xticks(range(grid.shape[1]), grid.columns)
    ax.set_yticks(range(grid.shape[0]), grid.index)
    ax.set(xlabel="Number of scales", ylabel="Order m")
    return ax


def predictions(truth: ArrayLike, predicted: ArrayLike, *, classes: Sequence[Any]) -> Axes:
    """Draw each test window's predicted class, sorted by its true one, with mistakes crossed."""
    true, guessed = (pd.Index(classes).get_indexer(labels) for labels in (truth, predicted))
    order = true.argsort(kind="stable")
    true, guessed = true[order], guessed[order]
    wrong = np.flatnonzero(true != guessed)
    ax = plt.subplots()[1]
    ax.plot(true, "s", color="0.8", markersize=7, label="true class")
    ax.plot(guessed, ".", label="predicted")
    ax.plot(wrong, guessed[wrong], "x", color="#882255", markersize=7, label=f"wrong: {wrong.size}")
    ax.set_yticks(range(len(classes)), classes)
    ax.set(xlabel="Test window", ylabel="Class")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
    return ax


def _numbered_cells(ax: Axes, values: Any, style: str) -> None:
    ax.imshow(values, cmap="Purples", aspect="auto")
    middle = values.min() + 0.55 * np.ptp(values)
    for (row, column), value in np.ndenumerate(values):
        if value:
            color = "white" if value > middle else "black"
            ax.text(column, row, format(value, style), ha="center", va="center", c=color, size=9)


def runs(accuracies: Mapping[Any, Any], *, paper: ArrayLike, ylabel: str = "") -> Axes:
    """Draw a row of runs and their mean for each setting, over a paper's value or its range."""
    ax = plt.subplots(figsize=(7.5, 1.2 + 0.26 * len(accuracies.keys())))[1]
    ax.axvspan(np.min(paper), np.max(paper), fc="0.92", ec=COLORS["paper"], lw=2)
    for row, (_, scores) in enumerate(accuracies.items()):
        ax.plot(scores, row + np.linspace(-0.2, 0.2, len(scores)), "o", color="C2", markersize=3)
        ax.plot(np.mean(scores), row, "D", color=COLORS["ours"])
    ax.set_yticks(range(len(accuracies.keys())), list(accuracies))
    ax.set(xlabel="Test accuracy (%)", ylabel=ylabel, ylim=(row + 0.6, -0.6), xmargin=0.04)
    ax.grid(axis="y", color="0.85", linewidth=0.5)
    ax.legend(["paper", "one run", "mean"], loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
    return ax


def swarm_progress(history: Mapping[str, Any], *, ax: Axes | None = None) -> Axes:
    """Draw the best and the mean fitness at each iteration, from ``PSOSearchCV.history_``."""
    fitness = 100 * pd.DataFrame(history).groupby("iteration").score.agg(["max", "mean"])
    ax = ax or plt.subplots(figsize=(7.5, 2.4))[1]
    ax.plot(fitness["max"].cummax(), "o-", label="best so far")
    ax.plot(fitness["mean"], "s-", label="swarm's mean")
    ax.set(xlabel="Iteration", ylabel="Fitness (%)")
    ax.legend()
    return ax
