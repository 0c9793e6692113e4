"""What every report shares: one HTML page that needs no other file."""

import base64
import io
from collections.abc import Callable
from datetime import date
from typing import Any

import jinja2
import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from bearinglab.show.style import STYLE


def picture(draw: Callable[[], Figure]) -> str:
    """The figure that ``draw`` makes, in the book's style, as the ``src`` of an image."""
    with plt.style.context(STYLE):
        figure = draw()
        buffer = io.BytesIO()
        figure.savefig(buffer, format="png")
    plt.close(figure)
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def render(template: str, facts: dict[str, Any]) -> str:
    """Fill a template that extends ``page.html``. Names and messages are escaped, so stay text."""
    loader = jinja2.PackageLoader("bearinglab.show", ".")
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template(template).render(facts, today=date.today())
