"""Assigning a folder's sentences to train, dev and test: by file name, or by another scheme's splits.

A scheme is one annotation of a treebank, such as UD or SUD. If a scheme has one file per document, its
sentences take the splits that they have in a reference scheme, which has files per split. The most usual name
for such a file is UD's own, as in `en_gum-ud-train.conllu`. A large split may come in parts, as in `-train-a`
and `-train-b`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from .conllu import SUFFIXES, conllu_files, stream_conllu
from .same_words import caseless, partners
from .sentence import Sentence

UNPLACED = "unplaced"
"""The name of a pseudo-split, for the sentences of per-document files that the reference scheme lacks."""

# Large splits come in parts: -train-a, -train_A, -train-a-1. Longer endings (-test-parsed) are other files.
_NAME = re.compile(r"(.*[-_.]|)(train|dev|test)((?:[-_.][a-z0-9]{1,2})*?)(\.s?ud)?", re.IGNORECASE)
_SCHEME_NAMED = re.compile(r"(?i)(^|[-_.])s?ud([-_.]|$)")


class SplitFile(NamedTuple):
    """A file whose name marks it as a split or part of one, such as `cs_pdt-ud-train-a.conllu`."""

    part: str
    """The ending that names the part, such as `-a`. It is empty if the file holds a whole split."""
    path: Path
    prefix: str
    """The file name up to `train`, `dev` or `test`."""
    rank: tuple[bool, int]
    """The file's priority among competing files for a split. Lowest wins, and UD's own naming is lowest."""


def split_files(folder: Path) -> dict[str, list[SplitFile]]:
    """Return the folder's files by split, sorted by part.

    A file with an unusual name is used only if no file with a more usual name covers the same part.
    """
    by_split: dict[str, list[SplitFile]] = defaultdict(list)
    for path in conllu_files(folder.iterdir()):
        if match := _NAME.fullmatch(path.stem):
            rank = "." in path.stem[max(match.start(2) - 1, 0) :], SUFFIXES.index(path.suffix.lower())
            part = re.sub("[_.]", "-", match[3].lower())
            by_split[match[2].lower()].append(SplitFile(part, path, match[1], rank))
    return {
        split: sorted(file for file in files if not _outranked(file, files))
        for split, files in by_split.items()
    }


def _outranked(file: SplitFile, files: Sequence[SplitFile]) -> bool:
    """Return whether a file with a more usual name covers the same split or part as `file`."""
    return any(other.rank < file.rank and (not file.part or other.part in ("", file.part)) for other in files)


def holds_texts(folder: Path) -> bool:
    """Return whether the folder has one file per document, instead of one per split.

    A lone file whose name happens to end in `-test`, among other files, is taken for a document.
    """
    named = [file for files in split_files(folder).values() for file in files]
    prefixes = [file.prefix for file in named]
    deliberate = any(
        not file.prefix or prefixes.count(file.prefix) > 1 or _SCHEME_NAMED.search(file.path.stem)
        for file in named
    )
    return not deliberate and len(conllu_files(folder.iterdir())) > len(named)


class Texts(list[Path]):
    """A scheme's files when they are divided by document, and not into train, dev and test.

    `reference` gives another scheme's files by split. Each sentence goes to the split that it has there.
    """

    def __init__(self, paths: Sequence[Path], reference: Mapping[str, Sequence[Path]]) -> None:
        super().__init__(paths)
        self.reference = reference

    def read(self) -> dict[str, list[Sentence]]:
        """Return the sentences by split, in the reference scheme's order.

        Sentences that the reference lacks go under `UNPLACED`. Reference sentences that these files lack are
        reported later, when the schemes are paired.
        """
        sentences = list(self._distinct())
        placed: list[tuple[str, Sentence]] = []
        for split, paths in self.reference.items():
            placed += [(split, sentence) for path in paths for sentence in stream_conllu(path)]
        matches = partners([sentence for _, sentence in placed], sentences)
        unmatched = {id(sentence): sentence for sentence in sentences}
        for partner in matches:
            unmatched.pop(id(partner), None)
        # Fall back on the sent_id if the words differ, so that pairing can show the difference.
        by_sent_id = {sentence.sent_id: sentence for sentence in unmatched.values() if sentence.sent_id}
        splits: dict[str, list[Sentence]] = {split: [] for split in self.reference}
        for (split, sentence), partner in zip(placed, matches, strict=True):
            if partner := partner or by_sent_id.pop(sentence.sent_id or "", None):
                unmatched.pop(id(partner), None)
                splits[split].append(partner)
        return splits | ({UNPLACED: list(unmatched.values())} if unmatched else {})

    def _distinct(self) -> Iterator[Sentence]:
        """Yield the sentences of all files, raising an error if most of a file repeats other files.

        Such a file may be a parser's output, which must not be mistaken for gold.
        """
        texts = [list(stream_conllu(path)) for path in self]
        occurrences = defaultdict(list)
        for sentence in chain.from_iterable(texts):
            occurrences[sentence.sent_id, caseless(sentence)].append(sentence)
        for text in texts:
            copies = [
                (sentence, copy)
                for sentence in text
                for copy in occurrences[sentence.sent_id, caseless(sentence)]
                if copy.path != sentence.path
            ]
            # Texts with no ids, or with the same ones, can share a greeting or two.
            if 2 * len({id(sentence) for sentence, _ in copies}) > len(text):
                sentence, copy = copies[0]
                raise sentence.error(f"the sentence is also at {copy.place()}", "Move one of the files away.")
            yield from text
