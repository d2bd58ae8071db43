"""How large the difference is, whether it is learning, and whether it holds for other parsers and pairs."""

from collections.abc import Mapping
from functools import partial
from statistics import fmean

from ....eval.scores import METRICS
from ...analysis.base import SchemePair, Scope, grouped
from ...analysis.comparisons import COMPARISONS, POOLED, by_parser
from ...analysis.effects import Effect, seed_notes
from ...analysis.parsers import INTERACTIONS, distinct_interactions
from ...analysis.scores import SCORES
from ...analysis.yardsticks import YARDSTICK_NAMES, YARDSTICKS
from ...render.figure import Picture, Sheet
from ...render.wording import listed, span
from ...store.record import NUCLEUS
from ..verdict import on_interactions, pooled_gaps
from .base import Drawing, Section, picture
from .forest import plot, signed_axis
from .method import on_changes

MOST_SENTENCES = 3


def main_pair(found: Scope) -> SchemePair | None:
    """If anything was compared in it."""
    return next((pair for pair in found.pairs[:1] if pair[COMPARISONS]), None)


def top_drawings(found: Scope) -> dict[str, Drawing]:
    if not (pair := main_pair(found)):
        return {}
    return (
        {"forest-las": partial(_by_treebank, pair, "las")}
        if found.several
        else {"forest": partial(_by_parser, pair)}
    )


def size(found: Scope) -> Section | None:
    if not (pair := main_pair(found)):
        return None
    text = (
        f"Every difference (Δ) is {pair.a} minus {pair.b}, so below zero means that {pair.b} scores higher. "
        "A 95% interval holds the true differences that fit the results. A difference is significant, or "
        "detected, where its p-value stays under 0.05 after it is adjusted for the number of tests."
    )
    return Section(
        "size",
        "Size",
        "How large is the difference, and how sure?",
        _leads(pair, by_parser(pair), "In LAS"),
        [text, *(["Run with --seeds 5 before publishing."] if seed_notes(pair[COMPARISONS]) else [])],
        folded_drawings={"forest-uas": partial(_by_treebank, pair, "uas")} if found.several else {},
        open_tables=["pooled"],
    )


def learning(found: Scope) -> Section | None:
    if not (pair := main_pair(found)):
        return None
    gaps = {gap.parser: gap for gap in pooled_gaps(pair) if gap.yardstick == NUCLEUS and gap.reliable}
    answer = "This study cannot tell, as it has no reliable score by nucleus attachment."
    text = (
        "A higher score in a scheme's own terms may only mean that its trees are easier to guess: a scheme "
        "that hangs each word on the one before is parsed at 100%."
    )
    return Section(
        "learning",
        "Yardsticks",
        "Is it learning, or the yardstick?",
        _leads(pair, gaps, "By nucleus attachment") if gaps else answer,
        [text],
        drawings={"yardsticks": partial(_by_yardstick, pair)} if pair[YARDSTICKS] else {},
    )


def parsers(found: Scope) -> Section | None:
    if not (pair := main_pair(found)) or not pair[INTERACTIONS]:
        return None
    if len(lines := on_interactions(pair)) > MOST_SENTENCES:
        rows = [
            r for r in distinct_interactions(pair) if (r.treebank, r.metric, r.by) == (None, "las", "parser")
        ]
        differing = f"{sum(row.significant for row in rows)} of {len(rows)} pairs of parsers"
        lines = [f"Yes: the scheme's effect differs in {differing}.", *on_interactions(pair, by="family")]
    luck = (
        "With one seed, this compares single models: the luck of training alone often passes for such "
        "a difference."
    )
    return Section(
        "parsers",
        "Parsers",
        "Does it depend on the parser?",
        " ".join(lines),
        [luck] if seed_notes(pair[COMPARISONS]) else [],
        open_tables=["interactions"] if len(found.parsers) <= 3 else [],
    )


def scores(found: Scope) -> Section:
    by_scheme = grouped((row for row in found[SCORES] if row.las is not None), lambda row: row.scheme)
    spans = [
        f"{span(row.las or 0 for row in by_scheme[name])} in {found.record.title_of(name)}"
        for name in found.record.compared[:2]
        if name in by_scheme
    ]
    return Section(
        "scores",
        "Scores",
        "How high are the scores?",
        f"Test LAS is {listed(spans)}." if spans else "No model has a test score.",
        ["The numbered tables follow Tuora, Przepiórkowski and Leczkowski (2021)."] if found.pairs else [],
        open_tables=["table1" if found.pairs else "scores"],
    )


