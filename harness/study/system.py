"""The unit of work: a system, which is applied to a test set, and a contrast between two systems."""

from dataclasses import dataclass
from typing import Literal, Self

SELF = "self"
"""As `train_on`: the treebank that the system is tested on."""
DESIGNED = "designed"
"""What tables call the scheme of a system that chooses on dev how its training trees are transformed."""

Question = Literal["scheme", "ranking", "parser", "step alone", "step last", "design"]
"""What a contrast is meant to answer. Each analysis takes the contrasts of one question."""


@dataclass(frozen=True)
class System:
    """A parser, the data that it is trained on, and the scheme of its output."""

    scheme: str
    """The scheme of its output, and so of the gold trees that it is scored against."""
    parser: str
    """In a study, a parser's name stands for its inputs and options too."""
    train_on: str = SELF
    trained_as: tuple[str, ...] = ()
    """Schemes to train in, in place of `scheme`, with the output converted back. Of several, dev chooses."""

    @property
    def training_schemes(self) -> tuple[str, ...]:
        return self.trained_as or (self.scheme,)

    @property
    def scheme_label(self) -> str:
        """The name that tells the system from one that is simply trained in `scheme`."""
        return DESIGNED if self.trained_as else self.scheme


@dataclass(frozen=True)
class Contrast:
    """Two systems that are compared on the same test words."""

    first: System
    second: System
    question: Question = "scheme"
    step: str = ""
    """For a question about a step, its name."""

    @classmethod
    def of_schemes(
        cls, schemes: tuple[str, str], parser: str, question: Question = "scheme", step: str = ""
    ) -> Self:
        return cls(System(schemes[0], parser), System(schemes[1], parser), question, step)

    @property
    def systems(self) -> tuple[System, System]:
        return self.first, self.second

    @property
    def schemes(self) -> tuple[str, str]:
        return self.first.scheme, self.second.scheme

    @property
    def parsers(self) -> tuple[str, str]:
        return self.first.parser, self.second.parser

    @property
    def parser(self) -> str:
        """The parser of both systems, where they differ in something else."""
        return self.first.parser
