"""The step `dp`, after the DP hypothesis of Abney (1987) and Hudson's Word Grammar (1984).

A step is a transformation of UD trees. This one makes a determiner the head of its noun, and `back` inverts
it. A suffix is a marker that a step appends to a label, so that the step can be inverted.
"""

from ..transforms.function_words import invert_arc
from ..transforms.mutable_tree import DETERMINED, OF_DETERMINER, MutableTree, relation
from ..transforms.step import Step, example


def forward(tree: MutableTree) -> None:
    """Make each noun's nearest determiner its head.

    The noun's dependents on the far side of the determiner are reattached to the determiner, so that no arcs
    cross.
    """
    dependents = tree.dependents()
    is_determiner = [relation(label) == "det" for label in tree.labels]
    determiners = {}
    for noun, words in enumerate(dependents):
        if noun and words and not is_determiner[noun]:
            candidates = [word for word in words if is_determiner[word]]
            if candidates:
                determiners[noun] = min(candidates, key=lambda word: abs(word - noun))
    for noun, determiner in determiners.items():
        for word in dependents[determiner]:
            tree.suffixes[word] += OF_DETERMINER
        for word in dependents[noun]:
            if word < determiner < noun or noun < determiner < word:
                tree.heads[word] = determiner
    for noun, determiner in determiners.items():
        invert_arc(tree, determiner)
        tree.suffixes[noun] += DETERMINED


def back(tree: MutableTree) -> None:
    """Make each noun the head of its determiner again, following the suffixes that `forward` added."""
    heads = tree.heads
    nouns = [word for word in range(len(heads)) if tree.take_suffix(word, DETERMINED) and heads[word]]
    noun_of = {}
    for noun in sorted(nouns, key=lambda noun: abs(noun - heads[noun])):
        if heads[noun] and heads[noun] not in noun_of:
            noun_of[heads[noun]] = noun
            invert_arc(tree, noun)
    for word, head in enumerate(heads):
        if not tree.take_suffix(word, OF_DETERMINER) and head in noun_of and heads[head]:
            heads[word] = heads[head]


STEP = Step(
    name="dp",
    description="A determiner heads its noun",
    example=example("Feed the old cat", "VERB DET ADJ NOUN", (0, 4, 4, 1), "root det amod obj"),
    forward=forward,
    back=back,
)
