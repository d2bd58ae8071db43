"""The measures of every study: scores as a scheme's trees, nucleus attachment, and the lengths of arcs."""

from collections.abc import Callable, Iterator
from typing import Self

from ...data.steps import STEPS
from ...data.treebanks import SCHEMES
from ...eval.displacement import Displacements
from ...eval.scores import Evaluation, Scorer
from ..store.record import NUCLEUS, rewritten
from ..study.attribution import alone
from .base import Gold, Measure, Route, Subject, Trees


class ScoredAs(Measure):
    """Heads and labels against the gold trees of the scheme that it is named for."""

    @classmethod
    def wanted(cls, subject: Subject) -> Iterator[Self]:
        common = SCHEMES if "ud" in subject.treebank.gold else ()
        attributed = [name for part in subject.record.attributed for name in alone(part)]
        targets = [*common, subject.scheme, *subject.rivals] if subject.rivals else []
        for target in dict.fromkeys(targets + ["ud"] * (subject.scheme in attributed)):
            if (route := subject.route_to(target)) is not None:
                yield cls(target, route)

    def against(self, gold: Gold) -> Callable[[Trees], Evaluation]:
        return Scorer(gold.trees(self.name), gold.policy)


class ByNucleus(Measure):
    """Nucleus attachment. UD's outputs are also given the heads of each scheme that is set against UD."""

    @classmethod
    def wanted(cls, subject: Subject) -> Iterator[Self]:
        record, gold = subject.record, subject.treebank.gold
        if "ud" not in gold or len(gold) < 2 or subject.made_as(subject.scheme).base != "ud":
            return
        yield cls(NUCLEUS)
        attributed = [alone(part)[1] for part in record.attributed]
        for other in dict.fromkeys(subject.rivals + attributed) if subject.scheme == "ud" else ():
            scheme = subject.made_as(other)
            if scheme.base == "ud" and subject.converter.own.keys().isdisjoint(scheme.steps):
                yield cls(rewritten(other), Route(take=tuple(step for step in scheme.steps if step in STEPS)))

    def against(self, gold: Gold) -> Callable[[Trees], Evaluation]:
        return gold.nuclei.score


class ArcLengths(Measure):
    """Signed arc lengths, counted here so that no report need read every output."""

    @classmethod
    def wanted(cls, subject: Subject) -> list[Self]:
        return [cls("displacements")] if subject.rivals else []

    def against(self, gold: Gold) -> Callable[[Trees], Displacements]:
        return Displacements.of
