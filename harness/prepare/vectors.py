"""Cutting each treebank's word vectors once, into the run folder."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ...data.errors import InputError
from ...data.languages import language_of
from ...data.vectors import cut_vectors
from ..store.cached_task import CachedTask
from ..store.folder import RunFolder
from ..store.record import Stored, StoredFile, TreebankData
from ..study.settings import Study
from .sources import source_digest

REVISION = 2


class Vectors(Stored):
    file: StoredFile
    forms: int
    found: int


def vectors_source(study: Study, treebank: str) -> Path | None:
    """The file for a treebank: the only one, or the one under its name or its language."""
    if not isinstance(study.vectors, dict):
        return study.vectors
    settings = study.treebank.get(treebank)
    language = (settings and settings.language) or language_of(treebank)
    by_name = {name.casefold().replace("_", " "): path for name, path in study.vectors.items()}
    for name in (treebank, language):
        if path := by_name.get(name.casefold().replace("_", " ")):
            return path
    raise InputError(
        f"the study has vectors by language, but none for {language}", "Add a line under [vectors]."
    )


def require_vectors(study: Study, treebanks: Iterable[str]) -> None:
    for treebank in treebanks:
        if (source := vectors_source(study, treebank)) and not source.exists():
            remedy = "Check the path; `harness fetch --vectors` downloads fastText's."
            raise InputError("there is no such file of vectors", remedy, path=source)


class Cuts(Stored):
    treebanks: dict[str, Vectors]


@dataclass(frozen=True)
class CutVectors(CachedTask[Cuts]):
    """A source is read once for all the treebanks that use it."""

    source: Path
    texts: dict[str, list[StoredFile]]
    """By treebank."""

    folder, result_type = "vectors", Cuts

    @classmethod
    def all_of(cls, study: Study, treebanks: Sequence[TreebankData]) -> list[Self]:
        users: dict[Path, dict[str, list[StoredFile]]] = defaultdict(dict)
        for treebank in treebanks:
            if source := vectors_source(study, treebank.name):
                first, *_ = treebank.schemes.values()
                users[source][treebank.name] = [first.train, first.dev, first.test]
        return [cls(source, texts) for source, texts in users.items()]

    def depends_on(self) -> Any:
        texts = {name: [file.sha256 for file in files] for name, files in self.texts.items()}
        return [REVISION, source_digest(self.source), texts]

    def compute(self, run: RunFolder, scratch: Path) -> Cuts:
        forms = {
            scratch / f"{number}.vec": {
                form for file in files for s in run.sentences(file) for form in s.forms
            }
            for number, files in enumerate(self.texts.values())
        }
        made = {}
        for name, (cut, coverage) in zip(self.texts, cut_vectors(self.source, forms).items(), strict=True):
            if not coverage.found:
                raise InputError(f"no word of {name} has a vector", "Check the language.", path=self.source)
            file = run.put(cut.read_bytes().decode(), ".vec")
            made[name] = Vectors(file=file, forms=coverage.forms, found=coverage.found)
        return Cuts(treebanks=made)
