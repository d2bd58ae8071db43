"""Each system's UAS and LAS, and the accuracy of the predicted POS tags.

A system is a parser with the annotation scheme that it outputs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from ...eval.scores import METRICS
from ..store.record import Cell, Scores
from ..study.system import SELF
from .base import grouped
from .contrasts import shortfall
from .findings import Analysis, Findings
from .results import Results

NO_RESULT = "No result: a job failed or was not run."


@dataclass(frozen=True)
class SystemScores:
    """One system's mean dev and test scores on one treebank, with standard deviations across seeds."""

    treebank: str
    scheme: str
    parser: str
    trials: int
    budget: int
    seeds: int
    dev_uas: float | None
    dev_las: float | None
    uas: float | None
    las: float | None
    uas_sd: float | None
    las_sd: float | None
    unusable_words: int
    """The words that are missing, altered or unparsed in imported output, summed over the seeds."""
    caveat: str
    train_on: str = SELF


@dataclass(frozen=True)
class Tagging:
    """The accuracy of the predicted POS tags on one split of a treebank."""

    treebank: str
    split: str
    accuracy: float
    """The accuracy over the scored words. For the training set, it is that of the jackknifed tags."""
    train_on: str = SELF
    """The treebanks that the tagger was trained on."""


def system_scores(cell: Cell, seeds_asked: int, train_on: str = SELF) -> SystemScores:
    """Return the row of one system's results on one test set. `train_on` is the name to give its source."""

    def means(scores: list[Scores]) -> list[float | None]:
        return [fmean(getattr(score, metric) for score in scores) if scores else None for metric in METRICS]

    tests = [output.scores for output in cell.outputs]
    dev = means([trial.dev for trial in cell.fold_winners])
    spread = [
        stdev(getattr(score, metric) for score in tests) if len(tests) > 1 else None for metric in METRICS
    ]
    names = cell.treebank, cell.scheme, cell.parser
    counts = len(cell.trials), cell.budget, len(tests)
    caveat = shortfall(seeds_asked, [cell]) if tests else NO_RESULT
    unusable = sum(output.unusable_words for output in cell.outputs)
    return SystemScores(
        *names,
        *counts,
        *dev,
        *means(tests),
        *spread,
        unusable_words=unusable,
        caveat=caveat,
        train_on=train_on,
    )


def _scores(findings: Findings, results: Sequence[Results]) -> list[SystemScores]:
    return [system_scores(cell, findings.record.seeds) for cell in findings.record.self_cells]


def _tagging(findings: Findings, results: Sequence[Results]) -> Iterator[Tagging]:
    for treebank in findings.record.self_trained:
        for split, accuracy in treebank.tagging.items():
            yield Tagging(treebank.name, split, accuracy)
    for data in findings.record.transfers:
        if data.tagging is not None:
            yield Tagging(data.pair.treebank, "test", data.tagging, data.pair.train_on)


def mean_scores(findings: Findings, scheme: str, metric: str = "las") -> dict[str, float]:
    """Return each parser's macro-average, over the treebanks on which all parsers have a score.

    If there is no such treebank, each parser is averaged over the treebanks that it has.
    """
    rows = [row for row in findings[SCORES] if row.scheme == scheme and row.las is not None]
    by_parser = grouped(rows, lambda row: row.parser)
    by_treebank = grouped(rows, lambda row: row.treebank)
    shared = {name for name, scored in by_treebank.items() if len(scored) == len(by_parser)}
    means = {}
    for parser, parser_rows in by_parser.items():
        comparable = [row for row in parser_rows if row.treebank in shared or not shared]
        means[parser] = findings.average({row.treebank: getattr(row, metric) for row in comparable})
    return means


SCORES = Analysis("scores", _scores)
TAGGING = Analysis("tagging", _tagging, covers_transfer=True)
