"""The step `dp`, after the DP hypothesis of Abney (1987) and Hudson's Word Grammar (1984)."""

from ..transforms.draft import DETERMINED, OF_DETERMINER, MutableTree, relation
from ..transforms.stacks import change_places
from ..transforms.step import Step, example


def forward(draft: MutableTree) -> None:
    """The nearest determiner takes its noun's place. What lies beyond it rises, so that no arcs cross."""
    dependents, is_determiner = draft.dependents(), [relation(label) == "det" for label in draft.labels]
    determiners = {
        noun: min(own, key=lambda word: abs(word - noun))
        for noun, words in enumerate(dependents)
        if noun and not is_determiner[noun] and (own := [word for word in words if is_determiner[word]])
    }
    for noun, determiner in determiners.items():
        for word in dependents[determiner]:
            draft.suffixes[word] += OF_DETERMINER
        for word in dependents[noun]:
            if word < determiner < noun or noun < determiner < word:
                draft.heads[word] = determiner
    for noun, determiner in determiners.items():
        change_places(draft, determiner)
        draft.suffixes[noun] += DETERMINED


def back(draft: MutableTree) -> None:
    heads = draft.heads
    nouns = [word for word in range(len(heads)) if draft.take_suffix(word, DETERMINED) and heads[word]]
    noun_of = {}
    for noun in sorted(nouns, key=lambda noun: abs(noun - heads[noun])):
        if heads[noun] and heads[noun] not in noun_of:
            noun_of[heads[noun]] = noun
            change_places(draft, noun)
    for word, head in enumerate(heads):
        if not draft.take_suffix(word, OF_DETERMINER) and head in noun_of and heads[head]:
            heads[word] = heads[head]


STEP = Step(
    name="dp",
    description="A determiner heads its noun",
    example=example("Feed the old cat", "VERB DET ADJ NOUN", (0, 4, 4, 1), "root det amod obj"),
    forward=forward,
    back=back,
)
