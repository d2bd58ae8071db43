"""A job is one child process's work. Its key is the hash of everything that can change its result."""

from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field

from ...data.prepare import Punct
from ...eval.labels import LabelPolicy
from ...parsers.neural.adapter import EncoderOptions
from ...parsers.registry import is_plug_in
from .files import DamagedFile, content_key, read_checksummed
from .folder import RunFolder
from .record import Output, Scores, Stored, StoredFile

# Raise this when the harness itself changes what a job gives, so that stored results are not reused.
REVISION = 1

RESULT = "result.json"
LOG = "log.txt"
MODEL = "model"
PREDICTIONS = "predictions.conllu"
WINNER = "winner"
"""An empty file in a trial that has won a search. Its model is kept for good, as a user may have its path."""


def _key_fields(stored: Stored, first: set[str], apart: set[str]) -> dict[str, Any]:
    """The fields of the first release, and any later one unless it has its default.

    So a new field retrains nothing that users have stored, and cannot be forgotten. Never add to `first`.
    """
    later = stored.model_dump(mode="json", exclude=first | apart, exclude_defaults=True)
    return stored.model_dump(mode="json", include=first) | later


class StoredEncoding(Stored):
    index: StoredFile
    vectors: StoredFile

    def folder(self, run: RunFolder) -> Path:
        """Where both files are, once their checksums have been verified."""
        run.path(self.index)
        return run.path(self.vectors).parent


class TrainingConfig(Stored):
    """How a model is trained, apart from its data."""

    parser: str
    setup: dict[str, Any]
    """The rest of the parser's table in the study file, such as its commands or its jar."""
    version: str
    options: dict[str, Any]
    seed: int
    inputs: list[str]
    policy: LabelPolicy
    punct: Punct
    vectors: StoredFile | None
    device: str = "cpu"
    """The kind of device that the parser computes on, since each kind rounds in its own way."""
    odd_labels: bool = False
    """The data has labels such as @SUBJ or comp:obj/m, which the first release scored wrongly."""
    tagger: dict[str, StoredFile] = Field(default_factory=dict)
    """The files of the tagger that gave the data its UPOS. A model keeps them, to tag new text alike."""
    encoding: StoredEncoding | None = None

    def key_fields(self) -> dict[str, Any]:
        first = {"parser", "version", "options", "seed", "inputs", "punct", "vectors"}
        fields = _key_fields(self, first, apart={"setup", "policy"})
        fields["policy"] = {"name": self.policy.name, "keep": self.policy.keep}
        # Our adapters' versions cover their setup, so moving a jar retrains nothing. A plug-in's may not.
        if self.setup and is_plug_in(self.parser, self.setup):
            fields["setup"] = self.setup
        # The vectors stand for the options that made them, so moving an encoder retrains nothing either.
        if self.encoding:
            fields["options"] = {
                k: v for k, v in self.options.items() if k not in EncoderOptions.model_fields
            }
        return fields


class Job(Stored):
    """A search trial has no `test`. A winner's test has `test` and `model`, and trains nothing.

    With `test` alone, the winner's options are retrained and tested, and the model is thrown away.
    """

    recipe: TrainingConfig
    train: StoredFile
    dev: StoredFile
    test: StoredFile | None = None
    model: StoredFile | None = None
    """The model's manifest."""

    @cached_property
    def key(self) -> str:
        fields = _key_fields(self, {"train", "dev", "test", "model"}, apart={"recipe"})
        return content_key([REVISION, fields | {"recipe": self.recipe.key_fields()}])

    @property
    def folder(self) -> str:
        return f"{'tests' if self.model else 'trials'}/{self.key}"

    @property
    def keeps_model(self) -> bool:
        return self.test is None


class Result(Stored):
    job: Job
    dev: Scores | None
    output: Output | None
    model: StoredFile | None
    """The manifest of the model it made, which may have been removed since."""
    cpu_seconds: float = 0


class JobError(Stored):
    """Why a job failed. Failures are never reused: the next run tries again."""

    reason: str
    log_tail: str


def failure_folder(run: RunFolder, key: str) -> Path:
    return run.root / "failures" / key


def stored_result(run: RunFolder, job: Job) -> Result | None:
    """The job's result, if it has finished. Raises `DamagedFile`."""
    return read_result(run, job.folder)


def read_result(run: RunFolder, place: str) -> Result | None:
    if not (folder := run.root / place).exists():
        return None
    result = read_checksummed(folder / RESULT, Result)
    if result.job.key != folder.name:
        raise DamagedFile("the stored file belongs to another trial", path=folder / RESULT)
    if result.output:
        run.path(result.output.predictions)
    return result
