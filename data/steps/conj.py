"""The step `conj`, which attaches each conjunct to the previous conjunct, as in SUD.

A step is a transformation of UD trees. A suffix is a marker that a step appends to a label, so that the step
can be inverted.
"""

from ..transforms.chains import chain, is_member, later_members, unchain
from ..transforms.mutable_tree import SHARED, MutableTree, by_label
from ..transforms.step import Step, example

COORDINATION = by_label({"conj*": "conj"})
NEVER_SHARED = by_label({"conj* discourse parataxis punct": True})


def forward(tree: MutableTree) -> None:
    _share(tree)
    chain(tree, COORDINATION)


def back(tree: MutableTree) -> None:
    unchain(tree, COORDINATION)
    _unshare(tree)


def _share(tree: MutableTree) -> None:
    """Reattach each dependent that follows a later conjunct of its head to the last conjunct before it.

    The dependent's label gets one `@shared` suffix per move, so that the move can be inverted.
    """
    conjuncts = {head: words for (head, _), words in later_members(tree, COORDINATION).items()}
    if not conjuncts:
        return
    for word, head in enumerate(tree.heads):
        if head in conjuncts and not NEVER_SHARED(tree.labels[word]):
            moves = 0
            while earlier := [conjunct for conjunct in conjuncts.get(head, ()) if conjunct < word]:
                head, moves = earlier[-1], moves + 1
            tree.heads[word] = head
            tree.suffixes[word] += SHARED * moves


def _unshare(tree: MutableTree) -> None:
    """Invert `_share`. The conjuncts must already be attached to the first conjunct again."""
    heads = tree.heads
    for word, suffixes in enumerate(tree.suffixes):
        if suffixes:
            for _ in range(suffixes.count(SHARED)):
                if is_member(tree, heads[word], "conj", COORDINATION):
                    heads[word] = heads[heads[word]]


STEP = Step(
    name="conj",
    description="Each conjunct depends on the one before, not on the first",
    example=example(
        "Buy figs plums and pears", "VERB NOUN NOUN CCONJ NOUN", (0, 1, 2, 5, 2), "root obj conj cc conj"
    ),
    forward=forward,
    back=back,
)
