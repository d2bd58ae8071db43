"""Pairing two annotations of the same sentences: by id where there is one, and by words otherwise.

An id never makes a pair alone. The words must agree too, as treebanks reuse ids for revised sentences.

A spelling of a sentence is its words joined by tabs. A sentence with multiword tokens can have two: one with
the tokens whole, and one with them split. A preset holds a constituency treebank's conventions for writing
words. A side is one of the two treebanks being paired.
"""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, product, starmap, zip_longest
from typing import Generic, Literal, NamedTuple, TypeAlias

from ..errors import InputError, describe_place
from ..same_words import caseless, word_error
from ..sentence import MultiwordToken, Sentence
from .parentheses import PLAIN_NAMES, unescape
from .presets import JOINER, Preset, find_preset
from .reading import Reading, Tree
from .tree import PhraseTree

Reason: TypeAlias = Literal["malformed", "words-differ", "surplus-copy", "no-partner"]


class Unmatched(NamedTuple):
    """A tree with no partner in the other treebank, and the reason. `tree` is None if it is malformed."""

    reason: Reason
    detail: str
    path: str
    line: int | None
    sent_id: str | None
    tree: "PhraseTree | Sentence | None"


@dataclass(frozen=True)
class Alignment(Generic[Tree]):
    """The sentences that two treebanks share, and those left over on each side.

    `dependency[i]` and `other[i]` are the same sentence, in the order of the dependency treebank.
    """

    dependency: list[Sentence]
    other: list[Tree]
    by_id: int
    """The number of pairs whose sentence ids match as well as their words."""
    unmatched_dependency: list[Unmatched]
    unmatched_other: list[Unmatched]


def surface_tokens(sentence: Sentence) -> list[tuple[str, str]]:
    """Return the (FORM, MISC) of each token, with a multiword token such as `del` in place of its words."""
    fused = {token.words.start: token for token in sentence.multiword_tokens}
    tokens, word = [], 0
    while word < len(sentence):
        token = fused.get(word)
        tokens.append((token.form, token.misc) if token else (sentence.forms[word], sentence.misc[word]))
        word = max(token.words.stop, word + 1) if token else word + 1
    return tokens


def surface_text(sentence: Sentence) -> str:
    """Rebuild the sentence's text from its tokens and `SpaceAfter=No`, normalised to NFC."""
    text = "".join(form if "SpaceAfter=No" in misc else f"{form} " for form, misc in surface_tokens(sentence))
    return unicodedata.normalize("NFC", text.rstrip())


def align_paradigms(
    dependency: Reading[Sentence], constituency: Reading[PhraseTree], preset: str = "penn"
) -> Alignment[PhraseTree]:
    """Pair dependency trees with the constituency trees whose leaves are the same words.

    A multiword token may appear in the leaves whole or split into its words, in upper or lower case. `preset`
    names the constituency treebank's conventions.
    """
    rules = find_preset(preset)

    def spellings(sentence: Sentence) -> list[str]:
        words = _comparable(sentence.forms, rules)
        if all(line[0] == "#" for _, line in sentence.extras):
            return [words]
        return [words, _comparable([form for form, _ in surface_tokens(sentence)], rules)]

    def leaves(tree: PhraseTree) -> str:
        return _comparable(rules.tokens(tree), rules)

    forms: set[str] = set()
    for sentence in dependency.trees:
        for token in sentence.multiword_tokens:
            forms.update((token.form, *_parts(sentence, token)))
    multiword_forms = set(_comparable(list(forms), rules).casefold().split("\t"))

    def outline(words: str) -> str:
        return "\t".join(word for word in words.casefold().split("\t") if word not in multiword_forms)

    loose = _LooseMatch[PhraseTree](
        lambda sentence: outline(_comparable(sentence.forms, rules)),
        lambda tree: outline(leaves(tree)),
        lambda sentence, tree: _spells(sentence, leaves(tree).split("\t"), rules),
    )
    return _align(dependency, spellings, constituency, leaves, loose)


