"""Systems, which are what a study evaluates on a test set, and contrasts, which are pairs of systems.

A system is a parser with its training data and annotation scheme. A step is a tree transformation. With
`--design`, a parser is trained in several schemes, and the one that gives the best UD trees on dev is used.
"""

from dataclasses import dataclass, replace
from typing import Literal, Self

SELF = "self"
"""The value of `System.train_on` for a system that is trained on the treebank that it is tested on."""
DESIGNED = "designed"
"""The scheme name that tables show for a system whose training scheme is selected on dev (`--design`)."""

Question = Literal["scheme", "ranking", "parser", "step alone", "step last", "design"]
"""The question that a contrast answers. Each analysis takes the contrasts of one question.

"scheme" compares the study's first scheme with another, and "ranking" any two of its schemes. "parser"
compares two parsers on one scheme. "step alone" is the add-one test of an ablation, and "step last" is the
leave-one-out test. "design" compares training in UD with training in the scheme that was selected on dev.
"""


@dataclass(frozen=True)
class System:
    """A parser, the data that it is trained on, and the scheme of its output."""

    scheme: str
    """The annotation scheme of the system's output, and of the gold trees that it is scored against."""
    parser: str
    """The parser's name in the study, which also determines its input columns and options."""
    train_on: str = SELF
    """The source of the training data: `self`, or another source as a study's `train_on` names it."""
    trained_as: tuple[str, ...] = ()
    """The schemes to train in, or () to train in `scheme`. The output is converted back to `scheme`.

    If there are several, the one with the best dev score is used.
    """

    @property
    def training_schemes(self) -> tuple[str, ...]:
        return self.trained_as or (self.scheme,)

    @property
    def scheme_label(self) -> str:
        """The scheme name for tables: `scheme`, or `designed` if the system trains in other schemes."""
        return DESIGNED if self.trained_as else self.scheme


@dataclass(frozen=True)
class Contrast:
    """Two systems that are compared on the same test words."""

    first: System
    second: System
    question: Question = "scheme"
    step: str = ""
    """The name of the ablated step, for the questions "step alone" and "step last"."""

    @classmethod
    def of_schemes(
        cls, schemes: tuple[str, str], parser: str, question: Question = "scheme", step: str = ""
    ) -> Self:
        """Return the contrast between two schemes under one parser."""
        return cls(System(schemes[0], parser), System(schemes[1], parser), question, step)

    def trained_on(self, source: str) -> Self:
        """Return the same contrast between systems that are both trained on `source`."""
        first, second = (replace(system, train_on=source) for system in self.systems)
        return replace(self, first=first, second=second)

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
        """The first system's parser. Use it for contrasts in which both systems have the same parser."""
        return self.first.parser
