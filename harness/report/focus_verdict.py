"""The verdict's sentences on a study's focus: the scheme or parser that the user's hypothesis is about.

They take the focus as their subject, whether or not it wins. A scheme is an annotation scheme, and a claim is
the conclusion on one pair of schemes with one parser.
"""

from collections.abc import Iterator, Mapping, Sequence

from ..analysis.base import grouped
from ..analysis.claims import Claim
from ..analysis.effects import Effect
from ..analysis.findings import Findings
from ..analysis.parsers import PARSER_COMPARISONS, against_reference
from ..analysis.ranking import RANKING
from ..render.wording import listed
from .claim_wording import describe_untested_parsers, format_gain
from .counter_evidence import describe_treebanks
from .tables.columns import displayed_gain


def describe_against(effect: Effect, systems: Sequence[str], focus: str, circumstances: str = "") -> str:
    """Return a clause on how `focus` scores against the other of the effect's two `systems`, by title."""
    is_first = systems[0] == focus
    own, other = (effect.a, effect.b) if is_first else (effect.b, effect.a)
    outcome = "does not differ significantly from"
    if ahead := effect.ahead(systems):
        outcome = "scores higher than" if ahead == focus else "scores lower than"
    return (
        f"{focus} {outcome} {systems[is_first]}{circumstances}: {own:.2f} LAS against {other:.2f}, "
        f"a gain of {format_gain(effect, focus, systems)}"
    )


def describe_others(against: Mapping[str, Effect]) -> Iterator[str]:
    """Yield a sentence on how one system fares against further systems, if there are any.

    `against` has its difference from each of them, by name, with that system second.
    """
    outcomes = grouped(against, lambda name: against[name].ahead(("better", "worse")))
    clauses = [
        f"{f'significantly {outcome} than' if outcome else 'not significantly different from'} "
        f"{listed(names)}"
        for outcome, names in outcomes.items()
    ]
    if clauses:
        yield f"It is {', and '.join(clauses)}."


def describe_rank(findings: Findings, claim: Claim) -> Iterator[str]:
    """Yield a sentence on where the scheme in focus ranks with the claim's parser, if there is a ranking."""
    title = findings.record.title_of
    rows = [row for row in findings[RANKING] if row.parser == claim.parser]
    for row in (row for row in rows if row.scheme == findings.focus_scheme):
        if row.rank > 1:
            how = "significantly" if row.below_best else "not significantly"
            yield (
                f"{title(row.scheme)} is number {row.rank} of {len(rows)} schemes, {how} below the best, "
                f"{title(rows[0].scheme)}."
            )
        else:
            tied = [title(other.scheme) for other in rows if other is not row and not other.below_best]
            lead = (
                f"but is not significantly above {listed(tied, 'or')}"
                if tied
                else "significantly above every other"
            )
            yield f"{title(row.scheme)} scores highest of {len(rows)} schemes, {lead}."


def describe_focus_parser(findings: Findings, place: str) -> Iterator[str]:
    """Yield sentences on the parser in focus against the best of the others, and then against the rest.

    `place` is the verdict's first words, such as "On English-GUM".
    """
    focus, scheme = findings.focus_parser or "", findings.record.compared[0]
    main, *rest = against_reference(findings).values()
    circumstances = f"{', the best of the others,' if rest else ''} in {findings.record.title_of(scheme)}"
    yield f"{place}, {describe_against(main, main.parsers, focus, circumstances)}."
    if not main.seed_noise_counted:
        yield describe_untested_parsers(findings)
        return
    yield from describe_others({row.parsers[1]: row for row in rest})
    rows = [row for row in findings[PARSER_COMPARISONS] if set(row.parsers) == set(main.parsers)]
    leader = main.ahead(main.parsers)
    by_treebank = [row for row in rows if row.treebank and (row.scheme, row.metric) == (scheme, "las")]
    yield from describe_treebanks(by_treebank, rows[0].parsers, leader, "By treebank", every=True)
    for row in rows:
        if row.treebank is None and row.ahead(row.parsers) not in (None, leader):
            where = f"In {row.metric.upper()} in {findings.record.title_of(row.scheme)}"
            yield (
                f"{where}, {row.ahead(row.parsers)} is significantly ahead, by "
                f"{abs(displayed_gain(row)):.2f}."
            )
