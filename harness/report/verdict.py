"""The findings in plain sentences, which claim only what the adjusted tests support."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...data.errors import counted
from ...eval.scores import METRICS
from ...eval.stats.inference import ALPHA
from ..analysis.attribution import ATTRIBUTION, NO_SUM, Attribution, pooled_steps
from ..analysis.base import SchemePair, Scope, grouped
from ..analysis.comparisons import COMPARISONS, MISSING, POOLED, Pooled, by_parser
from ..analysis.effects import ONE_SEED, Effect, seed_notes
from ..analysis.parsers import distinct_interactions
from ..analysis.published import PAPER_AGREEMENT
from ..analysis.yardsticks import (
    BASELINES,
    REWRITING,
    YARDSTICK_NAMES,
    YARDSTICKS,
    YardstickGap,
    on_unseen_tags,
)
from ..render.grid import SYNTHETIC, Column, Marked
from ..render.table import Table
from ..render.wording import listed, signed
from ..store.record import NUCLEUS
from ..study.attribution import HEADS

MERELY = "merely rewriting UD's parses"
MOST_ROWS, MOST_INTERVALS = 6, 2


@dataclass(frozen=True)
class Verdict:
    answer: str
    reservations: list[str]
    details: list[str]

    def __str__(self) -> str:
        """The answer with every reservation, so that it can be quoted alone."""
        return " ".join([self.answer, *self.reservations])


def verdict(found: Scope) -> Verdict:
    """On the main question, with a line on each control or further scheme."""
    if not (contrasts := found.pairs):
        answer = (
            "This study compares only the steps." if found[ATTRIBUTION] else "This study compares no schemes."
        )
        reservations = found.record.doubts + found.notices() + ([SYNTHETIC] if found.record.synthetic else [])
        return Verdict(answer, reservations, on_steps(found))
    main, *others = contrasts
    own, further = verdict_on(main), [f"{other.title}. {verdict_on(other)}" for other in others]
    details = [*on_interactions(main), *on_steps(found), *filter(None, [on_paper(main)])]
    return replace(own, details=own.details + details + further)


def verdict_on(pair: SchemePair) -> Verdict:
    found, answers = pair, list(by_parser(pair, "las").values())
    reservations = {
        **dict.fromkeys(found.record.doubts, True),
        **dict.fromkeys(_on_learning(pair, answers), True),
        "The direction depends on the treebank.": any(all(_tally(pair, row.name)) for row in answers),
        **dict.fromkeys(_on_single_treebanks(pair, answers), True),
        ONE_SEED: seed_notes(pair[COMPARISONS]),
        "Some budgets of trials or seeds are unequal or incomplete.": any(
            c.caveat for c in found[COMPARISONS]
        ),
        "Some results are missing.": found[MISSING],
        **dict.fromkeys(pair.notices(pair.schemes), True),
        "The data is synthetic.": found.record.synthetic,
    }
    details = [
        _detail(pair, *rows) for rows in zip(answers, list(by_parser(pair, "uas").values()), strict=True)
    ]
    if undecided := [row for row in answers if not _leader(pair, row)]:
        details += ["An undetected difference may still exist: its interval shows how large it could be."]
    if any(row.p < ALPHA for row in undecided):
        details[-1] += (
            " Intervals are not adjusted for the number of tests, so one can exclude zero by chance."
        )
    return Verdict(_answer(pair, answers), [text for text, holds in reservations.items() if holds], details)


def _answer(pair: SchemePair, answers: list[Pooled]) -> str:
    a, b = pair.a, pair.b
    if not answers:
        return f"No parser has results on both {a} and {b}, so nothing is compared."
    if all(treebank.alike(pair.schemes) for treebank in pair.record.treebanks):
        return f"{a} and {b} are the same annotation: every word has the same head and label in both."
    by_leader, clauses = grouped(answers, lambda row: _leader(pair, row)), []
    for leader, other in ((a, b), (b, a)):
        if rows := by_leader.get(leader):
            gains = (f"{row.name} ({abs(row.delta):.2f} LAS points)" for row in rows)
            clauses.append(f"{leader} is parsed more accurately than {other} by {listed(gains)}")
    if rows := by_leader.get(""):
        what = "no difference" if clauses else f"no difference in LAS between {a} and {b}"
        clauses.append(f"{what} is detected with {listed((row.name for row in rows), 'or')}")
    return " ".join([f"{_scope(pair, answers)}, {'; '.join(clauses)}.", *_by_nucleus(pair, answers)])


def _by_nucleus(pair: SchemePair, answers: list[Pooled]) -> Iterator[str]:
    """A lead in a scheme's own terms may lie in the yardstick. Only one that holds by nucleus is learning."""
    gaps = {gap.parser: gap for gap in _reliable_gaps(pair) if gap.yardstick == NUCLEUS}
    rewriting = pooled_rewriting(pair)

    def outcome(gap: YardstickGap, leader: str) -> str:
        if (ahead := _leader(pair, gap)) != leader:
            return (
                f"By nucleus attachment {ahead} is ahead instead"
                if ahead
                else "No lead is detected by nucleus attachment"
            )
        if (parts := rewriting.get(gap.parser)) and _leader(pair, parts.beyond) != leader:
            return f"By nucleus attachment, {leader} is not shown to gain more than {MERELY} gives,"
        # One model a scheme shows which model is better, not which scheme is easier to learn.
        claim = f"{leader} is learned better, as its" if gap.seed_noise_counted else f"{leader}'s"
        return f"{claim} lead also holds by nucleus attachment,"

    led = [(gaps[row.name], leader) for row in answers if row.name in gaps and (leader := _leader(pair, row))]
    for text, same in grouped(led, lambda pair: outcome(*pair)).items():
        yield f"{text} with {listed(gap.parser for gap, _ in same)}."


