"""`--design`: choosing on dev the steps under which a parser gives the best UD trees, and testing them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from posixpath import dirname

from ..measures.undoing import Undone, UndoSteps
from ..prepare.converter import Converter
from ..store.record import Choice, DesignedCell
from ..store.shared_work import Warn
from ..study.design import DESIGNED
from .execution import Execution
from .plan import CellPlan, JobName, Task
from .recording import record_cell

Chosen = list[tuple[CellPlan, Choice]]
"""For each fold."""


@dataclass(frozen=True)
class Designing:
    execution: Execution
    converter: Converter
    warn: Warn

    def cells(self, plans: Sequence[CellPlan]) -> list[DesignedCell]:
        """Call it once the searches are over. There is none where no candidate was trained in some fold."""
        designs = self._choose(
            [plan for plan in plans if plan.system.scheme in self.execution.study.candidates]
        )
        chosen = [replace(plan, samples=[]) for plan, _ in chain(*designs)]
        follow_ups = self.execution.follow_up(chosen)
        parses = [
            (plan, task) for plan, jobs in zip(chosen, follow_ups, strict=True) if jobs for task in jobs.tasks
        ]
        converted = {label: each.output for label, each in self._undo(parses, "test").items()}
        cells, left = [], iter(follow_ups)
        for design in designs:
            folds, choices = zip(*design, strict=True)
            cell = record_cell(self.execution, folds, [next(left) for _ in folds], converted=converted)
            cells.append(DesignedCell(**dict(cell) | {"scheme": DESIGNED, "choices": choices}))
        return cells

    def _choose(self, plans: Sequence[CellPlan]) -> list[Chosen]:
        """For each treebank and parser. Nothing here reads a fold's test."""
        execution, order = self.execution, self.execution.study.candidates
        parses = [(plan, plan.dev_parse(*won)) for plan in plans if (won := execution.winning_model(plan))]
        execution.perform([task for _, task in parses])
        scores = {label: each.las for label, each in self._undo(parses, "dev").items()}
        rivals: dict[tuple[str, str], dict[int, list[tuple[CellPlan, Task, float]]]] = {}
        for plan, task in sorted(parses, key=lambda parse: order.index(parse[0].system.scheme)):
            if (las := scores.get(task.label)) is not None:
                folds = rivals.setdefault((plan.treebank.name, plan.system.parser), {})
                folds.setdefault(plan.number, []).append((plan, task, las))
        return [
            [_best(folds[number]) for number in sorted(folds)]
            for folds in rivals.values()
            if len(folds) == (execution.study.folds or 1)
        ]

    def _undo(self, parses: Sequence[tuple[CellPlan, Task]], split: str) -> dict[JobName, Undone]:
        study, work = self.execution.study, {}
        for plan, task in parses:
            ud, converter = (
                plan.treebank.gold["ud"][plan.number],
                self.converter.under(plan.treebank.sud_rules),
            )
            if parse := self.execution.output(task):
                steps = study.scheme(plan.system.scheme).steps
                work[task.label] = UndoSteps(
                    parse, steps, getattr(ud, split), ud.train, converter, study.policy, split == "test"
                )
        made = self.execution.obtain(list(work.values()), f"Converting the parses of {split} back to UD")
        for label, each in zip(work, made, strict=True):
            if each.failure:
                self.warn(f"{label} is left out of the design: {each.failure}")
        return dict(zip(work, made, strict=True))


def _best(rivals: Sequence[tuple[CellPlan, Task, float]]) -> tuple[CellPlan, Choice]:
    plan, task, _ = max(rivals, key=lambda rival: rival[2])
    assert task.job.model
    dev = {rival.system.scheme: las for rival, _, las in rivals}
    return plan, Choice(scheme=plan.system.scheme, model=dirname(task.job.model.path), dev=dev)
