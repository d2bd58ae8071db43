"""Preparing and planning a study as a run would, in a temporary folder, to learn what the run would do."""

import gzip
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...data.errors import InputError, LearnabilityError
from ...data.treebanks import SPLITS, Treebank
from ...parsers.base import MissingBackend
from ..prepare.encodings import EncoderLayer, EncodeWords, encoder_options, find_encoders
from ..prepare.tags import Retag, TagFold, Tagged
from ..store.cached_task import CachedTask, Value, Warn
from ..store.files import write_atomically
from ..store.folder import ARCS, RunFolder
from ..store.jobs import StoredEncoding
from ..store.record import StoredFile
from ..study.search import ParserSearch
from ..study.settings import Study
from .plan import CellPlan
from .pools import Pool, open_pool
from .study_cells import StudyCells

ARCS_RATIO = 30
"""Roughly how many times smaller a file is as its arcs alone."""


@dataclass(frozen=True)
class Preview:
    plans: list[CellPlan]
    data_bytes: int
    """Of the prepared files that the run folder lacks."""
    encoded: set[tuple[str, str, int, str]]
    """The treebank, encoder, layer and precision of each encoding that it has."""


def preview_study(
    study: Study, treebanks: Sequence[Treebank], searches: Sequence[ParserSearch], warn: Warn
) -> Preview:
    """It gives a run's warnings about the data, and leaves the run folder as it is."""
    cells, encoders = StudyCells(study, searches, treebanks, warn), _ready_encoders(study, searches, warn)
    versions = {search.name: _version(search) for search in searches}
    with TemporaryDirectory(prefix="harness-dry-run-") as folder:
        overlay = _Overlay(Path(folder), RunFolder(study.run_folder))
        with open_pool(overlay, study.jobs, None) as pool:
            work = _QuickWork(overlay, pool)
            plan = cells.plan(versions, encoders, work.get_or_compute)
        for doubt in (doubt for parser, _ in plan.imported for doubt in parser.doubts):
            warn(doubt)
        return Preview(plan.cells, overlay.added_bytes() + work.tagged_bytes, work.encoded)


def _version(search: ParserSearch) -> str:
    """Without its back end, no stored trial can be known to be of this version."""
    with suppress(LearnabilityError):
        return search.parser.version()
    return ""


def _ready_encoders(study: Study, searches: Sequence[ParserSearch], warn: Warn) -> dict[str, EncoderLayer]:
    try:
        for name in encoder_options(searches):
            study.load_parser(name).version()  # Counting needs the back end, which this checks.
        return find_encoders(searches, study.device)
    except (InputError, MissingBackend, ImportError) as error:
        warn(f"the encoder is not ready, so the words that it does not know are not counted: {error}")
        return {}


@dataclass(frozen=True)
class _Overlay(RunFolder):
    """Reads a run folder's files, and keeps new ones to itself. They can fill gigabytes, so it packs them."""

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
        packed = self._packed(stored)
        return (
            _unpacked_size(packed)
            if packed
            else (self.arcs_only(stored) or self.base.root / stored.path).stat().st_size
        )

    def added_bytes(self) -> int:
        return sum(map(_unpacked_size, self.root.glob("packed/*"))) + sum(
            path.stat().st_size for path in self.root.glob(f"data/*{ARCS}")
        )

    def _packed(self, stored: StoredFile) -> Path | None:
        return next(self.root.glob(f"packed/{stored.sha256}-*"), None)


def _unpacked_size(packed: Path) -> int:
    return int(packed.name.partition("-")[2])


@dataclass
class _QuickWork:
    """Does the shared work that the run folder lacks, except tagging and encoding, which take long.

    Those get placeholders. No stored job has read them, so the jobs that would are found missing.
    """

    overlay: _Overlay
    pool: Pool
    tagged_bytes: int = 0
    encoded: set[tuple[str, str, int, str]] = field(default_factory=set)
    known: dict[str, Any] = field(default_factory=dict)

    def get_or_compute(self, work: Sequence[CachedTask[Value]], doing: str) -> list[Value]:
        new = {each.path: each for each in work if each.path not in self.known}
        self.known |= {path: self._stored(each) or self._placeholder(each) for path, each in new.items()}
        missing = {path: each for path, each in new.items() if not self.known[path]}
        self.known |= zip(
            missing, self.pool.get_or_compute(self.overlay, list(missing.values())), strict=True
        )
        return [self.known[each.path] for each in work]

    def _stored(self, work: CachedTask[Any]) -> Any:
        made = work.stored(self.overlay.base)
        if made and isinstance(work, EncodeWords):
            self.encoded.add((work.treebank, work.encoder.model, work.encoder.layer, work.encoder.precision))
        return made

    def _placeholder(self, work: CachedTask[Any]) -> Any:
        absent = StoredFile(path="", sha256=work.key)
        if isinstance(work, EncodeWords):
            return StoredEncoding(index=absent, vectors=absent)
        if isinstance(work, TagFold):
            self.tagged_bytes += sum(self.overlay.size(file) for _, file in work.fold)
            ones: dict[str, int] = dict.fromkeys(SPLITS, 1)
            return Tagged(tags=work.fold, right=ones, words=ones, tagger={"": absent})
        if isinstance(work, Retag):
            self.tagged_bytes += sum(self.overlay.size(file) for _, file in work.trees) // (
                1 if work.whole else ARCS_RATIO
            )
            return work.trees
        return None
