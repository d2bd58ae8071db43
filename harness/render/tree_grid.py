"""Layout of a dependency tree on a CSS grid, so that a browser can show it in any writing system.

The macro `tree` in templates/parts.html draws the result.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import bidirectional


@dataclass(frozen=True)
class Arc:
    """A dependency arc between 1-based word positions. A root's `head` is 0."""

    head: int
    word: int
    label: str
    missed: bool
    """Whether to highlight the arc as an error."""


def arc_levels(arcs: Sequence[Arc]) -> dict[Arc, int]:
    """Return the height at which to draw each arc, counted from 1.

    An arc stands above the shorter arcs that it overlaps, and a root's arc above all that pass over its
    word.
    """
    levels: dict[Arc, int] = {}
    for arc in sorted(arcs, key=lambda arc: (not arc.head, abs(arc.head - arc.word))):
        left, right = sorted((arc.head, arc.word)) if arc.head else (arc.word - 0.5, arc.word + 0.5)
        under = (
            level
            for other, level in levels.items()
            if other.head and min(other.head, other.word) < right and left < max(other.head, other.word)
        )
        levels[arc] = 1 + max(under, default=0)
    return levels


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

    @property
    def dependent(self) -> int:
        """The position, from 1, of the word that the arc points to."""
        return (self.end if self.style.startswith("forward") else self.start + 1) // 2


class DrawnTree(NamedTuple):
    """A row of words, with a tree's arcs above and alternatives to some of them below."""

    words: list[tuple[str, str, bool]]
    """Each word's form, its UPOS, and whether it is marked."""
    above: list[DrawnArc]
    below: list[DrawnArc]
    direction: str
    """The direction of the sentence's script: `ltr` or `rtl`."""

    def arcs_to(self, position: int) -> list[DrawnArc]:
        """Return the arcs that point to the word at this position, from 1."""
        return [arc for arc in (*self.above, *self.below) if arc.dependent == position]

    @property
    def levels(self) -> int:
        """How many grid rows the arcs above the words take."""
        return max((arc.level for arc in self.above), default=1)

    @property
    def depth(self) -> int:
        """How many grid rows the arcs below the words take."""
        return max((arc.level for arc in self.below), default=1)


def text_direction(forms: Iterable[str]) -> str:
    """Return `rtl` if at least half of a sentence's words are in right-to-left scripts, and else `ltr`.

    A browser's own rule looks only at the first letter, and so reverses an Arabic sentence that opens with a
    Latin name.
    """
    first_letters = Counter(
        next((kind for kind in map(bidirectional, form) if kind in ("L", "R", "AL")), None) for form in forms
    )
    return "rtl" if first_letters["R"] + first_letters["AL"] >= max(first_letters["L"], 1) else "ltr"


def lay_out(
    words: list[tuple[str, str, bool]], above: Sequence[Arc], below: Sequence[Arc], styles: tuple[str, str]
) -> DrawnTree:
    """Place arcs over and under a row of words.

    Args:
        words: Each word's form, its UPOS, and whether to mark it.
        above: The arcs to draw above the words.
        below: The arcs to draw below the words, dashed.
        styles: The CSS classes, `gold` or `proposed`, that colour the highlighted arcs above and those below.
    """
    return DrawnTree(
        words,
        [_placed(arc, level, styles[0] if arc.missed else "") for arc, level in arc_levels(above).items()],
        [_placed(arc, level, styles[1]) for arc, level in arc_levels(below).items()],
        text_direction(form for form, _, _ in words),
    )


def _placed(arc: Arc, level: int, style: str) -> DrawnArc:
    """Return `arc` with its grid lines, and with a CSS class for its direction added to `style`."""
    if arc.head:
        start, end = sorted((2 * arc.head, 2 * arc.word))
        direction = "forward" if arc.head < arc.word else "backward"
    else:
        start, end = 2 * arc.word - 1, 2 * arc.word + 1
        direction = "root"
    return DrawnArc(arc.label, start, end, level, f"{direction} {style}".strip())
