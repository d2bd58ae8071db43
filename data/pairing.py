"""Making sure that every scheme holds the same sentences and words.

A scheme is one annotation of a treebank, such as UD or SUD. `Versions` holds the treebank's sentences by
scheme, and then by split (train, dev or test).
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from .errors import InputError, counted
from .same_words import partners, zip_same_words
from .sentence import Sentence
from .treebanks import Versions
from .trees import tree_error

INTERSECT = "--intersect keeps the sentences that are common and well formed in every scheme."


@dataclass(frozen=True)
class Dropped:
    """A sentence removed from one scheme, as it is missing or not a valid tree in some scheme.

    `place` is its location in its file, and `reason` says why it was removed.
    """

    scheme: str
    split: str
    place: str
    reason: str


def verify(versions: Versions) -> None:
    """Raise an error at the first sentence whose words differ between the schemes, or that is not a tree."""
    first, *others = versions
    for other in others:
        for split, sentences in versions[first].items():
            try:
                deque(zip_same_words(sentences, versions[other][split], INTERSECT), maxlen=0)
            except InputError as error:
                error.cause += f". {_counts(versions, first, other)}"
                raise
    for splits in versions.values():
        for sentences in splits.values():
            if invalid := next(filter(None, map(tree_error, sentences)), None):
                invalid.remedy += f" Or {INTERSECT}"
                raise invalid


def intersect(versions: Versions) -> tuple[Versions, list[Dropped]]:
    """Keep only the sentences that are present, and are valid trees, in every scheme.

    Returns the kept sentences, in the first scheme's order within each split, and a list of the dropped
    sentences.
    """
    first, *_ = versions
    kept: dict[str, dict[str, list[Sentence]]] = {scheme: {} for scheme in versions}
    dropped: list[Dropped] = []
    for split, first_sentences in versions[first].items():
        columns = [partners(first_sentences, splits[split]) for splits in versions.values()]
        matched = [row for row in map(_present, zip(*columns, strict=True)) if len(row) == len(versions)]
        valid = [row for row in matched if not any(map(tree_error, row))]
        for column, (scheme, splits) in enumerate(versions.items()):
            kept[scheme][split] = [row[column] for row in valid]
            reasons = {id(row[column]): "it is not a tree in another scheme" for row in matched}
            survivors = set(map(id, kept[scheme][split]))
            for sentence in splits[split]:
                if id(sentence) not in survivors:
                    error = tree_error(sentence)
                    mismatch = reasons.get(id(sentence), "another scheme lacks its words")
                    reason = error.cause if error else mismatch
                    dropped.append(Dropped(scheme, split, sentence.place(), reason))
    return kept, dropped


def _present(row: Iterable[Sentence | None]) -> list[Sentence]:
    return [sentence for sentence in row if sentence is not None]


def _counts(versions: Versions, first: str, other: str) -> str:
    """Describe the sizes of two schemes, and how many sentences of `first` have no match in `other`."""

    def size(scheme: str) -> str:
        sentences = [sentence for split in versions[scheme].values() for sentence in split]
        words = sum(map(len, sentences))
        return f"{scheme} has {counted(len(sentences), 'sentence')} and {counted(words, 'word')}"

    unmatched = sum(
        partner is None
        for split, sentences in versions[first].items()
        for partner in partners(sentences, versions[other][split])
    )
    return f"In all, {size(first)}, {size(other)}, and {unmatched:,} of {first}'s have no match"
