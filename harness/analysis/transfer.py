"""Score differences between schemes when parsers are trained on one treebank and tested on another.

A source is the treebanks that a model is trained on, a target is a treebank that it is tested on, and a pair
is one of each. A setting groups pairs by how the two are related. A scheme is an annotation scheme, and a
contrast is two systems to compare, here one parser in two schemes. Outputs are scored each in its own scheme,
and also after both are converted to a common scheme.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any, Literal, NamedTuple, get_args

from ...data.treebanks import SCHEMES
from ...eval.scores import METRICS
from ..store.record import Record
from ..study.system import Contrast, Question
from ..study.treebank_pairs import TreebankPair
from .base import adjusted, grouped
from .claims import CLAIMS, Claim, conclude
from .contrasts import summed_caveat
from .effects import Effect, plain_effect, treebank_effect
from .findings import Analysis, Findings
from .results import Results, Schemes, Yardstick
from .scores import SystemScores, system_scores
from .transfer_pooling import Factor, Matrix, MatrixPooling, PooledPairs
from .yardsticks import LEAST_COVERAGE, YardstickDifference

Setting = Literal["same_treebank", "same_language", "other_language", "joint"]
"""How a source is related to its target.

It is `joint` if it holds the target and other treebanks. A source without the target is `same_language` if
any of its treebanks is of the target's language.
"""
SETTINGS: tuple[Setting, ...] = get_args(Setting)
_BETWEEN_SCHEMES: tuple[Question, ...] = ("scheme", "step alone", "step last", "design")


def setting_of(record: Record, pair: TreebankPair) -> Setting:
    """Return how a pair's source is related to its target."""
    if pair.treebank in pair.sources:
        return "same_treebank" if pair.is_self else "joint"
    languages = {record.language_of(name) for name in pair.sources}
    return "same_language" if record.language_of(pair.treebank) in languages else "other_language"


def matrix_pooling(findings: Findings) -> MatrixPooling:
    """Return the weights and tests for the pairs of a study's treebanks."""
    return MatrixPooling(
        findings.families, {name: findings.record.language_of(name) for name in findings.families}
    )


@dataclass(frozen=True, kw_only=True)
class TransferEffect(Effect):
    """The fields of every row that compares two schemes under transfer."""

    schemes: Schemes
    question: Question
    parser: str
    metric: str
    scored_as: str | None
    """The scheme that both outputs are converted to, or None if each is scored in its own."""


@dataclass(frozen=True, kw_only=True)
class Transfer(TransferEffect):
    """One parser's difference between two schemes, for one source and one target."""

    train_on: str
    setting: Setting
    coverage: float
    """The percentage of words that are scored: in a common scheme, those whose gold arcs convert exactly."""


@dataclass(frozen=True, kw_only=True)
class PooledTransfer(TransferEffect):
    """The difference between two schemes over all pairs of one setting. `treebanks` counts their targets."""

    setting: Setting
    pairs: int
    generalises_over: list[Factor]
    """Whether the interval allows for other sources, and for other targets, than those of the study."""
    coverage: float
    reliable: bool
    """Whether at least 80% of the words are scored. Pairs with fewer are left out, unless all have fewer."""


@dataclass(frozen=True, kw_only=True)
class TransferInteraction(TransferEffect):
    """A test of whether two schemes differ more in one setting than in another, on the targets of both.

    `a` is the schemes' difference in the first setting, and `b` is their difference in the second.
    """

    settings: tuple[Setting, Setting]
    scores: tuple[tuple[float, float], tuple[float, float]]
    """The two schemes' scores in each of the settings."""
    generalises_over: list[Factor]


@dataclass(frozen=True, kw_only=True)
class TransferClaim(Claim):
    """The conclusion on one pair of schemes with one parser, in one setting."""

    setting: Setting
    pairs: int
    generalises_over: list[Factor]


@dataclass(frozen=True)
class TransferBaseline:
    """The two schemes' scores with a baseline parser that only counts UPOS pairs in the source."""

    schemes: Schemes
    train_on: str | None
    treebank: str | None
    """The target. It is None, as is `train_on`, in a row that averages over a setting."""
    setting: Setting
    metric: str
    a: float
    b: float
    delta: float
    gain: float
    parser: str = "counting"


class PairComparison(NamedTuple):
    """One way of comparing two schemes, with its difference and its share of scored words on each pair."""

    fields: dict[str, Any]
    """The fields that `TransferEffect` adds to `Effect`."""
    matrix: Matrix
    coverage: Mapping[TreebankPair, float]

    def by_setting(self, record: Record) -> dict[Setting, Matrix]:
        """Return the pairs to pool in each setting: those with enough scored words, or else all."""
        by_setting = grouped(self.matrix, lambda pair: setting_of(record, pair))
        matrices: dict[Setting, Matrix] = {}
        for setting in SETTINGS:
            if pairs := by_setting.get(setting):
                reliable = [pair for pair in pairs if self.coverage[pair] >= LEAST_COVERAGE]
                matrices[setting] = {pair: self.matrix[pair] for pair in reliable or pairs}
        return matrices


