"""How long each chapter's live slider takes to redraw: python benchmarks/sliders.py"""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

# Moves every slider that the notebook made to each of its positions.
PROBE = """
import gc, time, ipywidgets
from statistics import median
for slider in [each for each in gc.get_objects() if type(each) is ipywidgets.SelectionSlider]:
    times = []
    for position in range(len(slider.options)):
        started = time.perf_counter()
        slider.value = position
        times.append(time.perf_counter() - started)
    print(f"{slider.description}: median {median(times):.2f} s, slowest {max(times):.2f} s")
"""
# With no ready-made frames, no picture is remembered from before.
SETUP = "from bearinglab.show import explorer; explorer.STATIC_FRAMES = 1"

for path in sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb")):
    notebook = nbformat.read(path, as_version=4)
    last = max((i for i, c in enumerate(notebook.cells) if "show.explore(" in c.source), default=0)
    if not last:
        continue
    setup, probe = map(nbformat.v4.new_code_cell, (SETUP, PROBE))
    notebook.cells = [setup, *notebook.cells[: last + 1], probe]
    NotebookClient(notebook, timeout=None).execute()
    print(path.stem, "".join(output.text for output in probe.outputs), end="", flush=True)
