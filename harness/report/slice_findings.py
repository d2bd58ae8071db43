"""What slices of the test set show about two systems: their largest differences, in words and as a figure.

A study's page and that of `harness eval` both use this. A system is a parser in an annotation scheme, or one
output file. A key, such as `upos`, is one way of dividing the test words into slices. A gain is the second
system's score minus the first's.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from matplotlib.figure import Figure

from ...data.constructions import CONSTRUCTIONS
from ...data.errors import counted
from ...eval.stats.inference import is_significant
from ..analysis.base import grouped
from ..analysis.effects import Effect
from ..analysis.slice_keys import KEYS, NO_VALUE, slice_phrase
from ..analysis.slice_rows import Slice, Sliced, SliceScore
from ..render.figure import FigureSize
from ..render.wording import listed
from .sections.forest import plot
from .tables.columns import displayed_gain

MOST_NAMED, MOST_NAMED_OF_A_KEY = 4, 2
"""How many slices an answer names in favour of one system, in all and of one key."""
MOST_DRAWN, MOST_DRAWN_OF_A_LARGE_KEY = 10, 5
"""A figure draws every slice of a key with at most `MOST_DRAWN`, and only a few of any other key."""
FEWEST_DRAWN_WORDS, LEAST_DRAWN_SHARE = 30, 1
"""A slice with fewer words, or a lower percentage of all words, is drawn only if an answer names it.

Its wide interval would stretch the axis.
"""

HOW_TESTED = (
    "A slice is a group of test words, chosen by their gold annotation. Each slice has its own test, with "
    "Holm's correction for all the slices. Of the significant slices, the text names those that combine many "
    "words with a large difference. Slices overlap, so one error can count in several."
)

Row = TypeVar("Row", bound=Sliced)


@dataclass(frozen=True)
class SlicedPair:
    """Two systems' difference in LAS on all words, and on each slice."""

    names: tuple[str, str]
    whole: Effect
    slices: Sequence[Slice]

    def leads(self, name: str) -> list[Slice]:
        """Return the slices on which the system `name` is significantly ahead."""
        return [row for row in self.slices if row.value != NO_VALUE and row.ahead(self.names) == name]

    def largest_leads(self, name: str) -> list[Slice]:
        """Return the few slices that account for most of a system's significant leads.

        A slice counts by how far its gain is beyond the gain on all words, times its share of the words. So
        neither a rare slice comes first, nor a large one that only repeats the overall result.
        """
        sign = 1 if name == self.names[1] else -1
        return _foremost((row, sign * (row.gain - self.whole.gain)) for row in self.leads(name))

    def nearest_leads(self, name: str) -> list[Slice]:
        """Return the few slices on which a system's lead would be significant without Holm's correction."""
        leads = (row for row in self.slices if row.value != NO_VALUE and self.names[row.gain > 0] == name)
        nearest = sorted((row for row in leads if is_significant(row.p)), key=lambda row: row.p)
        return nearest[:MOST_NAMED_OF_A_KEY]

    @property
    def named(self) -> list[Slice]:
        """The slices that an answer names: each system's largest leads, or else its nearest ones."""
        return [
            row
            for name in self.by_score
            for row in (self.largest_leads(name) if self.leads(name) else self.nearest_leads(name))
        ]

    @property
    def by_score(self) -> tuple[str, str]:
        """The two names, with the system that scores higher on all words first."""
        return self.whole.higher_first(self.names)


def _foremost(excesses: Iterable[tuple[Row, float]]) -> list[Row]:
    """Return the slices with the largest positive excess times share, with only a few of each key."""
    ranked = sorted((pair for pair in excesses if pair[1] > 0), key=lambda pair: -pair[0].share * pair[1])
    has_one_key = len({row.key for row, _ in ranked}) == 1
    taken: Counter[str] = Counter()
    rows = []
    for row, _ in ranked:
        taken[row.key] += 1
        if taken[row.key] <= MOST_NAMED_OF_A_KEY or has_one_key:
            rows.append(row)
    return rows[:MOST_NAMED]


def describe_slices(pair: SlicedPair) -> str:
    """Return sentences on where each of two parsers or outputs is significantly behind the other."""
    higher, lower = pair.by_score
    return f"{_describe_losses(pair, lower, higher)} {_describe_losses(pair, higher, lower)}"