def _on_learning(pair: SchemePair, answers: list[Pooled]) -> Iterator[str]:
    """How far apart the schemes are, what mere counting gives, and whether the yardsticks agree."""
    found = pair
    if not answers or all(treebank.alike(pair.schemes) for treebank in found.record.treebanks):
        return
    for row in found[BASELINES]:
        if (row.treebank, row.metric) == (None, "las"):
            ahead = pair.a if row.delta > 0 else pair.b
            gap = (
                f"has {ahead} ahead by {abs(row.delta):.2f} LAS points"
                if row.delta
                else "scores alike in both"
            )
            yield (
                f"The schemes differ in {row.heads_differ:.1f}% of heads, "
                f"and a baseline that only counts UPOS pairs {gap}."
            )
    gaps = _reliable_gaps(pair)
    leaders = {row.name: _leader(pair, row) for row in answers}
    if split := dict.fromkeys(gap.parser for gap in gaps if _leader(pair, gap) != leaders[gap.parser]):
        yield f"The yardsticks disagree for {listed(split)}."
    yield from on_unseen_tags(pair)
    if not found[BASELINES]:
        yield "The yardsticks have not been scored: running the study again adds them, and trains nothing."
    elif not found[YARDSTICKS]:
        yield "No common yardstick exists, since no conversion between these schemes is known."
    elif not gaps:
        yield "No common yardstick is reliable: the gold trees themselves lose over a tenth of their heads."


def _on_single_treebanks(pair: SchemePair, answers: list[Pooled]) -> Iterator[str]:
    """A mean over few treebanks has a wide interval, even when each of them shows the same lead."""
    leads: dict[str, list[str]] = {}
    for row in answers:
        tally = _tally(pair, row.name)
        if not _leader(pair, row) and any(tally) and not all(tally):
            leader = pair.a if tally[0] else pair.b
            leads.setdefault(leader, []).append(f"{max(tally)} of the {row.treebanks} with {row.name}")
    for leader, counts in leads.items():
        yield f"Treebank by treebank, {leader} is significantly ahead on {listed(counts)}."


