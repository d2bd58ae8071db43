"""The base class of measures, and the gold trees, parses and conversions that a measure can use.

A measure computes a result, such as attachment scores, from a parser's output. A scheme is an annotation
scheme, and a step is a tree transformation that makes one scheme from another. A stage is a group of
consecutive steps that are applied together. A fold is one train, dev and test split. Without cross-validation
a treebank has a single fold.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile
from operator import eq
from pathlib import Path
from typing import NamedTuple, Self

from ...data.scheme import Scheme, stages
from ...data.sentence import Sentence
from ...data.steps import STEPS
from ...data.transforms.conversion import Observed
from ...data.treebanks import SCHEMES
from ...eval.counting import CountingBaseline
from ...eval.displacement import Displacements
from ...eval.labels import LabelPolicy
from ...eval.scores import Evaluation
from ..prepare.converter import Conversion, Converter, steps_from_ud
from ..store.folder import RunFolder
from ..store.record import Fold, StoredFile
from ..store.texts import SentenceCache
from ..study.settings import Study

Trees = Sequence[Sentence]


class Route(NamedTuple):
    """A conversion from one scheme to another: first invert some steps, then apply others."""

    invert: tuple[str, ...] = ()
    apply: tuple[str, ...] = ()


@dataclass(frozen=True)
class Subject:
    """One scheme of one test set, whose outputs are to be measured."""

    study: Study
    gold: dict[str, list[Fold]]
    """The folds of every scheme with gold trees. Their train is what the outputs' models were trained on."""
    scheme: str
    converter: Converter

    @property
    def compared_schemes(self) -> list[str]:
        """The schemes that the study compares with `self.scheme`. Empty if it is in no comparison."""
        pairs = [pair for pair in self.study.contrasts if self.scheme in pair]
        return [second if first == self.scheme else first for first, second in pairs]

    def as_steps_from_ud(self, name: str) -> Scheme:
        """Return the named scheme as UD plus steps, or as it is if no conversion from UD is known.

        A scheme whose trees are identical to UD's or SUD's counts as that scheme, whatever its name.
        """
        gold = self.gold
        identical = [Scheme(known) for known in SCHEMES if gold.get(known) == gold[name]]
        scheme = identical[0] if identical else self.study.scheme(name)
        steps = steps_from_ud(scheme)
        return scheme if steps is None else Scheme("ud", steps)

    def route_to(self, target: str) -> Route | None:
        """Return the conversion from this scheme to `target`, or None if none is known.

        The stages that both schemes begin with are neither inverted nor applied again.
        """
        gold = self.gold
        if gold.get(target) == gold[self.scheme]:
            return Route()
        if target not in gold:
            return None
        start, end = self.as_steps_from_ud(self.scheme), self.as_steps_from_ud(target)
        if start.base != end.base:
            return None
        user_steps = self.converter.user_steps
        start_stages, end_stages = list(stages(start.steps, user_steps)), list(stages(end.steps, user_steps))
        shared = len(list(takewhile(bool, map(eq, start_stages, end_stages))))
        route = Route(invert=tuple(chain(*start_stages[shared:])), apply=tuple(chain(*end_stages[shared:])))
        can_invert = self.converter.reversible(route.invert) and (
            "ud" in gold or "labels" not in route.invert
        )
        can_apply = all(step in STEPS or step in user_steps for step in route.apply)
        return route if can_invert and can_apply else None