def _describe_losses(pair: SlicedPair, behind: str, ahead: str) -> str:
    """Return a sentence on the slices where the system `behind` loses to the system `ahead`."""

    def with_sizes(rows: Iterable[Slice]) -> str:
        return listed(
            f"{slice_phrase(row.key, row.value)} (by {abs(displayed_gain(row)):.2f} LAS)" for row in rows
        )

    losses, largest = pair.leads(ahead), pair.largest_leads(ahead)
    if not losses:
        nearest = pair.nearest_leads(ahead)
        nearly = f"; its loss is closest to significance on {with_sizes(nearest)}" if nearest else ""
        return f"{behind} is not significantly behind {ahead} on any slice{nearly}."
    tested = counted(sum(row.value != NO_VALUE for row in pair.slices), "slice")
    sentence = f"{behind} is significantly behind {ahead} on {len(losses)} of {tested}"
    if not largest:
        return f"{sentence}, on none by more than on all words."
    return f"{sentence}{':' if len(largest) == len(losses) else ', most of all on'} {with_sizes(largest)}."


def weakest_slices(rows: Iterable[SliceScore], whole: float) -> list[SliceScore]:
    """Return the few slices on which one system loses most, beyond its score on all words (`whole`)."""
    return _foremost((row, whole - row.score) for row in rows if row.value != NO_VALUE and row.ci[1] < whole)


def describe_weakest(name: str, rows: Iterable[SliceScore], whole: float) -> str:
    """Return a sentence on where a system's errors are concentrated, given its LAS on all words."""
    scores = [f"{slice_phrase(row.key, row.value)} ({row.score:.2f})" for row in weakest_slices(rows, whole)]
    if not scores:
        return f"{name} scores {whole:.2f} LAS on all words, and no slice's interval lies below that."
    return f"{name} scores {whole:.2f} LAS on all words, and its errors are concentrated in {listed(scores)}."


def slice_terms(rows: Iterable[Sliced]) -> dict[str, str]:
    """Return the definition of each construction among the rows."""
    names = (row.value for row in rows if row.key == "construction" and row.value in CONSTRUCTIONS)
    return {name: CONSTRUCTIONS[name].meaning for name in names}


def against_reference_figure(
    pairs: Mapping[str, SlicedPair], kind: str, figure_size: FigureSize
) -> tuple[Figure, str]:
    """Draw some systems' gains on each slice over one reference, which is the first system of every pair.

    `kind` is the caption's word for a system: "parser" or "output".
    """
    [reference] = {pair.names[0] for pair in pairs.values()}
    named = [row for pair in pairs.values() for row in pair.named]
    caption = f"Each {kind}'s LAS minus {reference}'s on each slice, with its 95% interval."
    return slice_figure(pairs, named, f"Gain in LAS over {reference}", caption, figure_size)


def slice_figure(
    panels: Mapping[str, SlicedPair],
    named: Iterable[Sliced],
    axis: str,
    caption: str,
    figure_size: FigureSize,
) -> tuple[Figure, str]:
    """Draw a forest plot with a row for all words and for each slice, and a panel for each comparison.

    Args:
        panels: The comparisons, by the title of their panel. They have the same slices.
        named: The slices that the text names, which are always drawn.
        axis: The label of the x axis.
        caption: The caption's first sentence.
        figure_size: The medium to draw for.
    """
    first, always = next(iter(panels.values())), {(row.key, row.value) for row in named}
    drawn: list[Slice] = []
    for rows in grouped((row for row in first.slices if row.value != NO_VALUE), lambda row: row.key).values():
        most = len(rows) if len(rows) <= MOST_DRAWN else MOST_DRAWN_OF_A_LARGE_KEY
        drawn += [
            row
            for rank, row in enumerate(rows)
            if (row.key, row.value) in always
            or (rank < most and row.words >= FEWEST_DRAWN_WORDS and row.share >= LEAST_DRAWN_SHARE)
        ]
    effects = {}
    for title, pair in panels.items():
        by_slice = {(row.key, row.value): row for row in pair.slices}
        effects[title] = [*(by_slice.get((row.key, row.value)) for row in drawn), pair.whole]
    labels = [*(f"{_label(row)} ({row.share:.{0 if row.share >= 1 else 1}f}%)" for row in drawn), "All words"]
    caption += " A slice's share of the words is in brackets. The tables have the slices that are not drawn."
    return plot(labels, effects, axis, figure_size, summary=True, full_width=True), caption


def _label(row: Slice) -> str:
    """Return a slice's short name, for an axis."""
    names_itself = row.key == "construction" or (row.key == row.value and row.key not in KEYS)
    return row.value if names_itself else f"{row.key} {row.value}"
