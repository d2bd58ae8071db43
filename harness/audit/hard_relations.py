"""The relations that an audit's parsers get wrong most often, with what they predict instead and examples."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...eval.relations import RelationScore
from .fixes import ArcChange

HARD_RELATIONS = 8
MIN_RELATION_WORDS = 20
"""A relation needs this many words to be listed among the hardest, unless no relation has as many."""
CONFUSIONS_SHOWN, EXAMPLES_SHOWN = 3, 2
EXAMPLE_LENGTH = 10
"""Examples come from the sentences closest to this many words: enough for context, and quick to read."""


@dataclass(frozen=True)
class RelationError:
    """One way in which a relation is parsed wrongly."""

    taken_for: str
    """The predicted label. If it is the relation itself, only the head is wrong."""
    words: int
    examples: list[ArcChange]


@dataclass(frozen=True)
class HardRelation:
    """A relation with a low recall, and its most frequent errors."""

    score: RelationScore
    errors: list[RelationError]


def hardest(relations: Sequence[RelationScore]) -> list[RelationScore]:
    """Return the relations by rising recall, leaving out rare relations unless all are rare."""
    frequent = [row for row in relations if row.words >= MIN_RELATION_WORDS] or relations
    return sorted(frequent, key=lambda row: row.recall)


def hard_relations(
    relations: Sequence[RelationScore], errors: Mapping[tuple[str, str], Sequence[ArcChange]]
) -> list[HardRelation]:
    """Return the hardest relations, given the wrongly parsed words by their gold and predicted label."""
    hard = []
    for score in hardest(relations)[:HARD_RELATIONS]:
        kinds = [
            RelationError(taken_for, len(words), _examples(words))
            for (relation, taken_for), words in errors.items()
            if relation == score.relation
        ]
        if kinds:
            hard.append(HardRelation(score, heapq.nlargest(CONFUSIONS_SHOWN, kinds, lambda kind: kind.words)))
    return hard


def _examples(errors: Sequence[ArcChange]) -> list[ArcChange]:
    one_per_sentence = {id(error.word.sentence): error for error in errors}.values()
    return heapq.nsmallest(
        EXAMPLES_SHOWN, one_per_sentence, key=lambda error: abs(len(error.word.sentence) - EXAMPLE_LENGTH)
    )