def pair_comparisons(record: Record, results: Sequence[Results]) -> Iterator[PairComparison]:
    """Yield each contrast between schemes, in each metric and in each scheme that it can be scored in."""
    by_name = {result.name: result for result in results}
    contrasts: dict[object, Contrast] = {}
    for contrast in record.system_contrasts if record.transfers else ():
        if contrast.question in _BETWEEN_SCHEMES:
            contrasts.setdefault(contrast.systems, contrast)
    for contrast, metric in product(contrasts.values(), METRICS):
        schemes = contrast.first.scheme_label, contrast.second.scheme_label
        yardsticks: list[Yardstick] = [None, *dict.fromkeys(SCHEMES + contrast.schemes)]
        for scored_as in yardsticks:
            matrix, coverage = {}, {}
            for pair in record.transfer_pairs:
                result = by_name[pair.treebank]
                if measured := result.measure(contrast.trained_on(pair.system_source), metric, scored_as):
                    matrix[pair] = measured
                    coverage[pair] = 100 * measured.difference.words / int(result.lengths.sum())
            fields = {"schemes": schemes, "question": contrast.question, "parser": contrast.parser}
            yield PairComparison(fields | {"metric": metric, "scored_as": scored_as}, matrix, coverage)


def _scores(findings: Findings, results: Sequence[Results]) -> Iterator[SystemScores]:
    record = findings.record
    names = {(pair.system_source, pair.treebank): pair.train_on for pair in record.transfer_pairs}
    for cell in record.cells if record.transfers else ():
        yield system_scores(cell, record.seeds, names[cell.system.train_on, cell.treebank])


def _transfers(findings: Findings, results: Sequence[Results]) -> Iterator[Transfer]:
    for comparison in pair_comparisons(findings.record, results):
        for pair, measured in comparison.matrix.items():
            yield Transfer(
                **vars(treebank_effect(pair.treebank, measured)),
                **comparison.fields,
                train_on=pair.train_on,
                setting=setting_of(findings.record, pair),
                coverage=comparison.coverage[pair],
            )


def _mean_scores(pooling: MatrixPooling, matrix: Matrix) -> tuple[float, float]:
    """Return the macro-average of each of the two systems' scores."""
    return (
        pooling.mean({pair: measured.difference.a for pair, measured in matrix.items()}),
        pooling.mean({pair: measured.difference.b for pair, measured in matrix.items()}),
    )


def _effect(
    pooling: MatrixPooling, pooled: PooledPairs, sides: tuple[float, float], *matrices: Matrix
) -> Effect:
    """Return the row for an estimate over the pairs of `matrices`, which have the same targets."""
    parts = [measured for matrix in matrices for measured in matrix.values()]
    targets = pooling.over(pair.treebank for pair in matrices[0])
    return Effect(
        a=sides[0],
        b=sides[1],
        delta=pooled.estimate.delta,
        gain=0 - pooled.estimate.delta,
        ci=pooled.estimate.ci,
        p=pooled.estimate.p,
        treebank=None,
        treebanks=len(targets.weights),
        families=targets.unit_count if targets.by_family else None,
        seed_noise_counted=all(part.seed_noise_counted for part in parts),
        caveat=summed_caveat(part.caveat for part in parts),
        derived=any(part.derived for part in parts),
        imported=False,
        prediction_interval=None,
    )


def _pooled(findings: Findings, results: Sequence[Results]) -> list[PooledTransfer]:
    """Return each comparison's row for each setting, with adjusted p-values."""
    record, pooling = findings.record, matrix_pooling(findings)
    rows = []
    for comparison in pair_comparisons(record, results):
        for setting, matrix in comparison.by_setting(record).items():
            pooled = pooling.pool(matrix)
            coverage = {pair: comparison.coverage[pair] for pair in matrix}
            rows.append(
                PooledTransfer(
                    **vars(_effect(pooling, pooled, _mean_scores(pooling, matrix), matrix)),
                    **comparison.fields,
                    setting=setting,
                    pairs=len(matrix),
                    generalises_over=pooled.generalises_over,
                    coverage=pooling.mean(coverage),
                    reliable=min(coverage.values()) >= LEAST_COVERAGE,
                )
            )
    rows = adjusted(rows, lambda row: (_holm_family(record, row), row.setting == "same_treebank"))
    return [_as_in_claim(findings, row) for row in rows]


def _holm_family(record: Record, row: TransferEffect) -> tuple[object, ...]:
    """Return a key that is equal for tests that differ only in parser, setting or second scheme."""
    side = row.schemes.index(row.scored_as) if row.scored_as in row.schemes else row.scored_as
    return row.question, row.metric, side, record.scheme(row.schemes[0]).control


