"""The verdict: a paragraph that states a study's result in words.

It gives the scores, whether they show better learning, any results to the contrary, and the main caveat.
The statistics and conclusions come from the `analysis` package, and this module only words them.

A scheme is an annotation scheme, such as UD or SUD. A claim is the conclusion on one pair of schemes with one
parser. A scheme is learned better if the parser trained on it is significantly ahead whichever of the two
schemes both outputs are converted to and scored in. Scheme selection picks, on dev, the tree transformations
that give the best UD trees after converting back. An `Effect` is the difference between two systems' scores,
with its interval and p-value. A displayed gain is the difference of the two scores as rounded for print.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..analysis.attribution import ATTRIBUTION, pooled_steps
from ..analysis.base import grouped
from ..analysis.claims import CLAIMS, Claim
from ..analysis.comparisons import COMPARISONS
from ..analysis.designs import DESIGNS
from ..analysis.findings import Findings
from ..analysis.headline import headline, main_parser, transfer_headline
from ..analysis.parsers import PARSER_COMPARISONS, against_reference
from ..analysis.ranking import RANKING, ranked_claims, ranking_comes_first
from ..analysis.scores import SCORES, mean_scores
from ..render.wording import listed, number, span
from ..study.system import DESIGNED
from .claim_wording import (
    by_score,
    describe_learning,
    describe_single_seed,
    format_gain,
    format_scores,
    with_data_notes,
)
from .counter_evidence import NAMED_BELOW, describe_treebanks, qualify_claim
from .curve_wording import describe_data_efficiency
from .details import details, step_name, towards_sud
from .focus_verdict import describe_against, describe_focus_parser, describe_rank
from .reservations import reservations
from .tables.columns import displayed_gain
from .tables.families import PLURALS
from .transfer_verdict import describe_transfer

MOST_SCHEMES = 4
"""The most schemes that a sentence lists by name."""


@dataclass(frozen=True)
class Verdict:
    """A study's result in words, with its caveats."""

    answer: str
    """The main paragraph. It ends with the most important caveat, so that it can be quoted alone."""
    reservations: list[str]
    """The remaining caveats, one sentence each."""
    details: list[str]
    """Sentences on secondary findings, such as interactions of parser and scheme."""

    lead: str = ""
    """The first sentence of `answer`, if the paragraph is too long to be read as a whole at a glance."""

    def __str__(self) -> str:
        return self.answer


def verdict(findings: Findings) -> Verdict:
    """Return the study's result in words, with its caveats and secondary findings."""
    if findings.record.transfers:
        claim = transfer_headline(findings)
        sentences = describe_transfer(findings)
        secondary = details(findings)
        if findings.record.self_trained:
            secondary.insert(0, f"Without transfer: {' '.join(_sentences(findings, _claim(findings)))}")
    else:
        claim = _claim(findings)
        sentences, secondary = _sentences(findings, claim), details(findings)
    caveats = reservations(findings, claim)
    lead = sentences[0] if findings.record.transfers else ""
    return Verdict(" ".join(sentences + caveats[:1]), caveats[1:], secondary, lead)


def _claim(findings: Findings) -> Claim | None:
    return None if findings[DESIGNS] else headline(findings)


def _sentences(findings: Findings, claim: Claim | None) -> list[str]:
    """Return the result for the models that were trained and tested on the same treebank."""
    on_parser = []
    if findings.focus_parser and (comparisons := against_reference(findings)):
        main = next(iter(comparisons.values()))
        if main.parsers[0] == findings.focus_parser:
            on_parser = list(describe_focus_parser(findings, _place(findings, main.treebanks, main.families)))
    if findings[DESIGNS]:
        sentences = _describe_design(findings)
    elif claim:
        describe = _describe_ranking if ranking_comes_first(findings) else _describe_pair
        sentences = [*describe(findings, claim), *describe_rank(findings, claim)]
        sentences += [*qualify_claim(findings, claim), *describe_data_efficiency(findings, claim)]
    elif on_parser and not findings.pairs:
        sentences = [_describe_steps(findings, main_parser(findings))] if findings[ATTRIBUTION] else []
    elif findings.pairs:
        sentences = [
            f"No parser has results on both {findings.pairs[0].a} and {findings.pairs[0].b}, so nothing "
            "is compared."
        ]
    else:
        sentences = _describe_one_scheme(findings)
    return [*on_parser, *sentences]


