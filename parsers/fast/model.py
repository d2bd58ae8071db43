"""A trained model, and its two files: plain JSON and a NumPy archive with no pickle."""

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
    """Which labels a word may have: row 0 for a word with a head, row 1 for the root word."""
    places: int
    weights: np.ndarray
    epoch: int
    common: np.ndarray | None = None
    """Since revision 3, the hashes of the forms that are not rare."""


def save_model(model: Model, folder: Path) -> None:
    description = {
        "format": FORMAT,
        "parser": model.parser,
        "inputs": model.inputs,
        "labels": model.labels,
        "allowed": model.allowed.astype(int).tolist(),
        "places": model.places,
        "size": len(model.weights),
        "epoch": model.epoch,
    }
    (folder / "model.json").write_text(json.dumps(description) + "\n", encoding="utf-8")
    used = model.weights != 0
    values = model.weights[np.flatnonzero(used)]
    forms: dict[str, Any] = {} if model.common is None else {"common": model.common}
    np.savez(folder / "weights.npz", used=np.packbits(used), values=values, **forms)


def load_model(folder: Path, *parsers: str) -> Model:
    """`parsers` are those whose models will do, the latest last."""
    with reading(folder):
        found = json.loads((folder / "model.json").read_bytes())
        if found["format"] != FORMAT or found["parser"] not in parsers:
            cause = f"the model is of {found['parser']}, format {found['format']}"
            raise InputError(f"{cause}, and this is {parsers[-1]}, format {FORMAT}", _RETRAIN, path=folder)
        with np.load(folder / "weights.npz", allow_pickle=False) as archive:
            used = np.unpackbits(archive["used"], count=found["size"]).view(np.bool_)
            weights = np.zeros(len(used), np.int16)
            weights[np.flatnonzero(used)] = archive["values"]
            common = archive.get("common")
        allowed = np.array(found["allowed"], np.bool_)
        inputs, labels = tuple(found["inputs"]), tuple(found["labels"])
        return Model(
            found["parser"], inputs, labels, allowed, found["places"], weights, found["epoch"], common
        )


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Turns whatever a damaged model raises into one error."""
    try:
        yield
    except (OSError, EOFError, ValueError, KeyError, TypeError, RecursionError, BadZipFile) as error:
        raise InputError(f"the model cannot be read ({error})", _RETRAIN, path=folder) from None
