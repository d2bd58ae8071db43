"""SUD's labels merge UD's, so on the way back from the step `labels` these are guessed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from .draft import Draft, relation
from .stacks import FUNCTION_RELATIONS
from .step import Rewrite
from .ud_labels import FUNCTION_RULES, Attachment, Link, content_label, function_label, is_ambiguous

Facts = TypeVar("Facts", Link, Attachment)

_TURNED = tuple(FUNCTION_RULES)


class LabelGuesses:
    """Goes by what the same context most often stands for in the training trees, and else by rule.

    It finds the function words, takes the way `back`, and then labels the rest. It reads arcs, UPOS and FORM.
    """

    def __init__(self, rename: Rewrite, train: Iterable[Draft], back: Rewrite) -> None:
        links: Counter[tuple[Link, str]] = Counter()
        attachments: Counter[tuple[Attachment, str]] = Counter()
        for draft in train:
            in_ud, stacked = draft.labels.copy(), FUNCTION_RELATIONS & draft.steps
            rename(draft)
            for word, link in _links(draft):
                turned = in_ud[word] if relation(in_ud[word]) in stacked else ""
                links[link, turned] += 1
                draft.labels[word] = turned or draft.labels[word]
            back(draft)
            gold = draft.sentence.deprels
            attachments.update([(facts, gold[word - 1]) for word, facts in _attachments(draft)])
        self._back = back
        self._function_label = _Guesser(links, function_label)
        self._content_label = _Guesser(attachments, content_label)

    def __call__(self, draft: Draft) -> None:
        self._find_function_words(draft)
        self._back(draft)
        for word, facts in _attachments(draft):
            draft.labels[word] = self._content_label(facts)

    def _find_function_words(self, draft: Draft) -> None:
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

    def __init__(self, seen: Counter[tuple[Facts, str]], rule: Callable[[Facts], str]) -> None:
        tallies: dict[tuple[object, ...], dict[str, int]] = defaultdict(dict)
        for (facts, label), count in seen.items():
            for context in facts.contexts():
                tally = tallies[context]
                tally[label] = tally.get(label, 0) + count
        self._rule = rule
        self._commonest: dict[tuple[object, ...], str] = {}
        for context, tally in tallies.items():
            most = max(tally.values())
            if len(leaders := [label for label, count in tally.items() if count == most]) == 1:
                self._commonest[context] = leaders[0]

    def __call__(self, facts: Facts) -> str:
        for context in facts.contexts() if self._commonest else ():
            if (label := self._commonest.get(context)) is not None:
                return label
        return self._rule(facts)


def _links(draft: Draft) -> list[tuple[int, Link]]:
    """The words whose head may be a function word."""
    heads, upos = draft.heads, draft.upos
    return [
        (word, Link(label, upos[head], head < word, upos[word], draft.form(head)))
        for word, label in enumerate(draft.labels if FUNCTION_RELATIONS & draft.steps else ())
        if label.startswith(_TURNED) and (head := heads[word])
    ]


def _attachments(draft: Draft) -> Iterator[tuple[int, Attachment]]:
    """The words whose label may stand for several of UD's, in a tree that has UD's heads."""
    heads, upos = draft.heads, draft.upos
    with_case, with_mark, with_subject, clauses = set(), set(), set(), set()
    markers: dict[int, str] = {}
    ambiguous = []
    for word, label in enumerate(draft.labels):
        head, kind = heads[word], relation(label)
        if is_ambiguous(label):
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
