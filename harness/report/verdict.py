"""The study's answer: the scores, whether they show better learning, what goes against it, and one caveat.

This module only words what the claims hold.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..analysis.attribution import ATTRIBUTION, pooled_steps
from ..analysis.base import grouped
from ..analysis.claims import CLAIMS, Claim
from ..analysis.comparisons import COMPARISONS
from ..analysis.designs import DESIGNS
from ..analysis.effects import Effect
from ..analysis.findings import Findings
from ..analysis.parsers import PARSER_COMPARISONS, against_best
from ..analysis.ranking import RANKING, ranked_claims
from ..analysis.scores import SCORES, mean_scores
from ..render.wording import listed, number, span
from ..study.system import DESIGNED
from .counter_evidence import NAMED_BELOW, describe_treebanks, qualify_claim
from .details import details, step_name, towards_sud
from .reservations import reservations, seed_remedy
from .tables.columns import displayed_gain
from .tables.families import PLURALS

MOST_SCHEMES = 4
_KINDS = ("undetected", "higher", "learned_better")
_WITHHELD = {
    "two_folds": "two folds are too few for the test, and --folds 5 would be enough",
    "short_budget": "some training runs failed",
    "unseen_tags": "the conversion reads gold POS tags that the parser never saw",
}


@dataclass(frozen=True)
class Verdict:
    answer: str
    """It ends with the reservation that matters most, so that it can be quoted alone."""
    reservations: list[str]
    """The others, a sentence for each."""
    details: list[str]

    def __str__(self) -> str:
        return self.answer


def verdict(findings: Findings) -> Verdict:
    claim = None if findings[DESIGNS] else headline(findings)
    if findings[DESIGNS]:
        sentences = _describe_design(findings)
    elif claim:
        sentences = (
            _describe_ranking(findings, claim) if findings[RANKING] else _describe_pair(findings, claim)
        )
        sentences += qualify_claim(findings, claim)
    elif findings.pairs:
        sentences = [
            f"No parser has results on both {findings.pairs[0].a} and {findings.pairs[0].b}, so nothing "
            "is compared."
        ]
    else:
        sentences = _describe_one_scheme(findings)
    others = reservations(findings, claim)
    return Verdict(" ".join(sentences + others[:1]), others[1:], details(findings))


def headline(findings: Findings) -> Claim | None:
    """The claim to open with. In a ranking it is on the best scheme, or on the next if the first is best.

    Among parsers it goes to the strongest kind of claim, and then to the most accurate parser.
    """
    best = [next(iter(claims.values())) for claims in ranked_claims(findings).values()]
    claims = best or [claim for pair in findings.pairs[:1] for claim in pair[CLAIMS]]
    return max(claims, key=lambda claim: (_KINDS.index(claim.kind), claim.a + claim.b), default=None)


def _describe_pair(findings: Findings, claim: Claim) -> list[str]:
    title, place = findings.record.title_of, _place(findings, claim.treebanks, claim.families)
    if all(treebank.alike(claim.schemes) for treebank in findings.record.treebanks):
        both = listed(map(title, claim.schemes))
        return [f"{place}, {both} are the same annotation, word for word, and score {claim.a:.2f} LAS."]
    higher, lower = map(title, _by_score(claim))
    others = [other for other in findings.pairs[0][CLAIMS] if other != claim]
    groups = grouped(others, lambda other: other.ahead(other.schemes))
    if claim.significant:
        opening = f"{higher} scores higher than {lower} with {claim.parser}: {_scores(claim)}"
    else:
        alike = [claim.parser, *(other.parser for other in groups.pop(None, ()))]
        whose = f"with {claim.parser}, " if len(alike) > 1 else ""
        opening = (
            f"there is no significant difference with {listed(alike, 'or')}: {whose}{higher} scores "
            f"{_scores(claim, lower)}"
        )
    clauses = [_describe_others(findings, same) for same in groups.values()]
    learning = describe_learning(findings, claim)
    if claim.kind == "learned_better" and others:
        same = [claim, *(c for c in others if (c.kind, c.leader) == (claim.kind, claim.leader))]
        if len(same) > 1:
            learning += f"; that also holds with {listed(c.parser for c in same[1:])}"
        if rest := [c.parser for c in others if c not in same]:
            learning += f"; that is not shown with {listed(rest, 'or')}"
    return [f"{place}, {'; '.join([opening, *clauses])}.", f"{learning}."]


def _describe_design(findings: Findings) -> list[str]:
    """It opens with the parser that ends up the most accurate."""
    rows = [row for row in findings[DESIGNS] if row.metric == "las"]
    pooled = max((row for row in rows if row.treebank is None), key=lambda row: row.b)
    own = [row for row in rows if row.treebank and row.parser == pooled.parser]
    [(scheme, count)] = Counter(row.scheme for row in own).most_common(1)
    place, parser, sides = (
        _place(findings, pooled.treebanks, pooled.families),
        pooled.parser,
        ("ud", DESIGNED),
    )
    if all(name == "ud" for row in own for name in row.by_fold):
        return [
            f"{place}, no transformation beats plain UD on dev, "
            f"and {parser} scores {pooled.a:.2f} LAS on test."
        ]
    if len(own) > 1:
        what = f"the transformations chosen for each on dev (most often {scheme}, on {count})"
    elif len(set(own[0].by_fold)) > 1:
        what = f"the transformations chosen on dev (most often {scheme})"
    else:
        what = f"{scheme}, which was chosen on dev,"
    result = {
        DESIGNED: "gives significantly better UD trees",
        "ud": "gives significantly worse UD trees",
        None: "makes no significant difference",
    }
    scores = f"{pooled.b:.2f} LAS against {pooled.a:.2f}, a gain of {_gain(pooled, DESIGNED, sides)}"
    sentences = [
        f"{place}, training {parser} with {what} and converting back {result[pooled.ahead(sides)]}: {scores}."
    ]
    titles = "plain UD", "the chosen scheme"
    leader = pooled.ahead(titles)
    for other, same in grouped(rows, lambda row: row.parser).items():
        *by_treebank, overall = same
        if overall.ahead(titles) not in (None, leader):
            sentences.append(
                f"With {other}, {overall.ahead(titles)} is significantly ahead, "
                f"by {abs(displayed_gain(overall)):.2f}."
            )
        sentences += describe_treebanks(
            by_treebank, titles, leader, f"By treebank with {other}", every=other == parser
        )
    if scheme != "ud" and pooled.gain > 0:
        rules = f" --sud {release}" if (release := findings.record.study.sud) else ""
        use = f"it, run `harness train --scheme {scheme}"
        if len(own) > 1:
            use = "a treebank's transformations, run `harness train --treebank NAME --scheme STEPS"
        sentences.append(
            f"To use {use} --parser {parser}{rules}` on the same data, and then `harness parse MODEL FILE "
            "--to ud`."
        )
    return sentences


def _describe_others(findings: Findings, same: Sequence[Claim]) -> str:
    """On other parsers that agree in which scheme scores higher, if either does."""
    if not (ahead := same[0].ahead(same[0].schemes)):
        return f"there is no significant difference with {listed((c.parser for c in same), 'or')}"
    gains = span((abs(displayed_gain(c)) for c in same), ".2f")
    return f"{findings.record.title_of(ahead)} gains {gains} with {listed(c.parser for c in same)}"


def _describe_ranking(findings: Findings, claim: Claim) -> list[str]:
    title, first = findings.record.title_of, claim.schemes[0]
    rows = [row for row in findings[RANKING] if row.parser == claim.parser]
    best, rival = _by_score(claim)
    against = title(rival) if rival == first else f"the next, {title(rival)}"
    highest = (
        f"{title(best)} scores highest of {len(rows)} schemes with {claim.parser}: {_scores(claim, against)}"
    )
    if tied := [title(row.scheme) for row in rows if row.scheme != best and not row.below_best]:
        highest += f", but {_some(tied)} {'are' if len(tied) > 1 else 'is'} not significantly worse"
    clauses, claims = [describe_learning(findings, claim)], ranked_claims(findings)[claim.parser]
    others = [other for other in claims.values() if other != claim]
    if learned := [
        title(c.schemes[1]) for c in others if (c.kind, c.leader) == ("learned_better", c.schemes[1])
    ]:
        clauses.append(
            f"{_some(learned)} {'are' if len(learned) > 1 else 'is'} learned better than {title(first)}"
        )
    if hurt := [c for c in reversed(claims.values()) if c.ahead(c.schemes) == first]:
        losses = [f"{title(c.schemes[1])} ({number(displayed_gain(c), '+.2f')})" for c in hurt]
        clauses.append(f"{_some(losses)} {'lower' if len(hurt) > 1 else 'lowers'} the score")
        if all((back := c.column(first)) and back.reliable and back.ahead(c.schemes) != first for c in hurt):
            clauses[-1] += f", but not significantly once the output is converted back to {title(first)}"
    return [f"{_place(findings, claim.treebanks, claim.families)}, {highest}.", f"{'; '.join(clauses)}."]


def describe_learning(findings: Findings, claim: Claim) -> str:
    """A sentence without its full stop."""
    title, higher = findings.record.title_of, _by_score(claim)[0]
    if claim.kind == "learned_better" and claim.leader:
        [other] = set(claim.schemes) - {claim.leader}
        better = f"{title(claim.leader)} is learned better than {title(other)}"
        yet = "" if claim.leader == higher else "Yet "
        return f"{yet}{better}: the parser trained on it is {_ahead_both_ways(findings, claim, claim.leader)}"

    question = (
        "Whether that reflects better learning" if claim.significant else "Whether either is easier to learn"
    )
    match claim.unmet[0]:
        case "doubted_output":
            return f"{question} cannot be determined, as the imported output is in doubt"
        case "not_rescored":
            return f"{question} has not been tested: rerun the study to test it, with no retraining"
        case "no_conversion":
            why = "a scheme may just be easier to predict, and there is no conversion between these schemes"
            return f"{question} cannot be determined: {why}"
        case "one_way":
            return f"{question} cannot be determined, as {_describe_one_way(findings, claim)}"
        case "too_far_apart":
            coverage = min(difference.coverage for difference in claim.scored_as)
            why = f"the schemes are too far apart, as only {coverage:.0f}% of words convert exactly"
            return f"{question} cannot be determined: {why}"
        case "no_lead":
            return _describe_no_lead(findings, claim)
        case reason:
            leader = claim.scored_as[0].ahead(claim.schemes) or higher
            ahead, why = (
                _ahead_both_ways(findings, claim, leader),
                _WITHHELD.get(reason) or _describe_single_seed(findings),
            )
            return f"{title(leader)} is {ahead}, but that does not show better learning: {why}"


def _ahead_both_ways(findings: Findings, claim: Claim, leader: str) -> str:
    ways = (
        f"as {findings.record.title_of(gap.yardstick)} trees "
        f"({_gain(gap, leader, claim.schemes, brief=True)})"
        for gap in claim.scored_as
    )
    return f"ahead whether both outputs are scored {' or '.join(ways)}"


def _describe_one_way(findings: Findings, claim: Claim) -> str:
    [gap], higher = claim.scored_as, _by_score(claim)[0]
    [source] = map(findings.record.title_of, set(claim.schemes) - {gap.yardstick})
    target, left = findings.record.title_of(gap.yardstick), _gain(gap, higher, claim.schemes)
    way = f"{target} has no back-conversion to {source}"
    given = abs(displayed_gain(claim)) - _signed_for(gap, higher, claim.schemes)
    if gap.yardstick == higher and given > 0:
        return (
            f"{way}, but merely converting {source}'s output gives {given:.2f} of the gain and leaves {left}"
        )
    return (
        f"{way}; with both outputs scored as {target} trees, {findings.record.title_of(higher)} gains {left}"
    )


def _describe_no_lead(findings: Findings, claim: Claim) -> str:
    title, higher = findings.record.title_of, _by_score(claim)[0]
    gains = ", and ".join(
        f"{_gain(gap, higher, claim.schemes)} with both outputs scored as {title(gap.yardstick)} trees"
        for gap in claim.scored_as
    )
    conclusion = (
        "That is not shown to reflect better learning"
        if claim.significant
        else "Neither is shown to be easier to learn"
    )
    return f"{conclusion}: {title(higher)} gains {gains}"


def _describe_single_seed(findings: Findings) -> str:
    return f"a single seed ignores variance across seeds, which {seed_remedy(findings)} would measure"


def _describe_one_scheme(findings: Findings) -> list[str]:
    if not (means := mean_scores(findings, findings.record.compared[0]) if findings[SCORES] else {}):
        return ["No model has a test score."]
    (best, score), *others = sorted(means.items(), key=lambda item: -item[1])
    scheme = findings.record.title_of(findings.record.compared[0])
    rows = [
        row
        for row in findings[SCORES]
        if (row.scheme, row.parser) == (findings.record.compared[0], best) and row.las is not None
    ]
    pooling, gaps = findings.pooling(row.treebank for row in rows), against_best(findings)
    place = _place(findings, len(rows), pooling.unit_count if pooling.by_family else None)
    by_treebank = []
    if 1 < len(rows) < NAMED_BELOW:
        by_treebank.append(
            f"By treebank, its LAS is {listed(f'{row.las:.2f} on {row.treebank}' for row in rows)}."
        )
    if findings[ATTRIBUTION]:
        return [
            f"{place}, {scheme} scores {score:.2f} LAS with {best}.",
            *by_treebank,
            _describe_steps(findings, best),
        ]
    if not gaps:
        heads = findings.average({row.treebank: row.uas or 0 for row in rows})
        return [f"{place}, {best} scores {score:.2f} LAS and {heads:.2f} UAS in {scheme}.", *by_treebank]
    (second, gap), *_ = gaps.items()
    scores = (
        f"{score:.2f} LAS against {means[second]:.2f} for {second}, a gain of {_gain(gap, best, gap.parsers)}"
    )
    sentences = [f"{place}, {best} scores highest of {1 + len(others)} parsers in {scheme}: {scores}."]
    if not gap.seed_noise_counted:
        unsure = f"That does not show which is the better parser, as {_describe_single_seed(findings)}."
        return [*sentences, unsure, *_describe_parsers_by_treebank(findings, best, second)]
    by_test = grouped(gaps, lambda name: gaps[name].ahead(gaps[name].parsers) == best)
    clauses = []
    if worse := by_test.get(True):
        clauses.append(f"significantly better than {listed(worse)}")
    if tied := by_test.get(False):
        clauses.append(f"not significantly better than {listed(tied, 'or')}")
    sentences.append(f"It is {', but '.join(clauses)}.")
    return [*sentences, *_describe_parsers_by_treebank(findings, best, second)]


def _describe_parsers_by_treebank(findings: Findings, best: str, second: str) -> Iterator[str]:
    """Yield the best parser's results against the second best, and wherever another parser beats it."""
    scheme = findings.record.compared[0]
    rows = [row for row in findings[PARSER_COMPARISONS] if row.scheme == scheme and best in row.parsers]
    by_treebank = (row for row in rows if row.treebank and row.metric == "las")
    for parsers, same in grouped(by_treebank, lambda row: row.parsers).items():
        opening = f"By treebank, of {listed(parsers)}"
        yield from describe_treebanks(same, parsers, best, opening, every=second in parsers)
    for row in rows:
        leader = row.ahead(row.parsers)
        if (row.treebank, row.metric) == (None, "uas") and leader not in (None, best):
            yield (f"In UAS, {leader} is significantly ahead of {best}, by {abs(displayed_gain(row)):.2f}.")


