from ..transforms.stacks import stack, unstack
from ..transforms.step import Step, example

STEP = Step(
    name="aux",
    description="An auxiliary heads its verb",
    example=example("We will bake bread", "PRON AUX VERB NOUN", (3, 3, 0, 3), "nsubj aux root obj"),
    forward=stack,
    back=unstack,
)
