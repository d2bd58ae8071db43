"""What the adapters of outside programs have in common."""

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
from ..eval.scores import evaluate
from .base import Arcs, BackendError, MissingBackend, Parsing, Training


class TorchParser:
    """An adapter whose work is done by a module that imports torch, and so is loaded only when needed."""

    driver: str
    """That module's name within this package. It has the functions `train` and `parse`."""

    def preload(self) -> ModuleType:
        return import_module(self.driver, __package__)

    def train(self, job: Training[Any]) -> None:
        self.preload().train(job)

    def parse(self, job: Parsing[Any]) -> Sequence[Arcs]:
        return self.preload().parse(job)


def installed_versions(packages: Mapping[str, str | None], install: str) -> dict[str, str]:
    """Each package's version. Adapters reach inside their back ends, so a pinned version must match."""
    found: dict[str, str] = {}
    for package, pinned in packages.items():
        try:
            found[package] = metadata.version(package)
        except metadata.PackageNotFoundError:
            raise MissingBackend(f"{package} is not installed", install) from None
        if pinned and found[package] != pinned:
            raise MissingBackend(f"{package} is at {found[package]}, not {pinned}", install)
    return found


def _absolute_if_folder(name: str) -> str:
    """Trials run in other folders, where a relative path would pass for a name on the hub."""
    folder = Path(name).expanduser()
    return str(folder.absolute()) if folder.is_dir() else name


ModelName = Annotated[str, Field(min_length=1), AfterValidator(_absolute_if_folder)]
"""An option that names a model on Hugging Face, or a folder that holds one."""


def check_exit(program: str, status: int) -> None:
    if status < 0:
        raise BackendError(f"{program} was stopped by a signal ({signal.strsignal(-status)})")
    if status:
        raise BackendError(f"{program} exited with status {status}")


def arcs_for(given: Iterable[Sentence], parsed: Iterable[Sentence]) -> list[Arcs]:
    """The arcs in a program's output, once it is seen to hold the words that the program was given."""
    remedy = "A program must return the words that it is given, in their order."
    return [Arcs(ours.heads, ours.deprels) for _, ours in zip_same_words(given, parsed, remedy)]


def seen_labels(sentences: Iterable[Sentence]) -> tuple[list[str], list[str], list[str]]:
    """All the labels, those that a root word may have, and those that another word may have."""
    # In order of appearance, not of name, so that renaming the labels changes nothing.
    seen = dict.fromkeys(
        (head == 0, label) for s in sentences for head, label in zip(s.heads, s.deprels, strict=True)
    )
    labels = list(dict.fromkeys(label for _, label in seen))
    # Sentences of one word leave nothing else to choose.
    other_labels = [label for is_root, label in seen if not is_root] or labels
    return labels, [label for is_root, label in seen if is_root], other_labels


@dataclass
class BestEpoch:
    """Chooses an epoch as the harness chooses a trial: by dev LAS under the policy, then UAS, then order."""

    dev: Sequence[Sentence]
    policy: LabelPolicy
    epoch: int = 0
    scores: tuple[float, float] = (-1.0, -1.0)

    def improves(self, parsed: Sequence[Arcs]) -> bool:
        """Score the next epoch's parse of dev, for the log too, and say whether it is the best so far."""
        trees = [gold.with_arcs(*arcs) for gold, arcs in zip(self.dev, parsed, strict=True)]
        result = evaluate(self.dev, trees, self.policy)
        better = (result.las, result.uas) > self.scores
        self.epoch += 1
        self.scores = max(self.scores, (result.las, result.uas))
        best = " (best so far)" if better else ""
        print(f"Epoch {self.epoch}: dev UAS {result.uas:.2f}, LAS {result.las:.2f}{best}", flush=True)
        return better


def embedding_size(option: str, chosen: int | None, vectors: Path | None) -> int:
    """The size of word embeddings: that of the vectors which initialise them, else as chosen, else 100."""
    if vectors is None:
        return chosen or 100
    size = vector_size(vectors)
    if chosen not in (None, size):
        raise InputError(f"{option} is {chosen}, but the vectors have size {size}", f"Leave {option} unset.")
    return size


def vector_size(vectors: Path) -> int:
    return int(next(read_lines(vectors)).split()[1])


def vector_rows(vectors: Path) -> Iterator[tuple[str, str]]:
    """Each word with its numbers as text. Only the ASCII space separates: words may hold other kinds."""
    lines = read_lines(vectors)
    next(lines)
    for line in lines:
        word, _, numbers = line.partition(" ")
        yield word, numbers.strip()


def lower_case_rows(vectors: Path, spell: Callable[[str], str] = str) -> dict[str, str]:
    """For a back end that lower-cases: each word gets its own row, or else that of its commonest spelling."""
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
    """Refuse a device that torch does not find on this machine."""
    check_device_name(device)
    if device != "cpu":
        import torch

        if int(device.partition(":")[2] or 0) >= torch.cuda.device_count():
            remedy = "Use --device cpu, or a CUDA build of torch."
            raise BackendError(f"torch finds no device {device}", remedy)


def select_device(device: str) -> Any:
    """Make this the process's torch device. Call it before anything asks torch about CUDA."""
    require_device(device)
    if device == "cpu":
        # SuPar has no setting for this: it takes a GPU whenever it sees one.
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    import torch

    chosen = torch.device(device)
    if chosen.type == "cuda":
        torch.cuda.set_device(chosen.index or 0)
    return chosen
