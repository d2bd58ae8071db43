"""Computing each cell, the results of one system on one treebank, from its plan.

The stages are: search, select on dev, parse the test set, and convert the parses back where needed.

A system is a parser with an annotation scheme. A search trains one parser, in one scheme and fold, with
several hyperparameter settings (its trials), and its winner is the trial that scores best on dev. With
`--design`, a fold has a search in each of several candidate schemes. Their parses are converted back to UD,
and only the candidate with the best dev score is tested.
"""

from collections.abc import Sequence
from itertools import chain
from posixpath import dirname
from typing import Literal, NamedTuple

from ..measures.back_conversion import ConvertBack, ConvertedParse
from ..store.cached_task import Warn
from ..store.record import Cell, Choice
from .execution import Execution
from .plan import CellPlan, Search, Task
from .recording import FoldResult, record_cell

Parse = tuple[Search, Task]
"""A job that parses a dev or test set, with the search that it belongs to."""


class Selection(NamedTuple):
    """The search whose best model is tested in one fold."""

    search: Search
    choice: Choice | None = None
    """The selected scheme and each candidate's dev LAS. None unless candidate schemes were compared."""


def make_cells(execution: Execution, plans: Sequence[CellPlan], warn: Warn) -> list[Cell]:
    """Run the jobs whose results the run folder lacks, and return a cell for each plan."""
    searches = [search for plan in plans for search in plan.searches]
    execution.search(searches)
    dev_scores = _score_candidates(execution, [search for search in searches if search.is_candidate], warn)
    selections = []
    for plan in plans:
        selections.append([_select(execution, fold, dev_scores) for fold in plan.folds])

    selected = [selection.search for selection in chain(*selections)]
    follow_ups = dict(zip(selected, execution.follow_up(selected), strict=True))
    parses = [(search, task) for search, jobs in follow_ups.items() if jobs for task in jobs.tasks]
    outputs = {(search, task.key): execution.output(task) for search, task in parses}
    for key, converted in _convert_back(execution, parses, "test", warn).items():
        outputs[key] = converted.output

    def fold_result(selection: Selection) -> FoldResult:
        search = selection.search
        jobs = follow_ups[search]
        by_job = {task.key: outputs[search, task.key] for task in jobs.tasks} if jobs else {}
        return FoldResult(search, selection.choice, jobs, by_job)

    return [record_cell(execution, list(map(fold_result, folds))) for folds in selections]


def _score_candidates(execution: Execution, candidates: Sequence[Search], warn: Warn) -> dict[Search, float]:
    """Return the dev LAS of each candidate's best model after back-conversion. No test set is read."""
    winners = ((search, execution.winning_model(search)) for search in candidates)
    parses = [(search, search.dev_parse(*winner)) for search, winner in winners if winner]
    if not parses:
        return {}
    execution.perform([task for _, task in parses])
    converted = _convert_back(execution, parses, "dev", warn)
    return {search: result.las for (search, _), result in converted.items() if result.las is not None}


def _select(execution: Execution, fold: Sequence[Search], dev_scores: dict[Search, float]) -> Selection:
    """Select the fold's search with the best dev score, or the earlier of two that tie.

    If none has a score in `dev_scores`, as when there is only one, select the first.
    """
    scored = [search for search in fold if search in dev_scores]
    if not scored:
        return Selection(fold[0])
    best = max(scored, key=dev_scores.__getitem__)
    winner = execution.winning_model(best)
    assert winner
    dev = {search.data.scheme: dev_scores[search] for search in scored}
    return Selection(best, Choice(scheme=best.data.scheme, model=dirname(winner[1].path), dev=dev))


def _convert_back(
    execution: Execution, parses: Sequence[Parse], split: Literal["dev", "test"], warn: Warn
) -> dict[tuple[Search, str], ConvertedParse]:
    """Back-convert the parses of systems that train in another scheme than they are scored in.

    The results are keyed by search and job key.
    """
    conversions, labels = {}, []
    for search, task in parses:
        back = search.data.back
        parse = execution.output(task)
        if back and parse:
            gold = getattr(back.gold, split)
            policy = search.request.trainer.policy
            conversions[search, task.key] = ConvertBack(
                parse, back.steps, gold, back.gold.train, back.converter, policy, keeps_output=split == "test"
            )
            labels.append(task.label)
    if not conversions:
        return {}
    results = execution.get_or_compute(list(conversions.values()), f"Converting the parses of {split} back")
    for label, result in zip(labels, results, strict=True):
        if result.failure:
            warn(f"{label} is left out of the design: {result.failure}")
    return dict(zip(conversions, results, strict=True))
