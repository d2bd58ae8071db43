import re

import pytest

from learnability.harness import analyse
from learnability.harness.analysis.published import published
from learnability.harness.render.figure import FigureSize
from learnability.harness.report.page import sections, study_document
from learnability.harness.report.tables.registry import tables_of
from simulated import sample_trees, simulated_run

TREEBANKS = list(published())[4:9]
COLUMN = FigureSize(3.03, ("svg",))


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    run = simulated_run(
        tmp_path_factory.mktemp("run"),
        TREEBANKS,
        {"fast-transition": "transition", "fast-graph": "graph"},
        trees=lambda _: [trees[:30] for trees in sample_trees()],
        yardsticks={"sud": 0},
        steps={"labels": 5},
        fractions=[0.5],
        synthetic=True,
    )
    return analyse(run, run.record().model_copy(update={"beside_paper": True}))


@pytest.mark.parametrize(
    "name",
    [
        "forest-las",
        "yardsticks",
        "attribution",
        "scatter-las",
        "breakdown",
        "beside-paper",
        f"curves-{TREEBANKS[0]}",
    ],
)
def test_each_plot_fits_a_column_in_type_of_seven_points(found, name):
    picture = study_document(found, sections(found)).render_figure(name, COLUMN)
    assert picture.name == name and picture.inches < COLUMN.inches + 0.05
    svg = picture.svg.decode()
    assert min(map(float, re.findall(r"font(?:-size)?: (?:\d+ )?([\d.]+)px", svg))) >= 7
    if name == "scatter-las":
        assert all(f"{number}\u00a0{treebank}" in svg for number, treebank in enumerate(TREEBANKS, 1))


def test_the_comparison_with_the_paper_has_its_tables(found):
    tables = {table.name: table for _, table in tables_of(found.pairs[0])}
    assert [row["treebank"] for row in tables["beside-paper"].records()] == TREEBANKS
    assert {"paper-agreement", "wins-by-metric", "agreement"} <= tables.keys()
