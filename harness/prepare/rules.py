"""Which release's rules the steps follow on a treebank."""

from collections.abc import Sequence
from typing import NamedTuple

from ...data.sentence import Sentence
from ...data.steps import SUD_STEPS
from ...data.transforms.conversion import take_steps
from ...data.transforms.draft import DEFAULT_RULES, RELEASES, Release, Rules
from ...data.transforms.releases import SAMPLE, rules_of
from ...eval.scores import evaluate
from ..study.settings import Study


class RuleChoice(NamedTuple):
    rules: Rules
    agreement: float | None
    """With the SUD files: the percentage of a sample's words that get the same head and label."""
    note: str | None


def rules_without_sud_files(study: Study) -> Rules:
    """Return the rules that the study names, or else the default of the release whose defaults it follows."""
    if study.sud:
        return Rules(study.sud)
    return Rules("2.6") if study.defaults == "0.1" else DEFAULT_RULES


def choose_rules(study: Study, ud: Sequence[Sentence], sud: Sequence[Sentence] | None) -> RuleChoice:
    """Choose the rules that the study names, or else those that fit the SUD files, or else the default."""
    if sud is None:
        return RuleChoice(rules_without_sud_files(study), None, None)
    ud, sud = (trees[:: 1 + len(trees) // SAMPLE] for trees in (ud, sud))
    spelling, plain_comp = rules_of(sud)
    fits: dict[Release, float] = {
        release: evaluate(sud, [take_steps(s, SUD_STEPS, Rules(release, plain_comp)) for s in ud]).las
        for release in RELEASES
    }
    # Files with the labels of 2.6 keep its rules, whichever would place more of their heads.
    best = "2.6" if spelling == "2.6" else max(fits, key=fits.__getitem__)
    chosen = study.sud or best
    note = (
        f"the rules of SUD {chosen} agree with the SUD files on {fits[chosen]:.1f}% of words, and those of "
        f"{best} on {fits[best]:.1f}%; without --sud, the better are taken"
    )
    return RuleChoice(Rules(chosen, plain_comp), fits[chosen], note if fits[chosen] < fits[best] else None)