def _reliable_gaps(pair: SchemePair) -> list[YardstickGap]:
    return [gap for gap in pooled_gaps(pair) if gap.reliable]


def _scope(pair: SchemePair, answers: list[Pooled]) -> str:
    names = {str(row.treebank) for row in pair[COMPARISONS]}
    if len(names) == 1:
        return f"On {min(names)}"
    fewest = min(row.treebanks for row in answers)
    return f"On average over {'up to ' if fewest < len(names) else ''}{len(names)} treebanks"


def _tally(pair: SchemePair, parser: str) -> tuple[int, int]:
    """On how many treebanks each scheme leads in LAS."""
    rows = (row for row in pair[COMPARISONS] if (row.parser, row.metric) == (parser, "las"))
    leaders = [_leader(pair, row) for row in rows]
    return leaders.count(pair.a), leaders.count(pair.b)


def _detail(pair: SchemePair, las: Pooled, uas: Pooled) -> str:
    delta, low, high = map(signed, (las.delta, *las.ci))
    p = "< 0.001" if las.p_adjusted < 0.001 else f"= {las.p_adjusted:.3f}"
    text = f"{las.name}: {pair.minus} is {delta} LAS (95% interval {low} to {high}, adjusted p {p})."
    if (leader := _leader(pair, uas)) != _leader(pair, las):
        outcome = f"{leader} is ahead by {abs(uas.delta):.2f}" if leader else "no difference is detected"
        text += f" In UAS, {outcome}."
    if further := las.prediction_interval:
        text += f" A further treebank would fall between {listed(map(signed, further))}."
    if gaps := [
        f"{signed(gap.delta)} "
        f"{YARDSTICK_NAMES[gap.yardstick]}{'' if _leader(pair, gap) else ' (not significant)'}"
        for gap in _reliable_gaps(pair)
        if gap.parser == las.name
    ]:
        text += f" It is {listed(gaps)}."
    if gaps and (parts := pooled_rewriting(pair).get(las.name)):
        text += (
            f" By nucleus, {MERELY} gives {signed(parts.lean.delta)}, and the rest is "
            f"{signed(parts.beyond.delta)}{'' if _leader(pair, parts.beyond) else ' (not significant)'}."
        )
    if las.heterogeneity and any(tally := _tally(pair, las.name)):
        text += (
            f" Of {counted(las.treebanks, 'treebank')}, {pair.a} is significantly ahead on "
            f"{tally[0] or 'none'} and {pair.b} on {tally[1] or 'none'}."
        )
    return text


def pooled_gaps(pair: SchemePair) -> list[YardstickGap]:
    """One for each parser and yardstick: LAS where the yardstick has it."""
    rows = (row for row in pair[YARDSTICKS] if row.treebank is None)
    return [row for row in rows if row.metric == "las" or row.yardstick == NUCLEUS]


def pooled_rewriting(pair: SchemePair) -> dict[str, Any]:
    """By parser."""
    return {row.parser: row for row in pair[REWRITING] if row.treebank is None}


def on_paper(pair: SchemePair) -> str:
    """How our treebanks rank beside the paper's, in a sentence. Empty where they are not set side by side."""
    rows = [row for row in pair[PAPER_AGREEMENT] if row.measure in METRICS and not row.parser]
    ranks = [
        f"ρ = {row.r:.2f} in {row.measure.upper()} (95% interval {row.ci[0]:.2f} to {row.ci[1]:.2f})".replace(
            "-", "−"
        )
        for row in rows
        if row.r is not None and row.ci
    ]
    if not ranks:
        return "Too few of the paper's treebanks are here to rank them." if rows else ""
    return (
        f"Over {rows[0].treebanks} treebanks, "
        f"our differences rank as the published ones with {listed(ranks)}."
    )


