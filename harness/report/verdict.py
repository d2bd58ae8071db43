"""The findings in plain sentences, which claim only what the adjusted tests support."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...data.errors import counted
from ...eval.stats.inference import ALPHA
from ..analysis.findings import Findings, Pooled, YardstickGap
from ..analysis.rows import grouped
from ..render.grid import SYNTHETIC
from ..store.record import NUCLEUS
from . import attribution, parser_tables
from .provenance import notices
from .replication_tables import on_paper
from .rewriting import REWRITING, pooled_rewriting
from .scheme_pair import ONE_SEED, SchemePair, listed, signed
from .yardstick_tables import YARDSTICK_NAMES, on_unseen_tags, pooled_gaps


@dataclass(frozen=True)
class Verdict:
    answer: str
    reservations: list[str]
    details: list[str]

    def __str__(self) -> str:
        """The answer with every reservation, so that it can be quoted alone."""
        return " ".join([self.answer, *self.reservations])


def verdict(found: Findings) -> Verdict:
    """On the main question, with a line on each control or further scheme."""
    if not (contrasts := SchemePair.all_of(found)):
        answer = (
            "This study compares only the steps." if found.attribution else "This study compares no schemes."
        )
        reservations = found.record.doubts + notices(found) + ([SYNTHETIC] if found.synthetic else [])
        return Verdict(answer, reservations, attribution.sentences(found))
    main, *others = contrasts
    own, further = verdict_on(main), [f"{other.title}. {verdict_on(other)}" for other in others]
    details = [*parser_tables.sentences(main), *attribution.sentences(found), *filter(None, [on_paper(main)])]
    return replace(own, details=own.details + details + further)


def verdict_on(contrast: SchemePair) -> Verdict:
    found, answers = contrast.found, contrast.answers("las")
    reservations = {
        **dict.fromkeys(found.record.doubts, True),
        **dict.fromkeys(_on_learning(contrast, answers), True),
        "The direction depends on the treebank.": any(all(_tally(contrast, row.name)) for row in answers),
        **dict.fromkeys(_on_single_treebanks(contrast, answers), True),
        ONE_SEED: contrast.seed_notes,
        "Some budgets of trials or seeds are unequal or incomplete.": any(
            c.caveat for c in found.comparisons
        ),
        "Some results are missing.": found.missing,
        **dict.fromkeys(notices(found, contrast.schemes), True),
        "The data is synthetic.": found.synthetic,
    }
    details = [_detail(contrast, *rows) for rows in zip(answers, contrast.answers("uas"), strict=True)]
    if undecided := [row for row in answers if not contrast.leader(row)]:
        details += ["An undetected difference may still exist: its interval shows how large it could be."]
    if any(row.p < ALPHA for row in undecided):
        details[-1] += (
            " Intervals are not adjusted for the number of tests, so one can exclude zero by chance."
        )
    return Verdict(
        _answer(contrast, answers), [text for text, holds in reservations.items() if holds], details
    )


def _answer(contrast: SchemePair, answers: list[Pooled]) -> str:
    a, b = contrast.a, contrast.b
    if not answers:
        return f"No parser has results on both {a} and {b}, so nothing is compared."
    if all(treebank.alike(contrast.schemes) for treebank in contrast.found.record.treebanks):
        return f"{a} and {b} are the same annotation: every word has the same head and label in both."
    by_leader, clauses = grouped(answers, lambda row: contrast.leader(row)), []
    for leader, other in ((a, b), (b, a)):
        if rows := by_leader.get(leader):
            gains = (f"{row.name} ({abs(row.delta):.2f} LAS points)" for row in rows)
            clauses.append(f"{leader} is parsed more accurately than {other} by {listed(gains)}")
    if rows := by_leader.get(""):
        what = "no difference" if clauses else f"no difference in LAS between {a} and {b}"
        clauses.append(f"{what} is detected with {listed((row.name for row in rows), 'or')}")
    return " ".join([f"{_scope(contrast, answers)}, {'; '.join(clauses)}.", *_by_nucleus(contrast, answers)])


def _by_nucleus(contrast: SchemePair, answers: list[Pooled]) -> Iterator[str]:
    """A lead in a scheme's own terms may lie in the yardstick. Only one that holds by nucleus is learning."""
    gaps = {gap.parser: gap for gap in _reliable_gaps(contrast) if gap.yardstick == NUCLEUS}
    rewriting = pooled_rewriting(contrast)

    def outcome(gap: YardstickGap, leader: str) -> str:
        if (ahead := contrast.leader(gap)) != leader:
            return (
                f"By nucleus attachment {ahead} is ahead instead"
                if ahead
                else "No lead is detected by nucleus attachment"
            )
        if (parts := rewriting.get(gap.parser)) and contrast.leader(parts.beyond) != leader:
            return f"By nucleus attachment, {leader} is not shown to gain more than {REWRITING} gives,"
        # One model a scheme shows which model is better, not which scheme is easier to learn.
        claim = f"{leader} is learned better, as its" if gap.seed_noise_counted else f"{leader}'s"
        return f"{claim} lead also holds by nucleus attachment,"

    led = [
        (gaps[row.name], leader) for row in answers if row.name in gaps and (leader := contrast.leader(row))
    ]
    for text, same in grouped(led, lambda pair: outcome(*pair)).items():
        yield f"{text} with {listed(gap.parser for gap, _ in same)}."