def _as_in_claim(findings: Findings, row: PooledTransfer) -> PooledTransfer:
    """Give a row of LAS within a treebank the adjusted p-value that the study's claims give the same test."""
    for claim in findings[CLAIMS] if (row.setting, row.metric) == ("same_treebank", "las") else ():
        test = claim.column(row.scored_as) if row.scored_as else claim
        if test and (claim.schemes, claim.parser) == (row.schemes, row.parser):
            return replace(row, p_adjusted=test.p_adjusted)
    return row


def _interactions(findings: Findings, results: Sequence[Results]) -> Iterator[TransferInteraction]:
    pooling = matrix_pooling(findings)
    for comparison in pair_comparisons(findings.record, results):
        matrices = comparison.by_setting(findings.record)
        for settings in combinations(matrices, 2):
            targets = set.intersection(*({pair.treebank for pair in matrices[name]} for name in settings))
            if not targets:
                continue
            first, second = (
                {pair: measured for pair, measured in matrices[name].items() if pair.treebank in targets}
                for name in settings
            )
            pooled = pooling.pool(first, minus=second)
            scores = _mean_scores(pooling, first), _mean_scores(pooling, second)
            sides = scores[0][0] - scores[0][1], scores[1][0] - scores[1][1]
            yield TransferInteraction(
                **vars(_effect(pooling, pooled, sides, first, second)),
                **comparison.fields,
                settings=settings,
                scores=scores,
                generalises_over=pooled.generalises_over,
            )


def _claims(findings: Findings, results: Sequence[Results]) -> Iterator[TransferClaim]:
    """Yield the conclusion for each pair of schemes, parser and setting, by the rules of any other claim."""
    rows = (row for row in findings[TRANSFER_POOLED] if (row.question, row.metric) == ("scheme", "las"))
    for native, *converted in grouped(rows, lambda row: (row.schemes, row.parser, row.setting)).values():
        columns = {row.scored_as: row for row in converted}
        scored_as = [
            _as_yardstick(findings, results, columns[name]) for name in native.schemes if name in columns
        ]
        yield TransferClaim(
            **vars(conclude(findings.record, native.schemes, native.parser, native, scored_as)),
            setting=native.setting,
            pairs=native.pairs,
            generalises_over=native.generalises_over,
        )


def _as_yardstick(findings: Findings, results: Sequence[Results], row: PooledTransfer) -> YardstickDifference:
    """Return a row that is scored in a common scheme, with the points that gold trees lose by conversion."""
    record, yardstick = findings.record, row.scored_as or ""
    by_name = {result.name: result for result in results}
    gold = {
        pair: by_name[pair.treebank].data(pair.system_source).schemes
        for pair in record.transfer_pairs
        if setting_of(record, pair) == row.setting
    }

    def loss(scheme: str) -> float:
        converted = {pair: gold[pair][scheme].converted.get(yardstick) for pair in gold}
        return matrix_pooling(findings).mean(
            {pair: 100 - scores.las for pair, scores in converted.items() if scores}
        )

    return YardstickDifference(
        **plain_effect(row),
        schemes=row.schemes,
        parser=row.parser,
        metric=row.metric,
        yardstick=yardstick,
        loss=(loss(row.schemes[0]), loss(row.schemes[1])),
        coverage=row.coverage,
        reliable=row.reliable,
    )


def _baselines(findings: Findings, results: Sequence[Results]) -> Iterator[TransferBaseline]:
    """Yield the counting baseline's row for each pair, and its macro-average for each setting."""
    record, by_name = findings.record, {result.name: result for result in results}
    for schemes, metric, setting in product(record.contrasts, METRICS, SETTINGS):
        first_scores, second_scores = {}, {}
        for pair in (pair for pair in record.transfer_pairs if setting_of(record, pair) == setting):
            gold = by_name[pair.treebank].data(pair.system_source).schemes
            first, second = (gold[name].baseline for name in schemes)
            if first and second:
                a, b = getattr(first, metric), getattr(second, metric)
                first_scores[pair], second_scores[pair] = a, b
                yield TransferBaseline(
                    schemes, pair.train_on, pair.treebank, setting, metric, a, b, a - b, b - a
                )
        if first_scores:
            a, b = map(matrix_pooling(findings).mean, (first_scores, second_scores))
            yield TransferBaseline(schemes, None, None, setting, metric, a, b, a - b, b - a)


TRANSFER_SCORES = Analysis("transfer_scores", _scores, covers_transfer=True)
TRANSFER = Analysis(
    "transfer",
    _transfers,
    family=lambda _, row: (row.question, row.metric, row.scored_as, row.setting == "same_treebank"),
    covers_transfer=True,
)
TRANSFER_POOLED = Analysis("transfer_pooled", _pooled, covers_transfer=True)
TRANSFER_INTERACTIONS = Analysis(
    "transfer_interactions", _interactions, family=_holm_family, covers_transfer=True
)
TRANSFER_CLAIMS = Analysis("transfer_claims", _claims, covers_transfer=True)
TRANSFER_BASELINES = Analysis("transfer_baselines", _baselines, covers_transfer=True)
