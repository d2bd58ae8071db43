"""What the jobs gave, cell by cell, as the record holds it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...eval.scores import Evaluation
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
    return ParserInfo(
        name=search.name, family=search.parser.family, version=version, inputs=inputs, note=note
    )


class FoldResult(NamedTuple):
    """What one fold of a cell gave."""

    search: Search
    choice: Choice | None
    jobs: FollowUpJobs | None
    """None if every trial failed."""
    outputs: Mapping[str, Output | None]
    """By the key of each of `jobs`, in the scheme of the system's output."""


def record_cell(execution: Execution, folds: Sequence[FoldResult]) -> Cell:
    searches = [fold.search for fold in folds]
    request = searches[0].request
    jobs = [fold.jobs for fold in folds if fold.jobs]

    def joined_outputs(tasks_by_fold: Sequence[Sequence[Task]]) -> list[Output]:
        """Return an output for each seed under which every fold succeeded."""
        if len(jobs) < len(folds):
            return []
        by_fold = (
            [fold.outputs[task.key] for task in tasks]
            for fold, tasks in zip(folds, tasks_by_fold, strict=True)
        )
        by_seed = (list(filter(None, outputs)) for outputs in zip(*by_fold, strict=True))
        return [_joined(execution.run, outputs) for outputs in by_seed if len(outputs) == len(folds)]

    trials = {
        task.key: trial
        for search in searches
        for number, task in enumerate(search.trials, 1)
        if (trial := _trial(task, execution.outcomes[task.key], number, search.fold + 1))
    }
    winners = list(filter(None, map(execution.winner, searches)))
    test = joined_outputs([[fold.test] for fold in jobs])
    seeds = joined_outputs([fold.seeds for fold in jobs])
    curve = []
    for point_by_fold in zip(*(fold.curve for fold in jobs), strict=True) if len(jobs) == len(folds) else ():
        samples, tasks = zip(*point_by_fold, strict=True)
        size = mean_size([sample.size for sample in samples])
        curve.append(CurvePoint(fraction=samples[0].fraction, **dict(size), outputs=joined_outputs(tasks)))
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
    if not (result := outcome.result) or not result.dev:
        return None
    drawn = {"number": number, "fold": fold, "options": task.job.recipe.options, "seed": task.job.recipe.seed}
    return Trial(key=task.key, **drawn, dev=result.dev, cpu_seconds=result.cpu_seconds, cached=outcome.cached)


def _joined(run: RunFolder, folds: Sequence[Output]) -> Output:
    """The folds' outputs as one parse of the whole treebank."""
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
    """Cell by cell."""
    tasks = {task.label: task for task in execution.planned}.values()
    cells = list(dict.fromkeys(map(_cell_name, tasks)))
    failed = [(task, fault) for task in tasks if (fault := execution.outcomes[task.key].fault)]
    failed.sort(key=lambda pair: cells.index(_cell_name(pair[0])))
    return [describe_failure(execution.run, task.label, task.key, fault) for task, fault in failed]


def _cell_name(task: Task) -> tuple[str, str, str]:
    return task.label.treebank, task.label.scheme, task.label.parser