def on_interactions(pair: SchemePair, by: str | None = None) -> list[str]:
    """On LAS, pooled, and only what the adjusted tests support."""
    rows = [row for row in distinct_interactions(pair) if (row.treebank, row.metric) == (None, "las")]
    rows, lines = [row for row in rows if by in (None, row.by)], []
    for row in rows:
        if row.significant:
            less, more = row.names if row.delta > 0 else row.names[::-1]
            lines.append(
                f"{more} favours {pair.b} more than {less} does, by {abs(row.delta):.2f} LAS points."
            )
    if rows and not lines:
        return [f"No {by or 'parser'} is found to favour either scheme more than another does."]
    return [line[0].upper() + line[1:] if line.startswith("the ") else line for line in lines]


def on_steps(found: Scope) -> list[str]:
    """For each parser, on LAS, and only what the adjusted tests support."""
    groups = grouped(pooled_steps(found[ATTRIBUTION], "las"), lambda row: row.parser)
    lines = [" ".join([_alone(parser, rows), *_heads_or_labels(rows)]) for parser, rows in groups.items()]
    return [*lines, NO_SUM] if lines else []


def _alone(parser: str, rows: Sequence[Attribution]) -> str:
    found = [row for row in rows if row.step != HEADS and row.alone.significant]
    found.sort(key=lambda row: -abs(row.alone.delta))
    clauses = [
        f"{'rises' if rises else 'falls'} with "
        + listed(f"{row.step} ({signed(-row.alone.delta)})" for row in same)
        for rises, same in grouped(found, lambda row: row.alone.delta < 0).items()
    ]
    if not clauses:
        return f"With {parser}, no step taken alone is found to change LAS."
    return f"Taking one step at a time, {parser}'s LAS {', and '.join(clauses)}."


def _heads_or_labels(rows: Sequence[Attribution]) -> list[str]:
    names = {HEADS: "SUD's heads without its labels", "labels": "SUD's labels without its heads"}
    parts = [
        f"{what} give {signed(-row.alone.delta)}{'' if row.alone.significant else ' (not significant)'}"
        for step, what in names.items()
        for row in rows
        if row.step == step
    ]
    return [f"{', and '.join(parts)}."] if parts else []


def summary(found: Scope) -> Table:
    """The main pair of schemes, then by nucleus, then the steps that do most, then the other pairs."""
    parsers = [parser.name for parser in found.record.parsers]
    lines: dict[str, dict[str, Any]] = defaultdict(dict)

    def add(label: str, parser: str, row: Pooled | Effect) -> None:
        number = parsers.index(parser)
        lines[label] |= {f"delta{number}": Marked(row.delta, row.significant), f"ci{number}": row.ci}

    def add_own(pair: SchemePair) -> None:
        for row in pair[POOLED]:
            if (row.by, row.metric) == ("parser", "las"):
                add(pair.minus, row.name, row)

    contrasts = found.pairs
    for main in contrasts[:1]:
        add_own(main)
        for gap in pooled_gaps(main):
            if gap.yardstick == NUCLEUS and gap.reliable:
                add("  by nucleus", gap.parser, gap)
    steps = [row for row in found[ATTRIBUTION] if (row.treebank, row.metric) == (None, "las")]
    for row in sorted(steps, key=lambda row: -abs(row.alone.delta)):
        add(f"UD − UD+{row.step}", row.parser, row.alone)
    for other in contrasts[1:]:
        add_own(other)

    columns = [Column("label", "")]
    for number, parser in enumerate(parsers):
        if len(parsers) > MOST_INTERVALS:
            columns.append(Column(f"delta{number}", parser, "+.2f"))
        else:
            columns.append(Column(f"delta{number}", "Δ", "+.2f", parser))
            columns.append(Column(f"ci{number}", "95% interval", "+.2f", parser, interval=True))
    rows = [{"label": label, **cells} for label, cells in lines.items()][:MOST_ROWS]
    notes = [f"Bold: adjusted p < {ALPHA}. Below zero, the second scheme scores higher."]
    return Table("summary", "Difference in LAS", columns, rows, notes, signature=found.record.signature)


def _leader(pair: SchemePair, row: Effect) -> str:
    return row.leader((pair.a, pair.b)) or ""
