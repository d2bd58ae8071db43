"""The ways to divide the test words into slices, for a study's report and for `harness eval`.

A key is one way of dividing the words, such as `upos`. Each of its values, such as `NOUN`, names a slice.
Every slice is defined on gold annotation, so all parsers are scored on the same words.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...data.caveats import UD_RELATIONS
from ...data.comments import DOCUMENT
from ...data.constructions import CONSTRUCTIONS, construction_words
from ...data.errors import InputError, unknown
from ...data.sentence import Sentence
from ...data.steps import SUD_STEPS
from ...data.transforms.conversion import BackConversion
from ...data.transforms.mutable_tree import relation
from ...data.word_table import WordTable
from ...eval.breakdown import ARC_LENGTHS, arc_length_classes
from ...eval.labels import LabelPolicy
from ...eval.output_checks import label_scheme
from ..study.slice_rules import SliceRule
from .base import grouped

Positions = NDArray[np.intp]
"""The positions of some words among all scored test words, in rising order."""

NO_VALUE = "(none)"
"""The slice of the words that have no value of a key, such as those in no construction."""
MOST_VALUES = 2000
LENGTHS = ("1–10", "11–20", "21–30", "31–40", "41 or more")
DISTANCES = tuple(name.replace("+", " or more") for name in ARC_LENGTHS)
FREQUENCIES = ("unseen", "1", "2–9", "10–99", "100 or more")
_LEAST_UD_SHARE = 0.9
"""The share of words that must have UD's relations for constructions to be read from their trees."""


@dataclass
class SlicedText(ABC):
    """The scored test words with their gold trees, and access to whatever else a key needs."""

    golds: Sequence[Sequence[Sentence]]
    """The gold trees in each annotation scheme that is compared. Most keys read only the first."""
    policy: LabelPolicy
    rules: Mapping[str, SliceRule]
    """The user's `[slice.NAME]` tables, by name."""

    @abstractmethod
    def ud_trees(self) -> Sequence[Sentence]:
        """Return the gold trees in UD, or raise an `InputError` if there are none."""

    @abstractmethod
    def comments(self) -> Sequence[Mapping[str, str]]:
        """Return each sentence's `# key = value` comments, with those of its document."""

    @abstractmethod
    def frequencies(self) -> Sequence[int]:
        """Return how often each word's form occurs in the training set, or raise an `InputError`."""

    def rule_trees(self) -> Sequence[Sentence]:
        """Return the gold trees that the conditions of `rules` apply to."""
        return self.golds[0]

    def slices(self, key: str) -> dict[str, Positions]:
        """Return the words of each slice, by its value of `key`.

        A key that is neither built in nor one of `rules` is taken to name a comment.
        """
        if key in KEYS:
            return KEYS[key].slices(self)
        if rule := self.rules.get(key):
            words = ((tree, word) for tree in self.rule_trees() for word in range(len(tree)))
            return _partition([rule.slice_of(key, tree, word) or NO_VALUE for tree, word in words])
        return _by_sentence(self, [_comment_value(comments, key) for comments in self.comments()])


def _partition(values: Sequence[str]) -> dict[str, Positions]:
    """Return the positions of each value, given every word's value."""
    positions = grouped(range(len(values)), values.__getitem__)
    return {value: np.array(words) for value, words in positions.items()}


def _by_sentence(text: SlicedText, values: Sequence[str]) -> dict[str, Positions]:
    return _partition([value for value, tree in zip(values, text.golds[0], strict=True) for _ in tree.forms])


