"""What a reader meets in the API reference and under Shift-Tab."""

import doctest
import inspect
import re
import typing
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest

import bearinglab as bl

REFERENCE = (Path(__file__).parents[2] / "book" / "reference.md").read_text("utf-8")
DOCUMENTED = re.findall(r"auto(?:function|class):: (\S+)", REFERENCE)


@pytest.mark.parametrize("name", DOCUMENTED)
def test_examples_run_after_the_two_imports_alone(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in doctest.DocTestFinder().find(resolve_name(name), globs={"bl": bl, "np": np}):
        report = []
        doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, out=report.append)
        assert not report, "".join(report)


@pytest.mark.parametrize("name", DOCUMENTED)
def test_help_shows_each_type_in_a_few_words(name):
    thing = resolve_name(name.replace(".", ":", 1))
    methods = [getattr(thing, each) for each in vars(thing) if not each.startswith("_")]
    for function in [thing, *filter(inspect.isroutine, methods)]:
        if function.__module__.startswith("bearinglab"):
            assert not re.search(r"Union|_typing|dtype", str(inspect.signature(function)))
            for parameter in inspect.signature(function).parameters.values():
                assert len(inspect.formatannotation(parameter.annotation)) < 160, parameter


def test_an_array_argument_is_called_by_its_short_name():
    assert str(inspect.signature(bl.envelope_spectrum)).startswith("(x: ArrayLike, *, fs: float,")
    assert typing.get_type_hints(bl.envelope_spectrum)["fs"] is float
