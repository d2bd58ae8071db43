"""Making planned cells: search, select on dev, parse the test set, and convert the parses back."""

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


class Selection(NamedTuple):
    """The search of one fold that goes on to the test set."""

    search: Search
    choice: Choice | None = None
    """Why, if it competed with searches in other schemes."""


def make_cells(execution: Execution, plans: Sequence[CellPlan], warn: Warn) -> list[Cell]:
    """Do the jobs that the run folder lacks, and return a cell for each plan."""
    searches = [search for plan in plans for search in plan.searches]
    execution.search(searches)
    dev_scores = _score_candidates(execution, [search for search in searches if search.is_candidate], warn)
    selections = [[_select(execution, fold, dev_scores) for fold in plan.folds] for plan in plans]

    selected = [selection.search for selection in chain(*selections)]
    follow_ups = dict(zip(selected, execution.follow_up(selected), strict=True))
    parses = [(search, task) for search, jobs in follow_ups.items() if jobs for task in jobs.tasks]
    outputs = {(search, task.key): execution.output(task) for search, task in parses}
    outputs |= {key: undone.output for key, undone in _convert_back(execution, parses, "test", warn).items()}

    def fold_result(selection: Selection) -> FoldResult:
        search, jobs = selection.search, follow_ups[selection.search]
        by_job = {task.key: outputs[search, task.key] for task in jobs.tasks} if jobs else {}
        return FoldResult(search, selection.choice, jobs, by_job)

    return [record_cell(execution, list(map(fold_result, folds))) for folds in selections]


def _score_candidates(execution: Execution, candidates: Sequence[Search], warn: Warn) -> dict[Search, float]:
    """Return the dev LAS of each candidate's best model, converted back. Nothing here reads a test set."""
    winners = ((search, execution.winning_model(search)) for search in candidates)
    parses = [(search, search.dev_parse(*winner)) for search, winner in winners if winner]
    if not parses:
        return {}
    execution.perform([task for _, task in parses])
    converted = _convert_back(execution, parses, "dev", warn)
    return {search: undone.las for (search, _), undone in converted.items() if undone.las is not None}


def _select(execution: Execution, fold: Sequence[Search], dev_scores: dict[Search, float]) -> Selection:
    """Return the fold's best candidate, or the earlier of two that tie, or else its only search."""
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
    """Convert the parses of systems that train in another scheme. Each is keyed by its search and job."""
    work, labels = {}, []
    for search, task in parses:
        back, parse = search.data.back, execution.output(task)
        if back and parse:
            gold, policy = getattr(back.gold, split), search.request.trainer.policy
            work[search, task.key] = ConvertBack(
                parse, back.steps, gold, back.gold.train, back.converter, policy, keeps_output=split == "test"
            )
            labels.append(task.label)
    results = (
        execution.get_or_compute(list(work.values()), f"Converting the parses of {split} back")
        if work
        else []
    )
    for label, undone in zip(labels, results, strict=True):
        if undone.failure:
            warn(f"{label} is left out of the design: {undone.failure}")
    return dict(zip(work, results, strict=True))
