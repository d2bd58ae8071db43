"""Which scheme a model parses in, so that its output can be converted.

It lies in a file beside the manifest, since that is in the keys of jobs, and those know no scheme.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ...data.errors import InputError
from ...data.scheme import Scheme
from ...data.sentence import Sentence
from ...data.transforms.draft import Rules
from ..prepare.converter import Converter, steps_from_ud
from ..store.cached_task import Warn
from ..store.files import DamagedFile, read_checksummed, write_checksummed
from ..store.folder import RunFolder
from ..store.jobs import MODEL
from ..store.record import Stored, StoredFile, TreebankData
from ..study.settings import StepSettings, Study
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


def note_schemes(
    execution: Execution, study: Study, treebanks: Sequence[TreebankData], plans: Sequence[CellPlan]
) -> None:
    """Write each winner's scheme beside its model. Where schemes share a model, the first stands for them."""
    by_name = {treebank.name: treebank for treebank in treebanks}
    searches = [search for plan in plans for search in plan.searches]
    winners = {
        winner.job.folder: search for search in reversed(searches) if (winner := execution.winner(search))
    }
    for folder, search in winners.items():
        treebank = by_name[search.request.test_set]
        scheme, ud = study.scheme(search.data.scheme), treebank.gold.get("ud")
        own = {
            name: step.model_dump(mode="json") for name, step in study.step.items() if name in scheme.steps
        }
        train = ud[search.fold].train if ud else None
        noted = ModelScheme(scheme=scheme, rules=treebank.sud_rules, own_steps=own, ud_train=train)
        write_checksummed(execution.run.root / folder / MODEL / SCHEME, noted)


@dataclass(frozen=True)
class ParseConversion:
    """The conversion of a model's output to another scheme. Only `convert` runs or loads a step."""

    model: Path
    noted: ModelScheme
    own_steps: dict[str, StepSettings]
    start: Scheme
    end: Scheme

    @classmethod
    def read(cls, model: Path, to: str, from_: str | None) -> Self:
        """Read the scheme and the steps that are stored with the model. `from_` overrides the scheme."""
        if (model / SCHEME).exists():
            noted = read_checksummed(model / SCHEME, ModelScheme)
        elif from_:
            noted = ModelScheme(scheme=Scheme.parse(from_))
        else:
            remedy = "Name it with --from, or run its study again, which trains nothing."
            raise InputError("the model does not say which scheme it was trained on", remedy, path=model)
        own_steps = {name: StepSettings(**settings) for name, settings in noted.own_steps.items()}
        start = Scheme.parse(from_, own_steps) if from_ else noted.scheme
        return cls(model, noted, own_steps, start, Scheme.parse(to, own_steps))

    def commands(self) -> Iterator[tuple[str, list[str], Path]]:
        """Yield the step's name, the command and the folder of each stored command that `convert` runs."""
        if self.start == self.end:
            return
        for name, step in self.own_steps.items():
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
            train = _ud_train(self.model, self.noted)
            if not train:
                warn(
                    "UD's labels are guessed by rule alone, "
                    "as no UD training trees lie in the model's run folder"
                )
        converter = Converter.with_steps(self.own_steps, [self.start, self.end]).under(self.noted.rules)
        return converter.between(self.start, self.end, parses, train, warn)


def _ud_train(model: Path, noted: ModelScheme) -> Sequence[Sentence]:
    try:
        return RunFolder(model.parent.parent.parent).sentences(noted.ud_train) if noted.ud_train else ()
    except DamagedFile:
        return ()
