"""A stored model: the parser's files, and a manifest that says how to use and verify them.

The manifest is the file model.json. A parser's setup is its settings other than hyperparameters, such as its
commands or the path of its jar.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from ...data.errors import InputError
from ...data.prepare import with_inputs
from ...data.sentence import Sentence
from ...data.trees import in_range, missing_head
from ...parsers.base import BackendError, MissingBackend, Parsing
from ...parsers.commands import is_same_version
from ...parsers.neural.adapter import EncoderOptions
from ...parsers.registry import load_parser
from .files import check_format, file_digest, read_checksummed, verified, write_checksummed
from .jobs import TrainingConfig
from .record import Stored

MANIFEST = "model.json"
FILES = "files"
TAGGER = "tagger"
VECTOR_WORDS = "vector-words.txt"


class Manifest(Stored):
    """The content of a model's model.json: how the model was trained, and the checksums of its files."""

    format: int = 1
    """The version of the model's file format, which is separate from that of the run folder.

    It is still 1, since changing it would change the manifest's checksum, under which test parses are cached.
    """
    recipe: TrainingConfig
    synthetic: bool
    files: dict[str, str]
    """The SHA-256 of every file that training wrote into the model's folder."""
    origin: str | None = None
    """The folder that the model was first stored in, if its parser has a script or jar outside the model.

    It lets `StoredModel.located` find those files after they have been copied along with the model.
    """


