"""The gold trees that outputs are scored against, and which of their words are scored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import tee
from typing import Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from ..data.caveats import PunctuationCount
from ..data.errors import InputError
from ..data.prepare import Punct, check_punct, kept_words
from ..data.same_words import zip_same_words
from ..data.sentence import Sentence
from ..data.sources import Source, stream
from ..data.table_reader import read_table
from ..data.trees import require_trees
from ..data.word_table import Mask, WordTable

TAG_COLUMNS = ("upos", "xpos", "feats", "lemmas")
"""The columns that the CoNLL 2018 metrics need besides forms, heads and labels."""

ScoredSentence = tuple[Sentence, Sequence[int]]
"""A gold sentence, and the indices of its words that are scored."""


@dataclass(frozen=True, eq=False)
class GoldSet:
    """A gold file, read once so that any number of outputs can be scored against it."""

    table: WordTable
    is_scored: Mask
    """For each word of the file, whether it is scored."""
    punct: Punct | None
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.is_scored.any():
            raise InputError("there are no sentences to score", path=self.table.path)

    @classmethod
    def read(
        cls,
        gold: Source,
        punct: Punct | None = None,
        other_golds: Sequence[Source] = (),
        all_metrics: bool = False,
    ) -> Self:
        """Read gold trees, and refuse a sentence that is not a tree. `evaluate` explains the arguments."""
        if punct is None:
            table = read_table(gold, TAG_COLUMNS if all_metrics else ())
            gold_set = cls(table, np.ones(len(table), bool), punct)
            table.require_trees()
            return gold_set
        check_punct(punct)
        punctuation = PunctuationCount()
        trees, *others = [require_trees(stream(source)) for source in (gold, *other_golds)]
        gold_set = cls.of(_with_kept_words(punctuation.watch(trees), others, punct), punct, all_metrics)
        return replace(gold_set, warnings=tuple(punctuation.notes() if punct == "drop" else ()))

    @classmethod
    def of(cls, sentences: Iterable[ScoredSentence], punct: Punct, all_metrics: bool = False) -> Self:
        """Build a gold set from all sentences of a file, each with the indices of its scored words."""
        is_scored = bytearray()

        def recorded() -> Iterator[Sentence]:
            for sentence, scored in sentences:
                flags = bytearray(len(sentence))
                for word in scored:
                    flags[word] = True
                is_scored.extend(flags)
                yield sentence

        table = WordTable.of(recorded(), TAG_COLUMNS if all_metrics else ())
        return cls(table, np.frombuffer(is_scored, bool), punct)

    @property
    def all_metrics(self) -> bool:
        """Whether the columns for all CoNLL 2018 metrics were read."""
        return TAG_COLUMNS[0] in self.table.columns

    @cached_property
    def _all_lengths(self) -> NDArray[np.int64]:
        return np.add.reduceat(self.is_scored, self.table.bounds[:-1], dtype=np.int64)

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        """The number of scored words in each sentence that has any."""
        return self._all_lengths[self._all_lengths > 0]

    @cached_property
    def documents(self) -> NDArray[np.int64] | None:
        """The document of each sentence in `lengths`, or None if the file has no `# newdoc` comments."""
        starts = self.table.document_starts
        return np.searchsorted(starts, np.flatnonzero(self._all_lengths), "right") if starts else None

    @cached_property
    def words_digest(self) -> str:
        """A hash of the scored words and their sentence boundaries, whatever their case and normal form."""
        forms = self.table.forms[self.is_scored].map(lambda form: normalize("NFC", form).casefold())
        ends_sentence = np.zeros(len(forms), bool)
        ends_sentence[np.cumsum(self.lengths) - 1] = True
        text = "".join(forms.map_by(ends_sentence, "{}\n".format, "{}\t".format).strings().tolist())
        return sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def _with_kept_words(
    trees: Iterable[Sentence], other_schemes: Sequence[Iterable[Sentence]], punct: Punct
) -> Iterator[ScoredSentence]:
    """Yield each tree with the words that a study would keep, given the same text in the other schemes."""
    trees, *copies = tee(trees, len(other_schemes) + 1)
    for tree, *pairs in zip(trees, *map(zip_same_words, copies, other_schemes), strict=True):
        yield tree, kept_words([tree, *(other for _, other in pairs)], punct)
