"""Running a frozen encoder over each treebank's words once, for all schemes, seeds, trials and folds.

The encoder is a pretrained language model, and an encoding is the stored vectors that it gives for a
treebank's words. A word is unknown to the encoder if its tokenizer cannot represent all of it.
"""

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
"""The user is warned if more than this percentage of a treebank's words are unknown to the encoder."""


def model_revision(model: str) -> str:
    """Return an encoder's version: its commit on Hugging Face, or the hash of its files in a local folder."""
    folder = find_config(model).parent
    return _digest(model_files(folder)) if Path(model).is_dir() else folder.name


def _digest(files: Iterable[Path]) -> str:
    return content_key({file.name: file_digest(file) for file in files})


@dataclass(frozen=True)
class EncoderLayer:
    """The encoder, layer and numerical precision that a parser's options resolve to on this machine."""

    model: str
    revision: str
    shape: Shape
    layer: int
    precision: str
    unknown: dict[str, float] = field(default_factory=dict, compare=False)
    """The percentage of words that are unknown to the encoder, by treebank. It is filled in after encoding.
    """

    @property
    def name(self) -> str:
        """The encoder's name for reports. A local folder's path is left out, since reports are shared."""
        return Path(self.model).name if Path(self.model).is_absolute() else self.model

    def __str__(self) -> str:
        place = f"layer {self.layer} of {self.shape.depth}"
        described = f"{self.name} (revision {self.revision[:12]}), {place}, in {self.precision}"
        shares = ", ".join(f"{share:.1f}% of {treebank}" for treebank, share in self.unknown.items())
        return f"{described}. Words unknown to it make up {shares}" if shares else described

    def warning(self, treebank: str) -> str | None:
        """Return a warning if too many of the treebank's words are unknown to the encoder."""
        share = self.unknown[treebank]
        if share <= UNKNOWN_LIMIT:
            return None
        return (
            f"{share:.1f}% of its words are wholly or partly unknown to the encoder {self.name}, so a parser "
            "cannot tell them apart; choose an encoder that covers the language"
        )


def encoder_options(searches: Iterable[ParserSearch]) -> dict[str, EncoderOptions]:
    """Return the options of each parser that uses a frozen encoder, by the parser's name.

    The first trial's options are enough, since no search varies the encoder. A delexicalised parser has no
    words to encode, and is left out.
    """
    options_by_parser = {
        search.name: search.configs[0].options for search in searches if "form" in search.inputs
    }
    return {
        name: options for name, options in options_by_parser.items() if isinstance(options, EncoderOptions)
    }


def find_encoders(searches: Sequence[ParserSearch], device: str) -> dict[str, EncoderLayer]:
    """Return the encoder layer of each parser that uses one, by the parser's name.

    An unknown encoder or layer raises an error here, before any data is prepared.
    """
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
    """The hash and the word count of a treebank's distinct sentences."""

    key: str
    """The hash of the words alone, so that a change of trees, tags or splits needs no new encoding."""
    words: int


@dataclass(frozen=True)
class ReadWords(CachedTask[WordsDigest]):
    """Compute the `WordsDigest` of a treebank's train, dev and test files."""

    texts: Fold

    folder, result_type = "words", WordsDigest

    def depends_on(self) -> Any:
        return [REVISION, self.texts.model_dump()]

    def compute(self, run: RunFolder, scratch: Path) -> WordsDigest:
        sentences = set(_sentences(run, self.texts))
        return WordsDigest(key=content_key(sorted(sentences)), words=sum(map(len, sentences)))


class UnknownWords(Stored):
    share: float
    """The percentage of the tokens in train, dev and test that are unknown to the encoder."""


@dataclass(frozen=True)
class CountUnknownWords(CachedTask[UnknownWords]):
    """Count a treebank's words that are unknown to an encoder.

    This needs only the tokenizer. It is a separate task so that an encoding stored earlier gets a count too.
    """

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
    """Encode a treebank's words, and store their vectors.

    The vectors are written straight to their final folder, so that a killed run can resume from them.
    """

    encoder: EncoderLayer
    treebank: str
    texts: Fold
    digest: WordsDigest
    device: str
    threads: int

    folder, result_type = "encodings", StoredEncoding

    @property
    def needs_child(self) -> bool:
        """Always True, to keep PyTorch and the GPU out of the main process."""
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
        vectors = run.root / self._file(VECTORS)
        result_file = run.root / self.path
        with writing(vectors):
            # If a result exists, the encoding was finished once and has since been damaged. Start again.
            if result_file.exists():
                vectors.unlink(missing_ok=True)
                result_file.unlink()
            vectors.parent.mkdir(parents=True, exist_ok=True)
            encoder.write(_sentences(run, self.texts), vectors.parent, self.threads)
        return StoredEncoding(index=self._stored(run, INDEX), vectors=self._stored(run, VECTORS))

    def _stored_under_all_files(self, run: RunFolder) -> StoredEncoding | None:
        """Return the encoding that an older version of this package stored for this local encoder, or None.

        Older versions hashed every file in the encoder's folder, not only the model's files. Reusing their
        encoding keeps the cache keys of the jobs that read it.
        """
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
    """Return the words of each sentence in train, dev and test."""
    files = texts.train, texts.dev, texts.test
    return [sentence.words for file in files for sentence in run.sentences(file)]
