"""How large the difference is, whether it is learning, and whether it holds for other parsers and pairs."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

from ....eval.scores import METRICS
from ...analysis.base import SchemePair, Scope, grouped
from ...analysis.claims import CLAIMS, Claim
from ...analysis.comparisons import COMPARISONS, by_parser
from ...analysis.effects import unit_name
from ...analysis.parsers import INTERACTIONS, against_best, distinct_interactions
from ...analysis.ranking import RANKING, ranked_claims
from ...analysis.scores import SCORES
from ...render.figure import Picture, Sheet
from ...render.wording import listed, signed, span
from ..details import on_interactions, step_meanings
from ..verdict import headline, on_learning
from .base import Drawing, Section, picture
from .forest import gain_axis, plot

MOST_SENTENCES = 3


def shown_pair(found: Scope) -> SchemePair | None:
    """The pair that the verdict opens with, which the page goes into. The others are left to tables/."""
    claim = headline(found)
    return next((pair for pair in found.pairs if claim and pair.schemes == claim.schemes), None)


def top_drawings(found: Scope) -> dict[str, Drawing]:
    if found[RANKING]:
        return {"ranking": partial(_ranking, found)}
    if pair := shown_pair(found):
        return _forests(pair, "las")
    return {"parsers": partial(_parsers, found)} if not found.pairs and against_best(found) else {}


def size(found: Scope) -> Section | None:
    if not (pair := shown_pair(found)):
        return None
    text = (
        f"A gain is {'a scheme' if found[RANKING] else pair.b}'s score less {pair.a}'s, so above "
        "zero is better. "
        "A 95% interval holds the true gains that fit the results. A gain is detected, or significant, where "
        "its p-value stays under 0.05 after it is adjusted for the number of tests."
    )
    folded = (_forests(pair, "las") if found[RANKING] else {}) | (
        _forests(pair, "uas") if found.several else {}
    )
    return Section(
        "size",
        "Size",
        "How large is the difference, and how sure?",
        _on_ranks(found) if found[RANKING] else _leads(pair, "In LAS"),
        [text],
        folded_drawings=folded,
        open_tables=["ranking" if found[RANKING] else "pooled"],
    )


def _on_ranks(found: Scope) -> str:
    sentences = []
    for parser, claims in ranked_claims(found).items():
        sure = grouped(
            (claim for claim in claims.values() if claim.significant), lambda claim: claim.gain > 0
        )
        clauses = [
            f"LAS {'rises' if rises else 'falls'} with "
            f"{listed(found.record.title_of(c.schemes[1]) for c in same)}"
            for rises, same in sure.items()
        ]
        sentences.append(f"With {parser}, {'; '.join(clauses) or 'no gain or loss is detected'}.")
    return " ".join(sentences)


def learning(found: Scope) -> Section | None:
    if not (claim := headline(found)) or not (pair := shown_pair(found)):
        return None
    text = (
        "A higher score may only mean that a scheme's trees are easier to guess: one that hangs each word on "
        "the word before is parsed at 100%. So each parser's output is also converted to the other scheme, "
        "and both are scored as each. Converting a faulty parse damages it, so each scheme has an advantage "
        "when it is the one scored as. Only a scheme that leads both ways counts as easier to learn."
    )
    gain = f"With {claim.parser}, the gain of {pair.b} over {pair.a} is {signed(claim.shown_gain)} LAS."
    return Section(
        "learning",
        "Learning",
        "Is it learning, or an easier target?",
        f"{gain} {on_learning(found, claim)}.",
        [text],
        drawings={"yardsticks": partial(_scored_as, pair)} if claim.scored_as else {},
        open_tables=["scored-as"],
    )


def parsers(found: Scope) -> Section | None:
    if not (pair := shown_pair(found)) or not pair[INTERACTIONS]:
        return None
    if len(lines := on_interactions(pair)) > MOST_SENTENCES:
        rows = [
            r for r in distinct_interactions(pair) if (r.treebank, r.metric, r.by) == (None, "las", "parser")
        ]
        differing = f"{sum(row.significant for row in rows)} of {len(rows)} pairs of parsers"
        lines = [f"Yes: the scheme's effect differs in {differing}.", *on_interactions(pair, by="family")]
    tables = ["interactions"] if len(found.parsers) <= MOST_SENTENCES else []
    return Section(
        "parsers", "Parsers", "Does it depend on the parser?", " ".join(lines), open_tables=tables, pair=pair
    )


def scores(found: Scope) -> Section:
    pair = shown_pair(found)
    by_scheme = grouped((row for row in found[SCORES] if row.las is not None), lambda row: row.scheme)
    spans = [
        f"{span(row.las or 0 for row in by_scheme[name])} in {found.record.title_of(name)}"
        for name in (pair.schemes if pair else found.record.compared[:2])
        if name in by_scheme
    ]
    return Section(
        "scores",
        "Scores",
        "How high are the scores?",
        f"Test LAS is {listed(spans)}." if spans else "No model has a test score.",
        ["The numbered tables follow Tuora, Przepiórkowski and Leczkowski (2021)."] if pair else [],
        open_tables=["table1"] if pair else ["scores", "parsers"],
        pair=pair,
    )


def controls(found: Scope) -> Section | None:
    if not (others := [pair for pair in found.pairs if pair.schemes[0] != found.pairs[0].schemes[0]]):
        return None
    return Section(
        "controls",
        "Controls",
        "Does it hold with simpler labels?",
        " ".join(_leads(pair, f"In {pair.title}") for pair in others),
        step_meanings(found.record, [name for pair in others for name in pair.schemes]),
        drawings={"contrasts": partial(_by_pair, found)} if found[COMPARISONS] else {},
    )


def _leads(pair: SchemePair, opening: str) -> str:
    by_leader = grouped(pair[CLAIMS], lambda claim: claim.ahead((pair.a, pair.b)))
    clauses = [
        f"{leader} is ahead by {span(abs(c.shown_gain) for c in same)} points "
        f"with {listed(c.parser for c in same)}"
        for leader, same in by_leader.items()
        if leader
    ]
    if undecided := by_leader.get(None):
        clauses.append(f"no difference is detected with {listed((c.parser for c in undecided), 'or')}")
    return f"{opening}, {'; '.join(clauses) or 'nothing could be compared'}."


def _forests(pair: SchemePair, metric: str) -> dict[str, Drawing]:
    return (
        {f"forest-{metric}": partial(_by_treebank, pair, metric)}
        if pair.several
        else {"forest": partial(_by_parser, pair)}
    )


def _ranking(found: Scope, sheet: Sheet) -> Picture:
    """A panel for each parser, with the schemes in the order of the verdict's parser."""
    claims, claim, first = ranked_claims(found), headline(found), found.pairs[0].a
    rows = [row for row in found[RANKING] if claim and row.parser == claim.parser]
    order = list(dict.fromkeys(row.scheme for row in (*rows, *found[RANKING])))
    panels = {parser: [own.get(scheme) for scheme in order] for parser, own in claims.items()}
    labels, zero = list(map(found.record.title_of, order)), order.index(found.pairs[0].schemes[0])
    figure = plot(labels, panels, f"Gain in LAS over {first}", sheet, origin=zero)
    caption = f"The schemes from the best down: each one's gain in LAS over {first}, with its 95% interval."
    return picture(found, figure, "ranking", caption, sheet)


