"""A dry run: preparing and planning a study in a temporary folder, to learn what a real run would do.

The run folder is the folder (`--out`) that stores a study's data, models and results. A cached task is
preparatory work whose result is stored there, such as tagging a treebank. An encoding is the vectors that a
frozen pretrained encoder gives a treebank's words. A parser's back end is the library or program that it
needs.
"""

import gzip
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...data.errors import InputError, LearnabilityError
from ...data.treebanks import SPLITS
from ...parsers.base import MissingBackend
from ..prepare.encodings import EncoderLayer, EncodeWords, encoder_options, find_encoders
from ..prepare.tags import Retag, TagFold, Tagged, TaggedTest, TaggedTests, TagTests
from ..store.cached_task import CachedTask, Value, Warn
from ..store.files import write_atomically
from ..store.folder import ARCS, RunFolder
from ..store.jobs import StoredEncoding
from ..store.record import StoredFile
from ..study.search import ParserSearch
from ..study.settings import Study
from ..study.treebanks import Selection
from .plan import CellPlan
from .pools import Pool, open_pool
from .study_cells import StudyCells

ARCS_RATIO = 30
"""Roughly how many times larger a CoNLL-U file is than its compressed HEAD and DEPREL columns."""


@dataclass(frozen=True)
class Preview:
    """A dry run's findings: the planned jobs, the size of the new data, and the encodings already stored."""

    plans: list[CellPlan]
    data_bytes: int
    """The size of the prepared files that the run folder does not have yet."""
    encoded: set[tuple[str, str, int, str]]
    """The (treebank, encoder, layer, precision) of each encoding that the run folder already has."""


def preview_study(
    study: Study, selection: Selection, searches: Sequence[ParserSearch], warn: Warn
) -> Preview:
    """Prepare and plan a study without changing its run folder, giving the warnings that a run would."""
    cells = StudyCells(study, searches, selection, warn)
    encoders = _ready_encoders(study, searches, warn)
    versions = {search.name: _version(search) for search in searches}
    with TemporaryDirectory(prefix="harness-dry-run-") as folder:
        overlay = _Overlay(Path(folder), RunFolder(study.run_folder))
        with open_pool(overlay, study.jobs, None) as pool:
            work = _QuickWork(overlay, pool)
            plan = cells.plan(versions, encoders, work.get_or_compute)
        for parser, _ in plan.imported:
            for warning in parser.doubts:
                warn(warning)
        return Preview(plan.cells, overlay.added_bytes() + work.tagged_bytes, work.encoded)


def _version(search: ParserSearch) -> str:
    """Return the parser's version. If its back end is missing, return "", which no stored trial has."""
    with suppress(LearnabilityError):
        return search.parser.version()
    return ""


def _ready_encoders(study: Study, searches: Sequence[ParserSearch], warn: Warn) -> dict[str, EncoderLayer]:
    """Return the parsers' encoders, or {} with a warning if any of them cannot be loaded."""
    try:
        for name in encoder_options(searches):
            study.load_parser(name).version()  # Counting needs the back end, which this checks.
        return find_encoders(searches, study.device)
    except (InputError, MissingBackend, ImportError) as error:
        warn(f"the encoder is not ready, so the words that it does not know are not counted: {error}")
        return {}


@dataclass(frozen=True)
class _Overlay(RunFolder):
    """A view of the run folder `base` that reads its files, but writes new ones to a temporary `root`.

    New files can fill gigabytes, so they are compressed until they are read.
    """

    base: RunFolder

    def _store(self, stored: StoredFile, content: bytes) -> None:
        if not self.base._holds(stored):
            packed = self.root / "packed" / f"{stored.sha256}-{len(content)}"
            write_atomically(packed, gzip.compress(content, compresslevel=1))

    def _holds(self, stored: StoredFile) -> bool:
        return self.base._holds(stored) or bool(self.base.arcs_only(stored) or self._packed(stored))

    def arcs_only(self, stored: StoredFile) -> Path | None:
        return None if self._packed(stored) else super().arcs_only(stored) or self.base.arcs_only(stored)

    def path(self, stored: StoredFile) -> Path:
        if not (packed := self._packed(stored)):
            return self.base.path(stored)
        if not (path := self.root / stored.path).exists():
            write_atomically(path, gzip.decompress(packed.read_bytes()))
        return path

    def size(self, stored: StoredFile) -> int:
        """Return the bytes that a file takes, or would take, in the run folder."""
        if packed := self._packed(stored):
            return _unpacked_size(packed)
        return (self.arcs_only(stored) or self.base.root / stored.path).stat().st_size

    def added_bytes(self) -> int:
        """Return the bytes that the new files would take in the run folder."""
        whole_files = sum(map(_unpacked_size, self.root.glob("packed/*")))
        return whole_files + sum(path.stat().st_size for path in self.root.glob(f"data/*{ARCS}"))

    def _packed(self, stored: StoredFile) -> Path | None:
        return next(self.root.glob(f"packed/{stored.sha256}-*"), None)


def _unpacked_size(packed: Path) -> int:
    return int(packed.name.partition("-")[2])


@dataclass
class _QuickWork:
    """A runner of cached tasks for a dry run, which skips tagging and encoding because they are slow.

    The skipped tasks get placeholder results. No stored job has read a placeholder, so the jobs that depend
    on one count as missing.
    """

    overlay: _Overlay
    pool: Pool
    tagged_bytes: int = 0
    """The estimated size of the tagged files that a real run would write."""
    encoded: set[tuple[str, str, int, str]] = field(default_factory=set)
    known: dict[str, Any] = field(default_factory=dict)
    """The result or placeholder of each task so far, by the task's path."""

    def get_or_compute(self, tasks: Sequence[CachedTask[Value]], description: str) -> list[Value]:
        new = {task.path: task for task in tasks if task.path not in self.known}
        self.known |= {path: self._stored(task) or self._placeholder(task) for path, task in new.items()}
        missing = {path: task for path, task in new.items() if not self.known[path]}
        self.known |= zip(
            missing, self.pool.get_or_compute(self.overlay, list(missing.values())), strict=True
        )
        return [self.known[task.path] for task in tasks]

    def _stored(self, task: CachedTask[Any]) -> Any:
        result = task.stored(self.overlay.base)
        if result and isinstance(task, EncodeWords):
            self.encoded.add((task.treebank, task.encoder.model, task.encoder.layer, task.encoder.precision))
        return result

    def _placeholder(self, task: CachedTask[Any]) -> Any:
        """Return a stand-in result for a slow task, or None if the task should really be computed."""
        absent = StoredFile(path="", sha256=task.key)
        if isinstance(task, EncodeWords):
            return StoredEncoding(index=absent, vectors=absent)
        if isinstance(task, TagFold):
            self.tagged_bytes += sum(self.overlay.size(file) for _, file in task.fold)
            ones: dict[str, int] = dict.fromkeys(SPLITS, 1)
            return Tagged(tags=task.fold, right=ones, words=ones, tagger={"": absent})
        if isinstance(task, TagTests):
            self.tagged_bytes += sum(self.overlay.size(test.whole_sentences) for test in task.tests.values())
            untagged = {name: TaggedTest(trees=test.trees, right=0) for name, test in task.tests.items()}
            return TaggedTests(by_treebank=untagged)
        if isinstance(task, Retag):
            whole_size = sum(self.overlay.size(file) for _, file in task.trees)
            self.tagged_bytes += whole_size if task.whole else whole_size // ARCS_RATIO
            return task.trees
        return None
