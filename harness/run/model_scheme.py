"""Recording which scheme a model parses in, so that `parse` can convert its output to another scheme.

A scheme is an annotation scheme, such as UD or SUD: a base scheme plus any steps (tree transformations). A
user-defined step may run external commands. Back-conversion turns trees back into UD.

The scheme is stored in scheme.json, and not in the model's manifest (model.json), because the manifest's
checksum is part of the keys under which results are cached, and those must not depend on a scheme's name.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ...data.errors import InputError
from ...data.scheme import Scheme
from ...data.sentence import Sentence
from ...data.transforms.mutable_tree import Rules
from ..prepare.converter import Converter, steps_from_ud
from ..prepare.pairs import PreparedPair
from ..store.cached_task import Warn
from ..store.files import DamagedFile, read_checksummed, write_checksummed
from ..store.folder import RunFolder
from ..store.jobs import MODEL
from ..store.record import Stored, StoredFile
from ..study.nested_tables import StepSettings
from ..study.settings import Study
from .execution import Execution
from .plan import CellPlan

SCHEME = "scheme.json"


class ModelScheme(Stored):
    """The content of a model's scheme.json."""

    scheme: Scheme
    rules: Rules = Rules("2.6")  # Files that lack this field were made under 2.6.
    own_steps: dict[str, Any] = {}  # noqa: RUF012
    """The user-defined steps in the scheme, each as its table in the study file."""
    ud_train: StoredFile | None = None
    """The UD training trees in the run folder, whose label statistics guide the back-conversion."""


def note_schemes(
    execution: Execution, study: Study, pairs: Sequence[PreparedPair], plans: Sequence[CellPlan]
) -> None:
    """Write scheme.json into the folder of the best model of each hyperparameter search.

    If several schemes share one model, as when their trees are identical, the first of them is written.
    """
    by_name = {(data.pair.system_source, data.pair.treebank): data for data in pairs}
    searches = [search for plan in plans for search in plan.searches]
    winners = {}
    for search in reversed(searches):
        if winner := execution.winner(search):
            winners[winner.job.folder] = search
    for folder, search in winners.items():
        data = by_name[search.request.system.train_on, search.request.test_set]
        scheme = study.scheme(search.data.scheme)
        ud = data.gold.get("ud")
        user_steps = {
            name: step.model_dump(mode="json") for name, step in study.step.items() if name in scheme.steps
        }
        train = ud[search.fold].train if ud else None
        model_scheme = ModelScheme(
            scheme=scheme, rules=data.largest.data.sud_rules, own_steps=user_steps, ud_train=train
        )
        write_checksummed(execution.run.root / folder / MODEL / SCHEME, model_scheme)


@dataclass(frozen=True)
class ParseConversion:
    """The conversion of a model's output from the scheme `start` to the scheme `end`.

    Only `convert` loads or runs a step, so the conversion can be inspected before the model is trusted.
    """

    model: Path
    stored: ModelScheme
    user_steps: dict[str, StepSettings]
    start: Scheme
    end: Scheme

    @classmethod
    def read(cls, model: Path, to: str, from_: str | None) -> Self:
        """Return the conversion from the scheme stored in the folder `model` to the scheme named `to`.

        `from_` names a scheme to convert from instead. Raise an error if it is None and no scheme is stored.
        """
        if (model / SCHEME).exists():
            stored = read_checksummed(model / SCHEME, ModelScheme)
        elif from_:
            stored = ModelScheme(scheme=Scheme.parse(from_))
        else:
            hint = "Name it with --from, or run its study again, which trains nothing."
            raise InputError("the model does not say which scheme it was trained on", hint, path=model)
        user_steps = {name: StepSettings(**settings) for name, settings in stored.own_steps.items()}
        start = Scheme.parse(from_, user_steps) if from_ else stored.scheme
        return cls(model, stored, user_steps, start, Scheme.parse(to, user_steps))

    def commands(self) -> Iterator[tuple[str, list[str], Path]]:
        """Yield the step's name, the command and the folder of each stored command that `convert` runs."""
        if self.start == self.end:
            return
        for name, step in self.user_steps.items():
            if step.back and name in (steps_from_ud(self.start) or ()):
                yield name, step.back, step.folder
            if step.command and name in (steps_from_ud(self.end) or ()):
                yield name, step.command, step.folder

    def convert(self, parses: Sequence[Sentence], warn: Warn) -> Sequence[Sentence]:
        """Return the parses in the scheme `end`. With no parses, only check that a conversion exists."""
        if self.start == self.end:
            return parses
        train: Sequence[Sentence] = ()
        if parses and {"labels", "plain"} & set(steps_from_ud(self.start) or ()):
            train = _ud_train(self.model, self.stored)
            if not train:
                warn(
                    "UD's labels are guessed by rule alone, "
                    "as no UD training trees lie in the model's run folder"
                )
        converter = Converter.with_steps(self.user_steps, [self.start, self.end]).under(self.stored.rules)
        return converter.between(self.start, self.end, parses, train, warn)


def _ud_train(model: Path, stored: ModelScheme) -> Sequence[Sentence]:
    """Return the model's UD training trees, or nothing if they are not in a run folder above the model."""
    try:
        return RunFolder(model.parent.parent.parent).sentences(stored.ud_train) if stored.ud_train else ()
    except DamagedFile:
        return ()