def _describe_pair(findings: Findings, claim: Claim) -> list[str]:
    """Return the opening sentences for two schemes: which scores higher, and whether it is learned better."""
    title = findings.record.title_of
    place = _place(findings, claim.treebanks, claim.families)
    if all(treebank.alike(claim.schemes) for treebank in findings.record.treebanks):
        both = listed(map(title, claim.schemes))
        return [f"{place}, {both} are the same annotation, word for word, and score {claim.a:.2f} LAS."]
    higher, lower = map(title, by_score(claim))
    others = [other for other in findings[CLAIMS] if other.schemes == claim.schemes and other != claim]
    groups = grouped(others, lambda other: other.ahead(other.schemes))
    if findings.focus_scheme in claim.schemes:
        titles = list(map(title, claim.schemes))
        opening = describe_against(claim, titles, title(findings.focus_scheme or ""), f" with {claim.parser}")
    elif claim.significant:
        opening = f"{higher} scores higher than {lower} with {claim.parser}: {format_scores(claim)}"
    else:
        alike = [claim.parser, *(other.parser for other in groups.pop(None, ()))]
        whose = f"with {claim.parser}, " if len(alike) > 1 else ""
        opening = (
            f"there is no significant difference with {listed(alike, 'or')}: {whose}{higher} scores "
            f"{format_scores(claim, lower)}"
        )
    clauses = [_describe_others(findings, group) for group in groups.values()]
    learning = describe_learning(findings, claim)
    if claim.kind == "learned_better" and others:
        agreeing = [
            claim,
            *(other for other in others if (other.kind, other.leader) == (claim.kind, claim.leader)),
        ]
        if len(agreeing) > 1:
            learning += f"; that also holds with {listed(other.parser for other in agreeing[1:])}"
        if rest := [other.parser for other in others if other not in agreeing]:
            learning += f"; that is not shown with {listed(rest, 'or')}"
    return [f"{place}, {'; '.join([opening, *clauses])}.", f"{learning}."]


def _describe_design(findings: Findings) -> list[str]:
    """Return the verdict's sentences for scheme selection on dev.

    They open with the parser in focus, or else the one with the best test LAS when trained on its selected
    scheme.
    """
    rows = [row for row in findings[DESIGNS] if row.metric == "las"]
    pooled = max(
        (row for row in rows if row.treebank is None),
        key=lambda row: (row.parser == findings.focus_parser, row.b),
    )
    treebank_rows = [row for row in rows if row.treebank and row.parser == pooled.parser]
    [(scheme, count)] = Counter(row.scheme for row in treebank_rows).most_common(1)
    place = _place(findings, pooled.treebanks, pooled.families)
    parser = pooled.parser
    systems = "ud", DESIGNED
    if all(name == "ud" for row in treebank_rows for name in row.by_fold):
        return [
            f"{place}, no transformation beats plain UD on dev, "
            f"and {parser} scores {pooled.a:.2f} LAS on test."
        ]
    if len(treebank_rows) > 1:
        selection = f"the transformations chosen for each on dev (most often {scheme}, on {count})"
    elif len(set(treebank_rows[0].by_fold)) > 1:
        selection = f"the transformations chosen on dev (most often {scheme})"
    else:
        selection = f"{scheme}, which was chosen on dev,"
    result = {
        DESIGNED: "gives significantly better UD trees",
        "ud": "gives significantly worse UD trees",
        None: "makes no significant difference",
    }
    scores = f"{pooled.b:.2f} LAS against {pooled.a:.2f}, a gain of {format_gain(pooled, DESIGNED, systems)}"
    sentences = [
        f"{place}, training {parser} with {selection} and converting back "
        f"{result[pooled.ahead(systems)]}: {scores}."
    ]
    titles = "plain UD", "the chosen scheme"
    leader = pooled.ahead(titles)
    for other, parser_rows in grouped(rows, lambda row: row.parser).items():
        *by_treebank, overall = parser_rows
        if overall.ahead(titles) not in (None, leader):
            sentences.append(
                f"With {other}, {overall.ahead(titles)} is significantly ahead, "
                f"by {abs(displayed_gain(overall)):.2f}."
            )
        sentences += describe_treebanks(
            by_treebank, titles, leader, f"By treebank with {other}", every=other == parser
        )
    if scheme and scheme != "ud" and pooled.gain > 0:
        sentences.append(_describe_commands(findings, parser, scheme, len(treebank_rows)))
    return sentences


