"""Training and parsing with Stanza. This module imports torch, so the adapter imports it only on use."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from stanza.models import parser as depparse
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.common.utils import set_random_seed
from stanza.models.common.vocab import VOCAB_PREFIX
from stanza.models.depparse.data import DataLoader
from stanza.models.depparse.trainer import Trainer
from stanza.models.depparse.utils import predict_dataset
from stanza.utils.conll import CoNLL

from ..data.conllu import write_conllu
from ..data.sentence import Sentence
from .backend import BestEpoch, lower_case_rows, select_device
from .base import Arcs, BackendError, Parsing, Training
from .stanza import StanzaOptions

MODEL, VECTORS = "stanza.pt", "vectors.pt"

# Stanza would log the dummy numbers that `DevScorer` returns as if they were dev scores.
logging.getLogger("stanza").setLevel(logging.WARNING)

# Stanza would drop punctuation from training sentences where the tree allows, so differently in each scheme.
SAME_WORDS = {"augment_nopunct": 0, "drop_initial_punct_prob": 0}


@dataclass
class DevScorer:
    """A dev scorer that compares labels as the harness does. It replaces Stanza's, which ignores subtypes."""

    best: BestEpoch
    step: int = 0
    improved: bool = False

    def predict_dataset(self, trainer: Any, dev: Any) -> Any:
        """Parse dev as Stanza does, and record whether this epoch is the best so far."""
        predicted = predict_dataset(trainer, dev)
        # The best checkpoint is scored once more when the second optimiser starts from it.
        if trainer.global_step > self.step:
            self.step = trainer.global_step
            self.improved = self.best.improves(_arcs(predicted))
        return predicted

    def score(self, *_: Any) -> tuple[int, int, int]:
        """Return dummy scores that make Stanza save the model only after the best epoch so far.

        Stanza saves whenever the last of the three numbers is the highest so far.
        """
        return 0, 0, self.step if self.improved else 0


def train(job: Training[StanzaOptions]) -> None:
    device = select_device(job.device)
    options = job.options
    # Stanza counts each sentence's root among a batch's words.
    words = sum(map(len, job.train)) + len(job.train)
    batch_size = options.words_in_batch(words)
    updates_per_epoch = ceil(words / batch_size)
    settings = depparse.parse_args([]) | options.model_dump(exclude={"epochs", "patience"}) | SAME_WORDS
    settings |= {
        "shorthand": "und_treebank",
        "train_file": _write(job.scratch / "train.conllu", job.train),
        "eval_file": _write(job.scratch / "dev.conllu", job.dev),
        "pretrain": job.vectors is not None,
        "wordvec_pretrain_file": job.vectors and _write_vectors(job.model / VECTORS, job.vectors),
        "save_dir": str(job.model),
        "save_name": MODEL,
        "checkpoint": False,
        "batch_size": batch_size,
        "eval_interval": updates_per_epoch,
        "max_steps": options.epochs * updates_per_epoch,
        "max_steps_before_stop": options.patience * updates_per_epoch,
        "seed": job.seed,
        "device": str(device),
    }
    set_random_seed(job.seed)
    scorer = DevScorer(BestEpoch(job.dev, job.policy))
    with patch.multiple(depparse, scorer=scorer, predict_dataset=scorer.predict_dataset):
        depparse.train(settings)


def parse(job: Parsing[StanzaOptions]) -> list[Arcs]:
    device = select_device(job.device)
    if not (path := job.model / MODEL).is_file():
        raise BackendError("the model is missing", "Train it again.", path=path)
    vectors = Pretrain(str(job.model / VECTORS)) if (job.model / VECTORS).exists() else None
    trainer: Any = Trainer.load(str(path), vectors, device=device)
    document = CoNLL.conll2doc(input_file=_write(job.scratch / "input.conllu", job.sentences))
    settings = trainer.args
    batches = DataLoader(
        document,
        settings["batch_size"],
        settings,
        vectors,
        trainer.vocab,
        evaluation=True,
        sort_during_eval=True,
    )
    return _arcs(predict_dataset(trainer, batches))


def _arcs(predicted: Any) -> list[Arcs]:
    return [Arcs([int(head) for head, _ in words], [label for _, label in words]) for words in predicted]


def _write(path: Path, sentences: Sequence[Sentence]) -> str:
    """Write only the sentences' word lines as CoNLL-U, and return the path as a string."""
    write_conllu(path, (replace(sentence, extras=()) for sentence in sentences))
    return str(path)


def _write_vectors(path: Path, vectors: Path) -> str:
    """Save the vectors, lower-cased, in Stanza's format, and return the path as a string."""
    rows = lower_case_rows(vectors)
    table = np.array([numbers.split() for numbers in rows.values()], np.float32)
    reserved = np.zeros((len(VOCAB_PREFIX), table.shape[1]), np.float32)
    embedding = torch.from_numpy(np.concatenate([reserved, table]))
    Pretrain(vocab=PretrainedWordVocab(list(rows)), emb=embedding).save(str(path))
    return str(path)
