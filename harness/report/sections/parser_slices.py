"""The section of report.html on the slices of the test set where parsers differ, or where one parser errs.

A slice is a group of test words, such as those in relative clauses. A system is a parser in an annotation
scheme. A gain is the second parser's score minus the first's.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...analysis.findings import Findings
from ...analysis.parsers import against_reference
from ...analysis.relations import RELATIONS
from ...analysis.scores import mean_scores
from ...analysis.slices import PARSER_SLICES, SCHEME_SLICES, SLICE_SCORES
from ...render.wording import file_stem
from ...study.system import System
from ..claim_wording import describe_untested_parsers
from ..slice_findings import (
    HOW_TESTED,
    SlicedPair,
    against_reference_figure,
    describe_slices,
    describe_weakest,
    slice_terms,
    weakest_slices,
)
from .base import Section
from .illustrations import Illustration, examples_of


def section(findings: Findings) -> Section | None:
    """Return the section, which is on the first scheme, or None if it has neither slices nor relations."""
    keys = map(file_stem, findings.record.slice_by)
    asked = [name for key in keys for name in (f"slices-{key}", f"parser-slices-{key}", "relations")]
    if findings[SLICE_SCORES]:
        return replace(_one_parser(findings), open_tables=asked)
    if pairs := {name: pair for name, pair in _parser_pairs(findings) if pair.slices}:
        return replace(_several_parsers(findings, pairs), open_tables=asked)
    if findings[RELATIONS]:
        answer = "The table gives each relation's precision and recall, and the labels that it is taken for."
        return Section("errors", "Errors", "Which relations are hard?", answer, open_tables=asked)
    return None


def _one_parser(findings: Findings) -> Section:
    scheme = findings.record.compared[0]
    [(parser, whole)] = mean_scores(findings, scheme).items()
    scores = [row for row in findings[SLICE_SCORES] if (row.metric, row.treebank) == ("las", None)]
    illustrations = [
        Illustration(row, {parser: System(scheme, parser)}) for row in weakest_slices(scores, whole)
    ]
    return Section(
        "errors",
        "Errors",
        "Where does the parser err?",
        describe_weakest(parser, scores, whole),
        terms=slice_terms(scores),
        examples=partial(examples_of, findings, illustrations),
    )


def _several_parsers(findings: Findings, pairs: dict[str, SlicedPair]) -> Section:
    """Return the section, given one parser's slices against each other parser, by that parser's name."""
    record, scheme = findings.record, findings.record.compared[0]
    first = next(iter(pairs.values()))
    illustrations = [
        Illustration(row, {name: System(scheme, name) for name in row.lower_first(pair.names)})
        for pair in pairs.values()
        for row in pair.named
    ]
    sentences = list(map(describe_slices, pairs.values()))
    if not first.whole.seed_noise_counted:
        sentences.insert(0, describe_untested_parsers(findings))
    return Section(
        "errors",
        "Errors",
        f"Where do the parsers differ{f', in {record.title_of(scheme)}' if record.contrasts else ''}?",
        " ".join(sentences),
        [HOW_TESTED],
        terms={} if findings[SCHEME_SLICES] else slice_terms(first.slices),
        figures={"parser-slices": partial(against_reference_figure, pairs, "parser")},
        examples=partial(examples_of, findings, illustrations),
    )


def _parser_pairs(findings: Findings) -> Iterator[tuple[str, SlicedPair]]:
    """Yield each other parser's name, with its slices against the parser in focus or else the best one."""
    wanted = (findings.record.compared[0],) * 2, "las", None
    rows = [row for row in findings[PARSER_SLICES] if (row.schemes, row.metric, row.treebank) == wanted]
    for name, whole in against_reference(findings).items():
        of_pair = (row for row in rows if set(row.parsers) == set(whole.parsers))
        slices = [row if row.parsers == whole.parsers else row.sign_flipped() for row in of_pair]
        yield name, SlicedPair(whole.parsers, whole, slices)
