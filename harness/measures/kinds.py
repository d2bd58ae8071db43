"""The measures of every study: scores as a scheme's trees, and the lengths of arcs."""

from collections.abc import Callable, Iterator
from typing import Self

from ...data.treebanks import SCHEMES
from ...eval.displacement import Displacements
from ...eval.scores import Evaluation, Scorer
from ..study.attribution import alone
from .base import Gold, Measure, Subject, Trees


class ScoredAs(Measure):
    """Heads and labels against the gold trees of the scheme that it is named for."""

    @classmethod
    def wanted(cls, subject: Subject) -> Iterator[Self]:
        common = SCHEMES if "ud" in subject.treebank.gold else ()
        attributed = [name for part in subject.study.attributed for name in alone(part)]
        targets = [*common, subject.scheme, *subject.rivals] if subject.rivals else []
        for target in dict.fromkeys(targets + ["ud"] * (subject.scheme in attributed)):
            if (route := subject.route_to(target)) is not None:
                yield cls(target, route)

    def against(self, gold: Gold) -> Callable[[Trees], Evaluation]:
        return Scorer(gold.trees(self.name), gold.policy)


class ArcLengths(Measure):
    """Signed arc lengths, counted here so that no report need read every output."""

    @classmethod
    def wanted(cls, subject: Subject) -> list[Self]:
        return [cls("displacements")] if subject.rivals else []

    def against(self, gold: Gold) -> Callable[[Trees], Displacements]:
        return Displacements.of
