"""Choosing which words and arcs of a suspect's sentence the audit's page draws.

A suspect is a word whose gold head or label may be wrong, because a parser ensemble proposes another. That
proposed arc is drawn below the words, and the gold arcs above.
"""

from collections.abc import Sequence
from itertools import pairwise

from ..render.tree_grid import Arc, DrawnTree, lay_out
from .suspects import Suspect


def whole_tree(suspect: Suspect) -> DrawnTree:
    """Lay out the suspect's whole sentence, with every gold arc and the proposed arc."""
    ids = range(1, len(suspect.word.sentence) + 1)
    return _lay_out(suspect, list(ids), ids)


def two_arcs(suspect: Suspect) -> DrawnTree:
    """Lay out only the suspect with its gold and proposed heads, so that the tree fits a phone screen.

    Two or more words in a row between these become an ellipsis.
    """
    suspect_id = suspect.word.position + 1
    ends = sorted({suspect_id, suspect.word.head, suspect.proposal.head} - {0})
    shown: list[int | None] = [ends[0]]
    for before, word in pairwise(ends):
        between = range(before + 1, word)
        shown += between if len(between) <= 1 else [None]
        shown.append(word)
    return _lay_out(suspect, shown, [suspect_id])


def _lay_out(suspect: Suspect, shown: Sequence[int | None], with_arcs: Sequence[int]) -> DrawnTree:
    """Lay out some words of a suspect's sentence, with gold arcs above them and the proposed arc below.

    Args:
        suspect: The word to highlight, with its proposed arc.
        shown: The IDs of the words to show. None stands for an ellipsis.
        with_arcs: The IDs of the words whose gold arcs to draw.
    """
    sentence = suspect.word.sentence
    suspect_id = suspect.word.position + 1
    slots = {0: 0} | {word: slot for slot, word in enumerate(shown, 1) if word}
    gold_arcs = [
        Arc(slots[sentence.heads[word - 1]], slots[word], sentence.deprels[word - 1], word == suspect_id)
        for word in with_arcs
    ]
    proposed = Arc(slots[suspect.proposal.head], slots[suspect_id], suspect.proposal.label, True)
    words = [
        (sentence.forms[word - 1], sentence.upos[word - 1], word == suspect_id) if word else ("…", "", False)
        for word in shown
    ]
    return lay_out(words, gold_arcs, [proposed], ("gold", "proposed"))
