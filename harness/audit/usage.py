"""How often a treebank does a thing each way."""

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

FAR = 4
"""Words from which all distances count as one."""


class ArcFacts(NamedTuple):
    form: str
    upos: str
    label: str
    head_upos: str
    """Empty for the root."""
    head_follows: bool
    distance: int
    twin: bool
    """Its head has another dependent with this label."""


def arc_facts(
    sentence: Sentence, word: int, head: int, label: str, arcs: Counter[tuple[int, str]]
) -> ArcFacts:
    """For a word with this head and scored label. `arcs` are the sentence's, from `scored_arcs`."""
    is_own = (head, label) == (sentence.heads[word], DEFAULT_POLICY(sentence.deprels[word]))
    return ArcFacts(
        sentence.forms[word].lower(),
        sentence.upos[word],
        label,
        sentence.upos[head - 1] if head else "",
        head > word,
        min(abs(head - word - 1), FAR) if head else 0,
        arcs[head, label] > is_own,
    )


def scored_arcs(sentence: Sentence) -> Counter[tuple[int, str]]:
    return Counter(zip(sentence.heads, map(DEFAULT_POLICY, sentence.deprels), strict=True))


class Cue(NamedTuple):
    """A way in which an arc can be unusual: some of its facts, given others."""

    given: str
    outcome: str
    weight: int
    """Of the proposal's log probability, where that of the treebank's arc has one."""


CUES = [
    Cue("upos", "label", 1),
    Cue("upos form", "label", 2),
    Cue("upos label", "head_upos head_follows", 2),
    Cue("label", "twin", 1),
    Cue("label head_follows", "distance", 1),
]


class Evidence(NamedTuple):
    sentences: list[str]
    example: TextWord | None
    """Another word that is annotated in the more usual of the two ways."""


class Usage:
    """Counts of a treebank's arcs. Each question about a word leaves that word out."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._counts: Counter[ArcFacts] = Counter()
        self._examples: dict[ArcFacts, TextWord] = {}
        for sentence in sorted(sentences, key=len):
            arcs = scored_arcs(sentence)
            for word, (head, label) in enumerate(zip(sentence.heads, sentence.deprels, strict=True)):
                self._counts[facts := arc_facts(sentence, word, head, DEFAULT_POLICY(label), arcs)] += 1
                if facts not in self._examples:
                    self._examples[facts] = TextWord(sentence, word)
        self._counts_by = cache(self._count_by)
        self._examples_by = cache(self._example_by)

    def _count_by(self, fields: str) -> Counter[object]:
        counts, key = Counter(), _key(fields)
        for facts, count in self._counts.items():
            counts[key(facts)] += count
        return counts

    def _example_by(self, fields: str) -> dict[object, TextWord]:
        """The shortest sentence wins."""
        return {_key(fields)(facts): word for facts, word in reversed(self._examples.items())}

    def count(self, fields: str, facts: ArcFacts, own: ArcFacts) -> int:
        """How many other words share these fields with `facts`, where the word itself has `own`."""
        key = _key(fields)
        return self._counts_by(fields)[key(facts)] - (key(facts) == key(own))

    def rarity(self, gold: ArcFacts, proposed: ArcFacts) -> float:
        """High where the proposal is usual and the treebank's arc is not."""

        def log_p(cue: Cue, facts: ArcFacts) -> float:
            alike = self.count(f"{cue.given} {cue.outcome}", facts, gold)
            return log((alike + 0.1) / (self.count(cue.given, facts, gold) + 1))

        return sum(cue.weight * log_p(cue, proposed) - log_p(cue, gold) for cue in CUES)

    def evidence(self, word: TextWord, gold: ArcFacts, proposed: ArcFacts) -> Evidence:
        """The counts for the word's form and for its word class, whichever way they point."""
        by_class = "upos label head_upos head_follows"
        exact = _key(by_class)(gold) == _key(by_class)(proposed)
        views: list[tuple[str, str, Callable[[ArcFacts], str]]] = [
            ("upos form label", f"Elsewhere, “{word.form}” as {gold.upos} is", attrgetter("label")),
            (
                by_class + " distance" * exact,
                f"In this treebank, {_a(gold.upos)} is",
                lambda facts: _placed(facts, exact),
            ),
        ]
        sentences, example = [], None
        for fields, subject, way in views:
            ours, theirs = (self.count(fields, facts, gold) for facts in (gold, proposed))
            if way(gold) != way(proposed) and ours + theirs:
                ways = f"{_so_often(way(proposed), theirs)}, and {_so_often(way(gold), ours)}"
                sentences.append(f"{subject} {ways}.")
                usual = self._examples_by(fields)[_key(fields)(proposed if theirs >= ours else gold)]
                is_itself = usual.sentence is word.sentence and usual.position == word.position
                example = example or (None if is_itself else usual)
        if gold.twin and not proposed.twin:
            twins, whole = (self.count(fields, gold, gold) for fields in ("label twin", "label"))
            if 20 * twins < whole:
                sentences.append(
                    f"Its head has a second {gold.label}, as have {twins:,} of {whole:,} others."
                )
        return Evidence(sentences or ["The treebank's counts do not tell the two apart."], example)


@cache
def _key(fields: str) -> Callable[[ArcFacts], object]:
    return attrgetter(*fields.split())


def _placed(facts: ArcFacts, with_distance: bool) -> str:
    if not facts.head_upos:
        return "the root"
    distance = counted(facts.distance, "word") + " or more" * (facts.distance == FAR) + " "
    side = "after" if facts.head_follows else "before"
    return f"{facts.label} of {_a(facts.head_upos)} {distance * with_distance}{side} it"


def _a(tag: str) -> str:
    return "a word" if tag == "_" else f"an {tag}" if tag[0] in "AEIOUX" else f"a {tag}"


def _so_often(way: str, count: int) -> str:
    return {0: f"never {way}", 1: f"{way} once"}.get(count, f"{way} {count:,} times")
