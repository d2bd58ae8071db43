"""The sections of report.html on the score difference between annotation schemes, such as UD and SUD.

They give its size, its cause, and whether it holds more widely. A gain is the second scheme's score minus the
first's. The verdict is the paragraph that states the study's result. The first scheme is the baseline, with
which a ranking compares two or more others. An interaction is a difference between two parsers' gains. A
control is a scheme with its labels merged or removed.
"""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

from matplotlib.figure import Figure

from ....eval.scores import METRICS
from ...analysis.base import grouped
from ...analysis.claims import CLAIMS, Claim
from ...analysis.comparisons import COMPARISONS, by_parser
from ...analysis.findings import Findings, SchemePair
from ...analysis.headline import headline
from ...analysis.parsers import INTERACTIONS, against_reference, distinct_interactions
from ...analysis.ranking import RANKING, ranked_claims, ranking_comes_first
from ...analysis.scores import SCORES
from ...analysis.transfer import TRANSFER_SCORES
from ...render.figure import FigureFactory, FigureSize
from ...render.wording import listed, signed, span
from ..claim_wording import describe_learning
from ..details import describe_interactions, step_meanings
from ..tables.columns import displayed_gain
from ..tables.notes import unit_name
from .base import Section
from .forest import gain_axis, plot, scoring_title

MOST_SENTENCES = 3
"""How many significant interactions can get a sentence each. If there are more, the page counts them.

The table of interactions is also collapsed if the study has more parsers than this.
"""


def shown_pair(findings: Findings) -> SchemePair | None:
    """Return the pair of schemes that the verdict opens with, or None if nothing was compared.

    The page details only this pair. The other pairs' tables are in tables/.
    """
    claim = headline(findings)
    return next((pair for pair in findings.pairs if claim and pair.schemes == claim.schemes), None)


def top_figures(findings: Findings) -> dict[str, FigureFactory]:
    """Return the forest plot to show under the verdict, by file stem, or {} if nothing was compared.

    It compares the ranked schemes, or else one pair of schemes, or else the parsers of a one-scheme study.
    A plot of the study's focus comes first.
    """
    figures: dict[str, FigureFactory] = {}
    if (findings.focus_parser or not findings.pairs) and against_reference(findings):
        figures["parsers"] = partial(_parsers, findings)
    pair = shown_pair(findings)
    if pair and not ranking_comes_first(findings):
        figures |= _forests(pair, "las")
    if findings[RANKING]:
        figures["ranking"] = partial(_ranking, findings)
    return figures


def size(findings: Findings) -> Section | None:
    """Return the section on how large the LAS difference between the schemes is, and if it is significant.

    It covers the two schemes that the verdict opens with or, in a ranking, each scheme against the first.
    Return None if no parser has results on two schemes that the study compares.
    """
    if not (pair := shown_pair(findings)):
        return None
    text = (
        f"A gain is {'a scheme' if findings[RANKING] else pair.b}'s score minus {pair.a}'s, so above "
        "zero is better. "
        "Intervals are 95% confidence intervals. A gain is significant if p < 0.05 after Holm's correction "
        "for multiple comparisons."
    )
    folded = {}
    ranks_first = ranking_comes_first(findings)
    if ranks_first:
        folded |= _forests(pair, "las")
    if findings.several_treebanks:
        folded |= _forests(pair, "uas")
    return Section(
        "size",
        "Size",
        "How large is the difference, and is it significant?",
        _describe_ranks(findings) if ranks_first else _leads(pair, "In LAS"),
        [_describe_ranks(findings), text] if findings[RANKING] and not ranks_first else [text],
        figures=top_figures(findings) if findings.record.transfers else {},  # Transfer has taken the top.
        folded_figures=folded,
        open_tables=["ranking" if findings[RANKING] else "pooled"],
    )


def _describe_ranks(findings: Findings) -> str:
    """Return a sentence for each parser on which schemes score significantly above or below the first."""
    sentences = []
    for parser, claims in ranked_claims(findings).items():
        by_direction = grouped(
            (claim for claim in claims.values() if claim.significant), lambda claim: claim.gain > 0
        )
        clauses = [
            f"LAS {'rises' if rises else 'falls'} significantly with "
            f"{listed(findings.record.title_of(claim.schemes[1]) for claim in group)}"
            for rises, group in by_direction.items()
        ]
        sentences.append(f"With {parser}, {'; '.join(clauses) or 'no gain or loss is significant'}.")
    return " ".join(sentences)


