"""Cutting pretrained word vectors down to each treebank's vocabulary, and storing them in the run folder."""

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
    """The word vectors of one treebank."""

    file: StoredFile
    forms: int
    """The number of distinct word forms in the treebank."""
    found: int
    """The number of those forms that have a vector."""


def vectors_source(study: Study, treebank: str) -> Path | None:
    """Return the vectors file for a treebank: the study's only one, or the one for its name or language.

    Return None if the study has no vectors. Raise an `InputError` if it lists vectors by name or language,
    and none match.
    """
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
    """Raise an error if the vectors file of any of these treebanks does not exist."""
    for treebank in treebanks:
        source = vectors_source(study, treebank)
        if source and not source.exists():
            hint = "Check the path; `harness fetch --vectors` downloads fastText's."
            raise InputError("there is no such file of vectors", hint, path=source)


class Cuts(Stored):
    """The vectors that were cut from one source file, by treebank."""

    treebanks: dict[str, Vectors]


@dataclass(frozen=True)
class CutVectors(CachedTask[Cuts]):
    """Cut one file of vectors down to the vocabulary of each treebank that uses it, in a single pass."""

    source: Path
    texts: dict[str, list[StoredFile]]
    """The train, dev and test files of each treebank, by its name."""

    folder, result_type = "vectors", Cuts

    @classmethod
    def all_of(cls, study: Study, treebanks: Sequence[TreebankData]) -> list[Self]:
        """Return a task for each distinct vectors file that these treebanks use."""
        texts_by_source: dict[Path, dict[str, list[StoredFile]]] = defaultdict(dict)
        for treebank in treebanks:
            if source := vectors_source(study, treebank.name):
                first, *_ = treebank.schemes.values()
                texts_by_source[source][treebank.name] = [first.train, first.dev, first.test]
        return [cls(source, texts) for source, texts in texts_by_source.items()]

    def depends_on(self) -> Any:
        texts = {name: [file.sha256 for file in files] for name, files in self.texts.items()}
        return [REVISION, source_digest(self.source), texts]

    def compute(self, run: RunFolder, scratch: Path) -> Cuts:
        forms = {}
        for number, files in enumerate(self.texts.values()):
            sentences = (sentence for file in files for sentence in run.sentences(file))
            forms[scratch / f"{number}.vec"] = {form for sentence in sentences for form in sentence.forms}
        vectors = {}
        for name, (cut, coverage) in zip(self.texts, cut_vectors(self.source, forms).items(), strict=True):
            if not coverage.found:
                raise InputError(f"no word of {name} has a vector", "Check the language.", path=self.source)
            file = run.put(cut.read_bytes().decode(), ".vec")
            vectors[name] = Vectors(file=file, forms=coverage.forms, found=coverage.found)
        return Cuts(treebanks=vectors)
