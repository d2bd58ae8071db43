"""The step `mark`, which makes a subordinator the head of its clause, as in SUD.

A step is a transformation of UD trees.
"""

from ..transforms.function_words import demote, promote
from ..transforms.step import Step, example

STEP = Step(
    name="mark",
    description="A subordinator heads its clause",
    example=example("Stay until it rains", "VERB SCONJ PRON VERB", (0, 4, 4, 1), "root mark nsubj advcl"),
    forward=promote,
    back=demote,
)
