"""Completing a proposed arc so that the sentence remains a tree.

For example, if "dog" is to depend on its own dependent "old", then "old" needs another head. One further
change always suffices, since a new arc makes at most one cycle or one more root.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...data.trees import UNROOTED, depths
from .ensemble import Attachment, Votes
from .text import TextWord


class ArcChange(NamedTuple):
    """A word, with the head and label that it is to get."""

    word: TextWord
    proposal: Attachment


def other_changes(change: ArcChange, votes: Sequence[Votes], several_roots: bool) -> tuple[ArcChange, ...]:
    """Return the changes that must go with `change` to leave a tree. Most changes need none.

    Of the arcs that got a vote and would restore the tree, the one with the largest margin over its word's
    gold arc is chosen. If there is none, the two ends of the new arc exchange their roles.

    Args:
        change: The proposed arc.
        votes: The parsers' votes on each word of the sentence.
        several_roots: Whether the treebank's scheme lets a sentence gain a root.
    """
    word, sentence = change.word, change.word.sentence
    word_id = word.position + 1
    heads = list(sentence.heads)
    most_roots = len(heads) if several_roots else heads.count(0)
    heads[word.position] = change.proposal.head

    def is_valid(heads: Sequence[int]) -> bool:
        return heads.count(0) <= most_roots and UNROOTED not in depths(heads)

    if is_valid(heads):
        return ()
    if change.proposal.head:
        movable = [change.proposal.head]  # The other words of the cycle.
        while heads[movable[-1] - 1] != word_id:
            movable.append(heads[movable[-1] - 1])
        exchange = ArcChange(TextWord(sentence, movable[0] - 1), Attachment(word.head, word.deprel))
    else:
        old_root = word_id
        while sentence.heads[old_root - 1]:
            old_root = sentence.heads[old_root - 1]
        movable = [old_root]
        exchange = ArcChange(TextWord(sentence, old_root - 1), Attachment(word_id, word.deprel))
    margins: dict[tuple[int, Attachment], int] = {}
    for other_id in movable:
        other, other_votes = TextWord(sentence, other_id - 1), votes[other_id - 1]
        counts = other_votes.held_out + other_votes.in_sample
        for arc, count in counts.items():
            if is_valid([*heads[: other_id - 1], arc.head, *heads[other_id:]]):
                proposal = Attachment(arc.head, other_votes.full_labels[arc])
                margins[other.position, proposal] = (
                    count - counts[Attachment(other.head, other.deprel).as_scored]
                )
    if not margins:
        return (exchange,)
    position, proposal = max(margins, key=margins.__getitem__)
    return (ArcChange(TextWord(sentence, position), proposal),)
