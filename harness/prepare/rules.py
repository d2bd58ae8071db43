"""Choosing which release of SUD's conversion rules the steps follow on a treebank.

The steps are the tree transformations that convert UD to SUD. Releases of the SUD treebanks, such as 2.6 and
2.17, were converted by different rules. A treebank's SUD files are its released SUD trees.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...data.sentence import Sentence
from ...data.steps import SUD_STEPS
from ...data.transforms.conversion import take_steps
from ...data.transforms.mutable_tree import DEFAULT_RULES, RELEASES, Release, Rules
from ...data.transforms.releases import SAMPLE, rules_of
from ...eval.labels import DEFAULT_POLICY
from ...eval.scores import Scorer
from ..study.settings import Study


class RuleChoice(NamedTuple):
    """The rules that were chosen for a treebank, and how well they reproduce its SUD files."""

    rules: Rules
    agreement: float | None
    """The percentage of a sample's words that get the SUD files' head and label. None without SUD files."""
    note: str | None
    """A warning if the study names rules that fit the SUD files worse than another release's, or None."""


def rules_without_sud_files(study: Study) -> Rules:
    """Return the rules for a treebank with no SUD files: those of the release that `study.sud` names.

    If it names none, return the default rules, or those of SUD 2.6 if the study follows the defaults of
    version 0.1 of this package.
    """
    if study.sud:
        return Rules(study.sud)
    return Rules("2.6") if study.defaults == "0.1" else DEFAULT_RULES


def choose_rules(study: Study, ud: Sequence[Sentence], sud: Sequence[Sentence] | None) -> RuleChoice:
    """Choose the rules that the study names, or else those that best fit the SUD files, or else the default.

    `ud` and `sud` are the same sentences in each scheme. `sud` is None if the treebank has no SUD files.
    """
    if sud is None:
        return RuleChoice(rules_without_sud_files(study), None, None)
    ud, sud = (trees[:: 1 + len(trees) // SAMPLE] for trees in (ud, sud))
    spelling, plain_comp = rules_of(sud)
    score = Scorer(sud, DEFAULT_POLICY)
    fits: dict[Release, float] = {}
    for release in RELEASES:
        rules = Rules(release, plain_comp)
        fits[release] = score([take_steps(tree, SUD_STEPS, rules) for tree in ud]).las
    # Files that use the labels of 2.6 get its rules, even if another release would match more heads.
    best = "2.6" if spelling == "2.6" else max(fits, key=fits.__getitem__)
    chosen = study.sud or best
    note = (
        f"the rules of SUD {chosen} agree with the SUD files on {fits[chosen]:.1f}% of words, and those of "
        f"{best} on {fits[best]:.1f}%; without --sud, the better are taken"
    )
    return RuleChoice(Rules(chosen, plain_comp), fits[chosen], note if fits[chosen] < fits[best] else None)
