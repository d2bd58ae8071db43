from ..transforms.chains import chain, unchain
from ..transforms.draft import by_label
from ..transforms.step import Step, example

# SUD 2.6 leaves `flat` without a subtype as it is.
FLAT_EXPRESSION = by_label({"fixed": "fixed", "flat:name": "name", "flat:foreign": "foreign"})

STEP = Step(
    name="flat",
    description="Each word of a name or fixed expression hangs on the one before",
    example=example(
        "Louisa May Alcott wrote", "PROPN PROPN PROPN VERB", (4, 1, 1, 0), "nsubj flat:name flat:name root"
    ),
    forward=lambda draft: chain(draft, FLAT_EXPRESSION),
    back=lambda draft: unchain(draft, FLAT_EXPRESSION),
)