def align_schemes(first: Reading[Sentence], second: Reading[Sentence]) -> Alignment[Sentence]:
    """Pair the sentences of two dependency treebanks that have the same words."""
    loose = _LooseMatch[Sentence](caseless, caseless, lambda ours, theirs: not word_error(ours, theirs))

    def words(sentence: Sentence) -> str:
        return "\t".join(sentence.words)

    return _align(first, lambda sentence: [words(sentence)], second, words, loose)


def _comparable(words: Sequence[str], preset: Preset) -> str:
    """Join the words with tabs, in a normal form in which two treebanks' words can be compared.

    Escapes such as `-LRB-` are decoded, Penn's quotation marks become plain ones, `in_front_of` is split at
    its underscores, and the preset's own normalisation is applied.
    """
    text = unescape(" ".join(map(PLAIN_NAMES.get, words, words))).replace("``", '"').replace("''", '"')
    text = JOINER.sub(" ", text) if "_" in text else text
    return "\t".join(unicodedata.normalize("NFC", preset.spelling(text)).split())


def _parts(sentence: Sentence, token: MultiwordToken) -> Sequence[str]:
    return sentence.forms[token.words.start : token.words.stop]


def _spells(sentence: Sentence, leaves: list[str], preset: Preset) -> bool:
    """Return whether the sentence matches `leaves`, taking each multiword token either whole or split."""
    ends, word = {0}, 0

    def advance(choices: Sequence[Sequence[str]], any_case: bool = False) -> set[int]:
        """Return the positions in the leaves at which one of the word sequences `choices` can end.

        Each may start at any of `ends`, the positions that the sentence's earlier words have reached.
        """

        def case(text: str) -> str:
            return text.casefold() if any_case else text

        spelled = [case(_comparable(choice, preset)).split() for choice in choices]
        return {
            end + len(words)
            for end in ends
            for words in spelled
            if list(map(case, leaves[end : end + len(words)])) == words
        }

    for token in sentence.multiword_tokens:
        ends = advance([sentence.forms[word : token.words.start]])
        ends, word = advance([[token.form], _parts(sentence, token)], any_case=True), token.words.stop
    return len(leaves) in advance([sentence.forms[word:]])


@dataclass(frozen=True)
class _LooseMatch(Generic[Tree]):
    """A fallback comparison, for the trees that remain after those with identical words have been paired.

    An outline is a sentence's words without the parts that may differ, such as letter case. `fit` makes the
    final decision, and is tried only on trees with equal outlines.
    """

    our_outline: Callable[[Sentence], str]
    their_outline: Callable[[Tree], str]
    fit: Callable[[Sentence, Tree], bool]


