"""The step `flat`, which attaches each word of a name or fixed expression to the previous word, as in SUD.

A step is a transformation of UD trees. The words so attached form a chain, and words of different kinds, such
as `fixed` and `flat`, form separate chains. SUD's releases 2.6 and 2.17 chain different labels.
"""

from ..transforms.chains import Kinds, chain, unchain
from ..transforms.mutable_tree import CHAINED, MutableTree, Release, by_label, relation
from ..transforms.step import Step, example

EXPRESSIONS: dict[Release, Kinds] = {
    "2.6": by_label({"fixed": "fixed", "flat:name": "name", "flat:foreign": "foreign"}),
    "2.17": by_label({"fixed": "fixed", "flat*": "flat"}),
}
"""For each release of SUD's rules, the labels that form chains, each mapped to its kind of chain."""


def forward(tree: MutableTree) -> None:
    before = tree.heads.copy()
    chain(tree, EXPRESSIONS[tree.release])
    # With UD's labels, only this suffix tells back-conversion which release's rules made the chains.
    if tree.release != "2.6" and "labels" not in tree.steps and before != tree.heads:
        for word, label in enumerate(tree.labels):
            if relation(label) == "flat" and tree.heads[word] != before[word]:
                tree.suffixes[word] += CHAINED


def back(tree: MutableTree) -> None:
    unchain(tree, EXPRESSIONS["2.17" if CHAINED in "".join(tree.suffixes) else tree.release])


STEP = Step(
    name="flat",
    description="Each word of a name or fixed expression depends on the one before",
    example=example(
        "Louisa May Alcott wrote", "PROPN PROPN PROPN VERB", (4, 1, 1, 0), "nsubj flat:name flat:name root"
    ),
    forward=forward,
    back=back,
)
