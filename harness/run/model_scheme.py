"""Which scheme a model parses in, so that its output can be converted.

It lies in a file beside the manifest, since that is in the keys of jobs, and those know no scheme.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...data.errors import InputError
from ...data.scheme import Scheme
from ...data.sentence import Sentence
from ...data.transforms.draft import Rules
from ..prepare.converter import Converter, steps_from_ud
from ..store.files import DamagedFile, read_sealed, write_sealed
from ..store.folder import RunFolder
from ..store.jobs import MODEL
from ..store.record import Stored, StoredFile
from ..store.shared_work import Warn
from ..study.settings import StepSettings
from .execution import Execution
from .plan import CellPlan

SCHEME = "scheme.json"


class ModelScheme(Stored):
    scheme: Scheme
    rules: Rules = Rules("2.6")  # Files that lack this field were made under 2.6.
    own_steps: dict[str, Any] = {}  # noqa: RUF012
    """As in the study file."""
    ud_train: StoredFile | None = None
    """In the run folder. Its counts help to get UD's labels back."""


def note_schemes(execution: Execution, plans: Sequence[CellPlan]) -> None:
    """For each winner. Schemes that share a model have the same trees, and the first stands for them."""
    study = execution.study
    winners = {winner.job.folder: plan for plan in reversed(plans) if (winner := execution.winner(plan))}
    for folder, plan in winners.items():
        scheme, ud = study.scheme(plan.system.scheme), plan.treebank.gold.get("ud")
        own = {
            name: step.model_dump(mode="json") for name, step in study.step.items() if name in scheme.steps
        }
        train = ud[plan.number].train if ud else None
        noted = ModelScheme(scheme=scheme, rules=plan.treebank.sud_rules, own_steps=own, ud_train=train)
        write_sealed(execution.run.root / folder / MODEL / SCHEME, noted)


def converted_parse(
    model: Path, parses: Sequence[Sentence], to: str, from_: str | None, warn: Warn
) -> Sequence[Sentence]:
    if (model / SCHEME).exists():
        noted = read_sealed(model / SCHEME, ModelScheme)
    elif from_:
        noted = ModelScheme(scheme=Scheme.parse(from_))
    else:
        remedy = "Name it with --from, or run its study again, which trains nothing."
        raise InputError("the model does not say which scheme it was trained on", remedy, path=model)
    own = {name: StepSettings(**settings) for name, settings in noted.own_steps.items()}
    start, end = Scheme.parse(from_, own) if from_ else noted.scheme, Scheme.parse(to, own)
    train: Sequence[Sentence] = ()
    if (
        {"labels", "plain"} & set(steps_from_ud(start) or ())
        and start != end
        and not (train := _ud_train(model, noted))
    ):
        warn("UD's labels are guessed by rule alone, as no UD training trees lie in the model's run folder")
    return Converter.with_steps(own, [start, end]).under(noted.rules).between(start, end, parses, train)


def _ud_train(model: Path, noted: ModelScheme) -> Sequence[Sentence]:
    try:
        return RunFolder(model.parent.parent.parent).sentences(noted.ud_train) if noted.ud_train else ()
    except DamagedFile:
        return ()
