"""Jobs and their stored results. A job trains a parser, parses a test set, or both, in a child process.

A job's key is the hash of everything that can change its result.

A trial is a job that trains one hyperparameter setting of a search, and is scored on dev. The run folder is
the folder (`--out`) that stores a study's data, models and results.
"""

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
"""The name of an empty file that marks a trial as the best of some search.

The model of such a trial is never removed, since a user may have its path.
"""


def _key_fields(stored: Stored, original: set[str], excluded: set[str]) -> dict[str, Any]:
    """Return the fields of `stored` that go into a job's key.

    A field added after version 0.1 of this package counts only when it is not at its default. So a new
    field invalidates no result that users have stored, and cannot be left out of the key by mistake.

    Args:
        stored: A job, or its training config.
        original: The fields that version 0.1 had, which always count. Never add to them.
        excluded: The fields that the caller handles itself.
    """
    later = stored.model_dump(mode="json", exclude=original | excluded, exclude_defaults=True)
    return stored.model_dump(mode="json", include=original) | later


class StoredEncoding(Stored):
    """The vectors that a frozen encoder gave a treebank's words, and the index into them."""

    index: StoredFile
    vectors: StoredFile

    def folder(self, run: RunFolder) -> Path:
        """Return the folder that holds both files, after verifying their checksums."""
        run.path(self.index)
        return run.path(self.vectors).parent


class TrainingConfig(Stored):
    """Everything that determines how a model is trained, apart from its train and dev sets."""

    parser: str
    setup: dict[str, Any]
    """The parser's settings other than its options, such as its commands or its jar."""
    version: str
    options: dict[str, Any]
    seed: int
    inputs: list[str]
    policy: LabelPolicy
    punct: Punct
    vectors: StoredFile | None
    device: str = "cpu"
    """The kind of device, such as `cpu` or `cuda`. It is in the key because each kind rounds differently."""
    odd_labels: bool = False
    """Whether the data has labels such as @SUBJ or comp:obj/m.

    Version 0.1 of this package scored such labels wrongly, so this field gives their jobs new keys.
    """
    tagger: dict[str, StoredFile] = Field(default_factory=dict)
    """The files of the tagger that predicted the data's UPOS. A model keeps them, to tag new text."""
    encoding: StoredEncoding | None = None

    def key_fields(self) -> dict[str, Any]:
        """Return the part of the config that goes into a job's key."""
        original = {"parser", "version", "options", "seed", "inputs", "punct", "vectors"}
        fields = _key_fields(self, original, excluded={"setup", "policy"})
        fields["policy"] = {"name": self.policy.name, "keep": self.policy.keep}
        # A built-in adapter's version covers its setup, so moving a jar retrains nothing.
        # A plug-in's version may not.
        if self.setup and is_plug_in(self.parser, self.setup):
            fields["setup"] = self.setup
        # The encoding's checksums replace the encoder's options, so moving an encoder retrains nothing.
        if self.encoding:
            fields["options"] = {
                name: value for name, value in self.options.items() if name not in EncoderOptions.model_fields
            }
        return fields


class Job(Stored):
    """The work of one child process. The fields `test` and `model` say which of three kinds it is.

    - Neither: train a model, score it on dev and keep it, as a search trial does.
    - Both: parse the test set with a stored model, training nothing.
    - `test` alone: train a model, parse the test set and discard the model.
    """

    recipe: TrainingConfig
    train: StoredFile
    dev: StoredFile
    test: StoredFile | None = None
    model: StoredFile | None = None
    """The manifest (model.json) of the stored model to parse with. None if the job trains a model."""
    encodings: tuple[StoredEncoding, ...] = ()
    """The encodings of the job's sentences, if those are not all from the treebank of `recipe.encoding`."""

    @cached_property
    def key(self) -> str:
        fields = _key_fields(self, {"train", "dev", "test", "model"}, excluded={"recipe"})
        return content_key([REVISION, fields | {"recipe": self.recipe.key_fields()}])

    @property
    def folder(self) -> str:
        """The folder of the job's result, relative to the run folder."""
        return f"{'tests' if self.model else 'trials'}/{self.key}"

    @property
    def keeps_model(self) -> bool:
        return self.test is None


class Result(Stored):
    """A job's stored result: dev scores and a model for a search trial, or else a parse of `job.test`."""

    job: Job
    dev: Scores | None
    output: Output | None
    model: StoredFile | None
    """The trained model's manifest (model.json), or None if the job keeps no model.

    The model itself may have been removed since.
    """
    cpu_seconds: float = 0


class JobError(Stored):
    """Why a job failed, with the end of its log. Failures are not cached: the next run retries."""

    reason: str
    log_tail: str


def failure_folder(run: RunFolder, key: str) -> Path:
    return run.root / "failures" / key


def stored_result(run: RunFolder, job: Job) -> Result | None:
    """Return the job's result, or None if the job has not finished. Raise `DamagedFile` if it is damaged."""
    return read_result(run, job.folder)


def read_result(run: RunFolder, job_folder: str) -> Result | None:
    """Return the result in a job's folder, or None if there is no folder. May raise `DamagedFile`."""
    folder = run.root / job_folder
    if not folder.exists():
        return None
    result = read_checksummed(folder / RESULT, Result)
    if result.job.key != folder.name:
        raise DamagedFile("the stored file belongs to another trial", path=folder / RESULT)
    if result.output:
        run.path(result.output.predictions)
    return result