def _describe_commands(findings: Findings, parser: str, scheme: str, treebanks: int) -> str:
    """Return a sentence with the commands that train `parser` on the selected scheme and parse to UD."""
    release = findings.record.study.sud
    rules = f" --sud {release}" if release else ""
    if treebanks > 1:
        subject, flags = "a treebank's transformations", "--treebank NAME --scheme STEPS"
    else:
        subject, flags = "it", f"--scheme {scheme}"
    return (
        f"To use {subject}, run `harness train {flags} --parser {parser}{rules}` on the same data, "
        "and then `harness parse MODEL FILE --to ud`."
    )


def _describe_others(findings: Findings, claims: Sequence[Claim]) -> str:
    """Return a clause on parsers whose `claims` all have the same significant leader, or all have none."""
    if not (ahead := claims[0].ahead(claims[0].schemes)):
        return f"there is no significant difference with {listed((claim.parser for claim in claims), 'or')}"
    gains = span((abs(displayed_gain(claim)) for claim in claims), ".2f")
    return f"{findings.record.title_of(ahead)} gains {gains} with {listed(claim.parser for claim in claims)}"


def _describe_ranking(findings: Findings, claim: Claim) -> list[str]:
    """Return the opening sentences for three or more schemes: the best, and which ones help or hurt."""
    title = findings.record.title_of
    first = claim.schemes[0]
    rows = [row for row in findings[RANKING] if row.parser == claim.parser]
    best, compared = by_score(claim)
    against = title(compared) if compared == first else f"the next, {title(compared)}"
    scores = format_scores(claim, against)
    highest = f"{title(best)} scores highest of {len(rows)} schemes with {claim.parser}: {scores}"
    tied = [title(row.scheme) for row in rows if row.scheme != best and not row.below_best]
    if tied:
        highest += f", but {_some(tied)} {'are' if len(tied) > 1 else 'is'} not significantly worse"
    clauses = [describe_learning(findings, claim)]
    claims = ranked_claims(findings)[claim.parser]
    others = [other for other in claims.values() if other != claim]
    learned = [
        title(other.schemes[1])
        for other in others
        if (other.kind, other.leader) == ("learned_better", other.schemes[1])
    ]
    if learned:
        clauses.append(
            f"{_some(learned)} {'are' if len(learned) > 1 else 'is'} learned better than {title(first)}"
        )
    hurt = [other for other in reversed(claims.values()) if other.ahead(other.schemes) == first]
    if hurt:
        losses = [f"{title(other.schemes[1])} ({number(displayed_gain(other), '+.2f')})" for other in hurt]
        clauses.append(f"{_some(losses)} {'lower' if len(hurt) > 1 else 'lowers'} the score")
        converted = [other.column(first) for other in hurt]
        if all(row and row.reliable and row.ahead(row.schemes) != first for row in converted):
            clauses[-1] += f", but not significantly once the output is converted back to {title(first)}"
    return [f"{_place(findings, claim.treebanks, claim.families)}, {highest}.", f"{'; '.join(clauses)}."]


