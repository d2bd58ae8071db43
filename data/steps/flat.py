from ..transforms.chains import Kinds, chain, unchain
from ..transforms.draft import CHAINED, MutableTree, Release, by_label, relation
from ..transforms.step import Step, example

EXPRESSIONS: dict[Release, Kinds] = {
    "2.6": by_label({"fixed": "fixed", "flat:name": "name", "flat:foreign": "foreign"}),
    "2.17": by_label({"fixed": "fixed", "flat*": "flat"}),
}


def forward(draft: MutableTree) -> None:
    before = draft.heads.copy()
    chain(draft, EXPRESSIONS[draft.release])
    # With UD's labels nothing else would tell the way back which release's chains these are.
    if draft.release != "2.6" and "labels" not in draft.steps and before != draft.heads:
        for word, label in enumerate(draft.labels):
            if relation(label) == "flat" and draft.heads[word] != before[word]:
                draft.suffixes[word] += CHAINED


def back(draft: MutableTree) -> None:
    unchain(draft, EXPRESSIONS["2.17" if CHAINED in "".join(draft.suffixes) else draft.release])


STEP = Step(
    name="flat",
    description="Each word of a name or fixed expression hangs on the one before",
    example=example(
        "Louisa May Alcott wrote", "PROPN PROPN PROPN VERB", (4, 1, 1, 0), "nsubj flat:name flat:name root"
    ),
    forward=forward,
    back=back,
)