def _describe_steps(findings: Findings, parser: str) -> str:
    rows = [
        row for row in pooled_steps(findings[ATTRIBUTION]) if row.parser == parser and row.alone.significant
    ]
    clauses = [
        f"{'raised' if rises else 'lowered'} by "
        + listed(f"{step_name(r.step)} ({number(displayed_gain(r.alone), '+.2f')})" for r in same)
        for rises, same in grouped(
            sorted(rows, key=lambda row: -row.alone.gain), lambda row: row.alone.gain > 0
        ).items()
    ]
    if not clauses:
        return f"No single transformation{towards_sud(findings.record)} changes that score significantly."
    return (
        f"With one transformation{towards_sud(findings.record)} at a time, that score is significantly "
        f"{' and '.join(clauses)}, which need not reflect better or worse learning."
    )


def _place(findings: Findings, treebanks: int, families: int | None = None) -> str:
    """Where the scores are from, with what must not be lost when the verdict is quoted."""
    record = findings.record
    names = {row.treebank for row in findings[COMPARISONS]} or {
        row.treebank for row in findings[SCORES] if row.las is not None
    }
    notes = {
        "synthetic data": record.synthetic,
        "SUD derived from UD by rule": len(record.derived) == len(record.treebanks),
    }
    if record.study.limit:
        sizes = (treebank.sizes["train"].words for treebank in record.treebanks)
        notes[f"trained on {span(sizes, ',')} words"] = True
    held = "; ".join(note for note, holds in notes.items() if holds)
    if len(names) == 1:
        place = f"On {next(iter(names))}"
    else:
        share = "" if treebanks == len(names) else f"{treebanks} of "
        place = f"On average over {share}{len(names)} treebanks"
        if families and families < treebanks:
            place = f"On average over {families} {PLURALS[record.clusters.level]}, from {treebanks} treebanks"
    return f"{place} ({held})" if held else place


