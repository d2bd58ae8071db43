"""Which release's rules the steps follow on a treebank."""

from collections.abc import Sequence
from typing import NamedTuple

from ...data.sentence import Sentence
from ...data.steps import SUD_STEPS
from ...data.transforms.conversion import take_steps
from ...data.transforms.draft import DEFAULT_RULES, RELEASES, Release, Rules
from ...data.transforms.releases import SAMPLE, newer_hint, rules_of
from ...eval.scores import evaluate


class RuleChoice(NamedTuple):
    rules: Rules
    agreement: float | None
    """With the SUD files: the percentage of a sample's words that get the same head and label."""
    note: str | None


def choose_rules(asked: Release | None, ud: Sequence[Sentence], sud: Sequence[Sentence] | None) -> RuleChoice:
    """Those asked for, or else those that fit the SUD files best, or else the default."""
    if sud is None:
        return RuleChoice(Rules(asked) if asked else DEFAULT_RULES, None, None if asked else newer_hint(ud))
    ud, sud = (trees[:: 1 + len(trees) // SAMPLE] for trees in (ud, sud))
    spelling, plain_comp = rules_of(sud)
    fits: dict[Release, float] = {
        release: evaluate(sud, [take_steps(s, SUD_STEPS, Rules(release, plain_comp)) for s in ud]).las
        for release in RELEASES
    }
    # Files with the labels of 2.6 keep its rules, whichever would place more of their heads.
    best = "2.6" if spelling == "2.6" else max(fits, key=fits.__getitem__)
    chosen = asked or best
    note = (
        f"the rules of SUD {chosen} agree with the SUD files on {fits[chosen]:.1f}% of words, and those of "
        f"{best} on {fits[best]:.1f}%; without --sud, the better are taken"
    )
    return RuleChoice(Rules(chosen, plain_comp), fits[chosen], note if fits[chosen] < fits[best] else None)
