"""Counts of a treebank's arcs, used to judge whether a gold arc or a proposed arc is the more typical.

The gold arc is a word's head and label in the treebank. The proposed arc is the one that the audit's parsers
prefer.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from math import log
from operator import attrgetter
from typing import NamedTuple

from ...data.errors import counted
from ...data.sentence import Sentence
from ...eval.labels import DEFAULT_POLICY
from .text import TextWord

MAX_DISTANCE = 4
"""Dependency lengths of this many words or more share one bucket."""


class ArcFacts(NamedTuple):
    """The properties by which arcs are counted. `form` (in lower case) and `upos` are the dependent's."""

    form: str
    upos: str
    label: str
    head_upos: str
    """The head's UPOS, or "" if the dependent is the root."""
    head_follows: bool
    distance: int
    """The dependency length in words, capped at `MAX_DISTANCE`. It is 0 for the root."""
    duplicate_relation: bool
    """Whether the head has another dependent with the same label."""


def arc_facts(
    sentence: Sentence, word: int, head: int, label: str, arcs: Counter[tuple[int, str]]
) -> ArcFacts:
    """Return the properties of the arc that would attach a word to `head` with `label`.

    Args:
        sentence: The gold sentence.
        word: The dependent's index, from 0.
        head: The head's CoNLL-U ID, or 0 for the root.
        label: The relation, without its subtype.
        arcs: The sentence's gold arcs, from `scored_arcs`.
    """
    is_gold = (head, label) == (sentence.heads[word], DEFAULT_POLICY(sentence.deprels[word]))
    return ArcFacts(
        sentence.forms[word].lower(),
        sentence.upos[word],
        label,
        sentence.upos[head - 1] if head else "",
        head > word,
        min(abs(head - word - 1), MAX_DISTANCE) if head else 0,
        arcs[head, label] > is_gold,
    )


def scored_arcs(sentence: Sentence) -> Counter[tuple[int, str]]:
    """Count the sentence's dependents by (head, label), with the labels' subtypes removed."""
    return Counter(zip(sentence.heads, map(DEFAULT_POLICY, sentence.deprels), strict=True))


class Feature(NamedTuple):
    """One conditional probability by which an arc can be unusual: P(`outcome` | `condition`).

    Both are space-separated fields of `ArcFacts`. For example, the condition "upos form" and the outcome
    "label" give the probability of a label for a word with that tag and form.
    """

    condition: str
    outcome: str
    weight: int
    """The weight of the proposed arc's log probability. The gold arc's has weight 1."""


FEATURES = [
    Feature("upos", "label", 1),
    Feature("upos form", "label", 2),
    Feature("upos label", "head_upos head_follows", 2),
    Feature("label", "duplicate_relation", 1),
    Feature("label head_follows", "distance", 1),
]


class Evidence(NamedTuple):
    """The treebank counts for and against a proposed correction, as sentences for the report."""

    sentences: list[str]
    example: TextWord | None
    """Another word that is annotated in the more frequent of the two ways, gold or proposed."""


