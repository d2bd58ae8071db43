"""The step `plain`, which leaves what the CoNLL 2018 shared task scored."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ..transforms.draft import Draft, Release, relation
from ..transforms.step import Rewrite, Step, example


def forward(draft: Draft) -> None:
    draft.labels = [relation(label) or label for label in draft.labels]


def guess(train: Iterable[Draft], back: Rewrite, release: Release) -> Rewrite:
    """A word gets the subtype that its form, or else its word class, has most often with that relation."""

    def contexts(draft: Draft, word: int) -> list[tuple[str, ...]]:
        known = relation(draft.labels[word]), draft.upos[word]
        return [(*known, draft.form(word)), known]

    seen: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for draft in train:
        for word in range(1, len(draft.heads)):
            for context in contexts(draft, word):
                seen[context][draft.labels[word]] += 1

    def restore(draft: Draft) -> None:
        for word in range(1, len(draft.heads)):
            if counts := next(filter(None, map(seen.get, contexts(draft, word))), None):
                draft.labels[word] = counts.most_common(1)[0][0]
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
    guess=guess,
    moves_heads=False,
)
