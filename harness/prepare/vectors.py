"""Cutting pretrained word vectors down to the words that a model will meet, and storing the cuts.

A source is the treebanks that a model is trained on, and a target is a treebank that it is tested on. A model
holds one table of vectors, so a source's cut also covers the test words of all its targets.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...data.errors import InputError
from ...data.languages import language_of
from ...data.vectors import cut_vectors
from ..store.cached_task import CachedTask, GetOrCompute
from ..store.folder import RunFolder
from ..store.record import Stored, StoredFile
from ..study.settings import Study
from .pairs import PreparedPair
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
    """The files whose words each cut must cover, by the name of the training data that it is for."""

    folder, result_type = "vectors", Cuts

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


def add_vectors(study: Study, pairs: Sequence[PreparedPair], get_or_compute: GetOrCompute) -> None:
    """Give each pair of source and target the cut of the word vectors that its source's models read."""
    by_source: dict[str, list[PreparedPair]] = defaultdict(list)
    for data in pairs:
        by_source["+".join(data.pair.sources)].append(data)
    texts: dict[Path, dict[str, list[StoredFile]]] = defaultdict(dict)
    for name, group in by_source.items():
        texts[_only_file(study, group[0].pair.sources)][name] = _texts(group)
    tasks = [CutVectors(file, by_name) for file, by_name in texts.items()]
    cuts = {
        name: cut
        for result in get_or_compute(tasks, "Cutting the vectors")
        for name, cut in result.treebanks.items()
    }
    for name, group in by_source.items():
        cut = cuts[name]
        for data in group:
            data.vectors = cut.file
        if len(group[0].sources) == 1:
            [treebank] = group[0].sources
            treebank.data = treebank.data.model_copy(update={"vectors": cut.file})
            whose = "its" if all(data.pair.is_self for data in group) else "its own and its test sets'"
            treebank.notes.append(f"{cut.found:,} of {whose} {cut.forms:,} distinct words have a vector")


def _only_file(study: Study, treebanks: Sequence[str]) -> Path:
    """Return the vectors file of treebanks that are trained on together, or raise an error if it differs."""
    files = {vectors_source(study, name) for name in treebanks}
    if len(files) > 1:
        raise InputError(
            f"{' and '.join(treebanks)} are trained on together, but have different files of vectors",
            "Give one file, with the vectors of all their languages in one space.",
        )
    [file] = files
    assert file
    return file


def _texts(pairs: Sequence[PreparedPair]) -> list[StoredFile]:
    """Return all files of the pairs' common source, and the test file of each target outside that source."""
    files = []
    for treebank in pairs[0].sources:
        first, *_ = treebank.data.schemes.values()
        files += [first.train, first.dev, first.test]
    for data in pairs:
        if data.pair.treebank not in data.pair.sources:
            files.append(next(iter(data.target.data.schemes.values())).test)
    return files