def other_pairs(found: Scope) -> Section | None:
    if not (others := found.pairs[1:]):
        return None
    return Section(
        "controls",
        "Other schemes",
        "What do the other pairs of schemes show?",
        " ".join(_leads(pair, by_parser(pair), f"In {pair.title}") for pair in others),
        on_changes(found.record, [name for pair in others for name in pair.schemes]),
        drawings={"contrasts": partial(_by_pair, found)} if found[COMPARISONS] else {},
    )


def _leads(pair: SchemePair, rows: Mapping[str, Effect], opening: str) -> str:
    by_leader = grouped(rows, lambda parser: rows[parser].leader((pair.a, pair.b)))
    clauses = [
        f"{leader} is ahead by {span(abs(rows[parser].delta) for parser in names)} points with "
        f"{listed(names)}"
        for leader, names in by_leader.items()
        if leader
    ]
    if undecided := by_leader.get(None):
        clauses.append(f"no difference is detected with {listed(undecided, 'or')}")
    return f"{opening}, {'; '.join(clauses) or 'nothing could be compared'}."


def _by_treebank(pair: SchemePair, metric: str, sheet: Sheet) -> Picture:
    """A panel for each parser, with a row for each treebank above the pooled difference."""
    rows = {(row.parser, row.treebank): row for row in pair[COMPARISONS] if row.metric == metric}
    pooled, by_treebank = by_parser(pair, metric), grouped(rows.values(), lambda row: row.treebank)
    deltas = {name: fmean(row.delta for row in same) for name, same in by_treebank.items()}
    names = sorted(
        (treebank.name for treebank in pair.record.treebanks), key=lambda name: deltas.get(name, 101)
    )
    panels = {p: [*(rows.get((p, name)) for name in names), pooled.get(p)] for p in pair.parsers}
    caption = (
        f"{metric.upper()} difference, {pair.minus}, on each treebank, with its 95% interval. "
        "The diamond is the random-effects mean, and its width is that mean's interval."
    )
    if any(row.prediction_interval for row in pooled.values()):
        caption += " The dotted line is where a further treebank's true difference would fall."
    figure = plot(
        [*names, "Pooled"], panels, signed_axis(pair.a, pair.b, metric.upper()), sheet, summary=True
    )
    return picture(pair, figure, f"forest-{metric}", caption, sheet)


def _by_parser(pair: SchemePair, sheet: Sheet) -> Picture:
    """For a study of one treebank: a panel for each metric, with a row for each parser."""
    panels = {m.upper(): [by_parser(pair, m).get(parser) for parser in pair.parsers] for m in METRICS}
    figure = plot(pair.parsers, panels, signed_axis(pair.a, pair.b, "Score"), sheet, colour_rows=True)
    caption = f"The difference {pair.minus} with each parser, with its 95% interval."
    return picture(pair, figure, "forest", caption, sheet)


def _by_yardstick(pair: SchemePair, sheet: Sheet) -> Picture:
    """The schemes' own scores beside each common yardstick."""
    own, gaps = by_parser(pair), pooled_gaps(pair)
    lines = {row.yardstick: row for row in gaps}
    rows = {(row.parser, row.yardstick): row for row in gaps}
    panels = {p: [own.get(p), *(rows.get((p, name)) for name in lines)] for p in pair.parsers}
    labels = ["LAS in each scheme's own terms"] + [
        f"{'Heads' if name == NUCLEUS else 'LAS'} "
        f"{YARDSTICK_NAMES[name]}{'' if row.reliable else ' (unreliable)'}"
        for name, row in lines.items()
    ]
    caption = (
        f"The difference {pair.minus} between the same outputs on each yardstick, with its 95% interval."
    )
    return picture(
        pair, plot(labels, panels, signed_axis(pair.a, pair.b, "Score"), sheet), "yardsticks", caption, sheet
    )


def _by_pair(found: Scope, sheet: Sheet) -> Picture:
    """The main question beside its controls and other schemes."""
    rows = {(row.schemes, row.name, row.metric): row for row in found[POOLED] if row.by == "parser"}
    lines = [(pair, metric) for metric in reversed(METRICS) for pair in found.pairs]
    panels = {p: [rows.get((pair.schemes, p, metric)) for pair, metric in lines] for p in found.parsers}
    labels = [f"{pair.minus}, {metric.upper()}" for pair, metric in lines]
    caption = "The difference within each pair of schemes, with its 95% interval."
    return picture(
        found,
        plot(labels, panels, signed_axis("first", "second", "Score"), sheet),
        "contrasts",
        caption,
        sheet,
    )
