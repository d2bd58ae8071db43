"""What a measure is, and what it may read."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import NamedTuple, Self

from ...data.scheme import Scheme, stages
from ...data.sentence import Sentence
from ...data.steps import STEPS
from ...data.treebanks import SCHEMES
from ...eval.displacement import Displacements
from ...eval.labels import LabelPolicy
from ...eval.scores import Evaluation
from ..prepare.converter import Conversion, Converter, steps_from_ud
from ..store.folder import RunFolder
from ..store.record import Fold, StoredFile, TreebankData
from ..store.texts import Known
from ..study.settings import Study

Trees = Sequence[Sentence]


class Route(NamedTuple):
    """From one scheme to another."""

    undo: tuple[str, ...] = ()
    take: tuple[str, ...] = ()


@dataclass(frozen=True)
class Subject:
    """One scheme of one treebank, whose outputs are to be measured."""

    study: Study
    treebank: TreebankData
    scheme: str
    converter: Converter

    @property
    def rivals(self) -> list[str]:
        """The schemes that it is compared with."""
        return [b if a == self.scheme else a for a, b in self.study.contrasts if self.scheme in (a, b)]

    def made_as(self, name: str) -> Scheme:
        """Whatever its name, a scheme with UD's or SUD's trees is that one."""
        gold = self.treebank.gold
        alike = [Scheme(known) for known in SCHEMES if gold.get(known) == gold[name]]
        scheme = alike[0] if alike else self.study.scheme(name)
        steps = steps_from_ud(scheme)
        return scheme if steps is None else Scheme("ud", steps)

    def route_to(self, target: str) -> Route | None:
        """None if no conversion is known. Steps that both schemes begin with are left as they are."""
        if (gold := self.treebank.gold).get(target) == gold[self.scheme]:
            return Route()
        if (
            target not in gold
            or (start := self.made_as(self.scheme)).base != (end := self.made_as(target)).base
        ):
            return None
        ways = [list(stages(scheme.steps, self.converter.own)) for scheme in (start, end)]
        shared = sum(1 for _ in takewhile(lambda both: both[0] == both[1], zip(*ways, strict=False)))
        route = Route(*(tuple(chain(*way[shared:])) for way in ways))
        can_undo = self.converter.reversible(route.undo) and ("ud" in gold or "labels" not in route.undo)
        can_take = all(step in STEPS or step in self.converter.own for step in route.take)
        return route if can_undo and can_take else None


@dataclass
class Gold:
    """A treebank's gold test trees by scheme, each read once. They have the tags that the parsers got."""

    run: RunFolder
    folds: dict[str, list[Fold]]
    scheme: str
    """That of the outputs."""
    policy: LabelPolicy
    converter: Converter
    scratch: Path
    _tests: dict[str, list[Trees]] = field(default_factory=dict)
    _ways_back: dict[tuple[str, ...], list[Conversion]] = field(default_factory=dict)
    _known: Known = field(default_factory=dict)

    def stream(self, file: StoredFile) -> Iterator[Sentence]:
        return self.run.stream(file, self._known if len(self.folds[self.scheme]) > 1 else None)

    def tests(self, scheme: str) -> list[Trees]:
        if scheme not in self._tests:
            self._tests[scheme] = [list(self.stream(fold.test)) for fold in self.folds[scheme]]
        return self._tests[scheme]

    def trees(self, scheme: str) -> Trees:
        return list(chain(*self.tests(scheme)))

    def undo(self, steps: tuple[str, ...], trees: Trees) -> Trees:
        """Each fold's way back counts in that fold's training trees, and never in its test."""
        if steps not in self._ways_back:
            folds = self.folds.get("ud", self.folds[self.scheme])
            observed = {} if len(folds) > 1 else None
            self._ways_back[steps] = [
                self.converter.back_conversion(steps, self.stream(fold.train), self.scratch, observed)
                for fold in folds
            ]
        left, parts = iter(trees), zip(self._ways_back[steps], self.tests(self.scheme), strict=True)
        return [tree for back, test in parts for tree in back(list(islice(left, len(test))))]


class Parse:
    """An output's arcs on the gold words. Measures share its conversions."""

    def __init__(self, gold: Gold, trees: Trees) -> None:
        self.trees = trees
        self._gold = gold
        self._converted: dict[Route, Trees] = {Route(): self.trees}

    def converted(self, route: Route) -> Trees:
        if route not in self._converted:
            gold = self._gold
            if route.take:
                made = gold.converter.forward(route.take, self.converted(Route(route.undo)), gold.scratch)
            else:
                made = gold.undo(route.undo, self.trees)
            self._converted[route] = made
        return self._converted[route]


@dataclass(frozen=True)
class Measure(ABC):
    """A named function from gold and predicted trees to a result. Its fields are its part of a job's key."""

    name: str
    route: Route = field(default=Route())
    """The conversion that it applies to a parse first."""

    @classmethod
    @abstractmethod
    def wanted(cls, subject: Subject) -> Iterable[Self]:
        """Those of this kind that the study needs of a scheme's outputs."""

    @abstractmethod
    def against(self, gold: Gold) -> Callable[[Trees], Evaluation | Displacements]: ...
