"""Training and parsing with COMBO. This module imports torch, so the adapter imports it only on use.

COMBO's command line needs a UD release on disk, selects epochs by the CoNLL 2018 scorer and writes optimiser
state after every epoch. So this module assembles COMBO's model, trainer and predictor itself.
"""

from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from combo.config.config import Config, DataConfig, ModelConfig, NamingConfig, TrainingConfig, WandbConfig
from combo.data import CharVocab, LabelEncoder, UDDataset, conllu_reader, create_dataloaders
from combo.data.label_encoder import MorphoEncoder
from combo.inference import Predictor
from combo.model import UDParser
from combo.training import Trainer
from combo.utils import WandbLogger
from transformers import AutoTokenizer, set_seed

from ..data.sentence import Sentence
from .backend import BestEpoch, select_device
from .base import Arcs, BackendError, Parsing, Training
from .combo import ComboOptions

ENCODER = "encoder"
HEADS = "heads.pt"
LABELS = "labels.json"

# COMBO drops a training sentence that exceeds its subword limit, and parses such a sentence blindly.
NO_LIMIT = 1_000_000
WINDOW = 512
"""The most subwords that the encoder reads at once."""


class Network(UDParser):
    """COMBO's network without its lemmatiser, for sentences of any length."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.lemma_head = torch.nn.Identity()
        self.encode = self.encoder.forward
        self.encoder.forward = self.encode_in_windows

    def encode_in_windows(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> SimpleNamespace:
        """Run the encoder on consecutive windows of `WINDOW` subwords, and join the outputs."""
        states = []
        for ids, mask in zip(input_ids.split(WINDOW, 1), attention_mask.split(WINDOW, 1), strict=True):
            # A short sentence has only padding in a later window, and attention needs something to see.
            visible = mask.index_fill(1, mask.new_zeros(1), 1)
            states.append(self.encode(input_ids=ids, attention_mask=visible).last_hidden_state)
        return SimpleNamespace(last_hidden_state=torch.cat(states, 1))

    def forward(self, *args: Any, **batch: Any) -> dict[str, torch.Tensor]:
        return super().forward(*args, **batch | {"form_chars": None})

    def heads(self) -> dict[str, torch.Tensor]:
        """Return the weights of the task heads, which are all the weights outside the encoder."""
        return {name: value for name, value in self.state_dict().items() if not name.startswith("encoder.")}


def train(job: Training[ComboOptions]) -> None:
    device = select_device(job.device)
    set_seed(job.seed)
    labels = LabelEncoder().fit([label for sentence in job.train for label in sentence.deprels])
    predictor = _predictor(job.options.base_model, job.options, labels, device)
    trainer = _trainer(job, predictor)
    labels.save(job.model / LABELS)
    predictor.tokenizer.save_pretrained(job.model / ENCODER)
    best = BestEpoch(job.dev, job.policy)
    for epoch in range(job.options.epochs):
        trainer.current_epoch = epoch
        trainer._train_epoch()
        if best.improves(_predict(predictor, job.dev)):
            predictor.model.encoder.save_pretrained(job.model / ENCODER)
            torch.save(predictor.model.heads(), job.model / HEADS)


def parse(job: Parsing[ComboOptions]) -> list[Arcs]:
    device = select_device(job.device)
    predictor = _predictor(job.model / ENCODER, job.options, LabelEncoder.load(job.model / LABELS), device)
    heads = torch.load(job.model / HEADS, map_location=device, weights_only=True)
    predictor.model.load_state_dict(predictor.model.state_dict() | heads)
    return _predict(predictor, job.sentences)


def _predictor(encoder: str | Path, options: ComboOptions, labels: LabelEncoder, device: torch.device) -> Any:
    """Build a COMBO predictor from a pretrained encoder and untrained task heads.

    Tags and lemmas are neither read nor learned.
    """
    tags = MorphoEncoder()
    config = ModelConfig(
        str(encoder),
        **options.model_dump(include={"dropout", "arc_hidden_dim", "rel_hidden_dim"}),
        num_deprels=len(labels),
        num_upos=tags.num_upos,
        num_xpos=tags.num_xpos,
        morpho_weight=0,
        lemma_weight=0,
    )
    try:
        tokenizer, network = AutoTokenizer.from_pretrained(str(encoder)), Network(config)
    except OSError as error:
        hint = "Set base_model to a model on the Hugging Face hub, or to the absolute path of one."
        raise BackendError(f"the encoder {encoder} cannot be loaded", hint) from error
    return Predictor(network, tokenizer, tags, labels, CharVocab(), device, NO_LIMIT)


def _trainer(job: Training[ComboOptions], predictor: Any) -> Trainer:
    """Build a COMBO trainer for the predictor's network, with batches of `job.train`."""
    tokenizer = predictor.tokenizer
    sentences = []
    for words, tree in zip(_spell(tokenizer, job.train), job.train, strict=True):
        arcs = enumerate(zip(words, tree.heads, tree.deprels, strict=True), 1)
        tokens = [
            conllu_reader.Token(str(number), form, head=head, deprel=label)
            for number, (form, head, label) in arcs
        ]
        sentences.append(conllu_reader.Sentence(tokens))
    vocabularies = predictor.morpho_encoder, predictor.deprel_encoder, predictor.char_vocab
    data = UDDataset([conllu_reader.Document(sentences)], tokenizer, *vocabularies, NO_LIMIT)
    if data.skipped_count:
        raise BackendError(f"COMBO would leave out {data.skipped_count:,} training sentences")
    batch_size = job.options.sentences_in_batch(len(data))
    batches, unused = create_dataloaders(data, data, batch_size, pad_token_id=tokenizer.pad_token_id)
    schedule = TrainingConfig(**job.options.model_dump(include={"epochs", "head_lr", "encoder_lr"}))
    if len(batches) * schedule.epochs * schedule.warmup_ratio <= 1:
        schedule.warmup_ratio = 0  # A warm-up of one step divides by zero.
    config = Config(
        DataConfig("", []),
        predictor.model.config,
        schedule,
        WandbConfig(enabled=False),
        NamingConfig("", "", model_name="combo"),
        output_dir=str(job.scratch),
    )
    logger = WandbLogger(config.wandb, config)
    return Trainer(predictor.model, batches, unused, config, None, logger, predictor.device)


def _spell(tokenizer: Any, sentences: Sequence[Sentence]) -> list[list[str]]:
    """Return each sentence's forms, with the unknown token for any form that has no subwords.

    COMBO would otherwise misalign all the words after such a form.
    """
    forms = list({form for sentence in sentences for form in sentence.forms})
    pieces = tokenizer([[form] for form in forms], is_split_into_words=True, add_special_tokens=False)
    empty = {form for form, ids in zip(forms, pieces["input_ids"], strict=True) if not ids}
    spelling = {form: tokenizer.unk_token if form in empty else form for form in forms}
    return [[spelling[form] for form in sentence.forms] for sentence in sentences]


def _predict(predictor: Any, sentences: Sequence[Sentence]) -> list[Arcs]:
    predictor.model.eval()
    parsed = predictor.predict_batch(_spell(predictor.tokenizer, sentences), batch_size=16)
    return [Arcs([word.head for word in words], [word.deprel for word in words]) for words in parsed]
