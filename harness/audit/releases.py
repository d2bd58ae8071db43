"""What changed between two releases of a treebank: which sentences came and went, and which arcs changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...data.drafts import Skipped
from ...data.sentence import Sentence
from ...eval.labels import DEFAULT_POLICY
from ..analysis.base import grouped
from .edits import SentencePair, pair_sentences
from .text import AuditedText, TextWord, annotation_key


@dataclass(frozen=True)
class ChangedWord:
    """A word whose head or label differs between the releases."""

    old: TextWord
    new: TextWord
    has_new_head: bool


@dataclass(frozen=True)
class Change:
    """How many words were re-annotated from label `old` to `new`. Equal labels mean only the head changed."""

    old: str
    new: str
    words: int
    with_new_head: int
    """How many of these words changed head."""


class Releases:
    """An old and a new release of a treebank, with their finished sentences matched. Copies count once.

    Attributes:
        shared: The sentences that both releases have, with the same words.
        retokenised: The sentences that both releases have, with words that were cut anew or edited.
        removed: The sentences that only the old release has.
        added: The sentences that only the new release has.
        unfinished: The sentences that are finished in one release, and were skipped in the other.
    """

    def __init__(self, old: AuditedText, new: AuditedText) -> None:
        self.old, self.new = old, new
        shared, retokenised = pair_sentences(_with_copies(old), _with_copies(new))
        self.shared, self.retokenised = _distinct(shared), _distinct(retokenised)
        only_old = _unpaired(old, [pair.old for pair in shared + retokenised])
        self._only_new = _unpaired(new, [pair.new for pair in shared + retokenised])
        self.removed, skipped_in_new = _split_off_skipped(only_old, new.skipped)
        self.added, skipped_in_old = _split_off_skipped(self._only_new, old.skipped)
        self.unfinished = skipped_in_new + skipped_in_old

    @property
    def retagged(self) -> int:
        """How many words of the sentences that both releases have changed UPOS."""
        return sum(
            pair.new.upos[word] != pair.old.upos[old_word]
            for pair in self._edited
            for word, old_word in pair.aligned.items()
        )

    @cached_property
    def _edited(self) -> list[SentencePair]:
        """The pairs whose words, tags or trees differ, in the order of the new release's files and lines."""
        pairs = (p for p in self.shared + self.retokenised if annotation_key(p.old) != annotation_key(p.new))
        return sorted(pairs, key=lambda pair: (str(pair.new.path), pair.new.line))

    @cached_property
    def changed_words(self) -> list[ChangedWord]:
        """The words that both releases have, and whose head or label differs."""
        changed = []
        for pair in self._edited:
            for word, old_word in pair.aligned.items():
                old, new = TextWord(pair.old, old_word), TextWord(pair.new, word)
                if old.deprel != new.deprel or not pair.keeps_head(word):
                    changed.append(ChangedWord(old, new, not pair.keeps_head(word)))
        return changed

    def words_by_change(self) -> dict[Change, list[ChangedWord]]:
        """Return the changed words by their old and new label, the most frequent change first."""
        by_labels = grouped(self.changed_words, lambda word: (word.old.deprel, word.new.deprel))
        return {
            Change(*labels, len(words), sum(word.has_new_head for word in words)): words
            for labels, words in sorted(by_labels.items(), key=lambda item: -len(item[1]))
        }

    def changes(self) -> list[Change]:
        """Return the number of changed words for each old and new label, the most frequent change first."""
        return list(self.words_by_change())

    def new_arcs(self) -> Iterator[TextWord]:
        """Yield the words whose arcs the old release lacks: re-annotated words, new words and new sentences.

        Punctuation and changes of a subtype alone are left out, since the audit judges neither.
        """
        words = [
            word.new
            for word in self.changed_words
            if word.has_new_head or DEFAULT_POLICY(word.old.deprel) != DEFAULT_POLICY(word.new.deprel)
        ]
        for pair in self.retokenised:
            words += [TextWord(pair.new, word) for word in range(len(pair.new)) if word not in pair.aligned]
        words += [TextWord(sentence, word) for sentence in self._only_new for word in range(len(sentence))]
        return (word for word in words if not self.new.conventions.is_punctuation(*word))

    def newly_skipped(self) -> list[Skipped]:
        """Return the new release's unfinished and ill-formed sentences, except those that the old one had."""
        known = {skipped.content for skipped in self.old.skipped}
        return [skipped for skipped in self.new.skipped if skipped.content not in known]


def _with_copies(text: AuditedText) -> list[Sentence]:
    return text.sentences + [copy for copies in text.repeats.values() for copy in copies]


def _distinct(pairs: Sequence[SentencePair]) -> list[SentencePair]:
    """Return the pairs without those whose sentences are both copies of an earlier pair's."""
    groups = grouped(pairs, lambda pair: (annotation_key(pair.old), annotation_key(pair.new)))
    return [group[0] for group in groups.values()]


def _unpaired(text: AuditedText, paired: Sequence[Sentence]) -> list[Sentence]:
    """Return the sentences of which no copy is among `paired`."""
    keys = set(map(annotation_key, paired))
    return [sentence for sentence in text.sentences if annotation_key(sentence) not in keys]


def _split_off_skipped(
    sentences: Sequence[Sentence], skipped: Sequence[Skipped]
) -> tuple[list[Sentence], list[Sentence]]:
    """Return the sentences that the other release lacks, and those that it has among its `skipped`.

    A skipped sentence is recognised by its words, or by its sent_id if its words could not be read.
    """
    names = {entry.forms or entry.sent_id for entry in skipped} - {None}
    by_presence = grouped(sentences, lambda sentence: sentence.words in names or sentence.sent_id in names)
    return by_presence.get(False, []), by_presence.get(True, [])
