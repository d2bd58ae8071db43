"""What compares nothing: each system's scores, the sizes of the data, and the tagger's accuracy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean, stdev

from ...data.treebanks import SPLITS
from ...eval.scores import METRICS
from ..render.grid import Column, Marked
from ..render.table import Table
from ..store.record import Scores
from .base import NO_RESULT, PARSER, SCHEME, TREEBANK, Analysis, Scope, grouped
from .contrasts import shortfall
from .results import Results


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


def _scores(found: Scope, results: Sequence[Results]) -> Iterator[SystemScores]:
    def means(scores: list[Scores]) -> list[float | None]:
        return [fmean(getattr(each, metric) for each in scores) if scores else None for metric in METRICS]

    for cell in found.record.cells:
        tests = [output.scores for output in cell.outputs]
        dev = means([trial.dev for trial in cell.fold_winners])
        spread = [stdev(getattr(each, m) for each in tests) if len(tests) > 1 else None for m in METRICS]
        counts = len(cell.trials), cell.budget, len(tests)
        caveat = shortfall(found.record.seeds, [cell]) if tests else NO_RESULT
        yield SystemScores(
            cell.treebank, cell.scheme, cell.parser, *counts, *dev, *means(tests), *spread, caveat=caveat
        )


def mean_scores(found: Scope, scheme: str, metric: str = "las") -> dict[str, float]:
    """By parser, over the treebanks on which every parser with a result has one."""
    rows = [row for row in found[SCORES] if row.scheme == scheme and row.las is not None]
    by_parser = grouped(rows, lambda row: row.parser)
    shared = {
        name for name, same in grouped(rows, lambda row: row.treebank).items() if len(same) == len(by_parser)
    }
    return {
        parser: found.average(
            {row.treebank: getattr(row, metric) for row in same if row.treebank in shared or not shared}
        )
        for parser, same in by_parser.items()
    }


def _score_tables(found: Scope) -> Iterator[Table]:
    seeds = found.record.seeds
    trials = Column("trials", "Trials", "d", read=lambda row: Marked(row.trials, note=row.caveat))
    columns = [TREEBANK, SCHEME, PARSER, trials, Column("budget"), Column("seeds")]
    columns += [Column(f"dev_{metric}", metric.upper(), ".2f", "Dev") for metric in METRICS]
    columns += [Column(metric, metric.upper(), ".2f", "Test") for metric in METRICS]
    columns += [Column(f"{m}_sd", m.upper() if seeds > 1 else None, ".2f", "SD of seeds") for m in METRICS]
    dev = "trial that won the search" if found.record.searched else "one trial"
    test = f"the mean of {seeds} retrainings of it under fresh seeds" if seeds > 1 else "the same model"
    title, notes = "Scores of each parser on each scheme", [f"Dev: the {dev}. Test: {test}."]
    yield found.table("scores", title, columns, found[SCORES], notes, keys=3)


def _data_tables(found: Scope) -> Iterator[Table]:
    record, sizes = found.record, list(product(SPLITS, ("sentences", "words")))
    columns = [TREEBANK, Column("group", "Group" if any(each.group for each in record.treebanks) else None)]
    columns += [Column(f"{split}_{unit}", unit.title(), ",", split.title()) for split, unit in sizes]
    rows = [
        {"treebank": treebank.name, "group": treebank.group or ""}
        | {f"{split}_{unit}": getattr(treebank.sizes[split], unit) for split, unit in sizes}
        for treebank in record.treebanks
    ]
    note = f"Train and dev are means over {record.folds} folds, which together test every sentence."
    title = "Sizes of the treebanks, as prepared"
    yield found.table("treebanks", title, columns, rows, [note] if record.cross_validated else [])
    if found[TAGGING]:
        columns = [TREEBANK, Column("split", "Split"), Column("accuracy", "Accuracy", ".2f")]
        note = (
            "Over the words that parsers get. Each training sentence is tagged by a tagger that never saw it."
        )
        yield found.table(
            "tagging", "Accuracy of the predicted UPOS", columns, found[TAGGING], [note], keys=2
        )


SCORES = Analysis("scores", _scores, "scores", _score_tables, always=True, in_json=False)
TAGGING = Analysis(
    "tagging",
    lambda found, _: (Tagging(t.name, *split) for t in found.record.treebanks for split in t.tagging.items()),
    "method",
    _data_tables,
    always=True,
)
ANALYSES = [SCORES, TAGGING]