def _by_length(text: SlicedText) -> dict[str, Positions]:
    return _by_sentence(
        text, [LENGTHS[min((len(tree) - 1) // 10, len(LENGTHS) - 1)] for tree in text.golds[0]]
    )


def _by_relation(text: SlicedText) -> dict[str, Positions]:
    return _partition([text.policy(label) for tree in text.golds[0] for label in tree.deprels])


def _by_upos(text: SlicedText) -> dict[str, Positions]:
    return _partition([tag for tree in text.golds[0] for tag in tree.upos])


def _by_distance(text: SlicedText) -> dict[str, Positions]:
    return _partition([DISTANCES[index] for index in arc_length_classes(text.golds).tolist()])


def _by_frequency(text: SlicedText) -> dict[str, Positions]:
    return _partition(
        [FREQUENCIES[index] for index in np.digitize(text.frequencies(), [1, 2, 10, 100]).tolist()]
    )


def _by_construction(text: SlicedText) -> dict[str, Positions]:
    positions: dict[str, list[int]] = {name: [] for name in (*CONSTRUCTIONS, NO_VALUE)}
    words_before = 0
    for tree in text.ud_trees():
        members = construction_words(tree)
        members[NO_VALUE] = set(range(1, len(tree) + 1)).difference(*members.values())
        for name, ids in members.items():
            positions[name] += [words_before + word - 1 for word in sorted(ids)]
        words_before += len(tree)
    return {name: np.array(words) for name, words in positions.items() if words}


class Key(NamedTuple):
    """A built-in way to divide the test words."""

    meaning: str
    """What the words are divided by, to follow "by" in a title."""
    slices: Callable[[SlicedText], dict[str, Positions]]
    phrase: str
    """A template that names a slice in a sentence, given its value."""
    order: Sequence[str] = ()
    """The values in their natural order. If there is none, the largest slice comes first."""


KEYS = {
    "construction": Key("construction", _by_construction, "{}", (*CONSTRUCTIONS, NO_VALUE)),
    "distance": Key("the length of the gold arc", _by_distance, "arcs of length {}", DISTANCES),
    "frequency": Key(
        "frequency in training", _by_frequency, "words of frequency {} in training", FREQUENCIES
    ),
    "length": Key("sentence length, in scored words", _by_length, "sentences of {} words", LENGTHS),
    "relation": Key("gold relation", _by_relation, "the relation {}"),
    "upos": Key("gold POS tag", _by_upos, "the POS tag {}"),
}
_SPECIAL_PHRASES = {("distance", "root"): "roots", ("frequency", "unseen"): "words unseen in training"}


def key_meaning(key: str) -> str:
    """Return what a key divides the words by, to follow "by" in a title."""
    return KEYS[key].meaning if key in KEYS else key


def slice_phrase(key: str, value: str) -> str:
    """Return a slice's name for use in a sentence, such as "arcs of length 2"."""
    if key in KEYS:
        return _SPECIAL_PHRASES.get((key, value)) or KEYS[key].phrase.format(value)
    return f"the slice {key}" if value == key else f"{key} {value}"


def ordered_values(key: str, slices: Iterable[Mapping[str, Positions]]) -> list[str]:
    """Return the values that a key has in the `slices` of some test sets, in the order to report them."""
    sizes: Counter[str] = Counter()
    for words_by_value in slices:
        sizes.update({value: len(words) for value, words in words_by_value.items()})
    if len(sizes) > MOST_VALUES:
        cause = f"{key} has {len(sizes):,} values, which is over the limit of {MOST_VALUES:,}"
        raise InputError(cause, "Choose a coarser key, or group the rows of `words(run)` yourself.")
    order = KEYS[key].order if key in KEYS else ()
    return [value for value in order if value in sizes] or [value for value, _ in sizes.most_common()]


def key_error(key: str, rules: Mapping[str, SliceRule], comments: Iterable[Mapping[str, str]]) -> InputError:
    """Return the error for a key of which no test word has a value, given the sentences' `comments`."""
    if key in rules:
        return InputError(f"no test word meets the conditions of [slice.{key}]", "Check them against gold.")
    if key == DOCUMENT:
        return InputError("the test files have no `# newdoc`", "Choose another key for --by.")
    return unknown("key", key, {*KEYS, *rules, *(name for names in comments for name in names)})


def _comment_value(comments: Mapping[str, str], key: str) -> str:
    """Return the value of the comment that `key` names. For example, `genre` also names `meta::genre`."""
    values = (value for name, value in comments.items() if key in (name, name.rpartition("::")[2]))
    return next(values, NO_VALUE)


def as_ud(trees: Sequence[Sentence]) -> Sequence[Sentence]:
    """Return gold trees in UD, converting them if they are in SUD. Raise an error if they are in neither."""
    table = WordTable.of(trees)
    scheme = label_scheme(table)
    if scheme and scheme[0] == "SUD":
        return list(map(BackConversion(SUD_STEPS), trees))
    if table.labels.apply(lambda label: relation(label) in UD_RELATIONS, bool).mean() < _LEAST_UD_SHARE:
        cause = "constructions are defined on UD trees, and the gold labels are neither UD's nor SUD's"
        raise InputError(cause, "Define the words that you want in a [slice.NAME] table.")
    return trees
