"""Helpers for the tests of parser adapters."""

import os
import re
from pathlib import Path

import pytest

from learnability.parsers import MissingBackend, load_parser
from learnability.parsers.backend import TorchParser

OWN_PARSER_PAGE = Path(__file__).parents[1] / "docs" / "own-parser.md"
SUPAR_NOTICES = r"ignore:::supar\."
"""The driver's own filter for warnings, which pytest resets."""
SMALL_STANZA = {"num_layers": 1, "hidden_dim": 32, "deep_biaff_hidden_dim": 24, "char_hidden_dim": 8}
SMALL_STANZA |= {
    "epochs": 4,
    "optim": "adam",
    "lr": 0.01,
    "batch_size": 100,
    "dropout": 0.1,
    "word_dropout": 0.1,
}


def require_backend(name):
    """Skip if it is not installed, unless it is meant to be. Mate's jar is never ours to install."""
    try:
        (parser := load_parser(name)).version()
    except MissingBackend as error:
        required = os.environ.get("MATE_JAR" if name == "mate" else "LEARNABILITY_REQUIRE_BACKENDS")
        (pytest.fail if required else pytest.skip)(str(error))
    if isinstance(parser, TorchParser):
        import torch

        # As in a trial. With such small networks, further threads only wait for each other.
        torch.set_num_threads(1)


def write_documented_files(folder):
    """Save each example of docs/own-parser.md under the name in its first line."""
    page = OWN_PARSER_PAGE.read_text(encoding="utf-8")
    for text, name in re.findall(r"```\w+\n(# ([\w.]+).*?)```", page, re.DOTALL):
        (folder / name).write_text(text, encoding="utf-8")


def write_tiny_encoder(folder, forms, layers=1, positions=512):
    """An untrained BERT that knows these forms, so that parsers over it train in seconds."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = sorted(set("".join(forms)))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(forms), *letters]
    pieces = dict.fromkeys([*pieces, *(f"##{letter}" for letter in letters)])
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {
        "hidden_size": 48,
        "num_hidden_layers": layers,
        "num_attention_heads": 2,
        "intermediate_size": 48,
    }
    model = BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=positions, **shape))
    # With random position embeddings it would need far more text to learn which words are near.
    angles = torch.arange(positions)[:, None] * torch.linspace(0.1, 1.5, 24)
    model.embeddings.position_embeddings.weight.data = 0.05 * torch.cat([angles.sin(), angles.cos()], 1)
    model.save_pretrained(folder)
    return folder
