"""Warnings about data that is well formed, but would give misleading scores."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from unicodedata import category

from .errors import counted
from .sentence import BLANK, Sentence
from .treebanks import Splits

# fmt: off
UD_RELATIONS = frozenset((
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound", "conj", "cop",
    "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list",
    "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan", "parataxis", "punct", "reparandum", "root",
    "vocative", "xcomp",
))
UD_TAGS = frozenset((
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT",
    "SCONJ", "SYM", "VERB", "X",
))
# fmt: on


class PunctuationCount:
    """Counts of punctuation with and without the UPOS tag PUNCT, for a warning when the tag is missing.

    Punctuation is dropped by that tag, so a treebank with another tagset would keep its punctuation
    unnoticed.
    """

    def __init__(self, sentences: Iterable[Sentence] = ()) -> None:
        self.words = self.tagged = self.untagged = 0
        for sentence in sentences:
            self.add(sentence)

    def add(self, sentence: Sentence) -> None:
        self.words += len(sentence)
        tagged = sentence.upos.count("PUNCT")
        self.tagged += tagged
        # If a sentence uses PUNCT at all, trust its other tags, such as those of % and &.
        if not tagged:
            self.untagged += sum(
                label.lower() == "punct" or looks_like_punctuation(form)
                for form, label in zip(sentence.forms, sentence.deprels, strict=True)
            )

    def watch(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Yield the sentences unchanged, counting the punctuation of each."""
        for sentence in sentences:
            self.add(sentence)
            yield sentence

    def notes(self) -> list[str]:
        """Return a warning if much of the punctuation is not tagged PUNCT, and otherwise an empty list."""
        # A few untagged symbols are normal, even in a treebank whose punctuation has been removed.
        if 10 * self.untagged <= self.tagged or 100 * self.untagged <= self.words:
            return []
        return [
            f"punctuation is not tagged PUNCT in UPOS, so {counted(self.untagged, 'mark')} could not be "
            "dropped; tag the punctuation, or use --punct keep"
        ]


def missing_words(splits: Splits) -> list[str]:
    """Return a warning if sentences have `_` for every FORM, and otherwise an empty list.

    Some treebanks are released without their text, for reasons of copyright. One-word sentences of `_` give
    no warning, unless there are no other sentences.
    """
    sentences = [sentence for split in splits.values() for sentence in split]
    lengths = [len(sentence) for sentence in sentences if is_wordless(sentence)]
    if max(lengths, default=0) < 2 and len(lengths) < len(sentences):
        return []
    return [
        f"{len(lengths):,} of {len(sentences):,} sentences have no words: every FORM is _, so parsers "
        "see only their tags; the treebank's README should say how to restore the text"
    ]


def not_ud(sentences: Iterable[Sentence]) -> list[str]:
    """Return a warning if the sentences have relations that UD 2 lacks, and otherwise an empty list.

    The built-in transformations recognise only UD 2's labels, and leave any other label unchanged.
    """
    labels = Counter(label for sentence in sentences for label in sentence.deprels)
    foreign = [label for label, _ in labels.most_common() if label.partition(":")[0] not in UD_RELATIONS]
    if not foreign:
        return []
    words = counted(sum(labels[label] for label in foreign), "word")
    return [
        f"the UD files have labels that UD 2 lacks, such as {', '.join(foreign[:5])}, on {words}; the steps "
        "know only UD 2, so converted trees, derived SUD and scores in a common scheme may be wrong"
    ]


def is_wordless(sentence: Sentence) -> bool:
    """Return whether every FORM of the sentence is `_`."""
    return sentence.forms[0] == BLANK and sentence.forms.count(BLANK) == len(sentence)


@lru_cache(maxsize=4096)
def looks_like_punctuation(form: str) -> bool:
    """Return whether a form has only punctuation characters."""
    # Unicode calls these characters punctuation, but treebanks take them for words.
    return all(category(character)[0] == "P" and character not in "_%&#@*/§" for character in form)