def learning(findings: Findings) -> Section | None:
    """Return the section on whether two schemes still differ when both outputs are scored in one scheme.

    The two are those that the verdict opens with. Return None if no schemes were compared.
    """
    if not (claim := headline(findings)) or not (pair := shown_pair(findings)):
        return None
    text = (
        "A higher score may only mean that a scheme's trees are easier to predict: a scheme that attaches "
        "each word to the previous word is parsed at 100%. So each parser's output is also converted to the "
        "other scheme, and both outputs are scored in both schemes. Converting an imperfect parse adds "
        "errors, which favours the scheme used for scoring. A scheme counts as easier to learn only if it "
        "is significantly ahead in both."
    )
    gain = f"With {claim.parser}, the gain of {pair.b} over {pair.a} is {signed(displayed_gain(claim))} LAS."
    return Section(
        "learning",
        "Learning",
        "Is it learning, or an easier target?",
        f"{gain} {describe_learning(findings, claim)}.",
        [text],
        figures={"yardsticks": partial(_scored_as, pair)} if claim.scored_as else {},
        open_tables=["scored-as"],
    )


def parsers(findings: Findings) -> Section | None:
    """Return the section on whether the difference between the schemes depends on the parser.

    Return None if no schemes were compared, or if there is no interaction to test, as with a single parser.
    """
    if not (pair := shown_pair(findings)) or not pair[INTERACTIONS]:
        return None
    if len(lines := describe_interactions(pair)) > MOST_SENTENCES:
        rows = [
            row
            for row in distinct_interactions(pair)
            if (row.treebank, row.metric, row.by) == (None, "las", "parser")
        ]
        differing = f"{sum(row.significant for row in rows)} of {len(rows)} pairs of parsers"
        lines = [
            f"Yes: the scheme's effect differs significantly in {differing}.",
            *describe_interactions(pair, by="family"),
        ]
    tables = ["interactions"] if len(findings.parsers) <= MOST_SENTENCES else []
    return Section(
        "parsers", "Parsers", "Does it depend on the parser?", " ".join(lines), open_tables=tables, pair=pair
    )


def scores(findings: Findings) -> Section:
    """Return the section that gives the test scores in each scheme, as opposed to their differences."""
    pair = shown_pair(findings)
    rows = findings[SCORES] if pair else findings[TRANSFER_SCORES] or findings[SCORES]
    by_scheme = grouped((row for row in rows if row.las is not None), lambda row: row.scheme)
    spans = [
        f"{span(row.las or 0 for row in by_scheme[name])} in {findings.record.title_of(name)}"
        for name in (pair.schemes if pair else findings.record.compared[:2])
        if name in by_scheme
    ]
    return Section(
        "scores",
        "Scores",
        "How high are the scores?",
        f"Test LAS is {listed(spans)}." if spans else "No model has a test score.",
        ["The numbered tables follow Tuora, Przepiórkowski and Leczkowski (2021)."] if pair else [],
        open_tables=["table1"] if pair else ["scores", "parsers"],
        covers_transfer=not pair,
        pair=pair,
    )


def controls(findings: Findings) -> Section | None:
    """Return the section on whether the schemes still differ with their labels merged or removed.

    Return None if the study compares no such controls.
    """
    if not (others := [pair for pair in findings.pairs if pair.schemes[0] != findings.pairs[0].schemes[0]]):
        return None
    return Section(
        "controls",
        "Controls",
        "Does it hold with simpler labels?",
        " ".join(_leads(pair, f"In {pair.title}") for pair in others),
        step_meanings(findings.record, [name for pair in others for name in pair.schemes]),
        figures={"contrasts": partial(_by_pair, findings)} if findings[COMPARISONS] else {},
    )


def _leads(pair: SchemePair, opening: str) -> str:
    """Return a sentence that starts with `opening`, on which scheme leads with which parsers."""
    by_leader = grouped(pair[CLAIMS], lambda claim: claim.ahead((pair.a, pair.b)))
    clauses = [
        f"{leader} is significantly ahead by {span(abs(displayed_gain(claim)) for claim in claims)} points "
        f"with {listed(claim.parser for claim in claims)}"
        for leader, claims in by_leader.items()
        if leader
    ]
    if undecided := by_leader.get(None):
        clauses.append(
            f"there is no significant difference with {listed((claim.parser for claim in undecided), 'or')}"
        )
    return f"{opening}, {'; '.join(clauses) or 'nothing could be compared'}."


