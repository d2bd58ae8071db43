"""Turning the outcomes of jobs into the cells, parser descriptions and failures of a study's record.

The record is the study's stored results. A cell is the results of one system (a parser and an annotation
scheme) on one test set. A job trains a parser, parses a test set, or both. A search trains one parser, in one
scheme and fold, with several hyperparameter settings (its trials), and its winner is the trial that scores
best on dev. An output is one model's parse of the test set.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...eval.scores import Evaluation
from ...parsers.neural.adapter import EncoderOptions
from ..prepare.encodings import EncoderLayer
from ..prepare.splits import mean_size
from ..store.files import content_key
from ..store.folder import RunFolder
from ..store.record import Cell, Choice, CurvePoint, Failure, Output, ParserInfo, Scores, Trial
from ..study.search import ParserSearch
from .attempt import Outcome
from .execution import Execution
from .plan import FollowUpJobs, Search, Task
from .status import describe_failure


def describe_parser(
    search: ParserSearch, version: str, vectors: bool, encoder: EncoderLayer | None
) -> ParserInfo:
    inputs = search.inputs + (["vectors"] if vectors and search.uses_vectors else [])
    note = f"{search.parser.note} The encoder is {encoder}." if encoder else search.parser.note
    if issubclass(search.parser.schema, EncoderOptions) and "form" not in inputs:
        note = "It was given no word forms, and so used no pretrained encoder."
    return ParserInfo(
        name=search.name, family=search.parser.family, version=version, inputs=inputs, note=note
    )


class FoldResult(NamedTuple):
    """The search that was selected in one fold of a cell, with its test jobs and their outputs."""

    search: Search
    choice: Choice | None
    jobs: FollowUpJobs | None
    """The jobs that followed from the best trial. None if every trial failed."""
    outputs: Mapping[str, Output | None]
    """Each job's parse by the job's key, or None for a job that failed.

    If the system is scored in another scheme than it was trained in, the parse is already converted.
    """


def record_cell(execution: Execution, folds: Sequence[FoldResult]) -> Cell:
    """Combine the results of a system's folds into one `Cell`."""
    searches = [fold.search for fold in folds]
    request = searches[0].request
    jobs = [fold.jobs for fold in folds if fold.jobs]

    def joined_outputs(tasks_by_fold: Sequence[Sequence[Task]]) -> list[Output]:
        """Return an output, joined over the folds, for each seed under which every fold succeeded."""
        if len(jobs) < len(folds):
            return []
        joined = []
        for seed_tasks in zip(*tasks_by_fold, strict=True):
            outputs = [fold.outputs[task.key] for fold, task in zip(folds, seed_tasks, strict=True)]
            succeeded = list(filter(None, outputs))
            if len(succeeded) == len(folds):
                joined.append(_joined(execution.run, succeeded))
        return joined

    trials = {}
    for search in searches:
        for number, task in enumerate(search.trials, 1):
            if trial := _trial(task, execution.outcomes[task.key], number, search.fold + 1):
                trials[task.key] = trial
    winners = list(filter(None, map(execution.winner, searches)))
    test = joined_outputs([[fold.test] for fold in jobs])
    seeds = joined_outputs([fold.seeds for fold in jobs])
    curve = []
    if len(jobs) == len(folds):
        for point_by_fold in zip(*(fold.curve for fold in jobs), strict=True):
            subsets, tasks = zip(*point_by_fold, strict=True)
            size = mean_size([subset.size for subset in subsets])
            curve.append(
                CurvePoint(fraction=subsets[0].fraction, **dict(size), outputs=joined_outputs(tasks))
            )
    if curve:
        whole = seeds if request.trainer.fresh_seeds else test
        curve.append(CurvePoint(fraction=1, **dict(searches[0].data.training.size), outputs=whole))
    choices = [fold.choice for fold in folds if fold.choice]
    return Cell(
        treebank=request.test_set,
        system=request.system,
        budget=sum(len(search.trials) for search in searches),
        trials=list(trials.values()),
        winner=trials[winners[0].key] if winners else None,
        fold_winners=[trials[winner.key] for winner in winners],
        model=f"{winners[0].job.folder}/model" if winners else None,
        test=test[0] if test else None,
        seeds=seeds,
        curve=curve,
        choices=choices if len(choices) == len(folds) else [],
    )


def _trial(task: Task, outcome: Outcome, number: int, fold: int) -> Trial | None:
    """Return the record's entry for a trial, or None if the trial failed."""
    result = outcome.result
    if not result or not result.dev:
        return None
    return Trial(
        key=task.key,
        number=number,
        fold=fold,
        options=task.job.recipe.options,
        seed=task.job.recipe.seed,
        dev=result.dev,
        cpu_seconds=result.cpu_seconds,
        cached=outcome.cached,
    )


def _joined(run: RunFolder, folds: Sequence[Output]) -> Output:
    """Join the folds' outputs into one parse of the whole treebank."""
    if len(folds) == 1:
        return folds[0]
    marks = "".join(fold.marks for fold in folds)
    return Output(
        key=content_key([fold.key for fold in folds]),
        seed=folds[0].seed,
        scores=Scores.of(Evaluation.from_marks(marks, np.array([len(marks)]))),
        marks=marks,
        non_trees=sum(fold.non_trees for fold in folds),
        predictions=run.join([fold.predictions for fold in folds]),
    )


def failures(execution: Execution) -> list[Failure]:
    """Return the jobs that failed, grouped by cell in the order of the plan."""
    tasks = {(task.label, task.key): task for task in execution.planned}.values()
    failed = []
    for cell_tasks in _by_cell(tasks).values():
        for task in cell_tasks:
            if error := execution.outcomes[task.key].error:
                failed.append(describe_failure(execution.run, task.label, task.key, error))
    return failed


def _by_cell(tasks: Iterable[Task]) -> dict[tuple[str, str, str], list[Task]]:
    by_cell = defaultdict(list)
    for task in tasks:
        by_cell[task.label.treebank, task.label.scheme, task.label.parser].append(task)
    return by_cell
