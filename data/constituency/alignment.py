"""Pairing two annotations of the same sentences: by id where there is one, and by words otherwise.

An id never makes a pair alone. The words must agree too, as treebanks reuse ids for revised sentences.
"""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Generic, Literal, NamedTuple, TypeAlias

from ..errors import InputError, describe_place
from ..same_words import caseless, word_fault
from ..sentence import MultiwordToken, Sentence
from .parentheses import PLAIN_NAMES, unescape
from .presets import JOINER, Preset, find_preset
from .reading import Reading, Tree
from .tree import PhraseTree

Reason: TypeAlias = Literal["malformed", "words-differ", "surplus-copy", "no-partner"]


class Unmatched(NamedTuple):
    reason: Reason
    detail: str
    path: str
    line: int | None
    sent_id: str | None
    tree: "PhraseTree | Sentence | None"


@dataclass(frozen=True)
class Alignment(Generic[Tree]):
    """`dependency[i]` and `other[i]` are the same sentence, in the order of the dependency treebank."""

    dependency: list[Sentence]
    other: list[Tree]
    by_id: int
    unmatched_dependency: list[Unmatched]
    unmatched_other: list[Unmatched]


def surface_tokens(sentence: Sentence) -> list[tuple[str, str]]:
    """Each FORM and MISC as written, with a multiword token such as `del` in place of its words."""
    fused = {token.words.start: token for token in sentence.multiword_tokens}
    tokens, word = [], 0
    while word < len(sentence):
        token = fused.get(word)
        tokens.append((token.form, token.misc) if token else (sentence.forms[word], sentence.misc[word]))
        word = max(token.words.stop, word + 1) if token else word + 1
    return tokens


def surface_text(sentence: Sentence) -> str:
    text = "".join(form if "SpaceAfter=No" in misc else f"{form} " for form, misc in surface_tokens(sentence))
    return unicodedata.normalize("NFC", text.rstrip())


def align_paradigms(
    dependency: Reading[Sentence], constituency: Reading[PhraseTree], preset: str = "penn"
) -> Alignment[PhraseTree]:
    """A tree's leaves must be its partner's words. A multiword token may be whole or split, in any case."""
    rules = find_preset(preset)

    def spellings(sentence: Sentence) -> list[str]:
        words = _comparable(sentence.forms, rules)
        if all(line[0] == "#" for _, line in sentence.extras):
            return [words]
        return [words, _comparable([form for form, _ in surface_tokens(sentence)], rules)]

    def leaves(tree: PhraseTree) -> str:
        return _comparable(rules.tokens(tree), rules)

    forms = {form for s in dependency.trees for t in s.multiword_tokens for form in (t.form, *_parts(s, t))}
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
    """Two dependency schemes must have the same words."""
    loose = _LooseMatch[Sentence](caseless, caseless, lambda ours, theirs: not word_fault(ours, theirs))
    return _align(first, lambda s: ["\t".join(s.words)], second, lambda s: "\t".join(s.words), loose)


def _comparable(words: Sequence[str], preset: Preset) -> str:
    text = unescape(" ".join(map(PLAIN_NAMES.get, words, words))).replace("``", '"').replace("''", '"')
    text = JOINER.sub(" ", text) if "_" in text else text
    return "\t".join(unicodedata.normalize("NFC", preset.spelling(text)).split())


def _parts(sentence: Sentence, token: MultiwordToken) -> Sequence[str]:
    return sentence.forms[token.words.start : token.words.stop]


def _spells(sentence: Sentence, leaves: list[str], preset: Preset) -> bool:
    """Whether some choice between each multiword token and its words gives these leaves."""
    ends, word = {0}, 0

    def advance(choices: Sequence[Sequence[str]], any_case: bool = False) -> set[int]:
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
    """Pairs the trees that are left once those with the very same words have paired.

    An outline is a sentence's words less what may differ. Only trees with equal outlines are tried.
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
    our_keys = [our_words(tree) for tree in ours.trees]
    their_keys = [their_words(tree) for tree in theirs.trees]
    our_ids = [tree.sent_id for tree in ours.trees]
    their_ids = [tree.sent_id for tree in theirs.trees]
    partners: dict[int, int] = {}

    def pair(our_tags: Sequence[str | None], their_tags: Sequence[str | None]) -> None:
        """Among the trees still free, pair those with the same tag and words. Copies pair in order."""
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
        left: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for index in sorted(chain.from_iterable(waiting.values())):
            left[their_tags[index] or "", loose.their_outline(theirs.trees[index])].append(index)
        for index, (tag, tree) in enumerate(zip(our_tags, ours.trees, strict=True)):
            if left and tag is not None and index not in partners:
                candidates = left.get((tag, loose.our_outline(tree)), [])
                found = next((c for c in candidates if loose.fit(tree, theirs.trees[c])), None)
                if found is not None:
                    candidates.remove(found)
                    partners[index] = found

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
    trees: Sequence[PhraseTree | Sentence]
    malformed: list[InputError]
    ids: Sequence[str | None]
    keys: list[list[str]]
    paired: set[int]


def _unmatched(side: _Side, other: _Side) -> list[Unmatched]:
    left = [
        Unmatched("malformed", f"{e.cause}. {e.remedy}", str(e.path), e.line, e.sentence, None)
        for e in side.malformed
    ]
    with_id = {sent_id: index for index, sent_id in enumerate(other.ids) if sent_id}
    broken = {fault.sentence: fault for fault in other.malformed if fault.sentence}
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
        elif fault := broken.get(sent_id or ""):
            detail = f"the tree with this id, at {describe_place(fault.path, fault.line, None)}, is malformed"
        else:
            detail = "the other side has no sentence with these words"
        left.append(Unmatched(reason, detail, str(tree.path), tree.line, sent_id, tree))
    return left


def _first_difference(ours: list[str], theirs: list[str]) -> str:
    """Taken from the two spellings that agree for longest."""
    position, here, there = max(
        next(
            (position, a, b)
            for position, (a, b) in enumerate(zip_longest(x.split("\t"), y.split("\t"), fillvalue=""), 1)
            if a != b
        )
        for x in ours
        for y in theirs
    )
    found, due = (repr(word) if word else "missing" for word in (here, there))
    return f"word {position} is {found} here, but {due}"