def _forests(pair: SchemePair, metric: str) -> dict[str, FigureFactory]:
    """Return the pair's forest plot by file stem: a row for each treebank or, given only one, each parser."""
    return (
        {f"forest-{metric}": partial(_by_treebank, pair, metric)}
        if pair.several_treebanks
        else {"forest": partial(_by_parser, pair)}
    )


def _ranking(findings: Findings, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw each scheme's gain over the first, with a panel for each parser, in the verdict's order."""
    claims = ranked_claims(findings)
    claim = headline(findings)
    first = findings.pairs[0].a
    rows = [row for row in findings[RANKING] if claim and row.parser == claim.parser]
    order = list(dict.fromkeys(row.scheme for row in (*rows, *findings[RANKING])))
    panels = {parser: [by_scheme.get(scheme) for scheme in order] for parser, by_scheme in claims.items()}
    labels = list(map(findings.record.title_of, order))
    zero = order.index(findings.pairs[0].schemes[0])
    figure = plot(labels, panels, f"Gain in LAS over {first}", figure_size, origin=zero)
    caption = f"The schemes from the best down: each one's gain in LAS over {first}, with its 95% interval."
    return figure, caption


def _parsers(findings: Findings, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw each parser's LAS difference from the best parser, or from the parser in focus."""
    differences = against_reference(findings)
    best = next(iter(differences.values())).parsers[0]
    figure = plot(
        [best, *differences],
        {"": [None, *differences.values()]},
        f"Gain in LAS over {best}",
        figure_size,
        origin=0,
    )
    caption = f"The other parsers from the best down: each one's LAS minus {best}'s, with its 95% interval."
    return figure, caption


def _by_treebank(pair: SchemePair, metric: str, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw a forest plot with a row for each treebank's gain, then a pooled row, and a panel per parser."""
    rows = {(row.parser, row.treebank): row for row in pair[COMPARISONS] if row.metric == metric}
    pooled = by_parser(pair, metric)
    by_treebank = grouped(rows.values(), lambda row: row.treebank)
    deltas = {name: fmean(row.delta for row in group) for name, group in by_treebank.items()}
    names = sorted(
        (treebank.name for treebank in pair.record.self_trained), key=lambda name: deltas.get(name, 101)
    )
    panels = {
        parser: [*(rows.get((parser, name)) for name in names), pooled.get(parser)] for parser in pair.parsers
    }
    caption = (
        f"The gain in {metric.upper()} of {pair.b} over {pair.a} on each treebank, with its 95% interval. "
        f"The diamond is their mean, in which each {unit_name(pair)} counts once, "
        "and its width is its interval."
    )
    if any(row.prediction_interval for row in pooled.values()):
        caption += f" The dotted line is the 95% prediction interval for a new {unit_name(pair)}'s true gain."
    figure = plot([*names, "Pooled"], panels, gain_axis(pair, metric.upper()), figure_size, summary=True)
    return figure, caption


def _by_parser(pair: SchemePair, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw each parser's gain, with a panel for each metric, for a study of one treebank."""
    panels = {
        metric.upper(): [by_parser(pair, metric).get(parser) for parser in pair.parsers]
        for metric in reversed(METRICS)
    }
    figure = plot(pair.parsers, panels, gain_axis(pair, "points"), figure_size, colour_rows=True)
    caption = f"The gain of {pair.b} over {pair.a} with each parser, with its 95% interval."
    return figure, caption


def _scored_as(pair: SchemePair, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw the LAS gain with each output scored in its own scheme, and with both scored in each scheme."""
    claims: Sequence[Claim] = pair[CLAIMS]
    schemes = [name for name in pair.schemes if any(claim.column(name) for claim in claims)]
    panels = {claim.parser: [claim, *map(claim.column, schemes)] for claim in claims}
    labels = [scoring_title(pair.record, name) for name in (None, *schemes)]
    caption = (
        f"The gain of {pair.b} over {pair.a} when the same outputs are scored in each way, with its "
        "95% interval."
    )
    return plot(labels, panels, gain_axis(pair, "LAS"), figure_size), caption


def _by_pair(findings: Findings, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw the gain within every pair of schemes, controls included, with a panel for each parser."""
    lines = [(pair, metric) for metric in reversed(METRICS) for pair in findings.pairs]
    panels = {
        parser: [by_parser(pair, metric).get(parser) for pair, metric in lines] for parser in findings.parsers
    }
    labels = [f"{pair.b} over {pair.a}, {metric.upper()}" for pair, metric in lines]
    caption = "The gain within each pair of schemes, with its 95% interval."
    return plot(labels, panels, "Gain, in points", figure_size), caption