@dataclass(frozen=True)
class StoredModel:
    """A model's folder and its manifest."""

    folder: Path
    manifest: Manifest

    @classmethod
    def create(
        cls, folder: Path, config: TrainingConfig, synthetic: bool, destination: Path | None = None
    ) -> Self:
        """Write the manifest for the newly trained files in `folder`, and return the model.

        Args:
            folder: The model's folder.
            config: How the model was trained.
            synthetic: Whether the training data was synthetic.
            destination: Where the folder will be moved to, if anywhere.
        """
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): file_digest(path) for path in paths}
        origin = str(destination or folder) if _location_key(config) else None
        manifest = Manifest(recipe=config, synthetic=synthetic, files=files, origin=origin)
        write_checksummed(folder / MANIFEST, manifest)
        return cls(folder, manifest)

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Open a model's folder, and verify its files.

        Raise `InputError` if it has no manifest or its format is too new, and `DamagedFile` unless every file
        matches its checksum.
        """
        if not (folder / MANIFEST).is_file():
            hint = "Name the `model` folder that `harness train` prints, or one listed in a run's study.json."
            raise InputError(f"this is not a model: it has no {MANIFEST}", hint, path=folder)
        manifest = read_checksummed(folder / MANIFEST, Manifest)
        check_format(manifest.format, folder / MANIFEST)
        for name, sha256 in manifest.files.items():
            verified(folder / name, sha256)
        return cls(folder.absolute(), manifest)

    @property
    def has_moved(self) -> bool:
        origin = self.manifest.origin
        return bool(origin) and Path(origin).resolve() != self.folder.resolve()

    def set_up_as(self, setup: dict[str, Any]) -> Self:
        """Return a copy of the model that looks for its parser's script or jar where `setup` says."""
        return self._changed(setup=setup)

    def with_encoder(self, encoder: str) -> Self:
        """Return a copy of the model that loads its encoder from this name or path.

        The encoder is the frozen pretrained model that gives the parser its word vectors. Raise `InputError`
        if the parser has none. The parser checks that the encoder's weights are those of training.
        """
        config = self.manifest.recipe
        if not config.encoding:
            raise InputError(
                f"{config.parser} reads no frozen encoder", "Leave out --encoder.", path=self.folder
            )
        return self._changed(options=config.options | {"encoder": EncoderOptions(encoder=encoder).encoder})

    def _changed(self, **fields: Any) -> Self:
        """Return a copy of the model with these fields of its training config replaced."""
        config = self.manifest.recipe.model_copy(update=fields)
        return replace(self, manifest=self.manifest.model_copy(update={"recipe": config}))

    def located(self, warn: Callable[[str], None]) -> Self:
        """Return a copy of the model whose setup points at the current location of its script or jar.

        The places tried are: where the files would be if they moved with the model, where they were in
        training, the model's parent folders, and the working directory. The first whose files have the
        version that was used in training is taken, and it is an error if none has. The model is returned
        unchanged and unchecked if it has no script or jar, or if they are expected where they were.
        """
        config = self.manifest.recipe
        key = _location_key(config)
        if not key:
            return self
        stored = Path(config.setup[key])
        expected = self._moved_along(stored)
        if expected == stored:
            return self
        nearby = [
            folder if key == "folder" else folder / stored.name
            for folder in (*self.folder.parents, Path.cwd())
        ]
        for location in [
            location for location in (expected, stored, *nearby) if location and location.exists()
        ]:
            setup = config.setup | {key: str(location)}
            with suppress(MissingBackend):
                if is_same_version(config.version, load_parser(config.parser, setup).version()):
                    if location != expected:
                        warn(f"the model runs {location}, where {config.parser}'s files are as in training")
                    return self.set_up_as(setup)
        raise InputError(
            f"the files that {config.parser} was trained with have changed or left {expected or stored}",
            "Run this from a folder that holds them as they were, or train the model again.",
            path=self.folder,
        )

    def _moved_along(self, location: Path) -> Path | None:
        """Return where the parser's script folder or jar, at `location` in training, should be now.

        It is assumed to have been moved or copied together with the model. Return None if its new place
        cannot be inferred from the model's old and new paths.
        """
        if not self.manifest.origin:
            return location if self.folder.is_relative_to(location) else None
        if not self.has_moved:
            return location
        origin = self.manifest.origin
        shared = Path(os.path.commonpath([os.path.normpath(origin), os.path.normpath(location)]))
        tail, here = Path(os.path.relpath(origin, shared)).parts, self.folder.resolve()
        if here.parts[-len(tail) :] != tail:
            return None
        return here.parents[len(tail) - 1] / os.path.relpath(location, shared)

    def parse(
        self, sentences: Sequence[Sentence], scratch: Path, device: str, encoding: Path | None = None
    ) -> list[Sentence]:
        """Parse sentences in this process, and raise `BackendError` if the parser's output is malformed.

        The parser sees no gold tree, and only the columns that it was trained on. The result has those
        columns and the word forms.
        """
        config = self.manifest.recipe
        parser = load_parser(config.parser, config.setup)
        blinded = [sentence.blinded() for sentence in with_inputs(sentences, config.inputs)]
        options = parser.schema.resolve(config.options)
        parses = parser.parse(
            Parsing(blinded, self.folder / FILES, scratch, options, tuple(config.inputs), device, encoding)
        )
        if len(parses) != len(blinded):
            raise BackendError(f"{config.parser} returned {len(parses):,} sentences of {len(blinded):,}")
        if "form" not in config.inputs:
            pairs = zip(blinded, sentences, strict=True)
            blinded = [replace(hidden, forms=sentence.forms) for hidden, sentence in pairs]
        parsed = []
        for number, (sentence, (heads, labels)) in enumerate(zip(blinded, parses, strict=True), 1):
            where = f"sentence {sentence.sent_id or number}"
            if not len(heads) == len(labels) == len(sentence):
                raise BackendError(
                    f"{config.parser} returned {len(heads)} words of {len(sentence)} in {where}"
                )
            if error := missing_head(sentence.with_arcs(heads, labels)):
                raise BackendError(f"in {config.parser}'s output for {where}, {error.cause}")
            parsed.append(sentence.with_arcs(in_range([int(head) for head in heads]), labels))
            if any(label.split() != [label] for label in labels):
                raise BackendError(
                    f"in {config.parser}'s output for {where}, a label is empty or holds a space"
                )
        return parsed


def _location_key(config: TrainingConfig) -> str | None:
    """Return the key of the parser's setup that locates its external files: `folder`, `jar` or None."""
    return next((key for key in ("folder", "jar") if key in config.setup), None)
