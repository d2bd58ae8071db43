"""Which treebank is the best one to train on for each test treebank, and whether adding it helps.

A source is the treebanks that a model is trained on, and a target is a treebank that it is tested on. A
source is zero-shot if it does not include the target, and joint if it has the target and other treebanks. All
rows are in LAS, on the study's first annotation scheme.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import comb
from statistics import fmean

from ...eval.stats.inference import is_significant
from ..study.system import SELF, Contrast, System
from ..study.treebank_pairs import TreebankPair
from .contrasts import shortfall, summed_caveat
from .effects import SeededEffect, treebank_effect
from .findings import Analysis, Findings
from .results import Results


@dataclass(frozen=True)
class BestSource:
    """The zero-shot source with the highest score on one target, for one parser."""

    treebank: str
    scheme: str
    parser: str
    train_on: str
    las: float
    sources: int
    """The number of zero-shot sources that were tried."""
    tied: list[str]
    """The other sources that are not significantly worse, from the highest score down.

    The best source is known only once the scores are, so each test is Bonferroni-corrected over all pairs of
    sources. With a single seed, no source counts as worse.
    """
    own_las: float | None
    """The score of training on the target itself, if the study did that."""
    seed_noise_counted: bool
    caveat: str
    metric: str = "las"


@dataclass(frozen=True, kw_only=True)
class AddedSource(SeededEffect):
    """The score of training on a target alone (`a`), against that of a joint source (`b`)."""

    scheme: str
    parser: str
    train_on: str
    added: tuple[str, ...]
    """The source's treebanks other than the target."""
    metric: str = "las"


def _systems(findings: Findings, result: Results, parser: str) -> dict[TreebankPair, System]:
    """Return the parser's system for each source that has a score on the target."""
    record = findings.record
    pairs = (pair for pair in record.transfer_pairs if pair.treebank == result.name)
    systems = {pair: System(record.compared[0], parser, pair.system_source) for pair in pairs}
    return {pair: system for pair, system in systems.items() if system in result.scored.cells}


def _best_sources(findings: Findings, results: Sequence[Results]) -> Iterator[BestSource]:
    for parser, result in product(findings.parsers, results):
        systems = _systems(findings, result, parser)
        cells = {pair: result.scored.cells[system] for pair, system in systems.items()}
        scores = {pair: fmean(output.scores.las for output in cell.outputs) for pair, cell in cells.items()}
        zero_shot = [pair for pair in systems if result.name not in pair.sources]
        if not zero_shot:
            continue
        best, *others = sorted(zero_shot, key=lambda pair: -scores[pair])
        tied = []
        for other in others:
            measured = result.measure(Contrast(systems[best], systems[other]), "las")
            assert measured
            p_adjusted = measured.difference.estimate.p * comb(len(zero_shot), 2)
            if not (measured.seed_noise_counted and is_significant(p_adjusted)):
                tied.append(other.train_on)
        yield BestSource(
            result.name,
            systems[best].scheme,
            parser,
            best.train_on,
            scores[best],
            len(zero_shot),
            tied,
            own_las=next((score for pair, score in scores.items() if pair.is_self), None),
            seed_noise_counted=findings.record.cross_validated or len(cells[best].outputs) > 1,
            caveat=summed_caveat(shortfall(findings.record.seeds, [cells[pair]]) for pair in zero_shot),
        )


def _added_sources(findings: Findings, results: Sequence[Results]) -> Iterator[AddedSource]:
    for parser, result in product(findings.parsers, results):
        for pair, joint in _systems(findings, result, parser).items():
            own = System(joint.scheme, parser, SELF)
            is_joint = result.name in pair.sources and not pair.is_self
            if is_joint and (measured := result.measure(Contrast(own, joint), "las")):
                yield AddedSource(
                    **vars(treebank_effect(result.name, measured)),
                    scheme=joint.scheme,
                    parser=parser,
                    train_on=pair.train_on,
                    added=pair.foreign,
                )


BEST_SOURCES = Analysis("best_sources", _best_sources, covers_transfer=True)
ADDED_SOURCES = Analysis(
    "added_sources", _added_sources, family=lambda record, row: None, covers_transfer=True
)
