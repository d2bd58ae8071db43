"""The sentences on scoring and significance tests in the method section of a study's LaTeX draft."""

from collections.abc import Iterator

from ....eval.labels import LabelPolicy
from ....eval.stats.difference import FEWEST_DOCUMENTS
from ...analysis.attribution import ATTRIBUTION
from ...analysis.comparisons import COMPARISONS, POOLED, averages
from ...analysis.data_efficiency import DATA_EFFICIENCY
from ...analysis.designs import DESIGNS
from ...analysis.effects import Effect
from ...analysis.findings import Findings
from ...analysis.parsers import INTERACTIONS, PARSER_COMPARISONS
from ...analysis.properties import CORRELATIONS, REGRESSIONS
from ...analysis.published import BESIDE_PAPER
from ...analysis.sources import ADDED_SOURCES, BEST_SOURCES
from ...analysis.transfer import TRANSFER, TRANSFER_BASELINES, TRANSFER_INTERACTIONS, TRANSFER_POOLED
from ...analysis.yardsticks import BASELINES, LEAST_COVERAGE, YARDSTICKS
from ...render.latex import latex_names
from ..tables.notes import has_relatives, unit_name

POLICIES = {
    "sud": "labels cut to their main relation, except that SUD's comp:aux, comp:pred, comp:obj, comp:obl, "
    "conj:appos and conj:dicto stay apart",
    "conll18": "labels cut at the first colon",
    "full": "whole labels",
}


def describe_scores(findings: Findings) -> Iterator[str]:
    """Yield LaTeX sentences on how the parsers were scored, and on how differences were tested."""
    yield _describe_labels(findings.record.policy)
    yield from _describe_common_schemes(findings)
    if findings[BASELINES] or findings[TRANSFER_BASELINES]:
        yield "A baseline that only counts UPOS pairs and distances shows the difference before learning."
    if _tests_on_one_treebank(findings):
        yield from _describe_tests(findings)
    yield from _describe_transfer(findings)
    if findings[DATA_EFFICIENCY]:
        yield (
            "The share of the data that one scheme needs to match another is interpolated linearly in the "
            r"logarithm of the training size. Its interval covers the sizes at which the 95\% interval of "
            "their difference includes zero."
        )
    yield from _describe_properties(findings)


def _describe_labels(policy: LabelPolicy) -> str:
    kept = f", leaving {latex_names(policy.keep)} uncut" if policy.keep else ""
    return (
        r"We report unlabelled and labelled attachment scores, UAS and LAS \citep{zeman-2018}, "
        f"on {POLICIES[policy.name]}{kept}."
    )


def common_schemes(findings: Findings) -> list[str]:
    """Return the schemes that outputs were converted to and scored in."""
    under_transfer = (row.scored_as for row in findings[TRANSFER_POOLED] if row.scored_as)
    return list(dict.fromkeys([*(row.yardstick for row in findings[YARDSTICKS]), *under_transfer]))


def _describe_transfer(findings: Findings) -> Iterator[str]:
    """Yield sentences on the tests that pool pairs of a training and a test treebank, and compare sources."""
    pooled = [row for row in findings[TRANSFER_POOLED] if row.setting != "same_treebank" and row.pairs > 1]
    if pooled:
        yield (
            "Under transfer, we macro-average over each test treebank's sources, and then over test "
            "treebanks."
        )
    if any("sources" in row.generalises_over for row in pooled):
        yield (
            "As such pairs share models and test sets, the interval is that of a jackknife that leaves out "
            "one language family at a time, both as a source and as a test set, or one language or "
            "treebank where the sources are of fewer than three families."
        )
    if any("sources" not in row.generalises_over for row in pooled):
        yield (
            "Where the sources are too few to sample, the interval is over test treebanks, with the variance "
            "across trainings that those share, and holds for the given sources only."
        )
    if findings[TRANSFER_INTERACTIONS]:
        yield "Two settings' differences are compared in the same way, on the test treebanks that have both."
    if any(row.sources > 1 for row in findings[BEST_SOURCES]):
        yield (
            "The best source is the one with the highest test LAS, and its tests against the others are "
            "Bonferroni-corrected over all pairs of sources."
        )


