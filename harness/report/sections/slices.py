"""The sections of report.html on slices of the test set: where schemes differ, and where parsers do.

A slice is a group of test words, such as those in relative clauses. A scheme is an annotation scheme, such as
UD or SUD. A system is a parser in a scheme. A gain is the second system's score minus the first's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ....data.errors import counted
from ...analysis.claims import CLAIMS, Claim
from ...analysis.findings import Findings, SchemePair
from ...analysis.headline import main_parser
from ...analysis.parsers import against_reference
from ...analysis.relations import RELATIONS
from ...analysis.results import Results
from ...analysis.scores import mean_scores
from ...analysis.slice_keys import slice_phrase
from ...analysis.slices import PARSER_SLICES, SCHEME_SLICES, SLICE_SCORES, Slice, Sliced, StudyText
from ...render.wording import file_stem, listed, signed
from ...store.folder import RunFolder
from ...study.system import System
from ..claim_wording import describe_single_seed
from ..slice_examples import Parses, SliceExamples, find_examples
from ..slice_findings import (
    SlicedPair,
    describe_slices,
    describe_weakest,
    slice_figure,
    slice_terms,
    weakest_slices,
)
from ..tables.columns import displayed_gain
from ..tables.notes import seed_notes
from .base import Section
from .difference import shown_pair
from .forest import gain_axis

HOW_TESTED = (
    "A slice is a group of test words, chosen by their gold annotation. Each slice has its own test, with "
    "Holm's correction for all the slices. The significant slices that are named are those that add most to "
    "the difference, beyond what their number of words predicts. Slices overlap, so one error can count in "
    "several."
)


class _Illustration(NamedTuple):
    """A slice to show examples of, with the systems to show by their names: the worse, and any better one."""

    row: Sliced
    systems: dict[str, System]


def schemes(findings: Findings) -> Section | None:
    """Return the section on the slices where one scheme is ahead of the other, or None if none was scored."""
    pair = shown_pair(findings)
    if not pair or not pair[SCHEME_SLICES]:
        return None
    sliced = {claim.parser: panels for claim in pair[CLAIMS] if (panels := _by_scoring(pair, claim))}
    parsers = sorted(sliced, key=lambda name: name != main_parser(findings))
    leads = {parser: _firm_leads(sliced[parser]) for parser in parsers}
    figures = {}
    for parser in parsers:
        caption = f"The gain of {pair.b} over {pair.a} with {parser} on each slice, with its 95% interval."
        name = f"slices-{file_stem(parser)}" if figures else "slices"
        figures[name] = partial(slice_figure, sliced[parser], leads[parser], gain_axis(pair, "LAS"), caption)
    illustrations = []
    for row in leads[parsers[0]]:
        worse_first = pair.schemes if row.gain > 0 else pair.schemes[::-1]
        systems = {findings.record.title_of(scheme): System(scheme, parsers[0]) for scheme in worse_first}
        illustrations.append(_Illustration(row, systems))
    text = (
        "Where two schemes give a word different heads, its score in each scheme measures a different "
        "decision. So a scheme counts as ahead on a slice only if it is significantly ahead when both "
        "outputs are converted to one scheme, whichever that is."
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
        examples=partial(_examples, findings, illustrations),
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
            title = (
                f"Both scored as {pair.record.title_of(scored_as)}" if scored_as else "Each in its own scheme"
            )
            panels[title] = SlicedPair((pair.a, pair.b), whole, rows)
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
            f"{pair.b}'s gain stands out on {listed(gains)}" if gains else "no slice stands out significantly"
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
        sentence += f"; {own.by_score[0]} comes nearest on {listed(map(with_gains, nearest))}"
    return f"{sentence}."


def parsers(findings: Findings) -> Section | None:
    """Return the section on where the parsers differ in the first scheme, or where a single system errs."""
    record, scheme = findings.record, findings.record.compared[0]
    tables = [f"{prefix}slices-{file_stem(key)}" for key in record.slice_by for prefix in ("", "parser-")]
    section = partial(Section, "errors", "Errors", open_tables=[*tables, *["relations"] * bool(tables)])
    if scores := [row for row in findings[SLICE_SCORES] if (row.metric, row.treebank) == ("las", None)]:
        [(parser, whole)] = mean_scores(findings, scheme).items()
        illustrations = [
            _Illustration(row, {parser: System(scheme, parser)}) for row in weakest_slices(scores, whole)
        ]
        return section(
            "Where does the parser err?",
            describe_weakest(parser, scores, whole),
            terms=slice_terms(scores),
            examples=partial(_examples, findings, illustrations),
        )
    pairs = {name: pair for name, pair in _parser_pairs(findings) if pair.slices}
    if not pairs:
        answer = "The table gives each relation's precision and recall, and the labels that it is taken for."
        return section("Which relations are hard?", answer) if findings[RELATIONS] else None
    first = next(iter(pairs.values()))
    illustrations = []
    for pair in pairs.values():
        for row in pair.named:
            worse_first = pair.names if row.gain > 0 else pair.names[::-1]
            illustrations.append(_Illustration(row, {name: System(scheme, name) for name in worse_first}))
    answer = " ".join(map(describe_slices, pairs.values()))
    if not first.whole.seed_noise_counted:
        answer = (
            f"No difference between parsers can be significant here, as {describe_single_seed(findings)}."
        )
    caption = f"Each parser's LAS minus {first.names[0]}'s on each slice, with its 95% interval."
    named = [illustration.row for illustration in illustrations]
    return section(
        f"Where do the parsers differ{f', in {record.title_of(scheme)}' if record.contrasts else ''}?",
        answer,
        [HOW_TESTED],
        terms={} if findings[SCHEME_SLICES] else slice_terms(first.slices),
        figures={
            "parser-slices": partial(
                slice_figure, pairs, named, f"Gain in LAS over {first.names[0]}", caption
            )
        },
        examples=partial(_examples, findings, illustrations),
    )


def _parser_pairs(findings: Findings) -> Iterator[tuple[str, SlicedPair]]:
    """Yield each other parser's name, with its slices against the parser in focus or else the best one."""
    wanted = (findings.record.compared[0],) * 2, "las", None
    rows = [row for row in findings[PARSER_SLICES] if (row.schemes, row.metric, row.treebank) == wanted]
    for name, whole in against_reference(findings).items():
        of_pair = (row for row in rows if set(row.parsers) == set(whole.parsers))
        slices = [row if row.parsers == whole.parsers else row.sign_flipped() for row in of_pair]
        yield name, SlicedPair(whole.parsers, whole, slices)