class ArcStatistics:
    """Counts of a treebank's arcs by their properties. A query about a word leaves that word's arc out.

    A `fields` argument names fields of `ArcFacts`, separated by spaces, such as "upos label".
    """

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._counts: Counter[ArcFacts] = Counter()
        self._examples: dict[ArcFacts, TextWord] = {}
        for sentence in sorted(sentences, key=len):
            arcs = scored_arcs(sentence)
            for word, (head, label) in enumerate(zip(sentence.heads, sentence.deprels, strict=True)):
                facts = arc_facts(sentence, word, head, DEFAULT_POLICY(label), arcs)
                self._counts[facts] += 1
                if facts not in self._examples:
                    self._examples[facts] = TextWord(sentence, word)
        self._counts_by = cache(self._count_by)
        self._examples_by = cache(self._example_by)

    def _count_by(self, fields: str) -> Counter[object]:
        """Return how many arcs have each combination of values of `fields`."""
        counts = Counter()
        key = _key(fields)
        for facts, count in self._counts.items():
            counts[key(facts)] += count
        return counts

    def _example_by(self, fields: str) -> dict[object, TextWord]:
        """Return an example word for each combination of values of `fields`, from the shortest sentence."""
        return {_key(fields)(facts): word for facts, word in reversed(self._examples.items())}

    def count(self, fields: str, facts: ArcFacts, gold: ArcFacts) -> int:
        """Count the arcs that agree with `facts` on `fields`, leaving out the queried word's arc, `gold`."""
        key = _key(fields)
        return self._counts_by(fields)[key(facts)] - (key(facts) == key(gold))

    def rarity(self, gold: ArcFacts, proposed: ArcFacts) -> float:
        """Return a score that is high if the proposed arc is typical of the treebank and the gold arc is not.

        The score is the sum over `FEATURES` of weight × log P(proposed) − log P(gold), from smoothed counts.
        """

        def log_p(feature: Feature, facts: ArcFacts) -> float:
            alike = self.count(f"{feature.condition} {feature.outcome}", facts, gold)
            return log((alike + 0.1) / (self.count(feature.condition, facts, gold) + 1))

        return sum(feature.weight * log_p(feature, proposed) - log_p(feature, gold) for feature in FEATURES)

    def evidence(self, word: TextWord, gold: ArcFacts, proposed: ArcFacts) -> Evidence:
        """Describe how often other words with this word's form or UPOS have the gold and the proposed arc.

        The counts are reported whether or not they support the proposal. If only the gold arc gives its head
        a second dependent with the same label, and under 5% of such arcs do, that is reported too.
        """
        by_tag = "upos label head_upos head_follows"
        # Mention the distance only if nothing else distinguishes the two arcs.
        with_distance = _key(by_tag)(gold) == _key(by_tag)(proposed)
        if with_distance:
            by_tag += " distance"
        views: list[tuple[str, str, Callable[[ArcFacts], str]]] = [
            ("upos form label", f"Elsewhere, “{word.form}” as {gold.upos} is", attrgetter("label")),
            (
                by_tag,
                f"In this treebank, {_with_article(gold.upos)} is",
                lambda facts: _describe_arc(facts, with_distance),
            ),
        ]
        sentences = []
        example = None
        for fields, subject, describe in views:
            gold_count = self.count(fields, gold, gold)
            proposed_count = self.count(fields, proposed, gold)
            if describe(gold) == describe(proposed) or gold_count + proposed_count == 0:
                continue
            sentences.append(
                f"{subject} {_with_count(describe(proposed), proposed_count)}, "
                f"and {_with_count(describe(gold), gold_count)}."
            )
            more_frequent = proposed if proposed_count >= gold_count else gold
            typical = self._examples_by(fields)[_key(fields)(more_frequent)]
            is_itself = typical.sentence is word.sentence and typical.position == word.position
            if example is None and not is_itself:
                example = typical
        if gold.duplicate_relation and not proposed.duplicate_relation:
            duplicates = self.count("label duplicate_relation", gold, gold)
            total = self.count("label", gold, gold)
            if 20 * duplicates < total:
                sentences.append(
                    f"Its head has a second {gold.label}, as have {duplicates:,} of {total:,} others."
                )
        return Evidence(sentences or ["The treebank's counts do not tell the two apart."], example)


@cache
def _key(fields: str) -> Callable[[ArcFacts], object]:
    """Return a function that extracts the space-separated `fields` from an `ArcFacts`."""
    return attrgetter(*fields.split())


def _describe_arc(facts: ArcFacts, with_distance: bool) -> str:
    """Describe an arc, as in "det of a NOUN after it", or with the distance, "… 2 words after it"."""
    if not facts.head_upos:
        return "the root"
    distance = counted(facts.distance, "word") + " or more" * (facts.distance == MAX_DISTANCE) + " "
    side = "after" if facts.head_follows else "before"
    return f"{facts.label} of {_with_article(facts.head_upos)} {distance * with_distance}{side} it"


def _with_article(tag: str) -> str:
    if tag == "_":
        return "a word"
    return f"an {tag}" if tag[0] in "AEIOUX" else f"a {tag}"


def _with_count(phrase: str, count: int) -> str:
    """Add a frequency to `phrase`, as in "never det", "det once" or "det 3 times"."""
    return {0: f"never {phrase}", 1: f"{phrase} once"}.get(count, f"{phrase} {count:,} times")
