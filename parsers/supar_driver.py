"""Training and parsing with SuPar. This module imports torch, so the adapter imports it only on use."""

import os
import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from supar import BiaffineDependencyParser
from supar.utils import Dataset

from ..data.conllu import write_conllu
from ..data.sentence import Sentence
from .backend import BestEpoch, embedding_size, lower_case_rows, select_device
from .base import Arcs, BackendError, Parsing, Training
from .supar import SuParOptions

MODEL = "supar.pt"

# SuPar's models are whole pickles, which torch no longer loads by default.
os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
# SuPar would fill the log with warnings about torch that a user can do nothing about.
warnings.filterwarnings("ignore", module=r"supar\.")

# Settings that SuPar's configuration files supply and its code has no defaults for.
OPTIMISER = {"mu": 0.9, "nu": 0.9, "eps": 1e-12, "weight_decay": 0, "decay": 0.75}
# With proj=True SuPar would drop non-projective training sentences, of which SUD has more.
ANY_TREE = {"tree": True, "proj": False, "punct": True, "partial": False}


class Biaffine(BiaffineDependencyParser):
    """SuPar's parser, changed to select epochs by the harness's LAS.

    SuPar's own LAS compares full labels, whereas the harness may be set to ignore their subtypes.
    """

    best: BestEpoch
    improvements = 0

    def _evaluate(self, loader: Any) -> Any:
        # The loop also insists on scoring a test set. It gets a placeholder, which is not parsed.
        if loader.dataset.sentences[0].annotations.get(-1) == "# sent_id = unused":
            return 0.0, 0.0
        # SuPar saves whenever this number rises.
        self.improvements += self.best.improves(self.decode(loader.dataset))
        return 0.0, self.improvements

    def decode(self, dataset: Any) -> list[Arcs]:
        """Parse a SuPar dataset, and return the arcs in the sentences' original order."""
        training = self.transform.training
        self.transform.eval()
        predicted = self._predict(dataset.loader)
        self.transform.train(training)
        order = [index for batch in dataset.loader.batch_sampler for index in batch]
        by_index = dict(zip(order, map(Arcs, predicted["arcs"], predicted["rels"]), strict=True))
        return [by_index[index] for index in range(len(dataset))]


def train(job: Training[SuParOptions]) -> None:
    select_device(job.device)
    torch.manual_seed(job.seed)
    words = sum(map(len, job.train))
    batch_size = job.options.words_in_batch(words)
    size = embedding_size("n_embed", job.options.n_embed, job.vectors)
    unused = Sentence.of(["unused"], [0], ["root"], sent_id="unused")
    settings = job.options.model_dump() | OPTIMISER | ANY_TREE
    settings |= {
        "path": str(job.model / MODEL),
        "train": _write(job.scratch / "train.conllu", job.train),
        "dev": _write(job.scratch / "dev.conllu", job.dev),
        "test": _write(job.scratch / "unused.conllu", [unused]),
        "embed": job.vectors and _write_vectors(job.scratch / "vectors.txt", job.vectors),
        "unk": None,
        "encoder": "lstm",
        "feat": ["tag", "char"],
        "n_embed": size,
        "n_pretrained": size,
        "batch_size": batch_size,
        # A batch never spans two buckets of sentence length, so each bucket should fill several.
        "buckets": min(32, max(1, words // batch_size // 4)),
        "checkpoint": False,
        "verbose": False,
        "prob": False,
    }
    parser = Biaffine.build(**settings)
    parser.best = BestEpoch(job.dev, job.policy)  # pyright: ignore[reportAttributeAccessIssue]
    parser.train(**settings)


def parse(job: Parsing[SuParOptions]) -> list[Arcs]:
    select_device(job.device)
    # SuPar would take a missing path for an address to download.
    if not (path := job.model / MODEL).is_file():
        raise BackendError("the model is missing", "Train it again.", path=path)
    parser: Any = Biaffine.load(str(path))
    parser.transform.eval()
    torch.manual_seed(0)  # Bucketing is random.
    dataset = Dataset(parser.transform, _write(job.scratch / "input.conllu", job.sentences))
    return parser.decode(dataset.build(batch_size=2000, n_buckets=8))


def _spell(word: str) -> str:
    """Escape a word for SuPar, which splits its vectors file at any white space and skips `<pad>`."""
    return "<pad␣>" if word.lower() == "<pad>" else re.sub(r"\s", "␣", word)


def _write(path: Path, sentences: Sequence[Sentence]) -> str:
    """Write the sentences as CoNLL-U with escaped forms, and return the path as a string."""
    write_conllu(
        path, (replace(sentence, forms=tuple(map(_spell, sentence.forms))) for sentence in sentences)
    )
    return str(path)


def _write_vectors(path: Path, vectors: Path) -> str | None:
    """Write lower-cased, escaped vectors with no header, and return the path, or None if there are none."""
    rows = lower_case_rows(vectors, _spell)
    path.write_text("".join(f"{word} {numbers}\n" for word, numbers in rows.items()), encoding="utf-8")
    return str(path) if rows else None
