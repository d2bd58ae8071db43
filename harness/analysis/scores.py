"""What compares nothing: each system's scores, the sizes of the data, and the tagger's accuracy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from ...eval.scores import METRICS
from ..store.record import Scores
from .base import grouped
from .contrasts import shortfall
from .findings import Analysis, Findings
from .results import Results

NO_RESULT = "No result: a job failed or was not run."


@dataclass(frozen=True)
class SystemScores:
    """One system on one treebank."""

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
    caveat: str


@dataclass(frozen=True)
class Tagging:
    treebank: str
    split: str
    accuracy: float
    """Over the words that are scored. For train it is that of the jackknifed tags."""


def _scores(findings: Findings, results: Sequence[Results]) -> Iterator[SystemScores]:
    def means(scores: list[Scores]) -> list[float | None]:
        return [fmean(getattr(each, metric) for each in scores) if scores else None for metric in METRICS]

    for cell in findings.record.cells:
        tests = [output.scores for output in cell.outputs]
        dev = means([trial.dev for trial in cell.fold_winners])
        spread = [stdev(getattr(each, m) for each in tests) if len(tests) > 1 else None for m in METRICS]
        counts = len(cell.trials), cell.budget, len(tests)
        caveat = shortfall(findings.record.seeds, [cell]) if tests else NO_RESULT
        yield SystemScores(
            cell.treebank, cell.scheme, cell.parser, *counts, *dev, *means(tests), *spread, caveat=caveat
        )


def mean_scores(findings: Findings, scheme: str, metric: str = "las") -> dict[str, float]:
    """By parser, over the treebanks on which every parser with a result has one."""
    rows = [row for row in findings[SCORES] if row.scheme == scheme and row.las is not None]
    by_parser = grouped(rows, lambda row: row.parser)
    shared = {
        name for name, same in grouped(rows, lambda row: row.treebank).items() if len(same) == len(by_parser)
    }
    return {
        parser: findings.average(
            {row.treebank: getattr(row, metric) for row in same if row.treebank in shared or not shared}
        )
        for parser, same in by_parser.items()
    }


SCORES = Analysis("scores", _scores)
TAGGING = Analysis(
    "tagging",
    lambda findings, _: (
        Tagging(t.name, *split) for t in findings.record.treebanks for split in t.tagging.items()
    ),
)
