"""Extracting the scores that the gate compares from a study's record and run folder.

The gate (`harness check`) fails if a score has dropped since an earlier run. A record is a study's results,
and the run folder holds its files. A cell is one parser's results in one annotation scheme of one treebank.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from statistics import fmean

import numpy as np

from ...data.sentence import Sentence
from ...eval.labels import LabelPolicy
from ...eval.scores import Evaluation, Scorer
from ...parsers.registry import is_plug_in
from ..store.files import content_key
from ..store.folder import RunFolder
from ..store.record import Cell, Failure, Record
from ..study.nested_tables import ParserSettings
from .baseline import CellName, CellScores, SeedScores


def failures_by_cell(record: Record) -> dict[CellName, Failure]:
    """Return a failed job for each cell that has one. A failed training counts for each of its test sets."""
    by_cell = {}
    for failure, pair in product(record.failed, record.treebank_pairs):
        if failure.treebank == pair.source_name and failure.tested_on in ("", pair.treebank):
            by_cell[CellName(pair.treebank, failure.scheme, failure.parser, pair.system_source)] = failure
    return by_cell


def cell_scores(record: Record, run: RunFolder) -> list[CellScores]:
    """Return the scores of each cell of the record in which no job failed."""
    failed = failures_by_cell(record)
    return [
        _score_cell(record, cell, run)
        for cell in record.cells
        if CellName(cell.treebank, cell.scheme, cell.parser, cell.system.train_on) not in failed
    ]


def _score_cell(record: Record, cell: Cell, run: RunFolder) -> CellScores:
    [parser] = (parser for parser in record.parsers if parser.name == cell.parser)
    data = record.data_of(cell.treebank, cell.system.train_on)
    folds = data.gold[cell.system.scheme]
    input_files = [file for fold in folds for _, file in fold] + [data.vectors]
    gold = [sentence for fold in folds for sentence in run.stream(fold.test)]
    by_seed = _score_seeds(cell, gold, record.policy, run)
    assert by_seed.las_full
    return CellScores(
        treebank=cell.treebank,
        scheme=cell.scheme,
        parser=cell.parser,
        train_on=cell.system.train_on,
        uas=fmean(by_seed.uas),
        las=fmean(by_seed.las),
        las_full=fmean(by_seed.las_full),
        data=content_key([file.sha256 for file in input_files if file]),
        parser_version=parser.version,
        options=_options_fingerprint(record, cell, parser.inputs),
        spread=by_seed,
    )


def _options_fingerprint(record: Record, cell: Cell, inputs: list[str]) -> str:
    """Return a checksum of the settings that produced a cell.

    They are the options and seed of each hyperparameter trial, the input columns, the number of seeds, which
    label subtypes are scored and, for a plug-in parser, its own settings.
    """
    search = [[trial.options, trial.seed] for trial in cell.trials]
    options = [search, inputs, record.seeds, record.policy.name, record.policy.keep]
    setup = record.study.parser.get(cell.parser, ParserSettings()).model_extra
    return content_key([*options, setup] if setup and is_plug_in(cell.parser, setup) else options)


def _score_seeds(cell: Cell, gold: Sequence[Sentence], policy: LabelPolicy, run: RunFolder) -> SeedScores:
    """Return the cell's test scores with each seed, and the mean points of LAS lost on each gold relation."""
    relations = [policy(label) for sentence in gold for label in sentence.deprels]
    lengths = np.array([len(sentence) for sentence in gold])
    score_full_labels = Scorer(gold, LabelPolicy("full"))
    lost_points: dict[str, float] = defaultdict(float)
    las_full = []
    for output in cell.outputs:
        evaluation = Evaluation.from_marks(output.marks, lengths, output.uneven_counts)
        # Stored predictions have their out-of-range heads replaced, so the marks must agree too.
        fully_correct = evaluation.labelled & score_full_labels(run.sentences(output.predictions)).labelled
        las_full.append(replace(evaluation, labelled=fully_correct).las)
        for relation, points in zip(relations, evaluation.lost_points("las").tolist(), strict=True):
            if points:
                lost_points[relation] += points / len(cell.outputs)
    return SeedScores(
        uas=[output.scores.uas for output in cell.outputs],
        las=[output.scores.las for output in cell.outputs],
        las_full=las_full,
        words=len(relations),
        errors={name: round(points, 3) for name, points in sorted(lost_points.items())},
    )
