from ..transforms.chains import chain, is_member, later_members, unchain
from ..transforms.draft import SHARED, MutableTree, by_label
from ..transforms.step import Step, example

COORDINATION = by_label({"conj*": "conj"})
NEVER_SHARED = by_label({"conj* discourse parataxis punct": True})


def forward(draft: MutableTree) -> None:
    _share(draft)
    chain(draft, COORDINATION)


def back(draft: MutableTree) -> None:
    unchain(draft, COORDINATION)
    _unshare(draft)


def _share(draft: MutableTree) -> None:
    """Move each dependent that follows a conjunct of its head to the last such conjunct."""
    conjuncts = {head: words for (head, _), words in later_members(draft, COORDINATION).items()}
    if not conjuncts:
        return
    for word, head in enumerate(draft.heads):
        if head in conjuncts and not NEVER_SHARED(draft.labels[word]):
            moves = 0
            while earlier := [conjunct for conjunct in conjuncts.get(head, ()) if conjunct < word]:
                head, moves = earlier[-1], moves + 1
            draft.heads[word] = head
            draft.suffixes[word] += SHARED * moves


def _unshare(draft: MutableTree) -> None:
    """Undo `_share`, once the conjuncts hang on the first again."""
    heads = draft.heads
    for word, suffixes in enumerate(draft.suffixes):
        if suffixes:
            for _ in range(suffixes.count(SHARED)):
                if is_member(draft, heads[word], "conj", COORDINATION):
                    heads[word] = heads[heads[word]]


STEP = Step(
    name="conj",
    description="Each conjunct hangs on the one before, not on the first",
    example=example(
        "Buy figs plums and pears", "VERB NOUN NOUN CCONJ NOUN", (0, 1, 2, 5, 2), "root obj conj cc conj"
    ),
    forward=forward,
    back=back,
)
