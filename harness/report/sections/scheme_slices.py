"""The section of report.html on the slices of the test set where one annotation scheme is ahead of another.

A slice is a group of test words, such as those in relative clauses. A gain is the second scheme's score minus
the first's. A common scheme is one that both outputs are converted to and scored in.
"""

from dataclasses import replace
from functools import partial

from ....data.errors import counted
from ...analysis.claims import CLAIMS, Claim
from ...analysis.findings import Findings, SchemePair
from ...analysis.headline import main_parser
from ...analysis.slice_keys import slice_phrase
from ...analysis.slice_rows import Slice
from ...analysis.slices import SCHEME_SLICES
from ...render.wording import file_stem, listed, signed
from ...study.system import System
from ..slice_findings import HOW_TESTED, SlicedPair, slice_figure, slice_terms
from ..tables.columns import displayed_gain
from ..tables.notes import seed_notes
from .base import Section
from .difference import shown_pair
from .forest import gain_axis, scoring_title
from .illustrations import Illustration, examples_of


def section(findings: Findings) -> Section | None:
    """Return the section on the slices where one scheme is ahead of the other, or None if none was scored."""
    pair = shown_pair(findings)
    if not pair or not pair[SCHEME_SLICES]:
        return None
    sliced = {claim.parser: panels for claim in pair[CLAIMS] if (panels := _by_scoring(pair, claim))}
    main = main_parser(findings)
    parsers = sorted(sliced, key=lambda name: name != main)
    leads = {parser: _firm_leads(sliced[parser]) for parser in parsers}
    figures = {}
    for parser in parsers:
        caption = f"The gain of {pair.b} over {pair.a} with {parser} on each slice, with its 95% interval."
        name = f"slices-{file_stem(parser)}" if figures else "slices"
        figures[name] = partial(slice_figure, sliced[parser], leads[parser], gain_axis(pair, "LAS"), caption)
    illustrations = []
    for row in leads[parsers[0]]:
        worse_first = row.lower_first(pair.schemes)
        systems = {findings.record.title_of(scheme): System(scheme, parsers[0]) for scheme in worse_first}
        illustrations.append(Illustration(row, systems))
    text = (
        "Where two schemes give a word different heads, its score in each scheme measures a different "
        "decision. So a scheme counts as ahead on a slice only if it is significantly ahead when both "
        f"outputs are converted to {pair.a}, and also when both are converted to {pair.b}."
    )
    return Section(
        "slices",
        "Slices",
        "On which words is a scheme ahead?",
        " ".join(_describe_leads(pair, parser, sliced[parser]) for parser in parsers),
        [text, HOW_TESTED, *seed_notes(pair[SCHEME_SLICES])],
        terms=slice_terms(pair[SCHEME_SLICES]),
        figures={"slices": figures.pop("slices")},
        folded_figures=figures,
        open_tables=[f"slices-{file_stem(key)}" for key in findings.record.slice_by],
        examples=partial(examples_of, findings, illustrations),
        pair=pair,
    )


def _by_scoring(pair: SchemePair, claim: Claim) -> dict[str, SlicedPair]:
    """Return one parser's slices in each scheme's own terms, and then in each common scheme, by title."""
    panels = {}
    for scored_as in (None, *pair.schemes):
        wanted = claim.parser, scored_as, "las", None
        rows = [
            row
            for row in pair[SCHEME_SLICES]
            if (row.parser, row.scored_as, row.metric, row.treebank) == wanted
        ]
        whole = claim.column(scored_as) if scored_as else claim
        if rows and whole:
            panels[scoring_title(pair.record, scored_as)] = SlicedPair((pair.a, pair.b), whole, rows)
    return panels


def _in_both_schemes(panels: dict[str, SlicedPair]) -> SlicedPair | None:
    """Return the slices on which one scheme scores higher in both common schemes, each with its weaker test.

    Such a row is significant only if both tests are. The result is None without both common schemes.
    """
    _, *common = panels.values()
    if len(common) < 2:
        return None
    in_second = {(row.key, row.value): row for row in common[1].slices}
    weaker = []
    for row in common[0].slices:
        other = in_second.get((row.key, row.value))
        if other and row.gain * other.gain > 0:
            weaker.append(max(row, other, key=lambda test: (test.p_adjusted, test.p)))
    no_difference = replace(common[0].whole, gain=0.0)  # Every significant slice can then be named.
    return SlicedPair(common[0].names, no_difference, weaker)


def _firm_leads(panels: dict[str, SlicedPair]) -> list[Slice]:
    in_both = _in_both_schemes(panels)
    return [row for name in in_both.by_score for row in in_both.largest_leads(name)] if in_both else []


def _describe_leads(pair: SchemePair, parser: str, panels: dict[str, SlicedPair]) -> str:
    """Return sentences on the slices where each scheme is ahead with one parser."""
    in_both, (own, *common) = _in_both_schemes(panels), panels.values()
    if in_both is None:
        largest = (row for name in own.by_score for row in own.largest_leads(name))
        gains = [f"{slice_phrase(row.key, row.value)} ({signed(displayed_gain(row))})" for row in largest]
        result = (
            f"the gain of {pair.b} stands out on {listed(gains)}"
            if gains
            else "no slice stands out significantly"
        )
        return f"With {parser}, {result}, but the outputs cannot be scored in both schemes."

    def with_gains(row: Slice) -> str:
        rows = (
            other
            for panel in common
            for other in panel.slices
            if (other.key, other.value) == (row.key, row.value)
        )
        as_first, as_second = (abs(displayed_gain(other)) for other in rows)
        return (
            f"{slice_phrase(row.key, row.value)} (by {as_first:.2f} LAS as {pair.a} and {as_second:.2f} as "
            f"{pair.b})"
        )

    clauses = []
    for name in own.by_score:
        if largest := in_both.largest_leads(name):
            more = len(in_both.leads(name)) - len(largest)
            others = [counted(more, "further slice")] if more else []
            clauses.append(f"{name} is significantly ahead on {listed([*map(with_gains, largest), *others])}")
    if clauses:
        return f"With {parser}, {'; '.join(clauses)}."
    sentence = f"With {parser}, neither scheme is significantly ahead on any one slice"
    if nearest := in_both.nearest_leads(own.by_score[0]):
        slices = listed(map(with_gains, nearest))
        sentence += f"; the lead of {own.by_score[0]} is closest to significance on {slices}"
    return f"{sentence}."
