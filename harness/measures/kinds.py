"""The built-in measures: attachment scores in a given scheme, and the distribution of arc lengths.

A scheme is an annotation scheme, and a contrast is a pair of schemes that a study compares. An add-one
ablation compares UD with UD after one tree transformation, or one group of them.
"""

from collections.abc import Callable, Iterator
from typing import Self

from ...data.treebanks import SCHEMES
from ...eval.displacement import Displacements
from ...eval.scores import Evaluation, Scorer
from ..study.attribution import alone
from .base import Gold, Measure, Subject, Trees


class ScoredAs(Measure):
    """Per-word correctness of heads and labels against the gold trees of the scheme `name`."""

    @classmethod
    def wanted(cls, subject: Subject) -> Iterator[Self]:
        """Yield a measure for each scheme that the outputs should be scored in, and can be converted to.

        A scheme in a contrast is scored as UD, SUD, itself and the schemes that it is compared with.
        A scheme of an add-one ablation is scored as UD.
        """
        targets = []
        if subject.compared_schemes:
            common = SCHEMES if "ud" in subject.gold else ()
            targets = [*common, subject.scheme, *subject.compared_schemes]
        if any(subject.scheme in alone(part) for part in subject.study.attributed):
            targets.append("ud")
        for target in dict.fromkeys(targets):
            if (route := subject.route_to(target)) is not None:
                yield cls(target, route)

    def against(self, gold: Gold) -> Callable[[Trees], Evaluation]:
        return Scorer(gold.trees(self.name), gold.policy)


class ArcLengths(Measure):
    """The counts of signed arc lengths. They are stored so that a report need not read every output."""

    @classmethod
    def wanted(cls, subject: Subject) -> list[Self]:
        return [cls("displacements")] if subject.compared_schemes else []

    def against(self, gold: Gold) -> Callable[[Trees], Displacements]:
        return Displacements.of