def _align(
    ours: Reading[Sentence],
    our_words: Callable[[Sentence], list[str]],
    theirs: Reading[Tree],
    their_words: Callable[[Tree], str],
    loose: _LooseMatch[Tree],
) -> Alignment[Tree]:
    """Pair trees first by sentence id and words, and then by words alone.

    `our_words` gives every acceptable spelling of a dependency sentence, and `their_words` the one spelling
    of a tree on the other side.
    """
    our_keys = [our_words(tree) for tree in ours.trees]
    their_keys = [their_words(tree) for tree in theirs.trees]
    our_ids = [tree.sent_id for tree in ours.trees]
    their_ids = [tree.sent_id for tree in theirs.trees]
    partners: dict[int, int] = {}

    def pair(our_tags: Sequence[str | None], their_tags: Sequence[str | None]) -> None:
        """Pair the unpaired trees that have the same words and the same entry in the two lists of tags.

        A tag is a sentence id, or "" to pair by words alone. A tree whose tag is None is skipped. Duplicates
        pair in order.
        """
        taken = set(partners.values())
        waiting: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
        for index, tag in enumerate(their_tags):
            if tag is not None and index not in taken:
                waiting[tag, their_keys[index]].append(index)
        for index, tag in enumerate(our_tags):
            if tag is not None and index not in partners:
                queues = (waiting.get((tag, key)) for key in our_keys[index])
                if queue := next(filter(None, queues), None):
                    partners[index] = queue.popleft()
        by_outline: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for index in sorted(chain.from_iterable(waiting.values())):
            by_outline[their_tags[index] or "", loose.their_outline(theirs.trees[index])].append(index)
        for index, (tag, tree) in enumerate(zip(our_tags, ours.trees, strict=True)):
            if by_outline and tag is not None and index not in partners:
                candidates = by_outline.get((tag, loose.our_outline(tree)), [])
                partner = next(
                    (candidate for candidate in candidates if loose.fit(tree, theirs.trees[candidate])), None
                )
                if partner is not None:
                    candidates.remove(partner)
                    partners[index] = partner

    pair(our_ids, their_ids)
    by_id = len(partners)
    pair([""] * len(our_ids), [""] * len(their_ids))
    order = sorted(partners)
    our_side = _Side(ours.trees, ours.malformed, our_ids, our_keys, set(partners))
    their_side = _Side(
        theirs.trees, theirs.malformed, their_ids, [[key] for key in their_keys], set(partners.values())
    )
    return Alignment(
        dependency=[ours.trees[index] for index in order],
        other=[theirs.trees[partners[index]] for index in order],
        by_id=by_id,
        unmatched_dependency=_unmatched(our_side, their_side),
        unmatched_other=_unmatched(their_side, our_side),
    )


class _Side(NamedTuple):
    """One treebank after alignment.

    `keys` has each tree's spellings, and `paired` has the indices of the trees that found a partner.
    """

    trees: Sequence[PhraseTree | Sentence]
    malformed: list[InputError]
    ids: Sequence[str | None]
    keys: list[list[str]]
    paired: set[int]


def _unmatched(side: _Side, other: _Side) -> list[Unmatched]:
    """List the malformed and unpaired trees of `side`, each with the reason why `other` has no partner."""
    unmatched = [
        Unmatched(
            "malformed", f"{error.cause}. {error.remedy}", str(error.path), error.line, error.sentence, None
        )
        for error in side.malformed
    ]
    with_id = {sent_id: index for index, sent_id in enumerate(other.ids) if sent_id}
    broken = {error.sentence: error for error in other.malformed if error.sentence}
    known = {key for keys in other.keys for key in keys}
    for index, (tree, sent_id, keys) in enumerate(zip(side.trees, side.ids, side.keys, strict=True)):
        if index in side.paired:
            continue
        reason: Reason = "no-partner"
        if known.intersection(keys):
            reason, detail = "surplus-copy", "the other side has fewer copies of this sentence"
        elif sent_id in with_id:
            namesake = other.trees[with_id[sent_id]]
            difference = _first_difference(keys, other.keys[with_id[sent_id]])
            reason = "words-differ"
            detail = f"{difference} at {describe_place(namesake.path, namesake.line, None)}"
        elif error := broken.get(sent_id or ""):
            detail = f"the tree with this id, at {describe_place(error.path, error.line, None)}, is malformed"
        else:
            detail = "the other side has no sentence with these words"
        unmatched.append(Unmatched(reason, detail, str(tree.path), tree.line, sent_id, tree))
    return unmatched


def _first_difference(ours: list[str], theirs: list[str]) -> str:
    """Describe the first word that differs between two sentences, each given as its possible spellings.

    The pair of spellings that agree for longest is used.
    """

    def mismatch(our_spelling: str, their_spelling: str) -> tuple[int, str, str]:
        pairs = zip_longest(our_spelling.split("\t"), their_spelling.split("\t"), fillvalue="")
        return next(
            (position, here, there) for position, (here, there) in enumerate(pairs, 1) if here != there
        )

    position, here, there = max(starmap(mismatch, product(ours, theirs)))
    actual, expected = (repr(word) if word else "missing" for word in (here, there))
    return f"word {position} is {actual} here, but {expected}"