def _some(names: Sequence[str]) -> str:
    if len(names) <= MOST_SCHEMES:
        return listed(names)
    return f"{', '.join(names[: MOST_SCHEMES - 1])} and {len(names) - MOST_SCHEMES + 1} more in the table"


def _by_score(claim: Claim) -> tuple[str, str]:
    first, second = claim.schemes
    return (second, first) if claim.gain > 0 else (first, second)


def _scores(claim: Claim, rival: str = "") -> str:
    high, low = (claim.b, claim.a) if claim.gain > 0 else (claim.a, claim.b)
    gain = _gain(claim, _by_score(claim)[0], claim.schemes)
    whose = f" for {rival}" if rival else ""
    return f"{high:.2f} LAS against {low:.2f}{whose}, a gain of {gain}"


def _signed_for(effect: Effect, side: str, sides: Sequence[str]) -> float:
    return -displayed_gain(effect) if side == sides[0] else displayed_gain(effect)


def _gain(effect: Effect, side: str, sides: Sequence[str], brief: bool = False) -> str:
    """One side's gain over the other, with its interval."""
    gain, (low, high) = _signed_for(effect, side, sides), effect.ci if side == sides[0] else effect.gain_ci
    form = "z.2f"
    interval = f"{number(low, form)} to {number(high, form)}"
    if brief:
        return f"by {number(gain, form)}, interval {interval}"
    correction = (
        ", not significant after Holm's correction" if low * high > 0 and not effect.significant else ""
    )
    return f"{number(gain, form)} (95% interval {interval}{correction})"
