"""The tagger's features. In the templates, w is the word, p and pp precede it, and n and nn follow it.

A lexicon records which tags each form had in training, so the tagger can look ahead at words not yet tagged.

A corpus is an array with a row for each word, two boundary rows for each sentence, and a column for each
hashed feature. Its `tags` column holds the hash of the set of tags that the lexicon gives the word's form.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from ...data.sentence import Sentence
from .corpus import Corpus, hash_views, normalised, row_starts, word_rows

UNSEEN = 0
_BLOCKS = 10
_LEAST_SHARE = 0.05
"""The share of a form's tokens that a tag must exceed to enter the lexicon. Rarer tags count as noise."""


def _letters(part: slice) -> Callable[[str], str]:
    return lambda form: normalised(form)[part]


def _pattern(form: str) -> str:
    """Return the form's character classes with runs collapsed, so that `McCain's` matches `McDonald's`."""
    kinds = (
        unicodedata.category(char) if char.isalnum() else char for char in unicodedata.normalize("NFC", form)
    )
    return re.sub(r"(..)\1+", r"\1", "".join(kind.ljust(2) for kind in kinds))


_VIEWS: dict[str, Callable[[str], str]] = {
    "form": normalised,
    **{f"first{count}": _letters(slice(count)) for count in range(1, 5)},
    **{f"last{count}": _letters(slice(-count, None)) for count in range(1, 6)},
    "pattern": _pattern,
    "length": lambda form: str(min(len(normalised(form)), 10)),
}
COLUMNS = (*_VIEWS, "tags")
FORM, TAGS = COLUMNS.index("form"), COLUMNS.index("tags")
SLOTS = ("pp", "p", "w", "n", "nn", "pp_tag", "p_tag")

TEMPLATES = """
    w.form, w.form w.pattern, w.tags, w.tags w.pattern, w.pattern p.pattern, w.pattern n.pattern, w.length,
    w.first1, w.first2, w.first3, w.first4, w.last1, w.last2, w.last3, w.last4, w.last5, w.last2 w.tags,
    p.form, n.form, pp.form, nn.form, p.last3, n.last3, p.form w.form, w.form n.form,
    p_tag, pp_tag p_tag, p_tag w.form, p_tag w.tags, p_tag w.last2, p_tag n.tags, p_tag w.tags n.tags,
    n.tags, n.tags nn.tags, w.form n.tags, w.tags n.form, w.tags p.form,
"""


def encode_forms(sentences: Sequence[Sentence]) -> Corpus:
    """Hash the features of each form into a `Corpus`. The `tags` column is filled later, from a lexicon."""
    starts = row_starts(sentences)
    words = np.ones((starts[-1], len(COLUMNS)), np.uint32)
    forms = chain.from_iterable(sentence.forms for sentence in sentences)
    words[word_rows(starts), :TAGS] = np.transpose(hash_views(forms, _VIEWS.values()))
    return Corpus(words, starts)


def _with_tag_sets(corpus: Corpus, sets: np.ndarray) -> Corpus:
    """Return a copy of `corpus` whose `tags` column holds `sets`, one hashed tag set per word.

    All unseen words are given the same form, so that what is learned about one carries over to the others.
    """
    words, rows = corpus.words.copy(), np.flatnonzero(word_rows(corpus.starts))
    words[rows, TAGS] = sets
    words[rows[sets == UNSEEN], FORM] = UNSEEN
    return Corpus(words, corpus.starts)


def learn_lexicon(corpus: Corpus, tags: np.ndarray) -> tuple[np.ndarray, Corpus]:
    """Build the lexicon from each token's gold tag, and return it with the corpus, `tags` column filled.

    The lexicon has two rows: the sorted form hashes, and their hashed tag sets. In the returned corpus, a
    token's tag set is computed without the token's own block of the text, so that training meets unseen words
    and unseen uses about as often as tagging will.
    """
    forms = corpus.words[word_rows(corpus.starts), FORM]
    pairs, pair_of = np.unique(forms.astype(np.int64) << 31 | tags, return_inverse=True)
    known, firsts, form_of = np.unique(pairs >> 31, return_index=True, return_inverse=True)
    block_of = np.arange(len(forms)) * _BLOCKS // max(1, len(forms))
    inside = np.bincount(pair_of * (_BLOCKS + 1) + block_of, minlength=len(pairs) * (_BLOCKS + 1))
    inside = inside.reshape(len(pairs), _BLOCKS + 1)
    # Column b holds the counts without block b; the last column holds the counts over all blocks.
    counts = inside.sum(axis=1, keepdims=True) - inside
    usual = counts > _LEAST_SHARE * np.add.reduceat(counts, firsts)[form_of]
    codes = np.random.PCG64(0).random_raw(tags.max(initial=0) + 1).astype(np.uint32)
    sets = np.bitwise_xor.reduceat(usual * codes[pairs & 0x7FFF_FFFF, np.newaxis], firsts)
    lexicon = np.array([known, sets[:, -1]], np.uint32)
    return lexicon, _with_tag_sets(corpus, sets[form_of[pair_of], block_of])


def with_lexicon(corpus: Corpus, lexicon: np.ndarray) -> Corpus:
    """Return a copy of `corpus` whose `tags` column holds each word's tag set from the lexicon."""
    known, sets = lexicon
    forms = corpus.words[word_rows(corpus.starts), FORM]
    if not len(known):
        return _with_tag_sets(corpus, np.full_like(forms, UNSEEN))
    at = np.searchsorted(known, forms).clip(max=len(known) - 1)
    return _with_tag_sets(corpus, np.where(known[at] == forms, sets[at], UNSEEN))
