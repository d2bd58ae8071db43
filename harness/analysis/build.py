"""Every statistic of a study, gathered from its record."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import fmean

from ...eval.difference import Difference
from ...eval.scores import METRICS
from ...eval.stats.pooling import pool, prediction_interval
from ..store.folder import RunFolder
from ..store.record import NUCLEUS, Record
from .attribution import attribution
from .correlates import (
    correlations,
    crossing_ratios,
    displacement_gaps,
    distance_changes,
    property_changes,
    regressions,
)
from .counts import agreement, wins, wins_by_metric
from .findings import (
    Comparison,
    CurveScore,
    Findings,
    GapPart,
    MeanPart,
    Pooled,
    Tagging,
    summed_caveat,
)
from .parsers import interactions, parser_comparisons
from .published import beside_paper
from .results import Results, shortfall
from .rewriting import rewriting
from .rows import adjusted, grouped, tested
from .schemes import SchemeComparisons, mean_baselines
from .yardsticks import yardstick_gaps


def analyse(run: RunFolder | Path | str, record: Record | None = None) -> Findings:
    """Every statistic of the study that last finished in a run folder, or of `record`.

    Args:
        run: A run folder, or its path.
        record: A record to use in place of the folder's own.
    """
    run = run if isinstance(run, RunFolder) else RunFolder.open(run)
    record = record or run.record()
    results, found = [Results(run, record, treebank) for treebank in record.treebanks], SchemeComparisons()
    for treebank, schemes in product(results, record.contrasts):
        found.add(treebank, schemes)
    comparisons = adjusted(found.differences, lambda row: row.metric)
    # Adding a control must not weaken the answer to the main question. With one treebank, though, the
    # pooled rows are the comparisons over again, and must get the same adjustment.
    apart = len(record.treebanks) > 1
    pooled = adjusted(
        _pooled(record, found.differences), lambda row: (row.metric, row.by, apart and row.schemes)
    )
    changes = property_changes(record)
    displacements = [gap for treebank in results for gap in displacement_gaps(treebank)]
    beside, agreeing = beside_paper(record, comparisons)
    return Findings(
        record=record,
        comparisons=comparisons,
        missing=found.missing,
        pooled=pooled,
        correlations=correlations(record, comparisons, changes),
        wins=list(wins(record, comparisons)),
        wins_by_metric=list(wins_by_metric(comparisons)),
        agreement=list(agreement(comparisons)),
        crossing_ratios=list(crossing_ratios(record)),
        regressions=regressions(comparisons, changes),
        displacements=displacements,
        displacement_correlations=correlations(record, comparisons, distance_changes(displacements)),
        beside_paper=beside,
        paper_agreement=agreeing,
        breakdown=list(_mean_parts(found.parts)),
        breakdown_by_treebank=found.parts,
        curves=list(_curves(record)),
        curve_gaps=found.curve_gaps,
        parser_comparisons=parser_comparisons(record, results),
        interactions=interactions(record, results),
        tagging=[Tagging(t.name, *split) for t in record.treebanks for split in t.tagging.items()],
        yardsticks=yardstick_gaps(record, results),
        baselines=[*found.baselines, *mean_baselines(found.baselines)],
        attribution=attribution(record, results),
        attribution_by_nucleus=attribution(record, results, NUCLEUS),
        rewriting=rewriting(record, results),
    )


def _pooled(record: Record, differences: dict[Comparison, Difference]) -> Iterator[Pooled]:
    families = grouped(record.parsers, lambda parser: parser.family)
    sets = [("parser", parser.name, {parser.name}) for parser in record.parsers]
    sets += [
        ("family", name, {parser.name for parser in parsers}) for name, parsers in families.items() if name
    ]
    for schemes, (by, name, parsers), metric in product(record.contrasts, sets, METRICS):
        rows = [c for c in differences if (c.schemes, c.metric) == (schemes, metric) and c.parser in parsers]
        # A treebank that lacks one of a family's parsers would stand for a different family.
        size = len({row.parser for row in rows})
        whole = [group for group in grouped(rows, lambda row: row.treebank).values() if len(group) == size]
        if not whole:
            continue
        estimate, heterogeneity = pool(
            [Difference.average([differences[row] for row in group]).estimate for group in whole]
        )
        rows = [row for group in whole for row in group]
        absent = ", ".join(sorted(parsers - {row.parser for row in rows}))
        caveats = summed_caveat(row.caveat for row in rows), absent and f"Without {absent}: no results."
        yield Pooled(
            schemes=schemes,
            by=by,  # pyright: ignore[reportArgumentType]
            name=name,
            metric=metric,
            treebanks=len(whole),
            **tested(estimate),
            detectable=estimate.detectable,
            heterogeneity=heterogeneity,
            seed_noise_counted=all(row.seed_noise_counted for row in rows),
            caveat=" ".join(filter(None, caveats)),
            prediction_interval=prediction_interval(estimate, heterogeneity, len(whole)),
            derived=any(row.derived for row in rows),
            imported=any(row.imported for row in rows),
        )


def _mean_parts(parts: list[GapPart]) -> Iterator[MeanPart]:
    for key, rows in grouped(parts, lambda part: (part.schemes, part.parser, part.metric)).items():
        count, caveat = len({row.treebank for row in rows}), summed_caveat(row.caveat for row in rows)
        for names, same in grouped(rows, lambda part: (part.split, part.part)).items():
            share, contribution = sum(p.share for p in same), sum(p.contribution for p in same)
            yield MeanPart(*key, *names, share / count, contribution / count, caveat)


def _curves(record: Record) -> Iterator[CurveScore]:
    for cell in record.cells:
        for point in cell.curve:
            if outputs := point.outputs:
                uas, las = (fmean(getattr(output.scores, metric) for output in outputs) for metric in METRICS)
                size = point.fraction, point.sentences, point.words
                caveat = shortfall(record, [cell], [point])
                yield CurveScore(
                    cell.treebank, cell.scheme, cell.parser, *size, len(outputs), uas, las, caveat
                )
