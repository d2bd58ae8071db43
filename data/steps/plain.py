"""The step `plain`, which leaves what the CoNLL 2018 shared task scored."""

from collections import Counter

from ..transforms.draft import MutableTree, Release, relation
from ..transforms.step import Guessing, Observation, Rewrite, Step, example


def forward(draft: MutableTree) -> None:
    draft.labels = [relation(label) or label for label in draft.labels]


def _contexts(draft: MutableTree, word: int) -> list[tuple[str, ...]]:
    known = relation(draft.labels[word]), draft.upos[word]
    return [(*known, draft.form(word)), known]


def observe(draft: MutableTree, back: Rewrite) -> list[Observation]:
    return [
        (context, label)
        for word, label in enumerate(draft.labels)
        if word
        for context in _contexts(draft, word)
    ]


def guess(seen: Counter[Observation], back: Rewrite, release: Release) -> Rewrite:
    """A word gets the subtype that its form, or else its word class, has most often with that relation."""
    commonest = dict(pair for pair, _ in reversed(seen.most_common()))

    def restore(draft: MutableTree) -> None:
        for word in range(1, len(draft.heads)):
            known = filter(None, map(commonest.get, _contexts(draft, word)))
            draft.labels[word] = next(known, draft.labels[word])
        back(draft)

    return restore


STEP = Step(
    name="plain",
    description="Labels have no subtypes",
    example=example(
        "My aunt rang yesterday", "PRON NOUN VERB NOUN", (2, 3, 0, 3), "nmod:poss nsubj root obl:tmod"
    ),
    forward=forward,
    back=lambda draft: None,
    guessing=Guessing(observe, guess),
    moves_heads=False,
)