def _describe_one_scheme(findings: Findings) -> list[str]:
    """Return the verdict's sentences for a study of one scheme: its parsers' scores, or its ablation."""
    means = mean_scores(findings, findings.record.compared[0]) if findings[SCORES] else {}
    if not means:
        return ["No model has a test score."]
    (best, score), *others = sorted(means.items(), key=lambda item: -item[1])
    scheme = findings.record.title_of(findings.record.compared[0])
    rows = [
        row
        for row in findings[SCORES]
        if (row.scheme, row.parser) == (findings.record.compared[0], best) and row.las is not None
    ]
    pooling = findings.pooling(row.treebank for row in rows)
    differences = against_reference(findings)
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
    if not differences:
        uas = findings.average({row.treebank: row.uas or 0 for row in rows})
        return [f"{place}, {best} scores {score:.2f} LAS and {uas:.2f} UAS in {scheme}.", *by_treebank]
    (second, difference), *_ = differences.items()
    gain = format_gain(difference, best, difference.parsers)
    scores = f"{score:.2f} LAS against {means[second]:.2f} for {second}, a gain of {gain}"
    sentences = [f"{place}, {best} scores highest of {1 + len(others)} parsers in {scheme}: {scores}."]
    if not difference.seed_noise_counted:
        unsure = f"That does not show which is the better parser, as {describe_single_seed(findings)}."
        return [*sentences, unsure, *_describe_parsers_by_treebank(findings, best, second)]
    by_test = grouped(differences, lambda name: differences[name].ahead(differences[name].parsers) == best)
    clauses = []
    if worse := by_test.get(True):
        clauses.append(f"significantly better than {listed(worse)}")
    if tied := by_test.get(False):
        clauses.append(f"not significantly better than {listed(tied, 'or')}")
    sentences.append(f"It is {', but '.join(clauses)}.")
    return [*sentences, *_describe_parsers_by_treebank(findings, best, second)]


def _describe_parsers_by_treebank(findings: Findings, best: str, second: str) -> Iterator[str]:
    """Yield sentences on parser `best` against `second` by treebank, and on any parser that beats `best`.

    Another parser may significantly beat the best one in LAS on a single treebank, or in pooled UAS.
    """
    scheme = findings.record.compared[0]
    rows = [row for row in findings[PARSER_COMPARISONS] if row.scheme == scheme and best in row.parsers]
    by_treebank = (row for row in rows if row.treebank and row.metric == "las")
    for parsers, pair_rows in grouped(by_treebank, lambda row: row.parsers).items():
        opening = f"By treebank, of {listed(parsers)}"
        yield from describe_treebanks(pair_rows, parsers, best, opening, every=second in parsers)
    for row in rows:
        leader = row.ahead(row.parsers)
        if (row.treebank, row.metric) == (None, "uas") and leader not in (None, best):
            yield (f"In UAS, {leader} is significantly ahead of {best}, by {abs(displayed_gain(row)):.2f}.")


def _describe_steps(findings: Findings, parser: str) -> str:
    """Return a sentence on the transformations that significantly change `parser`'s LAS when added to UD."""
    rows = [
        row for row in pooled_steps(findings[ATTRIBUTION]) if row.parser == parser and row.alone.significant
    ]
    rows.sort(key=lambda row: -row.alone.gain)
    clauses = []
    for rises, group in grouped(rows, lambda row: row.alone.gain > 0).items():
        steps = (f"{step_name(row.step)} ({number(displayed_gain(row.alone), '+.2f')})" for row in group)
        clauses.append(f"{'raised' if rises else 'lowered'} by {listed(steps)}")
    if not clauses:
        return f"No single transformation{towards_sud(findings.record)} changes that score significantly."
    return (
        f"With one transformation{towards_sud(findings.record)} at a time, that score is significantly "
        f"{' and '.join(clauses)}, which need not reflect better or worse learning."
    )


def _place(findings: Findings, treebanks: int, families: int | None = None) -> str:
    """Return the verdict's first words, such as "On average over 3 treebanks (synthetic data)".

    Args:
        findings: The study's results.
        treebanks: How many treebanks the score is pooled over.
        families: How many language families or genera it is pooled over, if it is pooled by those.
    """
    record = findings.record
    names = {row.treebank for row in findings[COMPARISONS]} or {
        row.treebank for row in findings[SCORES] if row.las is not None
    }
    if len(names) == 1:
        place = f"On {next(iter(names))}"
    else:
        share = "" if treebanks == len(names) else f"{treebanks} of "
        place = f"On average over {share}{len(names)} treebanks"
        if families and families < treebanks:
            place = f"On average over {families} {PLURALS[record.clusters.level]}, from {treebanks} treebanks"
    return with_data_notes(place, record)


def _some(names: Sequence[str]) -> str:
    """List scheme names, and cut a list longer than `MOST_SCHEMES` short with "and N more in the table"."""
    if len(names) <= MOST_SCHEMES:
        return listed(names)
    return f"{', '.join(names[: MOST_SCHEMES - 1])} and {len(names) - MOST_SCHEMES + 1} more in the table"
