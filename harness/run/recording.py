"""What the jobs gave, cell by cell, as the record holds it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

import numpy as np

from ...eval.scores import Evaluation
from ..prepare.encodings import EncoderLayer
from ..prepare.splits import mean_size
from ..store.files import content_key
from ..store.folder import RunFolder
from ..store.record import Cell, CurvePoint, Failure, Output, ParserInfo, Scores, Trial
from ..study.search import ParserSearch
from .attempt import Outcome
from .execution import Execution
from .plan import CellPlan, FollowUpJobs, JobName, Task
from .status import describe_failure


def describe_parser(
    search: ParserSearch, version: str, vectors: bool, encoder: EncoderLayer | None
) -> ParserInfo:
    inputs = search.inputs + (["vectors"] if vectors and search.uses_vectors else [])
    note = f"{search.parser.note} The encoder is {encoder}." if encoder else search.parser.note
    return ParserInfo(
        name=search.name, family=search.parser.family, version=version, inputs=inputs, note=note
    )


def record_cells(
    execution: Execution, plans: Sequence[CellPlan], follow_ups: Sequence[FollowUpJobs | None]
) -> list[Cell]:
    """A cell's folds are planned one after another."""
    runs = groupby(zip(plans, follow_ups, strict=True), lambda pair: (pair[0].treebank.name, pair[0].system))
    return [record_cell(execution, *zip(*folds, strict=True)) for _, folds in runs]


def record_cell(
    execution: Execution,
    plans: Sequence[CellPlan],
    follow_ups: Sequence[FollowUpJobs | None],
    *,
    converted: Mapping[JobName, Output | None] | None = None,
) -> Cell:
    """`converted` has, by the name of a job, what is to stand for its output."""
    done = [follow_up for follow_up in follow_ups if follow_up] if all(follow_ups) else []

    def output_of(task: Task) -> Output | None:
        return (converted or {}).get(task.label, execution.output(task))

    def outputs(by_fold: Iterable[Sequence[Task]]) -> list[Output]:
        """One for each seed under which every fold succeeded."""
        parts = (list(filter(None, map(output_of, tasks))) for tasks in zip(*by_fold, strict=True))
        return [_joined(execution.run, each) for each in parts if len(each) == len(plans)]

    trials = {
        task.key: trial
        for fold, plan in enumerate(plans, 1)
        for number, task in enumerate(plan.trials, 1)
        if (trial := _trial(task, execution.outcomes[task.key], number, fold))
    }
    winners = [winner for plan in plans if (winner := execution.winner(plan))]
    test = outputs([follow_up.test] for follow_up in done)
    seeds = outputs(follow_up.seeds for follow_up in done)
    points = []
    for point_by_fold in zip(*(follow_up.curve for follow_up in done), strict=True):
        samples, tasks = zip(*point_by_fold, strict=True)
        points.append((samples[0].fraction, mean_size([sample.size for sample in samples]), outputs(tasks)))
    if points:
        points.append((1, plans[0].treebank.sizes["train"], seeds if plans[0].seeds else test))
    return Cell(
        treebank=plans[0].treebank.name,
        **plans[0].system._asdict(),
        budget=sum(len(plan.trials) for plan in plans),
        trials=list(trials.values()),
        winner=trials[winners[0].key] if winners else None,
        fold_winners=[trials[winner.key] for winner in winners],
        model=f"{winners[0].job.folder}/model" if winners else None,
        test=test[0] if test else None,
        seeds=seeds,
        curve=[
            CurvePoint(fraction=fraction, **dict(size), outputs=found) for fraction, size, found in points
        ],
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
