import re
from dataclasses import replace

import numpy as np
import pytest

from bearinglab.show.tables import comparison_html, comparison_text
from bearinglab.studies.catalogue import STUDIES
from bearinglab.studies.comparison import Study, agreement, compare, published


@pytest.mark.parametrize(
    ("ours", "spread", "verdict"),
    [
        (202, None, "reproduced"),
        (197.9, None, "close"),
        (210, 0, "close"),
        (211, 5, "not reproduced"),
        (211, 6, "close"),
        (None, None, "not reproduced"),
    ],
)
def test_the_rule(ours, spread, verdict):
    assert agreement(200, ours, spread) == verdict


def study(measurements, **options):
    return Study(
        id="vmd-table-6",
        title="",
        data="cwru",
        chapter="",
        measure=lambda: measurements,
        headline=("MPE-PSOSVM", "accuracy"),
        **options,
    )


def test_a_comparison_keeps_our_extra_rows_and_the_papers_missing_ones():
    table = compare(study({("MPE-PSOSVM", "accuracy"): [92, 93, 94], ("<b>", "other"): 7}))
    assert [tuple(cell.values()) for cell in table.to_dict()["cells"]] == [
        ("MPE-PSOSVM", "accuracy", 93.37, 93, 1, "reproduced"),
        ("<b>", "other", None, 7, None, "not comparable"),
        ("VMD-MPE-PSOSVM", "accuracy", 99.87, None, None, "not reproduced"),
    ]
    assert "&lt;b&gt;" in comparison_html(table)


def test_agreement_on_other_data_is_not_a_reproduction():
    table = compare(study({("MPE-PSOSVM", "accuracy"): 93.37}, comparable=False))
    assert (table.headline.paper, table.headline.verdict) == (93.37, "not comparable")


def test_a_study_with_nothing_published_shows_only_our_values():
    ours = replace(study({("a", "right"): 3, ("a", "wrong"): 1}), id="unpublished", data="rigs")
    table = compare(ours)
    assert [cell.paper for cell in table.cells] == [None, None]
    assert "paper" not in comparison_html(table) + comparison_text(table)


def test_a_table_is_captioned_by_its_number_and_heads_its_rows():
    table = compare(study({("MPE-PSOSVM", "accuracy"): 93.37}, headings=("method", "")))
    html = comparison_html(table)
    assert 'id="vmd-table-6"' in html and "Table 6 of the VMD paper." in html
    assert re.findall("<th>(.*)</th>", html)[:4] == ["method", "paper", "ours", "verdict"]
    assert repr(table).endswith("1 reproduced, 1 not reproduced)")
    assert table.select("MPE-PSOSVM").to_frame().verdict.tolist() == ["reproduced"]


def test_every_headline_is_a_published_cell():
    for id in (id for id in STUDIES if "-table-" in id):
        row, column = STUDIES[id].headline
        table = published(id)
        assert np.isfinite(table["rows"][row][table["columns"].index(column)])
