"""What is concluded from a study's record. Differences are first minus second, in points."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from ...eval.stats.pooling import Heterogeneity
from ..store.record import Record

Schemes: TypeAlias = tuple[str, str]
Interval: TypeAlias = tuple[float, float]

PROPERTIES = ("adl", "atd", "ade", "le", "nproj")


@dataclass(frozen=True)
class Pairing:
    """One parser on two schemes of one treebank."""

    schemes: Schemes
    treebank: str
    parser: str


@dataclass(frozen=True)
class Winners:
    """The scores of the two models that won the search, on which McNemar's test is made."""

    a: float
    b: float
    only_a: int
    only_b: int


@dataclass(frozen=True)
class Comparison(Pairing):
    metric: str
    a: float
    """The mean over the seeds, or the winner's score when there is one seed."""
    b: float
    delta: float
    mcnemar_p: float
    ci: Interval
    p: float
    p_adjusted: float
    """Holm's, over the study's comparisons of this metric."""
    se: float
    detectable: float
    seed_noise_counted: bool
    seeds: tuple[int, int]
    trials: tuple[int, int]
    winners: Winners
    synthetic: bool
    caveat: str
    """Says so when the schemes did not get the trials or seeds that were asked for; otherwise empty."""
    derived: bool = False
    """A side is SUD made by conversion, and not the release."""
    imported: bool = False
    folds: int = 1
    words: int = 0
    """Those scored."""


@dataclass(frozen=True)
class Pooled:
    """One parser, or the mean of a family's parsers, across treebanks."""

    schemes: Schemes
    by: Literal["parser", "family"]
    name: str
    metric: str
    treebanks: int
    delta: float
    ci: Interval
    p: float
    p_adjusted: float
    """Holm's, over the parsers, or the families, for this metric and these schemes."""
    detectable: float
    heterogeneity: Heterogeneity | None
    """None with one treebank."""
    seed_noise_counted: bool
    caveat: str
    prediction_interval: Interval | None = None
    """Where the true difference of a further treebank would fall. None with fewer than three."""
    derived: bool = False
    imported: bool = False


@dataclass(frozen=True)
class Point:
    treebank: str
    property_delta: float
    delta: float


@dataclass(frozen=True)
class Correlation:
    """Of a parser's score differences with a property's differences, across treebanks."""

    schemes: Schemes
    parser: str
    metric: str
    property: str
    method: str
    r: float
    ci: Interval
    p: float
    p_adjusted: float
    """Holm's, over the correlations for this metric and these schemes."""
    points: list[Point]
    caveat: str
    p_permutation: float = 1.0
    p_permutation_adjusted: float = 1.0


@dataclass(frozen=True)
class Wins:
    """Comparisons, of UAS and LAS together, won by the first scheme and by the second."""

    schemes: Schemes
    by: Literal["parser", "family", "group", "all", "metric"]
    name: str
    comparisons: int
    higher: tuple[int, int]
    mcnemar: tuple[int, int]
    """The winners differ at p < 0.001."""
    adjusted: tuple[int, int]
    """The means differ at an adjusted p < 0.05."""
    caveat: str


@dataclass(frozen=True)
class GapPart(Pairing):
    """A part of one comparison's difference: see `eval.breakdown.Part`."""

    metric: str
    split: str
    part: str
    share: float
    a: float
    b: float
    contribution: float
    caveat: str


@dataclass(frozen=True)
class MeanPart:
    """A part's plain mean over a parser's treebanks, counting zero where a treebank lacks it."""

    schemes: Schemes
    parser: str
    metric: str
    split: str
    part: str
    share: float
    contribution: float
    caveat: str


@dataclass(frozen=True)
class CurveScore:
    """The mean over seeds at one size of the training set."""

    treebank: str
    scheme: str
    parser: str
    fraction: float
    sentences: int
    words: int
    seeds: int
    uas: float
    las: float
    caveat: str


@dataclass(frozen=True)
class CurveGap(Pairing):
    """A comparison at one size of the training set."""

    metric: str
    fraction: float
    words: int
    a: float
    b: float
    delta: float
    ci: Interval
    caveat: str


@dataclass(frozen=True)
class Effect:
    """A difference on one treebank, or pooled over several."""

    a: float
    b: float
    delta: float
    ci: Interval
    p: float
    p_adjusted: float
    """Holm's, among the rows of its kind and metric: the pooled ones apart from the others."""
    treebank: str | None
    """None when pooled."""
    treebanks: int
    seed_noise_counted: bool
    caveat: str
    derived: bool
    imported: bool
    prediction_interval: Interval | None


@dataclass(frozen=True)
class YardstickGap(Effect):
    """Two schemes' outputs, scored in the same terms."""

    schemes: Schemes
    parser: str
    metric: str
    yardstick: str
    loss: tuple[float, float]
    """The points that each side's gold trees lose there: conversion's own errors, which count against it."""
    reliable: bool
    """Neither side's gold trees lose over a tenth of their heads. Others are pooled only if none is."""


@dataclass(frozen=True)
class BaselineGap:
    """What a parser that only counts UPOS pairs and distances scores. Pooled, these are plain means."""

    schemes: Schemes
    treebank: str | None
    metric: str
    a: float
    b: float
    delta: float
    heads_differ: float
    """The percentage of test words whose gold head differs between the schemes."""
    derived: bool
    parser: str = "counting"


