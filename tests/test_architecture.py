"""The rules of the package's shape. Each check is also shown a case that breaks it."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from importlib.util import resolve_name
from pathlib import Path

import nbformat
import pytest

import bearinglab

PACKAGE = Path(bearinglab.__file__).parent
ROOT = Path(__file__).parents[1]
SOURCES = {
    path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")
}
RANK = {"data": 1, "files": 2, "spectra": 3, "decompose": 4, "features": 5, "classify": 6}
RANK |= {"diagnosis": 6, "studies": 7, "show": 8, "commands": 9, "cli": 10}
CONFINED = dict.fromkeys(["matplotlib", "ipywidgets", "IPython"], "show")
CONFINED |= {"numba": "_compile", "llvmlite": None}
# These mean one thing wherever they stand: each command has its run, each data set its load.
SHARED_INTERFACES = {"run", "catalogue", "load", "fetch"}


def imported(tree, package="bearinglab"):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def layer_faults(path, source):
    tree, layer = ast.parse(source), path.removesuffix(".py").split("/")[0]
    for name in imported(tree, ".".join(["bearinglab", *path.split("/")[:-1]])):
        top, *rest = name.split(".")
        if top == "bearinglab" and rest and rest[0] != layer and not rest[0].startswith("_"):
            # A public name, as in `from bearinglab import vmd`, could come from any layer.
            if RANK.get(rest[0], RANK["commands"]) >= RANK.get(layer, 0):
                yield name
        elif top in CONFINED and layer != CONFINED[top]:
            yield name
    for node in ast.walk(tree):
        is_print = isinstance(node, ast.Call) and ast.unparse(node.func) == "print"
        if is_print and layer not in {"commands", "cli"}:
            yield "print"


def test_imports_flow_one_way_and_only_show_draws_and_only_commands_print():
    assert not [(path, fault) for path in SOURCES for fault in layer_faults(path, SOURCES[path])]


@pytest.mark.parametrize(
    "line",
    [
        "from ..studies import cache",
        "from .. import show",
        "from bearinglab import vmd",
        "def late():\n    import bearinglab.decompose.emd",
        "import matplotlib.pyplot as plt",
        "from numba.extending import intrinsic",
        "print('loaded')",
    ],
)
def test_a_breach_of_the_layers_is_found(line):
    assert list(layer_faults("data/bearing.py", SOURCES["data/bearing.py"] + line))


def repeated_names(sources):
    homes = defaultdict(set)
    for path, source in sources.items():
        names = [Path(path).name]
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                names.append(node.name)
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                names += map(ast.unparse, getattr(node, "targets", None) or [node.target])
        # show.spectrum draws a spectrum, and commands/trend.py is the command for a trend.
        if path.startswith(("show/", "commands/")):
            names = [f"{path.split('/')[0]}.{name}" for name in names]
        for name in names:
            if not re.search(r"(^|[.(])_", name) and name.split(".")[-1] not in SHARED_INTERFACES:
                homes[name].add(path)
    return {name: sorted(paths) for name, paths in homes.items() if len(paths) > 1}


def test_no_two_modules_functions_or_constants_share_a_name():
    assert repeated_names(SOURCES) == {}
    twins = {"data/vmd.py": "def emd(): ...\nMAX_MODES: int = 1"}
    assert set(repeated_names(SOURCES | twins)) == {"vmd.py", "emd", "MAX_MODES"}


def undocumented(code):
    """What a chapter takes from the package without the API reference naming it."""
    reference = (ROOT / "book/reference.md").read_text("utf-8")
    documented = set(re.findall(r"^\.\. [\w:]+:: bearinglab\.([\w.]+)", reference, re.MULTILINE))
    modules = {name.rpartition(".")[0] for name in documented}
    tree = ast.parse(re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", code))
    used = {name.partition(".")[2] for name in imported(tree) if name.startswith("bearinglab")}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            name = ast.unparse(node)
            owner = name.rpartition(".")[0]
            if owner == "show" or (f"{owner}.".startswith("bl.") and owner[3:] in modules):
                used.add(name.removeprefix("bl."))
    return sorted(used - documented - modules)


@pytest.mark.parametrize(
    "path",
    [*sorted(ROOT.glob("notebooks/*.ipynb")), *ROOT.glob("book/*.ipynb")],
    ids=lambda p: p.stem,
)
def test_chapters_use_documented_names_only(path):
    cells = nbformat.read(path, as_version=4).cells
    assert undocumented("\n".join(cell.source for cell in cells if cell.cell_type == "code")) == []


@pytest.mark.parametrize(
    "line",
    ["from bearinglab.studies import cache", "bl.studies.cache", "bl.cwru.pd", "show.plots.np"],
)
def test_an_undocumented_name_is_found(line):
    assert undocumented(line)


def test_importing_prints_nothing_and_loads_nothing_heavy_until_it_is_needed():
    modules = [f"bearinglab/{path}".removesuffix(".py").replace("/", ".") for path in SOURCES]
    code = "import sys, bearinglab.cli; assert not {'numpy', 'numba'} & set(sys.modules); import "
    code += ", ".join(module.removesuffix(".__init__") for module in modules)
    result = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (result.returncode, result.stdout + result.stderr) == (0, b"")
