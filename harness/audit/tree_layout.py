"""Layout of a suspect's dependency tree on a CSS grid, so that a browser can show any writing system.

A suspect is a word whose gold head or label may be wrong, because a parser ensemble proposes another. That
proposed arc is drawn below the words, and the gold arcs above.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..report.trees import Arc, arc_levels
from .suspects import Suspect


class DrawnArc(NamedTuple):
    """An arc placed on the CSS grid, where each word takes two columns."""

    label: str
    start: int
    end: int
    """The grid line at which the arc ends. It spans the columns from line `start` to this line."""
    level: int
    """The arc's height in grid rows, where 1 is next to the words."""
    style: str
    """The arc's CSS classes."""


class DrawnTree(NamedTuple):
    """A row of words, with the treebank's arcs above and the proposed arc below."""

    words: list[tuple[str, str, bool]]
    """Each word's form, its UPOS, and whether it is the suspect."""
    above: list[DrawnArc]
    below: DrawnArc
    levels: int
    """How many grid rows the arcs above the words take."""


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
    levels = arc_levels(gold_arcs)
    proposed = Arc(slots[suspect.proposal.head], slots[suspect_id], suspect.proposal.label, True)
    words = [
        (sentence.forms[word - 1], sentence.upos[word - 1], word == suspect_id) if word else ("…", "", False)
        for word in shown
    ]
    above = [_place_arc(arc, level, "gold" if arc.missed else "") for arc, level in levels.items()]
    return DrawnTree(words, above, _place_arc(proposed, 1, "proposed"), max(levels.values()))


def _place_arc(arc: Arc, level: int, style: str) -> DrawnArc:
    """Return `arc` with its grid lines, and with a CSS class for its direction added to `style`."""
    if arc.head:
        start, end = sorted((2 * arc.head, 2 * arc.word))
        direction = "forward" if arc.head < arc.word else "backward"
    else:
        start, end = 2 * arc.word - 1, 2 * arc.word + 1
        direction = "root"
    return DrawnArc(arc.label, start, end, level, f"{direction} {style}".strip())
