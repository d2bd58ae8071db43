"""A suspect's tree, laid out for a CSS grid, so that the browser sets its words in any script."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..report.trees import Arc, arc_levels
from .suspects import Suspect


class DrawnArc(NamedTuple):
    label: str
    start: int
    end: int
    """Lines of the grid, on which each word takes two columns."""
    level: int
    style: str


class DrawnTree(NamedTuple):
    words: list[tuple[str, str, bool]]
    """The form and tag of each, and whether it is the suspect."""
    above: list[DrawnArc]
    below: DrawnArc
    levels: int


def whole_tree(suspect: Suspect) -> DrawnTree:
    ids = range(1, len(suspect.word.sentence) + 1)
    return _drawn(suspect, list(ids), ids)


def two_arcs(suspect: Suspect) -> DrawnTree:
    """Only the suspect and its two heads, which fit a phone. Longer gaps between them become dots."""
    own = suspect.word.position + 1
    ends = sorted({own, suspect.word.head, suspect.proposal.head} - {0})
    shown: list[int | None] = [ends[0]]
    for before, word in pairwise(ends):
        shown += [*(range(before + 1, word) if word - before <= 2 else [None]), word]
    return _drawn(suspect, shown, [own])


def _drawn(suspect: Suspect, shown: Sequence[int | None], with_arcs: Sequence[int]) -> DrawnTree:
    sentence, own = suspect.word.sentence, suspect.word.position + 1
    places = {0: 0} | {word: place for place, word in enumerate(shown, 1) if word}
    arcs = [
        Arc(places[sentence.heads[w - 1]], places[w], sentence.deprels[w - 1], w == own) for w in with_arcs
    ]
    levels = arc_levels(arcs)

    def drawn(arc: Arc, level: int, style: str) -> DrawnArc:
        start, end = (
            sorted((2 * arc.head, 2 * arc.word)) if arc.head else (2 * arc.word - 1, 2 * arc.word + 1)
        )
        way = "root" if not arc.head else "forward" if arc.head < arc.word else "backward"
        return DrawnArc(arc.label, start, end, level, f"{way} {style}".strip())

    return DrawnTree(
        [(sentence.forms[w - 1], sentence.upos[w - 1], w == own) if w else ("…", "", False) for w in shown],
        [drawn(arc, level, "own" if arc.missed else "") for arc, level in levels.items()],
        drawn(Arc(places[suspect.proposal.head], places[own], suspect.proposal.label, True), 1, "proposed"),
        max(levels.values()),
    )
