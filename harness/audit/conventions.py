"""The conventions of a treebank's annotation scheme, inferred from the treebank itself.

UD tags punctuation PUNCT, gives each sentence one root, and labels every word. Other schemes need not. What
much of a treebank does is taken for its convention, and what only a few sentences do for a fault.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from ...data.caveats import looks_like_punctuation
from ...data.sentence import BLANK, NO_HEAD, Sentence
from ...eval.labels import DEFAULT_POLICY, MAIN_RELATIONS

PUNCTUATION_SHARE = 0.8
"""A tag or label stands for punctuation if this share of its words consist of punctuation characters."""
LOOSE_PUNCTUATION_SHARE = 1 / 3
"""The share of sentences that must have punctuation outside the tree, for that to be a convention."""
SEVERAL_ROOTS_SHARE = 0.1
"""The share of sentences that must have several roots, for that to be a convention outside UD and SUD."""
UNIVERSAL_SHARE = 0.9
"""A treebank is in UD or SUD, and so has one root to a sentence, if this share of its labels are theirs."""

_EXTRA_ROOT, _NO_LABEL = "↑", "∅"
"""In a training tree, the prefix of the label of a further root, and the label in place of `_`."""


@dataclass(frozen=True)
class Conventions:
    """How a treebank departs from UD's conventions. The defaults are UD's."""

    tags_in_xpos: bool = False
    """Whether UPOS is blank throughout, so that XPOS serves in its place."""
    punctuation_tags: frozenset[str] = frozenset({"PUNCT"})
    punctuation_labels: frozenset[str] = frozenset({"punct"})
    loose_punctuation: bool = False
    """Whether punctuation may be a further root, or have no head."""
    several_roots: bool = False
    """Whether any word may be a further root."""
    unlabelled: Literal["none", "roots", "all"] = "none"
    """Which words may have `_` for a label."""

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        """Infer the conventions from all of a treebank's sentences, finished or not."""
        conventions = cls(tags_in_xpos=all(set(sentence.upos) == {BLANK} for sentence in sentences))
        sentences = list(map(conventions.with_tags, sentences))
        conventions = replace(
            conventions,
            punctuation_tags=_punctuation_values(sentences, lambda sentence: sentence.upos, "PUNCT"),
            punctuation_labels=_punctuation_values(sentences, lambda sentence: sentence.deprels, "punct"),
        )
        attached = [sentence for sentence in sentences if not conventions.lacks_heads(sentence)]
        labels = Counter(label for sentence in attached for label in sentence.deprels)
        universal = sum(count for label, count in labels.items() if DEFAULT_POLICY(label) in MAIN_RELATIONS)
        multi_rooted = _share(sentence.heads.count(0) > 1 for sentence in attached)
        unlabelled = "none"
        if set(labels) == {BLANK}:
            unlabelled = "all"
        elif _share(s.deprels[s.heads.index(0)] == BLANK for s in attached if 0 in s.heads) > 0.9:
            unlabelled = "roots"
        return replace(
            conventions,
            loose_punctuation=_share(map(conventions._has_loose_mark, attached)) >= LOOSE_PUNCTUATION_SHARE,
            several_roots=multi_rooted >= SEVERAL_ROOTS_SHARE
            and universal < UNIVERSAL_SHARE * labels.total(),
            unlabelled=unlabelled,
        )

    def is_punctuation(self, sentence: Sentence, word: int) -> bool:
        """Return whether the word at this index is punctuation: by tag, by label, or if untagged by form."""
        tag = sentence.upos[word]
        return (
            tag in self.punctuation_tags
            or DEFAULT_POLICY(sentence.deprels[word]) in self.punctuation_labels
            or (tag == BLANK and looks_like_punctuation(sentence.forms[word]))
        )

    def lacks_heads(self, sentence: Sentence) -> bool:
        """Return whether a word other than punctuation has no head yet.

        Some annotation tools start with HEAD 0 on every word, which counts as no head.
        """
        heads = sentence.heads
        if NO_HEAD not in heads and any(heads):
            return False
        word_heads = [head for word, head in enumerate(heads) if not self.is_punctuation(sentence, word)]
        return NO_HEAD in word_heads or (len(word_heads) > 2 and not any(heads))

    def _has_loose_mark(self, sentence: Sentence) -> bool:
        loose_heads = (NO_HEAD, 0) if sentence.heads.count(0) > 1 else (NO_HEAD,)
        return any(
            head in loose_heads and self.is_punctuation(sentence, word)
            for word, head in enumerate(sentence.heads)
        )

    def with_tags(self, sentence: Sentence) -> Sentence:
        """Return the sentence with its POS tags in UPOS."""
        return replace(sentence, upos=sentence.xpos) if self.tags_in_xpos else sentence

    def completed(self, sentence: Sentence) -> Sentence:
        """Return the sentence as the audit shows it: tags in UPOS, and loose punctuation on the root."""
        sentence = self.with_tags(sentence)
        if not self.loose_punctuation or self.lacks_heads(sentence):
            return sentence
        heads, labels = list(sentence.heads), list(sentence.deprels)
        for word, head in enumerate(heads):
            if head in (NO_HEAD, 0) and self.is_punctuation(sentence, word):
                heads[word] = 0
                labels[word] = "punct" if labels[word] == BLANK else labels[word]
        return sentence.with_arcs(heads, labels)

    def training_tree(self, sentence: Sentence) -> Sentence:
        """Encode a `completed` sentence as parsers need it: one root, a label on every word, and PUNCT tags.

        Only what the conventions allow is encoded, so a faulty sentence still gives a faulty tree.
        `decoded_arc` turns a parser's arcs back.
        """
        if self == Conventions():
            return sentence
        heads, labels = list(sentence.heads), list(sentence.deprels)
        for word, head in enumerate(heads):
            if labels[word] == BLANK and self.unlabelled in (("all",) if head else ("all", "roots")):
                labels[word] = _NO_LABEL
        roots = [word for word, head in enumerate(heads) if head == 0]
        roots.sort(key=lambda word: self.is_punctuation(sentence, word))
        for word in roots[1:]:
            is_allowed = self.several_roots or (
                self.loose_punctuation and self.is_punctuation(sentence, word)
            )
            if is_allowed and labels[word] != BLANK:
                heads[word], labels[word] = roots[0] + 1, _EXTRA_ROOT + labels[word]
        tags = tuple("PUNCT" if tag in self.punctuation_tags else tag for tag in sentence.upos)
        return replace(sentence, upos=tags, heads=tuple(heads), deprels=tuple(labels))


def decoded_arc(head: int, label: str) -> tuple[int, str]:
    """Return the head and label in the treebank's own conventions, for an arc of a training tree."""
    if label.startswith(_EXTRA_ROOT):
        head, label = 0, label.removeprefix(_EXTRA_ROOT)
    return head, BLANK if label == _NO_LABEL else label


def _punctuation_values(
    sentences: Sequence[Sentence], column: Callable[[Sentence], Sequence[str]], usual: str
) -> frozenset[str]:
    """Return a column's values that stand for punctuation. If UD's `usual` value occurs, no other does."""
    if any(usual in column(sentence) for sentence in sentences):
        return frozenset({usual})
    words, marks = Counter(), Counter()
    for sentence in sentences:
        for form, value in zip(sentence.forms, column(sentence), strict=True):
            words[value] += 1
            marks[value] += looks_like_punctuation(form)
    values = {value for value in words if marks[value] >= PUNCTUATION_SHARE * words[value]}
    return frozenset({usual, *values} - {BLANK})


def _share(conditions: Iterable[bool]) -> float:
    """Return the share of the conditions that hold, or 0 if there are none."""
    values = list(conditions)
    return sum(values) / max(len(values), 1)
