"""Putting one claim into words: its scores, its gain, and whether it shows better learning.

A scheme is an annotation scheme, such as UD or SUD. A claim is the conclusion on one pair of schemes with one
parser. A scheme is learned better if the parser trained on it is significantly ahead whichever of the two
schemes both outputs are converted to and scored in. An `Effect` is the difference between two systems'
scores, with its interval and p-value. A displayed gain is the difference of the two scores as rounded for
print.
"""

from collections.abc import Sequence

from ..analysis.claims import Claim
from ..analysis.effects import Effect
from ..analysis.findings import Findings
from ..render.wording import number, span
from ..store.record import Record
from .reservations import seed_remedy
from .tables.columns import displayed_gain

_WITHHELD = {
    "two_folds": "two folds are too few for the test, and --folds 5 would be enough",
    "short_budget": "some training runs failed",
    "unseen_tags": "the conversion reads gold POS tags that the parser never saw",
    "shared_test_file": "several treebanks have the same test file",
}
"""Why a lead in both schemes does not count as better learning, by the failed condition in `Claim.unmet`."""


def describe_learning(findings: Findings, claim: Claim) -> str:
    """Return a sentence, without its full stop, on whether either scheme of `claim` is learned better.

    If neither is shown to be, the sentence gives the most basic reason, such as a missing conversion between
    the schemes, no significant lead, or a single seed.
    """
    title = findings.record.title_of
    higher, _ = by_score(claim)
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
            return f"{question} cannot be determined, given the caveat on the imported output"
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
            ahead = _ahead_both_ways(findings, claim, leader)
            why = _WITHHELD.get(reason) or describe_single_seed(findings)
            return f"{title(leader)} is {ahead}, but that does not show better learning: {why}"


def _ahead_both_ways(findings: Findings, claim: Claim, leader: str) -> str:
    """Return "ahead whether both outputs are scored as ...", with `leader`'s gain in each scheme."""
    ways = (
        f"as {findings.record.title_of(difference.yardstick)} trees "
        f"({format_gain(difference, leader, claim.schemes, brief=True)})"
        for difference in claim.scored_as
    )
    return f"ahead whether both outputs are scored {' or '.join(ways)}"


def _describe_one_way(findings: Findings, claim: Claim) -> str:
    """Return a clause for schemes that convert in one direction only, with the gain after conversion."""
    title = findings.record.title_of
    [converted] = claim.scored_as
    higher, _ = by_score(claim)
    [source] = map(title, set(claim.schemes) - {converted.yardstick})
    target = title(converted.yardstick)
    remaining = format_gain(converted, higher, claim.schemes)
    one_way = f"{target} has no back-conversion to {source}"
    from_conversion = abs(displayed_gain(claim)) - _signed_for(converted, higher, claim.schemes)
    if converted.yardstick == higher and from_conversion > 0:
        return (
            f"{one_way}, but merely converting {source}'s output gives {from_conversion:.2f} points of the "
            f"gain and leaves {remaining}"
        )
    return f"{one_way}; with both outputs scored as {target} trees, {title(higher)} gains {remaining}"


def _describe_no_lead(findings: Findings, claim: Claim) -> str:
    """Return a sentence, without its full stop, that says neither scheme is shown to be learned better.

    It is for when neither leads in both evaluation schemes, and it gives the gain in each.
    """
    title = findings.record.title_of
    higher, _ = by_score(claim)
    gains = ", and ".join(
        f"{format_gain(row, higher, claim.schemes)} with both outputs scored as {title(row.yardstick)} trees"
        for row in claim.scored_as
    )
    conclusion = (
        "That is not shown to reflect better learning"
        if claim.significant
        else "Neither is shown to be easier to learn"
    )
    return f"{conclusion}: {title(higher)} gains {gains}"


def describe_single_seed(findings: Findings) -> str:
    return f"a single seed ignores variance across seeds, which {seed_remedy(findings)} would measure"


def describe_untested_parsers(findings: Findings) -> str:
    """Return the sentence that says why a study with one seed finds no difference between its parsers."""
    return f"No difference between parsers can be significant here, as {describe_single_seed(findings)}."


def by_score(claim: Claim) -> tuple[str, str]:
    """Return the claim's two schemes, with the higher-scoring scheme first."""
    return claim.higher_first(claim.schemes)


def format_scores(claim: Claim, lower_name: str = "") -> str:
    """Format both scores and the gain, as in "80.00 LAS against 79.00 for SUD, a gain of 1.00 (...)"."""
    high, low = claim.higher_first((claim.a, claim.b))
    gain = format_gain(claim, by_score(claim)[0], claim.schemes)
    whose = f" for {lower_name}" if lower_name else ""
    return f"{high:.2f} LAS against {low:.2f}{whose}, a gain of {gain}"


def _signed_for(effect: Effect, system: str, systems: Sequence[str]) -> float:
    """Return the displayed gain of `system` over the other of the effect's two `systems`."""
    return -displayed_gain(effect) if system == systems[0] else displayed_gain(effect)


def format_gain(effect: Effect, system: str, systems: Sequence[str], brief: bool = False) -> str:
    """Format the gain of `system` over the other of the effect's two `systems`, with its 95% interval.

    Unless `brief` is set, add a remark if the interval excludes zero but the gain is not significant after
    Holm's correction.
    """
    gain = _signed_for(effect, system, systems)
    low, high = effect.ci if system == systems[0] else effect.gain_ci
    form = "z.2f"
    interval = f"{number(low, form)} to {number(high, form)}"
    if brief:
        return f"by {number(gain, form)}, interval {interval}"
    correction = (
        ", not significant after Holm's correction" if low * high > 0 and not effect.significant else ""
    )
    return f"{number(gain, form)} (95% interval {interval}{correction})"


def with_data_notes(place: str, record: Record) -> str:
    """Follow a verdict's first words with any caveats on the data, so that they survive when it is quoted."""
    notes = {
        "synthetic data": record.synthetic,
        "SUD derived from UD by rule": len(record.derived) == len(record.treebanks),
        f"trained on {span(record.split_words('train'), ',')} words": record.study.limit,
    }
    caveats = "; ".join(note for note, holds in notes.items() if holds)
    return f"{place} ({caveats})" if caveats else place
