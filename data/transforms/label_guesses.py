"""SUD's labels merge UD's, so on the way back from the step `labels` these are guessed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Generic, TypeVar

from .draft import COUNTED, MutableTree, Release, relation
from .spellings import respell
from .stacks import FUNCTION_RELATIONS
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

Facts = TypeVar("Facts", Link, Neighbours, Attachment)

_TURNED = tuple(FUNCTION_RULES)


def observe(rename: Rewrite, draft: MutableTree, back: Rewrite) -> list[Observation]:
    """Take the tree there and back, and note the right answer to each question that the way back asks."""
    in_ud, stacked = draft.labels.copy(), FUNCTION_RELATIONS & draft.steps
    seen: list[Observation] = []
    rename(draft)
    respell(draft)
    for word, pair in _neighbours(draft):
        seen.append((pair, found := in_ud[word] if in_ud[word] in ("fixed", "clf") else ""))
        _restore(draft, word, found)
    for word, link in _links(draft):
        seen.append((link, turned := in_ud[word] if relation(in_ud[word]) in stacked else ""))
        draft.labels[word] = turned or draft.labels[word]
    back(draft)
    return seen + [(facts, draft.sentence.deprels[word - 1]) for word, facts in _attachments(draft)]


class LabelGuesses:
    """Goes by what the same context most often stands for in the training trees, and else by rule.

    It finds the function words, takes the way `back`, and then labels the rest. It reads arcs, UPOS and FORM.
    """

    def __init__(self, seen: Counter[Observation], back: Rewrite, release: Release) -> None:
        self._back = back
        self._function_label = _Guesser(Link, seen, function_label)
        self._neighbour_label = _Guesser(Neighbours, seen, neighbour_label)
        self._content_label = _Guesser(Attachment, seen, partial(content_label, release))

    def __call__(self, draft: MutableTree) -> None:
        respell(draft)
        for word, pair in _neighbours(draft):
            _restore(draft, word, self._neighbour_label(pair))
        self._find_function_words(draft)
        self._back(draft)
        for word, facts in _attachments(draft):
            draft.labels[word] = self._content_label(facts)

    def _find_function_words(self, draft: MutableTree) -> None:
        """Give turned arcs their UD labels. A function word has one, the nearest."""
        heads, stacked = draft.heads, FUNCTION_RELATIONS & draft.steps
        turned: dict[int, tuple[int, str]] = {}
        for word, link in _links(draft):
            if relation(label := self._function_label(link)) in stacked:
                head = heads[word]
                if head not in turned or abs(word - head) < abs(turned[head][0] - head):
                    turned[head] = word, label
        for word, label in turned.values():
            draft.labels[word] = label


class _Guesser(Generic[Facts]):
    """The label seen most often in the narrowest context that has one such, and else the rule's."""

    def __init__(self, kind: type[Facts], seen: Counter[Observation], rule: Callable[[Facts], str]) -> None:
        tallies: dict[tuple[object, ...], dict[str, int]] = defaultdict(dict)
        for (facts, label), count in seen.items():
            for context in facts.contexts() if isinstance(facts, kind) else ():
                tally = tallies[context]
                tally[label] = tally.get(label, 0) + count
        self._rule = rule
        self._ruled: dict[tuple[object, ...], str] = {}
        self._commonest: dict[tuple[object, ...], str] = {}
        for context, tally in tallies.items():
            most = max(tally.values())
            if len(leaders := [label for label, count in tally.items() if count == most]) == 1:
                self._commonest[context] = leaders[0]

    def __call__(self, facts: Facts) -> str:
        for context in facts.contexts() if self._commonest else ():
            if (label := self._commonest.get(context)) is not None:
                return label
        # No rule reads the last fact, a word's form, so few cases are distinct.
        if (case := facts[:-1]) not in self._ruled:
            self._ruled[case] = self._rule(facts)
        return self._ruled[case]


def _neighbours(draft: MutableTree) -> list[tuple[int, Neighbours]]:
    if draft.release == "2.6":
        return []
    heads, labels, upos = draft.heads, draft.labels, draft.upos
    return [
        (
            word,
            Neighbours(
                label,
                word - head == (1 if label == "unk" else -1),
                upos[word],
                upos[head],
                draft.form(head),
                draft.form(word),
            ),
        )
        for word, (head, label) in enumerate(zip(heads, labels, strict=True))
        if head and (label == "unk" or (label == labels[head] == "mod" and "case" in draft.steps))
    ]


def _restore(draft: MutableTree, word: int, label: str) -> None:
    if label == "fixed":
        draft.labels[word] = label
    elif label == "clf" and COUNTED not in draft.suffixes[word]:
        draft.suffixes[word] += COUNTED


def _links(draft: MutableTree) -> list[tuple[int, Link]]:
    """The words whose head may be a function word."""
    heads, upos = draft.heads, draft.upos
    return [
        (word, Link(label, upos[head], head < word, upos[word], draft.form(head)))
        for word, label in enumerate(draft.labels if FUNCTION_RELATIONS & draft.steps else ())
        if label.startswith(_TURNED) and (head := heads[word])
    ]


def _attachments(draft: MutableTree) -> Iterator[tuple[int, Attachment]]:
    """The words whose label may stand for several of UD's, in a tree that has UD's heads."""
    heads, upos = draft.heads, draft.upos
    with_case, with_mark, with_subject, clauses = set(), set(), set(), set()
    markers: dict[int, str] = {}
    ambiguous = []
    for word, label in enumerate(draft.labels):
        head, kind = heads[word], relation(label)
        if is_ambiguous(label) or (label == "det" and draft.sentence.upos[word - 1] == "NUM"):
            ambiguous.append((word, label, head))
            if label.startswith("subj"):
                with_subject.add(head)
        elif kind in ("case", "mark"):
            (with_case if kind == "case" else with_mark).add(head)
            markers[head] = f"{markers.get(head, '')} {draft.form(word)}"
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
                markers.get(word) or draft.form(word),
            ),
        )
