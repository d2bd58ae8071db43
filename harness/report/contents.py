"""Which tables and figures a study's report has."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ...eval.scores import METRICS
from ..analysis.findings import Findings
from ..analysis.rows import grouped
from ..render.figure import PHONE, SCREEN, Picture, Sheet
from ..render.table import Table
from ..store.folder import RunFolder
from . import (
    attribution,
    cause_tables,
    forest,
    inference_tables,
    paper_tables,
    parser_tables,
    plots,
    replication_plot,
    replication_tables,
    rewriting,
    step_figure,
    study_tables,
    trees,
    yardstick_tables,
)
from .provenance import marked
from .scheme_pair import SchemePair, file_stem

OPEN_CURVES = 2


@dataclass(frozen=True)
class Chapter:
    """The tables on one pair of schemes, by their plain names."""

    contrast: SchemePair
    tables: dict[str, Table]

    @property
    def answers(self) -> Table:
        """The pooled table without the families of one parser, which would repeat its rows."""
        families = grouped(self.contrast.found.record.parsers, lambda parser: parser.family)
        table = self.tables["pooled"]
        rows = [row for row in table.rows if row["by"] == "parser" or len(families[row["name"]]) > 1]
        return replace(table, rows=rows)


def chapter(contrast: SchemePair) -> Chapter:
    found = contrast.found
    tables = {
        "table1": paper_tables.table1(contrast),
        "table1-winners": contrast.averages and paper_tables.table1(contrast, winners=True),
        "table2": paper_tables.table2(contrast),
        "table3": paper_tables.table3(contrast),
        "wins": paper_tables.wins(contrast),
        "comparisons": inference_tables.comparisons(contrast),
        "pooled": inference_tables.pooled(contrast),
        "yardsticks": found.yardsticks and yardstick_tables.yardsticks(contrast, pooled=True),
        "yardsticks-by-treebank": found.yardsticks and yardstick_tables.yardsticks(contrast, pooled=False),
        "baselines": found.baselines and yardstick_tables.baselines(contrast),
        "interactions": found.interactions and parser_tables.interactions(contrast, pooled=True),
        "interactions-by-treebank": found.interactions and parser_tables.interactions(contrast, pooled=False),
        "correlations": found.correlations and inference_tables.correlations(contrast),
        "breakdown": found.breakdown and cause_tables.breakdown(contrast),
        "breakdown-by-treebank": found.breakdown and cause_tables.breakdown_by_treebank(contrast),
        "curve-gaps": found.curve_gaps and cause_tables.curve_gaps(contrast),
        **(replication_tables.tables(contrast) if contrast.is_main else {}),
    }
    return Chapter(
        contrast, {name: marked(found, table) for name, table in tables.items() if isinstance(table, Table)}
    )


def general_tables(found: Findings) -> list[Table]:
    return [marked(found, table) for table in _general_tables(found)]


def _general_tables(found: Findings) -> Iterator[Table]:
    yield study_tables.scores(found)
    yield study_tables.properties(found)
    yield study_tables.treebanks(found)
    if found.curves:
        yield study_tables.curves(found)
    if found.tagging:
        yield study_tables.tagging(found)
    if found.parser_comparisons:
        yield from (parser_tables.comparisons(found, pooled=pooled) for pooled in (True, False))
    if found.attribution:
        yield from (attribution.table(found, pooled=pooled) for pooled in (True, False))
    if found.rewriting:
        yield from (rewriting.table(found, pooled=pooled) for pooled in (True, False))


def drawings(found: Findings) -> dict[str, Callable[[Sheet], Picture]]:
    """By name, each plot that the study has, to be drawn for any sheet."""
    contrasts, plans = SchemePair.all_of(found), {}
    if contrasts and (main := contrasts[0]).found.comparisons:
        if len(found.record.treebanks) > 1:
            plans |= {f"forest-{metric}": partial(forest.forest, main, metric) for metric in METRICS}
        else:
            plans["forest"] = partial(forest.parsers_forest, main)
        for metric in grouped(main.found.correlations, lambda row: row.metric):
            plans[f"scatter-{metric}"] = partial(plots.scatter, main, metric)
        if main.found.yardsticks:
            plans["yardsticks"] = partial(forest.yardsticks_forest, main)
        plans["breakdown"] = partial(plots.breakdown, main)
        if any(row.measure in METRICS for row in main.found.beside_paper):
            plans["beside-paper"] = partial(replication_plot.beside_paper, main)
    if len(contrasts) > 1 and found.comparisons:
        plans["contrasts"] = partial(forest.contrasts_forest, contrasts)
    if found.attribution:
        plans["attribution"] = partial(step_figure.figure, found)
    drawn = [point for point in found.curves if not contrasts or point.scheme in contrasts[0].schemes]
    for treebank in grouped(drawn, lambda point: point.treebank):
        plans[f"curves-{file_stem(treebank)}"] = partial(plots.curves, found, treebank)
    return plans


def pictures(run: RunFolder, found: Findings) -> Iterator[Picture]:
    """Plots are drawn for a phone too, except the many curves that the page folds away."""
    plans = drawings(found)
    folded = [name for name in plans if name.startswith("curves-")][OPEN_CURVES:]
    for name, draw in plans.items():
        yield draw(SCREEN) if name in folded else replace(draw(SCREEN), phone=draw(PHONE))
    for main in SchemePair.all_of(found)[:1]:
        yield from trees.examples(run, main) if main.found.comparisons else ()
