"""The one plot style of the book."""

from pathlib import Path

import matplotlib.pyplot as plt

# The Okabe-Ito palette, which colour-blind readers can tell apart. Each keeps one meaning.
COLORS = {
    "signal": "#2b3a4a",
    "envelope": "#e69f00",
    "inner": "#d55e00",
    "outer": "#0072b2",
    "ball": "#009e73",
    "cage": "#cc79a7",
    "shaft": "#7f7f7f",
    "healthy": "#2b3a4a",
    "paper": "#9a9a9a",
    "ours": "#332288",
}

STYLE = Path(__file__).with_name("book.mplstyle")


def use_style() -> None:
    """Give every later matplotlib figure the book's style."""
    plt.get_backend()  # a notebook's backend sets its own defaults when it is first resolved
    plt.style.use(STYLE)
