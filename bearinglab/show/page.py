"""What every report shares: one HTML page that needs no other file."""

import base64
import io
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

import jinja2
import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from bearinglab.show.style import STYLE


def picture(draw: Callable[[], Figure]) -> str:
    """The figure that ``draw`` makes, in the book's style, as the ``src`` of an image."""
    with plt.style.context(STYLE):
        figure = draw()
        buffer = io.BytesIO()
        figure.savefig(buffer, format="png", pil_kwargs={"compress_level": 3})
    plt.close(figure)
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def plainly_labelled(ax: Axes) -> None:
    """Few ticks, and labels at set distances: laying out text is most of a figure's time."""
    ax.locator_params(axis="x", nbins=6)
    ax.locator_params(axis="y", nbins=3)
    ax.ticklabel_format(axis="y", scilimits=(-2, 4))  # so that the ticks fit beside the label
    ax.yaxis.get_offset_text().set_horizontalalignment("right")
    inches_from_axes = partial(offset_copy, ax.transAxes, ax.get_figure(root=True))
    ax.xaxis.set_label_coords(0.5, 0, inches_from_axes(y=-0.27))
    ax.yaxis.set_label_coords(0, 0.5, inches_from_axes(x=-0.55))


def render(template: str, facts: dict[str, Any]) -> str:
    """Fill a template that extends ``page.html``. Names and messages are escaped, so stay text."""
    loader = jinja2.PackageLoader("bearinglab.show", ".")
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template(template).render(facts, today=date.today())