@dataclass
class TrainingStatistics:
    """What the measures learn from training trees, each part computed once for any number of test sets."""

    run: RunFolder
    converter: Converter
    scratch: Path
    cross_validated: bool
    _back_conversions: dict[tuple[tuple[str, ...], StoredFile], Conversion] = field(default_factory=dict)
    _observed: dict[tuple[str, ...], Observed] = field(default_factory=dict)
    _baselines: dict[StoredFile, CountingBaseline] = field(default_factory=dict)
    _sentences: SentenceCache = field(default_factory=dict)

    def stream(self, file: StoredFile) -> Iterator[Sentence]:
        """Yield a stored file's sentences. Under cross-validation, those that folds share are parsed once."""
        return self.run.stream(file, self._sentences if self.cross_validated else None)

    def back_conversion(self, steps: tuple[str, ...], train: StoredFile) -> Conversion:
        """Return the inverse of `steps`, guided by the label statistics of the UD trees in `train`."""
        if (steps, train) not in self._back_conversions:
            observed = self._observed.setdefault(steps, {}) if self.cross_validated else None
            conversion = self.converter.back_conversion(steps, self.stream(train), self.scratch, observed)
            self._back_conversions[steps, train] = conversion
        return self._back_conversions[steps, train]

    def baseline(self, train: StoredFile) -> CountingBaseline:
        if train not in self._baselines:
            self._baselines[train] = CountingBaseline(list(self.stream(train)))
        return self._baselines[train]


@dataclass
class Gold:
    """A test set's gold trees in each scheme, read on demand and cached.

    The trees have the POS tags that the parsers got, which may be predicted.
    """

    training: TrainingStatistics
    folds: dict[str, list[Fold]]
    scheme: str
    """The scheme of the outputs that are being measured."""
    policy: LabelPolicy
    _tests: dict[str, list[Trees]] = field(default_factory=dict)

    def tests(self, scheme: str) -> list[Trees]:
        """Return the gold test trees of each fold in a scheme."""
        if scheme not in self._tests:
            self._tests[scheme] = [list(self.training.stream(fold.test)) for fold in self.folds[scheme]]
        return self._tests[scheme]

    def trees(self, scheme: str) -> Trees:
        """Return the gold test trees of all folds in a scheme, as one list."""
        return list(chain(*self.tests(scheme)))

    def convert_back(self, steps: tuple[str, ...], trees: Trees) -> Trees:
        """Invert `steps` on a parse of all folds' test sets.

        Label statistics come from each fold's training set only, never from its test set.
        """
        remaining = iter(trees)
        converted: list[Sentence] = []
        for fold, test in zip(
            self.folds.get("ud", self.folds[self.scheme]), self.tests(self.scheme), strict=True
        ):
            converted += self.training.back_conversion(steps, fold.train)(list(islice(remaining, len(test))))
        return converted

    def baseline_parse(self) -> Trees:
        """Return the counting baseline's parse of all folds' test sets, each by that fold's counts."""
        folds = zip(self.folds[self.scheme], self.tests(self.scheme), strict=True)
        return [tree for fold, test in folds for tree in self.training.baseline(fold.train).parse(test)]


class Parse:
    """A parser's output on the gold words. It caches its conversions, so that measures share them."""

    def __init__(self, gold: Gold, trees: Trees) -> None:
        self.trees = trees
        self._gold = gold
        self._converted: dict[Route, Trees] = {Route(): self.trees}

    def converted(self, route: Route) -> Trees:
        """Return the output's trees after the conversion `route`."""
        if route not in self._converted:
            gold = self._gold
            if route.apply:
                inverted = self.converted(Route(route.invert))
                trees = gold.training.converter.forward(route.apply, inverted, gold.training.scratch)
            else:
                trees = gold.convert_back(route.invert, self.trees)
            self._converted[route] = trees
        return self._converted[route]


@dataclass(frozen=True)
class Measure(ABC):
    """Base class for a named function from gold and predicted trees to a result.

    A measure's class name and fields go into the key of the cached task that applies it.
    """

    name: str
    route: Route = field(default=Route())
    """The conversion to apply to a parse before it is measured."""

    @classmethod
    @abstractmethod
    def wanted(cls, subject: Subject) -> Iterable[Self]:
        """Return the measures of this class that the study needs for one scheme of one test set."""

    @abstractmethod
    def against(self, gold: Gold) -> Callable[[Trees], Evaluation | Displacements]:
        """Return the function that measures a parse, already converted by `route`, against `gold`."""