@dataclass(frozen=True)
class Attribution:
    """What one step does. Below zero, taking it raises the score."""

    step: str
    """One of the seven, or `heads` for the six that move heads."""
    treebank: str | None
    parser: str
    metric: str
    heads_moved: float
    """The percentage of words whose head it changes when it is taken alone."""
    alone: Effect
    """UD less UD with it."""
    last: Effect
    """All steps but it, less all."""


@dataclass(frozen=True)
class Rewriting:
    """A difference by nucleus between UD and another scheme, in two parts."""

    schemes: Schemes
    treebank: str | None
    parser: str
    metric: str
    lean: Effect
    """What it would be if the other scheme's parses were UD's, rewritten by rule."""
    beyond: Effect
    """The rest: the difference when the rewritten parses stand for UD's."""


@dataclass(frozen=True)
class ParserComparison(Effect):
    scheme: str
    parsers: tuple[str, str]
    metric: str


@dataclass(frozen=True)
class Interaction(Effect):
    """Whether the schemes differ more for one parser, or family, than for another.

    `a` and `b` are the difference between the schemes with each.
    """

    schemes: Schemes
    by: Literal["parser", "family"]
    parsers: tuple[str, str]
    """Or the names of the two families."""
    metric: str


@dataclass(frozen=True)
class Tagging:
    treebank: str
    split: str
    accuracy: float
    """Over the words that are scored. For train it is that of the jackknifed tags."""


@dataclass(frozen=True)
class Agreement:
    """How many parsers score higher in each scheme on one treebank."""

    schemes: Schemes
    treebank: str
    metric: str
    parsers: int
    higher: tuple[int, int]
    unanimous: bool


@dataclass(frozen=True)
class CrossingRatio:
    """The second scheme's share of sentences with crossing arcs over the first's. Pooled, the plain mean."""

    schemes: Schemes
    treebank: str | None
    ratio: float


@dataclass(frozen=True)
class RegressionTerm:
    """One property's part in a regression of a parser's differences on those of all five properties."""

    schemes: Schemes
    parser: str
    metric: str
    property: str
    beta: float
    ci: Interval
    p: float
    p_adjusted: float
    """Holm's, over the terms for this metric and these schemes."""
    vif: float
    treebanks: int
    r_squared: float
    model_p: float
    caveat: str


@dataclass(frozen=True)
class DisplacementGap:
    """For each scheme, how far in words its gold arcs lie from a parser's, and from random transitions'."""

    schemes: Schemes
    treebank: str
    parser: str
    from_output: tuple[float, float]
    from_inherent: tuple[float, float]


@dataclass(frozen=True)
class BesidePaper:
    """A difference of ours, UD less SUD, beside the published one. Scores are means over parsers."""

    schemes: Schemes
    treebank: str
    measure: str
    """A metric or a property."""
    ours: float
    published: float


@dataclass(frozen=True)
class PaperAgreement:
    """How closely one measure's differences follow the published ones, across treebanks."""

    schemes: Schemes
    measure: str
    parser: str | None
    """None for a property, and for the mean of our parsers."""
    treebanks: int
    ours: float
    published: float
    mean_distance: float
    r: float | None
    """Spearman's."""
    ci: Interval | None
    p_permutation: float | None


@dataclass(frozen=True)
class Findings:
    """A study's statistics, as lists of the rows that docs/reports.md describes."""

    record: Record
    comparisons: list[Comparison]
    missing: list[Pairing]
    """Comparisons that could not be made, because a side has no result."""
    pooled: list[Pooled]
    correlations: list[Correlation]
    wins: list[Wins]
    breakdown: list[MeanPart]
    breakdown_by_treebank: list[GapPart]
    curves: list[CurveScore]
    curve_gaps: list[CurveGap]
    yardsticks: list[YardstickGap] = field(default_factory=list)
    baselines: list[BaselineGap] = field(default_factory=list)
    attribution: list[Attribution] = field(default_factory=list)
    attribution_by_nucleus: list[Attribution] = field(default_factory=list)
    parser_comparisons: list[ParserComparison] = field(default_factory=list)
    interactions: list[Interaction] = field(default_factory=list)
    tagging: list[Tagging] = field(default_factory=list)
    wins_by_metric: list[Wins] = field(default_factory=list)
    agreement: list[Agreement] = field(default_factory=list)
    crossing_ratios: list[CrossingRatio] = field(default_factory=list)
    regressions: list[RegressionTerm] = field(default_factory=list)
    displacements: list[DisplacementGap] = field(default_factory=list)
    displacement_correlations: list[Correlation] = field(default_factory=list)
    beside_paper: list[BesidePaper] = field(default_factory=list)
    paper_agreement: list[PaperAgreement] = field(default_factory=list)
    rewriting: list[Rewriting] = field(default_factory=list)

    def __repr__(self) -> str:
        counts = (
            f"{name}={len(rows)}" for name, rows in vars(self).items() if isinstance(rows, list) and rows
        )
        return f"<Findings of {self.record.name!r}: {', '.join(counts)}>"

    @property
    def synthetic(self) -> bool:
        return any(treebank.synthetic for treebank in self.record.treebanks)

    @property
    def imported(self) -> list[str]:
        return [parser.name for parser in self.record.parsers if parser.imported]

    @property
    def derived(self) -> list[str]:
        """The treebanks on which a parser learned SUD that was made by conversion."""
        return [t.name for t in self.record.treebanks if t.trains_on_derived]


def summed_caveat(caveats: Iterable[str]) -> str:
    """What a summary must say of the comparisons that it rests on."""
    return (
        "Rests on comparisons with unequal or incomplete budgets of trials or seeds." if any(caveats) else ""
    )
