"""Helpers that parser adapters share: version checks, epoch selection, word vectors and torch devices.

An adapter is the class through which the harness trains and runs a parser, and its back end is the library or
program that does the work. A trial is one training run of a parser, with one setting of its hyperparameters.
"""

import os
import re
import signal
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module, metadata
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from ..data.errors import InputError
from ..data.same_words import zip_same_words
from ..data.sentence import Sentence
from ..data.text import read_lines
from ..eval.labels import LabelPolicy
from ..eval.scores import Scorer
from .base import Arcs, BackendError, MissingBackend, Parsing, Training


class TorchParser:
    """Base class for an adapter that delegates to a driver module, so that torch is imported only on use."""

    driver: str
    """The driver module's name, relative to this package. The module defines `train` and `parse`."""

    def preload(self) -> ModuleType:
        """Import and return the driver module."""
        return import_module(self.driver, __package__)

    def train(self, job: Training[Any]) -> None:
        self.preload().train(job)

    def parse(self, job: Parsing[Any]) -> Sequence[Arcs]:
        return self.preload().parse(job)


def installed_versions(packages: Mapping[str, str | None], install: str) -> dict[str, str]:
    """Return each package's installed version, or raise `MissingBackend` if one is absent or mismatched.

    Args:
        packages: Each package's required version, or None for any. Adapters use their back ends' internals,
            so a required version must match exactly.
        install: The installation command to show in the error.
    """
    versions: dict[str, str] = {}
    for package, pinned in packages.items():
        try:
            versions[package] = metadata.version(package)
        except metadata.PackageNotFoundError:
            raise MissingBackend(f"{package} is not installed", install) from None
        if pinned and versions[package] != pinned:
            raise MissingBackend(f"{package} is at {versions[package]}, not {pinned}", install)
    return versions


def _absolute_if_folder(name: str) -> str:
    """Return the absolute path if `name` is a folder, and otherwise `name` unchanged.

    Trials run in other folders, where a relative path would be taken for a model's name on Hugging Face.
    """
    folder = Path(name).expanduser()
    return str(folder.absolute()) if folder.is_dir() else name


ModelName = Annotated[str, Field(min_length=1), AfterValidator(_absolute_if_folder)]
"""The type of an option that names a model on Hugging Face, or a local folder that holds a model."""


def check_exit(program: str, status: int) -> None:
    """Raise `BackendError` if a subprocess's return code, `status`, shows that it failed or was killed."""
    if status < 0:
        raise BackendError(f"{program} was stopped by a signal ({signal.strsignal(-status)})")
    if status:
        raise BackendError(f"{program} exited with status {status}")


def arcs_for(inputs: Iterable[Sentence], parsed: Iterable[Sentence]) -> list[Arcs]:
    """Return the arcs of a program's output, `parsed`, after checking that its words match `inputs`."""
    hint = "A program must return the words that it is given, in their order."
    return [Arcs(parse.heads, parse.deprels) for _, parse in zip_same_words(inputs, parsed, hint)]


def seen_labels(sentences: Iterable[Sentence]) -> tuple[list[str], list[str], list[str]]:
    """Return three lists: all the sentences' labels, those seen on root words, and those on other words."""
    # In order of appearance, not of name, so that renaming the labels changes nothing.
    seen: dict[tuple[bool, str], None] = {}
    for sentence in sentences:
        for head, label in zip(sentence.heads, sentence.deprels, strict=True):
            seen[head == 0, label] = None
    labels = list(dict.fromkeys(label for _, label in seen))
    # If every sentence has one word, there are no non-root labels, so allow any label.
    other_labels = [label for is_root, label in seen if not is_root] or labels
    return labels, [label for is_root, label in seen if is_root], other_labels


@dataclass
class BestEpoch:
    """Tracks the best epoch as the harness ranks trials: by dev LAS, then UAS, then the earliest."""

    dev: Sequence[Sentence]
    policy: LabelPolicy
    epoch: int = 0
    scores: tuple[float, float] = (-1.0, -1.0)
    """The best (LAS, UAS) so far."""

    def improves(self, parsed: Sequence[Arcs]) -> bool:
        """Score and log the next epoch's parse of dev, and return whether that epoch is the best so far."""
        trees = [gold.with_arcs(*arcs) for gold, arcs in zip(self.dev, parsed, strict=True)]
        result = Scorer(self.dev, self.policy)(trees)
        better = (result.las, result.uas) > self.scores
        self.epoch += 1
        self.scores = max(self.scores, (result.las, result.uas))
        best = " (best so far)" if better else ""
        print(f"Epoch {self.epoch}: dev UAS {result.uas:.2f}, LAS {result.las:.2f}{best}", flush=True)
        return better


def embedding_size(option: str, chosen: int | None, vectors: Path | None) -> int:
    """Return the size of word embeddings: that of `vectors` if given, otherwise `chosen`, otherwise 100.

    If `chosen` conflicts with the vectors, raise an `InputError` that names the parser's `option`.
    """
    if vectors is None:
        return chosen or 100
    size = vector_size(vectors)
    if chosen not in (None, size):
        raise InputError(f"{option} is {chosen}, but the vectors have size {size}", f"Leave {option} unset.")
    return size


def vector_size(vectors: Path) -> int:
    """Return the dimension in the header of a word2vec text file."""
    return int(next(read_lines(vectors)).split()[1])


def vector_rows(vectors: Path) -> Iterator[tuple[str, str]]:
    """Yield each word of a word2vec text file with its vector, as unparsed text.

    Only the ASCII space separates fields, since a word may contain other kinds of space.
    """
    lines = read_lines(vectors)
    next(lines)
    for line in lines:
        word, _, numbers = line.partition(" ")
        yield word, numbers.strip()


def lower_case_rows(vectors: Path, spell: Callable[[str], str] = str) -> dict[str, str]:
    """Map each lower-cased word to its vector as text, for a back end that lower-cases its input.

    A word that the file lacks in lower case gets the vector of its first, and so commonest, casing. `spell`
    rewrites each word before it is lower-cased.
    """
    rows: dict[str, str] = {}
    for word, numbers in vector_rows(vectors):
        lower = spell(word).lower()
        if lower not in rows or word == word.lower():
            rows[lower] = numbers
    return rows


def check_device_name(device: str) -> None:
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9][0-9]*))?", device):
        raise InputError(f"unknown device {device!r}", "Use cpu, cuda or cuda:N.")


def require_device(device: str) -> None:
    """Raise an error if the device's name is invalid, or if torch finds no such GPU on this machine."""
    check_device_name(device)
    if device != "cpu":
        import torch

        if int(device.partition(":")[2] or 0) >= torch.cuda.device_count():
            hint = "Use --device cpu, or a CUDA build of torch."
            raise BackendError(f"torch finds no device {device}", hint)


def select_device(device: str) -> Any:
    """Make `device` this process's torch device, and return it. Call this before torch first uses CUDA."""
    require_device(device)
    if device == "cpu":
        # SuPar has no setting for this: it takes a GPU whenever it sees one.
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    import torch

    chosen = torch.device(device)
    if chosen.type == "cuda":
        torch.cuda.set_device(chosen.index or 0)
    return chosen