def _parsers(found: Scope, sheet: Sheet) -> Picture:
    gaps = against_best(found)
    best = next(iter(gaps.values())).parsers[0]
    figure = plot([best, *gaps], {"": [None, *gaps.values()]}, f"Gain in LAS over {best}", sheet, origin=0)
    caption = "The parsers from the best down: each one's LAS less the best's, with its 95% interval."
    return picture(found, figure, "parsers", caption, sheet)


def _by_treebank(pair: SchemePair, metric: str, sheet: Sheet) -> Picture:
    """A panel for each parser, with a row for each treebank above the pooled gain."""
    rows = {(row.parser, row.treebank): row for row in pair[COMPARISONS] if row.metric == metric}
    pooled, by_treebank = by_parser(pair, metric), grouped(rows.values(), lambda row: row.treebank)
    deltas = {name: fmean(row.delta for row in same) for name, same in by_treebank.items()}
    names = sorted(
        (treebank.name for treebank in pair.record.treebanks), key=lambda name: deltas.get(name, 101)
    )
    panels = {p: [*(rows.get((p, name)) for name in names), pooled.get(p)] for p in pair.parsers}
    caption = (
        f"The gain in {metric.upper()} of {pair.b} over {pair.a} on each treebank, with its 95% interval. "
        f"The diamond is their mean, in which each {unit_name(pair)} counts once, "
        "and its width is its interval."
    )
    if any(row.prediction_interval for row in pooled.values()):
        caption += f" The dotted line is where a further {unit_name(pair)}'s true gain would fall."
    figure = plot([*names, "Pooled"], panels, gain_axis(pair, metric.upper()), sheet, summary=True)
    return picture(pair, figure, f"forest-{metric}", caption, sheet)


def _by_parser(pair: SchemePair, sheet: Sheet) -> Picture:
    """For a study of one treebank: a panel for each metric, with a row for each parser."""
    panels = {
        m.upper(): [by_parser(pair, m).get(parser) for parser in pair.parsers] for m in reversed(METRICS)
    }
    figure = plot(pair.parsers, panels, gain_axis(pair, "points"), sheet, colour_rows=True)
    caption = f"The gain of {pair.b} over {pair.a} with each parser, with its 95% interval."
    return picture(pair, figure, "forest", caption, sheet)


def _scored_as(pair: SchemePair, sheet: Sheet) -> Picture:
    claims: Sequence[Claim] = pair[CLAIMS]
    schemes = [name for name in pair.schemes if any(claim.column(name) for claim in claims)]
    panels = {claim.parser: [claim, *map(claim.column, schemes)] for claim in claims}
    labels = ["Each scored as itself", *(f"Both scored as {pair.record.title_of(name)}" for name in schemes)]
    caption = (
        f"The gain of {pair.b} over {pair.a} when the same outputs are scored in each way, with its "
        "95% interval."
    )
    return picture(pair, plot(labels, panels, gain_axis(pair, "LAS"), sheet), "yardsticks", caption, sheet)


def _by_pair(found: Scope, sheet: Sheet) -> Picture:
    """The pairs beside their controls."""
    lines = [(pair, metric) for metric in reversed(METRICS) for pair in found.pairs]
    panels = {p: [by_parser(pair, metric).get(p) for pair, metric in lines] for p in found.parsers}
    labels = [f"{pair.b} over {pair.a}, {metric.upper()}" for pair, metric in lines]
    caption = "The gain within each pair of schemes, with its 95% interval."
    return picture(found, plot(labels, panels, "Gain, in points", sheet), "contrasts", caption, sheet)
