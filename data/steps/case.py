"""The step `case`, which makes an adposition the head of its noun, as in SUD.

A step is a transformation of UD trees.
"""

from ..transforms.function_words import demote, promote
from ..transforms.step import Step, example

STEP = Step(
    name="case",
    description="An adposition heads its noun",
    example=example("Owls hunt at night", "NOUN VERB ADP NOUN", (2, 0, 4, 2), "nsubj root case obl"),
    forward=promote,
    back=demote,
)