def _examples(
    findings: Findings, illustrations: Sequence[_Illustration], run: RunFolder
) -> Iterator[SliceExamples]:
    """Yield the examples of each slice, from the largest test set that has any."""
    record = findings.record
    by_size = sorted(record.self_trained, key=lambda treebank: -treebank.sizes["test"].words)
    all_results = [Results(run, record, treebank) for treebank in by_size]
    text_of, parses_of = cache(StudyText.of), cache(_parses)
    for row, systems in illustrations:
        schemes = tuple(
            scheme for scheme in record.compared if scheme in {system.scheme for system in systems.values()}
        )
        for results in all_results:
            if not all(system in results.scored.cells for system in systems.values()):
                continue
            words = text_of(results, schemes).slices(row.key).get(row.value, np.zeros(0, np.intp))
            parses = [parses_of(results, name, system) for name, system in systems.items()]
            if examples := list(find_examples(words, *parses)):
                yield SliceExamples.of(row, list(systems), examples, results.name)
                break


def _parses(results: Results, name: str, system: System) -> Parses:
    cell, gold = results.scored.cells[system], results.gold(system.scheme)
    accuracy = np.mean([output.labelled for output in results.scored.evaluations(cell.outputs)], axis=0)
    trees = results.run.with_parse(gold, cell.outputs[0].predictions)
    return Parses(name, gold, trees, results.record.policy, accuracy)
