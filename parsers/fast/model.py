"""A trained fast parser or tagger, stored as a JSON file and a NumPy archive with no pickle.

The weights lie in a hash table, whose entries are buckets. A revision is a numbered, frozen set of feature
templates and settings of the parsers `fast-transition` and `fast-graph`.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ...data.errors import InputError

FORMAT = 1
_RETRAIN = "Train the model again."


@dataclass(frozen=True)
class Model:
    parser: str
    """The name and revision of the parser, whose features give the weights their meaning."""
    inputs: tuple[str, ...]
    labels: tuple[str, ...]
    allowed: np.ndarray
    """A mask of the labels that a word may have: row 0 for a non-root word, row 1 for the root word."""
    n_buckets: int
    """The number of hash buckets in `weights`. model.json stores it under the key "places"."""
    weights: np.ndarray
    epoch: int
    common: np.ndarray | None = None
    """The hashes of the forms that were frequent in training. None before revision 3, and for the tagger."""


def save_model(model: Model, folder: Path) -> None:
    """Write model.json and weights.npz into `folder`. Only the non-zero weights are stored."""
    description = {
        "format": FORMAT,
        "parser": model.parser,
        "inputs": model.inputs,
        "labels": model.labels,
        "allowed": model.allowed.astype(int).tolist(),
        "places": model.n_buckets,
        "size": len(model.weights),
        "epoch": model.epoch,
    }
    (folder / "model.json").write_text(json.dumps(description) + "\n", encoding="utf-8")
    used = model.weights != 0
    values = model.weights[np.flatnonzero(used)]
    forms: dict[str, Any] = {} if model.common is None else {"common": model.common}
    np.savez(folder / "weights.npz", used=np.packbits(used), values=values, **forms)


def load_model(folder: Path, *parsers: str) -> Model:
    """Read the model in `folder`, and raise `InputError` unless one of `parsers` trained it.

    Each of `parsers` is a name and revision, such as "fast-graph 3". The error names the last as expected.
    """
    with reading(folder):
        description = json.loads((folder / "model.json").read_bytes())
        if description["format"] != FORMAT or description["parser"] not in parsers:
            expected = f"{parsers[-1]}, format {FORMAT}"
            actual = f"{description['parser']}, format {description['format']}"
            raise InputError(f"expected a model of {expected}, got {actual}", _RETRAIN, path=folder)
        with np.load(folder / "weights.npz", allow_pickle=False) as archive:
            used = np.unpackbits(archive["used"], count=description["size"]).view(np.bool_)
            weights = np.zeros(len(used), np.int16)
            weights[np.flatnonzero(used)] = archive["values"]
            common = archive.get("common")
        return Model(
            parser=description["parser"],
            inputs=tuple(description["inputs"]),
            labels=tuple(description["labels"]),
            allowed=np.array(description["allowed"], np.bool_),
            n_buckets=description["places"],
            weights=weights,
            epoch=description["epoch"],
            common=common,
        )


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Turn any exception from reading a corrupt model in `folder` into an `InputError`."""
    try:
        yield
    except (OSError, EOFError, ValueError, KeyError, TypeError, RecursionError, BadZipFile) as error:
        raise InputError(f"the model cannot be read ({error})", _RETRAIN, path=folder) from None