def _on_learning(contrast: SchemePair, answers: list[Pooled]) -> Iterator[str]:
    """How far apart the schemes are, what mere counting gives, and whether the yardsticks agree."""
    found = contrast.found
    if not answers or all(treebank.alike(contrast.schemes) for treebank in found.record.treebanks):
        return
    for row in found.baselines:
        if (row.treebank, row.metric) == (None, "las"):
            ahead = contrast.a if row.delta > 0 else contrast.b
            gap = (
                f"has {ahead} ahead by {abs(row.delta):.2f} LAS points"
                if row.delta
                else "scores alike in both"
            )
            yield (
                f"The schemes differ in {row.heads_differ:.1f}% of heads, "
                f"and a baseline that only counts UPOS pairs {gap}."
            )
    gaps = _reliable_gaps(contrast)
    leaders = {row.name: contrast.leader(row) for row in answers}
    if split := dict.fromkeys(gap.parser for gap in gaps if contrast.leader(gap) != leaders[gap.parser]):
        yield f"The yardsticks disagree for {listed(split)}."
    yield from on_unseen_tags(contrast)
    if not found.baselines:
        yield "The yardsticks have not been scored: running the study again adds them, and trains nothing."
    elif not found.yardsticks:
        yield "No common yardstick exists, since no conversion between these schemes is known."
    elif not gaps:
        yield "No common yardstick is reliable: the gold trees themselves lose over a tenth of their heads."


def _on_single_treebanks(contrast: SchemePair, answers: list[Pooled]) -> Iterator[str]:
    """A mean over few treebanks has a wide interval, even when each of them shows the same lead."""
    leads: dict[str, list[str]] = {}
    for row in answers:
        tally = _tally(contrast, row.name)
        if not contrast.leader(row) and any(tally) and not all(tally):
            leader = contrast.a if tally[0] else contrast.b
            leads.setdefault(leader, []).append(f"{max(tally)} of the {row.treebanks} with {row.name}")
    for leader, counts in leads.items():
        yield f"Treebank by treebank, {leader} is significantly ahead on {listed(counts)}."


def _reliable_gaps(contrast: SchemePair) -> list[YardstickGap]:
    return [gap for gap in pooled_gaps(contrast) if gap.reliable]


def _scope(contrast: SchemePair, answers: list[Pooled]) -> str:
    names = {row.treebank for row in contrast.found.comparisons}
    if len(names) == 1:
        return f"On {min(names)}"
    fewest = min(row.treebanks for row in answers)
    return f"On average over {'up to ' if fewest < len(names) else ''}{len(names)} treebanks"


def _tally(contrast: SchemePair, parser: str) -> tuple[int, int]:
    """On how many treebanks each scheme leads in LAS."""
    rows = (row for row in contrast.found.comparisons if (row.parser, row.metric) == (parser, "las"))
    leaders = [contrast.leader(row) for row in rows]
    return leaders.count(contrast.a), leaders.count(contrast.b)


def _detail(contrast: SchemePair, las: Pooled, uas: Pooled) -> str:
    delta, low, high = map(signed, (las.delta, *las.ci))
    p = "< 0.001" if las.p_adjusted < 0.001 else f"= {las.p_adjusted:.3f}"
    text = f"{las.name}: {contrast.minus} is {delta} LAS (95% interval {low} to {high}, adjusted p {p})."
    if (leader := contrast.leader(uas)) != contrast.leader(las):
        outcome = f"{leader} is ahead by {abs(uas.delta):.2f}" if leader else "no difference is detected"
        text += f" In UAS, {outcome}."
    if further := las.prediction_interval:
        text += f" A further treebank would fall between {listed(map(signed, further))}."
    if gaps := [
        f"{signed(gap.delta)} "
        f"{YARDSTICK_NAMES[gap.yardstick]}{'' if contrast.leader(gap) else ' (not significant)'}"
        for gap in _reliable_gaps(contrast)
        if gap.parser == las.name
    ]:
        text += f" It is {listed(gaps)}."
    if gaps and (parts := pooled_rewriting(contrast).get(las.name)):
        text += (
            f" By nucleus, {REWRITING} gives {signed(parts.lean.delta)}, and the rest is "
            f"{signed(parts.beyond.delta)}{'' if contrast.leader(parts.beyond) else ' (not significant)'}."
        )
    if las.heterogeneity and any(tally := _tally(contrast, las.name)):
        text += (
            f" Of {counted(las.treebanks, 'treebank')}, {contrast.a} is significantly ahead on "
            f"{tally[0] or 'none'} and {contrast.b} on {tally[1] or 'none'}."
        )
    return text