def _tests_on_one_treebank(findings: Findings) -> list[Effect]:
    """Return the rows that test a difference, of every kind that has rows for single test sets."""
    return [
        *findings[COMPARISONS],
        *findings[PARSER_COMPARISONS],
        *(row.alone for row in findings[ATTRIBUTION]),
        *findings[DESIGNS],
        *findings[TRANSFER],
        *findings[ADDED_SOURCES],
    ]


def _describe_common_schemes(findings: Findings) -> Iterator[str]:
    converted = [findings.record.title_of(name) for name in common_schemes(findings)]
    if converted:
        yield (
            f"For evaluation in a common scheme, outputs were also converted to, and scored in, "
            f"{latex_names(converted)}."
        )
        yield (
            "There we score only the words whose gold head and label convert exactly, and we take a scheme "
            "to be easier to learn than another only if its parser is significantly ahead when both are "
            "scored in each."
        )
    if not findings.record.derived and any(row.derived for row in findings[YARDSTICKS]):
        yield "Where there were no SUD trees, the gold trees for scoring in SUD were derived by conversion."
    if not all(row.reliable for row in findings[YARDSTICKS]):
        yield rf"A conversion is marked unreliable where under {LEAST_COVERAGE}\% of words convert exactly."
    if findings[BASELINES] and not converted:
        yield "No conversion between the schemes is known, so each is scored only against its own gold trees."


def _describe_tests(findings: Findings) -> Iterator[str]:
    record = findings.record
    seeded = {row.seed_noise_counted for row in _tests_on_one_treebank(findings)}
    if record.cross_validated:
        variance = "is the larger of those between sentences and between folds"
    elif seeded == {False}:
        variance = "includes that across test sentences but, with one model per system, not that across seeds"
    else:
        where = "" if seeded == {True} else ", where there are several,"
        variance = f"includes that across test sentences and{where} across seeds"
    yield rf"Differences get two-sided $t$-tests and 95\% intervals, whose variance {variance}."
    yield (
        f"Where a test set has at least {FEWEST_DOCUMENTS} documents, we also cluster its sentences by "
        "document, and report the wider interval."
    )
    if findings[INTERACTIONS]:
        yield "An interaction is the difference between two parsers' differences, and is tested alike."
    if several := findings.several_treebanks:
        yield (
            r"Pooled scores and differences are macro-averages, with a $t$-test over the pooled units whose "
            r"interval is never narrower than their own errors allow. Their heterogeneity is estimated as by "
            r"\citet{paule-1982}."
        )
    if has_relatives(findings):
        yield (
            f"As related treebanks are not independent, each {unit_name(findings)} counts once, "
            "as Universal Dependencies classifies its languages."
        )
    if any(row.prediction_interval for row in findings[POOLED]):
        yield r"The prediction interval for a new treebank is that of \citet{higgins-2009}."
    yield (
        r"Each family of tests is adjusted by the method of \citet{holm-1979}, at a level of 0.05; "
        "intervals are not adjusted."
    )
    # With several treebanks, McNemar's test always appears, in the table of wins.
    has_mcnemar = any(row.mcnemar_p is not None for row in findings[COMPARISONS])
    if has_mcnemar and (several or not averages(findings.pairs[0])):
        yield r"We also give the test of \citet{mcnemar-1947} on the words of the two selected models."


def _describe_properties(findings: Findings) -> Iterator[str]:
    record = findings.record
    source = "computed as for the tables of" if record.as_published else "as defined by"
    yield rf"The trees' properties are {source} \citet{{tuora-2021}}."
    if findings[CORRELATIONS]:
        together = ", and regress the score differences on all five together" if findings[REGRESSIONS] else ""
        yield (
            "We relate their differences to the score differences across treebanks by "
            f"{record.correlation.title()}'s correlation{together}."
        )
    if findings[BESIDE_PAPER]:
        yield "We compare our differences with those that they published, averaged over their five parsers."
