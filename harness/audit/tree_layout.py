"""Choosing which words and arcs of a sentence the audit's page draws.

The treebank's arcs are drawn above the words, and the proposed changes below them.
"""

from collections.abc import Sequence
from itertools import pairwise

from ..render.tree_grid import Arc, DrawnTree, lay_out, text_direction
from .fixes import ArcChange


def whole_tree(changes: Sequence[ArcChange]) -> DrawnTree:
    """Lay out the whole sentence of some changes, with every gold arc and the proposed arcs."""
    ids = range(1, len(changes[0].word.sentence) + 1)
    return _lay_out(changes, list(ids), ids)


def changed_arcs(changes: Sequence[ArcChange]) -> DrawnTree:
    """Lay out only the changed words with their gold and proposed heads.

    Two or more words in a row between these become an ellipsis.
    """
    changed_ids = [word.position + 1 for word, _ in changes]
    heads = [head for word, proposal in changes for head in (word.head, proposal.head) if head]
    ends = sorted({*changed_ids, *heads})
    shown: list[int | None] = [ends[0]]
    for before, word in pairwise(ends):
        between = range(before + 1, word)
        shown += between if len(between) <= 1 else [None]
        shown.append(word)
    return _lay_out(changes, shown, changed_ids)


def _lay_out(
    changes: Sequence[ArcChange], shown: Sequence[int | None], with_arcs: Sequence[int]
) -> DrawnTree:
    """Lay out some words of a sentence, with gold arcs above them and the proposed arcs below.

    Args:
        changes: The words to highlight, with their proposed arcs.
        shown: The IDs of the words to show. None stands for an ellipsis.
        with_arcs: The IDs of the words whose gold arcs to draw.
    """
    sentence = changes[0].word.sentence
    proposals = {word.position + 1: proposal for word, proposal in changes}
    slots = {0: 0} | {word: slot for slot, word in enumerate(shown, 1) if word}
    gold_arcs = [
        Arc(slots[sentence.heads[word - 1]], slots[word], sentence.deprels[word - 1], word in proposals)
        for word in with_arcs
    ]
    proposed = [Arc(slots[head], slots[word], label, True) for word, (head, label) in proposals.items()]
    words = [
        (sentence.forms[word - 1], sentence.upos[word - 1], word in proposals) if word else ("…", "", False)
        for word in shown
    ]
    drawn = lay_out(words, gold_arcs, proposed, ("gold", "proposed"))
    return drawn._replace(direction=text_direction(sentence.forms))
