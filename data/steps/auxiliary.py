"""The step `aux`, which makes an auxiliary the head of its verb, as in SUD.

A step is a transformation of UD trees.
"""

from ..transforms.function_words import demote, promote
from ..transforms.step import Step, example

STEP = Step(
    name="aux",
    description="An auxiliary heads its verb",
    example=example("We will bake bread", "PRON AUX VERB NOUN", (3, 3, 0, 3), "nsubj aux root obj"),
    forward=promote,
    back=demote,
)
