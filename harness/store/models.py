"""A trained model: the adapter's own files, and a manifest that says how to use and verify them."""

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
    format: int = 1
    """Models are the same in formats 1 and 2, and this number is part of the keys of their tests."""
    recipe: TrainingConfig
    synthetic: bool
    files: dict[str, str]
    """The SHA-256 of every file that training wrote into the model's folder."""
    origin: str | None = None
    """Where the model was stored, if its parser has files elsewhere: they may have been copied with it."""


@dataclass(frozen=True)
class StoredModel:
    folder: Path
    manifest: Manifest

    @classmethod
    def seal(
        cls, folder: Path, recipe: TrainingConfig, synthetic: bool, destination: Path | None = None
    ) -> Self:
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): file_digest(path) for path in paths}
        origin = str(destination or folder) if _place_key(recipe) else None
        manifest = Manifest(recipe=recipe, synthetic=synthetic, files=files, origin=origin)
        write_checksummed(folder / MANIFEST, manifest)
        return cls(folder, manifest)

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Raises `DamagedFile` unless every file is as it was stored."""
        if not (folder / MANIFEST).is_file():
            remedy = (
                "Name the `model` folder that `harness train` prints, or one listed in a run's study.json."
            )
            raise InputError(f"this is not a model: it has no {MANIFEST}", remedy, path=folder)
        manifest = read_checksummed(folder / MANIFEST, Manifest)
        check_format(manifest.format, folder / MANIFEST)
        for name, sha256 in manifest.files.items():
            verified(folder / name, sha256)
        return cls(folder.absolute(), manifest)

    @property
    def has_moved(self) -> bool:
        return bool(origin := self.manifest.origin) and Path(origin).resolve() != self.folder.resolve()

    def set_up_as(self, setup: dict[str, Any]) -> Self:
        """The same model, with its parser's files looked for as `setup` says."""
        return self._changed(setup=setup)

    def with_encoder(self, encoder: str) -> Self:
        """The same model, with its encoder looked for under this name. The parser checks its weights."""
        recipe = self.manifest.recipe
        if not recipe.encoding:
            raise InputError(
                f"{recipe.parser} reads no frozen encoder", "Leave out --encoder.", path=self.folder
            )
        return self._changed(options=recipe.options | {"encoder": EncoderOptions(encoder=encoder).encoder})

    def _changed(self, **fields: Any) -> Self:
        recipe = self.manifest.recipe.model_copy(update=fields)
        return replace(self, manifest=self.manifest.model_copy(update={"recipe": recipe}))

    def located(self, warn: Callable[[str], None]) -> Self:
        """With the script or jar that belongs to this copy of the model, wherever it has been moved."""
        recipe = self.manifest.recipe
        if not (key := _place_key(recipe)):
            return self
        stored = Path(recipe.setup[key])
        own = self._moved_along(stored)
        if own == stored:
            return self
        nearby = [
            folder if key == "folder" else folder / stored.name
            for folder in (*self.folder.parents, Path.cwd())
        ]
        for place in [place for place in (own, stored, *nearby) if place and place.exists()]:
            setup = recipe.setup | {key: str(place)}
            with suppress(MissingBackend):
                if is_same_version(recipe.version, load_parser(recipe.parser, setup).version()):
                    if place != own:
                        warn(f"the model runs {place}, where {recipe.parser}'s files are as in training")
                    return self.set_up_as(setup)
        raise InputError(
            f"the files that {recipe.parser} was trained with have changed or left {own or stored}",
            "Run this from a folder that holds them as they were, or train the model again.",
            path=self.folder,
        )

    def _moved_along(self, place: Path) -> Path | None:
        """Where `place` is now, if the model was copied or moved as part of a folder that held both."""
        if not self.manifest.origin:
            return place if self.folder.is_relative_to(place) else None
        if not self.has_moved:
            return place
        origin = self.manifest.origin
        shared = Path(os.path.commonpath([os.path.normpath(origin), os.path.normpath(place)]))
        tail, here = Path(os.path.relpath(origin, shared)).parts, self.folder.resolve()
        if here.parts[-len(tail) :] != tail:
            return None
        return here.parents[len(tail) - 1] / os.path.relpath(place, shared)

    def parse(
        self, sentences: Sequence[Sentence], scratch: Path, device: str, encoding: Path | None = None
    ) -> list[Sentence]:
        """Run the back end in this process. It sees no tree, and only the columns it was trained on."""
        recipe = self.manifest.recipe
        parser = load_parser(recipe.parser, recipe.setup)
        blinded = [sentence.blinded() for sentence in with_inputs(sentences, recipe.inputs)]
        options = parser.schema.resolve(recipe.options)
        parses = parser.parse(
            Parsing(blinded, self.folder / FILES, scratch, options, tuple(recipe.inputs), device, encoding)
        )
        if len(parses) != len(blinded):
            raise BackendError(f"{recipe.parser} returned {len(parses):,} sentences of {len(blinded):,}")
        parsed = []
        for number, (sentence, (heads, labels)) in enumerate(zip(blinded, parses, strict=True), 1):
            where = f"sentence {sentence.sent_id or number}"
            if not len(heads) == len(labels) == len(sentence):
                raise BackendError(
                    f"{recipe.parser} returned {len(heads)} words of {len(sentence)} in {where}"
                )
            if fault := missing_head(sentence.with_arcs(heads, labels)):
                raise BackendError(f"in {recipe.parser}'s output for {where}, {fault.cause}")
            parsed.append(sentence.with_arcs(in_range([int(head) for head in heads]), labels))
            if any(label.split() != [label] for label in labels):
                raise BackendError(
                    f"in {recipe.parser}'s output for {where}, a label is empty or holds a space"
                )
        return parsed


def _place_key(recipe: TrainingConfig) -> str | None:
    """The key of a parser's table that says where its files are."""
    return next((key for key in ("folder", "jar") if key in recipe.setup), None)
