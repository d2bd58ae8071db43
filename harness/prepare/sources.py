"""The user's treebank files: reading them, and hashing them for cache keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from ...data.conllu import format_conllu
from ...data.errors import InputError
from ...data.sample.splits import generate_sample
from ...data.split_files import Texts
from ...data.treebanks import Treebank, Versions
from ..store.files import file_digest
from ..study.settings import Study
from ..study.treebanks import schemes_to_pair


@dataclass(frozen=True)
class SourceFiles:
    """The files of one treebank that a study reads."""

    study: Study
    treebank: Treebank

    @cached_property
    def schemes(self) -> list[str]:
        return schemes_to_pair(self.study, self.treebank)

    @property
    def has_train(self) -> bool:
        """Whether the treebank has training data, which one that is only tested on lacks."""
        return all(self.treebank.files[scheme].get("train") for scheme in self.schemes if self.treebank.files)

    @cached_property
    def digests(self) -> dict[str, str]:
        """The SHA-256 of each file, by path. It is empty for the bundled sample, which has no files."""
        listed = [paths for scheme in self.schemes for paths in self.treebank.files.get(scheme, {}).values()]
        return {str(path): source_digest(path) for paths in listed for path in _determining_files(paths)}

    def depends_on(self) -> Any:
        """Return the data's identity for a cache key: the files' hashes, or the bundled sample's text."""
        if not self.treebank.files:
            return [format_conllu(split) for splits in self.read().values() for split in splits.values()]
        return [[scheme, self._digests_by_split(scheme)] for scheme in self.schemes]

    def _digests_by_split(self, scheme: str) -> dict[str, list[str]]:
        splits = self.treebank.files[scheme].items()
        return {
            split: [self.digests[str(path)] for path in _determining_files(paths)] for split, paths in splits
        }

    def read(self) -> Versions:
        """Return the sentences by scheme and split. Raise an error if a file changed after it was hashed."""
        if not self.treebank.files:
            sample = generate_sample()
            return {scheme: sample[scheme] for scheme in self.schemes}
        versions = self.treebank.read(self.schemes)
        for path, digest in self.digests.items():
            if source_digest(Path(path)) != digest:
                raise InputError("the file changed while the study ran", "Run the study again.", path=path)
        return versions


def _determining_files(split: Sequence[Path]) -> list[Path]:
    """Return the files that determine a split's content.

    These are its own files. If those are divided by document and not by split, each sentence takes the split
    that it has in another annotation scheme's files, so those files count too.
    """
    return [*split, *(chain(*split.reference.values()) if isinstance(split, Texts) else ())]


def source_digest(path: Path) -> str:
    """Return the SHA-256 of a user's file, or raise an `InputError` if it cannot be read."""
    if path.is_dir():
        raise InputError("this is a folder", "Name the CoNLL-U files inside it.", path=path)
    try:
        return file_digest(path)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "Check the path.", path=path) from None
