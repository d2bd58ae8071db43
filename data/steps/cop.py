from ..transforms.stacks import stack, unstack
from ..transforms.step import Step, example

STEP = Step(
    name="cop",
    description="A copula heads its predicate",
    example=example("The soup is cold", "DET NOUN AUX ADJ", (2, 4, 4, 0), "det nsubj cop root"),
    forward=stack,
    back=unstack,
)
