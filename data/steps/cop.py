"""The step `cop`, which makes a copula the head of its predicate, as in SUD.

A step is a transformation of UD trees.
"""

from ..transforms.function_words import demote, promote
from ..transforms.step import Step, example

STEP = Step(
    name="cop",
    description="A copula heads its predicate",
    example=example("The soup is cold", "DET NOUN AUX ADJ", (2, 4, 4, 0), "det nsubj cop root"),
    forward=promote,
    back=demote,
)
