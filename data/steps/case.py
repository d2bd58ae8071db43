from ..transforms.stacks import stack, unstack
from ..transforms.step import Step, example

STEP = Step(
    name="case",
    description="An adposition heads its noun",
    example=example("Owls hunt at night", "NOUN VERB ADP NOUN", (2, 0, 4, 2), "nsubj root case obl"),
    forward=stack,
    back=unstack,
)
