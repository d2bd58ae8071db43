"""Encoding each treebank's words once, for every scheme, seed, trial and fold of the parsers that need it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from ...parsers.neural.adapter import EncoderOptions
from ...parsers.neural.encoding import INDEX, NUMBER, VECTORS, Words
from ...parsers.neural.source import Shape, find_config, model_files, shape_of
from ..store.cached_task import CachedTask
from ..store.files import content_key, file_digest, writing
from ..store.folder import RunFolder
from ..store.jobs import StoredEncoding
from ..store.record import Fold, Stored, StoredFile
from ..study.search import ParserSearch

REVISION = 1
UNKNOWN_LIMIT = 3
"""The percentage of a treebank's words that an encoder may not know without a warning."""


def model_revision(model: str) -> str:
    """The commit of a model on Hugging Face, or the digest of its files in a folder."""
    folder = find_config(model).parent
    return _digest(model_files(folder)) if Path(model).is_dir() else folder.name


def _digest(files: Iterable[Path]) -> str:
    return content_key({file.name: file_digest(file) for file in files})


@dataclass(frozen=True)
class EncoderLayer:
    """What a parser's options come to on this machine."""

    model: str
    revision: str
    shape: Shape
    layer: int
    precision: str
    unknown: dict[str, float] = field(default_factory=dict, compare=False)
    """The percentage of each treebank's words that it does not know. It is filled in after encoding."""

    @property
    def name(self) -> str:
        """Without a folder's path, since reports are passed on."""
        return Path(self.model).name if Path(self.model).is_absolute() else self.model

    def __str__(self) -> str:
        place = f"layer {self.layer} of {self.shape.depth}"
        described = f"{self.name} (revision {self.revision[:12]}), {place}, in {self.precision}"
        shares = ", ".join(f"{share:.1f}% of {treebank}" for treebank, share in self.unknown.items())
        return f"{described}. Words unknown to it make up {shares}" if shares else described

    def warning(self, treebank: str) -> str | None:
        if (share := self.unknown[treebank]) <= UNKNOWN_LIMIT:
            return None
        return (
            f"{share:.1f}% of its words are wholly or partly unknown to the encoder {self.name}, so a parser "
            "cannot tell them apart; choose an encoder that covers the language"
        )


def encoder_options(searches: Iterable[ParserSearch]) -> dict[str, EncoderOptions]:
    """By parser, for those that read an encoding. No search varies the encoder."""
    firsts = {search.name: search.draws[0].options for search in searches}
    return {name: options for name, options in firsts.items() if isinstance(options, EncoderOptions)}


def find_encoders(searches: Sequence[ParserSearch], device: str) -> dict[str, EncoderLayer]:
    """By parser. A wrong name or layer shows here, before anything is prepared."""
    revision, shape = cache(model_revision), cache(shape_of)
    return {
        name: EncoderLayer(
            options.encoder,
            revision(options.encoder),
            shape(options.encoder),
            shape(options.encoder).layer(options.layer),
            options.precision_on(device),
        )
        for name, options in encoder_options(searches).items()
    }


class WordsDigest(Stored):
    key: str
    """Of the distinct sentences' words, so that neither trees, tags nor splits bear on it."""
    words: int


@dataclass(frozen=True)
class ReadWords(CachedTask[WordsDigest]):
    texts: Fold

    folder, result_type = "words", WordsDigest

    def depends_on(self) -> Any:
        return [REVISION, self.texts.model_dump()]

    def compute(self, run: RunFolder, scratch: Path) -> WordsDigest:
        sentences = set(_sentences(run, self.texts))
        return WordsDigest(key=content_key(sorted(sentences)), words=sum(map(len, sentences)))


class UnknownWords(Stored):
    share: float
    """A percentage of the running words in train, dev and test."""


@dataclass(frozen=True)
class CountUnknownWords(CachedTask[UnknownWords]):
    """It is apart from the encoding, and needs only the tokenizer, so a stored encoding gets a count too."""

    encoder: EncoderLayer
    texts: Fold

    folder, result_type = "words", UnknownWords

    def depends_on(self) -> Any:
        return [REVISION, "unknown", self.encoder.revision, self.texts.model_dump()]

    def compute(self, run: RunFolder, scratch: Path) -> UnknownWords:
        from ...parsers.neural.words import unknown_share

        words = (word for sentence in _sentences(run, self.texts) for word in sentence)
        return UnknownWords(share=unknown_share(self.encoder.model, words))


@dataclass(frozen=True)
class EncodeWords(CachedTask[StoredEncoding]):
    """The vectors grow in their own folder, not in scratch, so that a killed run goes on from them."""

    encoder: EncoderLayer
    treebank: str
    texts: Fold
    digest: WordsDigest
    device: str
    threads: int

    folder, result_type = "encodings", StoredEncoding

    @property
    def needs_child(self) -> bool:
        """Torch and the GPU are kept out of the study's own process."""
        return True

    @property
    def device_kind(self) -> str:
        return self.device.partition(":")[0]

    def depends_on(self) -> Any:
        model = self.encoder
        return [REVISION, model.revision, model.layer, model.precision, self.device_kind, self.digest.key]

    def progress(self, run: RunFolder) -> str | None:
        with suppress(FileNotFoundError):
            written = (run.root / self._file(VECTORS)).stat().st_size
            if done := written // (self.encoder.shape.width * NUMBER.itemsize):
                return f"Encoding {self.treebank}: {done:,} of {self.digest.words:,} words"
        return None

    def compute(self, run: RunFolder, scratch: Path) -> StoredEncoding:
        if earlier := self._stored_under_all_files(run):
            return earlier
        from ...parsers.neural.words import WordEncoder

        encoder = WordEncoder(self.encoder.model, self.encoder.layer, self.encoder.precision, self.device)
        vectors, listed = run.root / self._file(VECTORS), run.root / self.path
        with writing(vectors):
            # It was finished once, so what is left of it is damaged.
            if listed.exists():
                vectors.unlink(missing_ok=True)
                listed.unlink()
            vectors.parent.mkdir(parents=True, exist_ok=True)
            encoder.write(_sentences(run, self.texts), vectors.parent, self.threads)
        return StoredEncoding(index=self._stored(run, INDEX), vectors=self._stored(run, VECTORS))

    def _stored_under_all_files(self, run: RunFolder) -> StoredEncoding | None:
        """Earlier releases knew a folder by all its files. Keeping their encoding keeps the jobs' keys."""
        if not (folder := Path(self.encoder.model)).is_dir():
            return None
        files = {file for file in folder.iterdir() if file.is_file()}
        if files == model_files(folder):
            return None
        return replace(self, encoder=replace(self.encoder, revision=_digest(files))).stored(run)

    def _file(self, name: str) -> str:
        return f"{self.folder}/{self.key}/{name}"

    def _stored(self, run: RunFolder, name: str) -> StoredFile:
        return StoredFile(path=self._file(name), sha256=file_digest(run.root / self._file(name)))


def _sentences(run: RunFolder, texts: Fold) -> list[Words]:
    files = texts.train, texts.dev, texts.test
    return [sentence.words for file in files for sentence in run.sentences(file)]
