"""Recovering UD's labels from SUD's. One SUD label can stand for several, so back-conversion must guess.

Back-conversion inverts the steps (tree transformations) that turned UD into SUD. Some steps promote a
function word to be the head of its content word, and the step `labels` renames the relations. An observation
pairs a word's features with its correct UD label in a training tree.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Generic, TypeVar

from .function_words import FUNCTION_RELATIONS
from .mutable_tree import COUNTED, MutableTree, Release, relation
from .spellings import respell
from .step import Observation, Rewrite
from .ud_labels import (
    FUNCTION_RULES,
    Attachment,
    Link,
    Neighbours,
    content_label,
    function_label,
    is_ambiguous,
    neighbour_label,
)

Features = TypeVar("Features", Link, Neighbours, Attachment)

_INVERTED_LABELS = tuple(FUNCTION_RULES)


def observe(rename: Rewrite, tree: MutableTree, back: Rewrite) -> list[Observation]:
    """Convert a UD training tree to SUD's labels and back, and record the right answer to each guess.

    Args:
        rename: The forward function of the step `labels`.
        tree: The tree after the steps that change heads, still with UD's labels.
        back: The back-conversion of the step `labels` and of all earlier steps.
    """
    ud_labels = tree.labels.copy()
    promoted = FUNCTION_RELATIONS & tree.steps
    seen: list[Observation] = []
    rename(tree)
    respell(tree)
    for word, pair in _neighbours(tree):
        answer = ud_labels[word] if ud_labels[word] in ("fixed", "clf") else ""
        seen.append((pair, answer))
        _restore(tree, word, answer)
    for word, link in _links(tree):
        answer = ud_labels[word] if relation(ud_labels[word]) in promoted else ""
        seen.append((link, answer))
        tree.labels[word] = answer or tree.labels[word]
    back(tree)
    return seen + [(features, tree.sentence.deprels[word - 1]) for word, features in _attachments(tree)]


class LabelGuesses:
    """A back-conversion from SUD's labels that guesses the UD label wherever several are possible.

    Each guess is the most frequent label for the same context in the training counts `seen`, or else comes
    from a rule. The function words are identified first, then `back` restores UD's heads, and then the other
    words are labelled. Only arcs, UPOS and FORM are used.
    """

    def __init__(self, seen: Counter[Observation], back: Rewrite, release: Release) -> None:
        self._back = back
        self._function_label = _Guesser(Link, seen, function_label)
        self._neighbour_label = _Guesser(Neighbours, seen, neighbour_label)
        self._content_label = _Guesser(Attachment, seen, partial(content_label, release))

    def __call__(self, tree: MutableTree) -> None:
        respell(tree)
        for word, pair in _neighbours(tree):
            _restore(tree, word, self._neighbour_label(pair))
        self._find_function_words(tree)
        self._back(tree)
        for word, features in _attachments(tree):
            tree.labels[word] = self._content_label(features)

    def _find_function_words(self, tree: MutableTree) -> None:
        """Give each arc from a function word down to its content word the function word's UD label.

        A function word has only one such arc, so the nearest candidate wins.
        """
        heads, promoted = tree.heads, FUNCTION_RELATIONS & tree.steps
        inverted: dict[int, tuple[int, str]] = {}
        for word, link in _links(tree):
            if relation(label := self._function_label(link)) in promoted:
                head = heads[word]
                if head not in inverted or abs(word - head) < abs(inverted[head][0] - head):
                    inverted[head] = word, label
        for word, label in inverted.values():
            tree.labels[word] = label


class _Guesser(Generic[Features]):
    """A back-off classifier that predicts a UD label from the features of a word.

    It returns the most frequent training label in the most specific context that has no tie, and falls back
    on `rule`. Only the observations whose features are of type `kind` are counted.
    """

    def __init__(
        self, kind: type[Features], seen: Counter[Observation], rule: Callable[[Features], str]
    ) -> None:
        tallies: dict[tuple[object, ...], dict[str, int]] = defaultdict(dict)
        for (features, label), count in seen.items():
            for context in features.contexts() if isinstance(features, kind) else ():
                tally = tallies[context]
                tally[label] = tally.get(label, 0) + count
        self._rule = rule
        self._ruled: dict[tuple[object, ...], str] = {}
        self._commonest: dict[tuple[object, ...], str] = {}
        for context, tally in tallies.items():
            most = max(tally.values())
            leaders = [label for label, count in tally.items() if count == most]
            if len(leaders) == 1:
                self._commonest[context] = leaders[0]

    def __call__(self, features: Features) -> str:
        for context in features.contexts() if self._commonest else ():
            if (label := self._commonest.get(context)) is not None:
                return label
        # No rule reads the last feature, a word's form, so caching without it leaves few distinct cases.
        if (case := features[:-1]) not in self._ruled:
            self._ruled[case] = self._rule(features)
        return self._ruled[case]


def _neighbours(tree: MutableTree) -> list[tuple[int, Neighbours]]:
    """Return the words that may be UD's `fixed` or may depend on their classifier, with their features.

    The list is empty under the rules of SUD 2.6, whose labels leave no such doubt.
    """
    if tree.release == "2.6":
        return []
    heads, labels, upos = tree.heads, tree.labels, tree.upos
    return [
        (
            word,
            Neighbours(
                label,
                word - head == (1 if label == "unk" else -1),
                upos[word],
                upos[head],
                tree.form(head),
                tree.form(word),
            ),
        )
        for word, (head, label) in enumerate(zip(heads, labels, strict=True))
        if head and (label == "unk" or (label == labels[head] == "mod" and "case" in tree.steps))
    ]


def _restore(tree: MutableTree, word: int, label: str) -> None:
    """Record in the tree a guess about the word: `fixed`, `clf`, or an empty string, which changes nothing.

    `fixed` becomes the word's label. `clf` means that the word's head is its classifier, and marks the word
    so that their arc is inverted later.
    """
    if label == "fixed":
        tree.labels[word] = label
    elif label == "clf" and COUNTED not in tree.suffixes[word]:
        tree.suffixes[word] += COUNTED


def _links(tree: MutableTree) -> list[tuple[int, Link]]:
    """Return the words whose head may be a promoted function word, with the features of their arcs."""
    heads, upos = tree.heads, tree.upos
    return [
        (word, Link(label, upos[head], head < word, upos[word], tree.form(head)))
        for word, label in enumerate(tree.labels if FUNCTION_RELATIONS & tree.steps else ())
        if label.startswith(_INVERTED_LABELS) and (head := heads[word])
    ]


def _attachments(tree: MutableTree) -> Iterator[tuple[int, Attachment]]:
    """Yield each word whose SUD label is ambiguous, with its features. The tree must have UD's heads."""
    heads, upos = tree.heads, tree.upos
    with_case, with_mark, with_subject, clauses = set(), set(), set(), set()
    markers: dict[int, str] = {}
    ambiguous = []
    for word, label in enumerate(tree.labels):
        head, kind = heads[word], relation(label)
        if is_ambiguous(label) or (label == "det" and tree.sentence.upos[word - 1] == "NUM"):
            ambiguous.append((word, label, head))
            if label.startswith("subj"):
                with_subject.add(head)
        elif kind in ("case", "mark"):
            (with_case if kind == "case" else with_mark).add(head)
            markers[head] = f"{markers.get(head, '')} {tree.form(word)}"
        elif kind in ("aux", "cop"):
            clauses.add(head)
    clauses |= with_subject
    for word, label, head in ambiguous:
        yield (
            word,
            Attachment(
                label,
                upos[word],
                upos[word] == "VERB" or word in clauses,
                upos[head],
                word in with_case,
                word in with_mark,
                head < word,
                word in with_subject,
                upos[head] == "VERB" or head in clauses,
                markers.get(word) or tree.form(word),
            ),
        )
