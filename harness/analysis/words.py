"""A study's results as one row for each test word, system and seed."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...data.sentence import Sentence
from ..store.folder import RunFolder
from .results import Results

if TYPE_CHECKING:
    from pandas import DataFrame

_SYSTEM = ["treebank", "scheme", "parser", "seed"]


def words(run: RunFolder | Path | str) -> "DataFrame":
    """A row for each scored test word, scheme, parser and seed, with the ids and comments of your files.

    The columns are `treebank`, `scheme`, `parser`, `seed`, `sentence` (its number), `sent_id`, `word` (its
    ID), `form`, `upos`, `head`, `deprel`, `predicted_head`, `predicted_deprel`, `head_right`, `label_right`,
    and one for each key of the comments. `label_right` needs the right head too, so its mean is LAS.

    Args:
        run: A run folder, or its path.
    """
    from pandas import DataFrame, concat

    run = run if isinstance(run, RunFolder) else RunFolder.open(run)
    record = run.record()
    tables = (table for treebank in record.treebanks for table in _tables(Results(run, record, treebank)))
    frames = [DataFrame(table).sort_values("sentence", kind="stable") for table in tables]
    return concat(frames, ignore_index=True) if frames else DataFrame(columns=_SYSTEM)


def _tables(results: Results) -> Iterator[dict[str, Any]]:
    from pandas import array

    def each_word(values: Sequence[Any]) -> Any:
        return np.array(values, object)[results.sentence_of_word]

    origins, count = results.origins, len(results.lengths)
    if origins is None:
        warnings.warn(
            f"An earlier release ran this study, so {results.name}'s word ids and heads are left empty. "
            "Running it again fills them in, and trains nothing.",
            stacklevel=2,
        )
    ids = [[0, *origin.ids] for origin in origins] if origins else [[]] * count
    keys = dict.fromkeys(key for origin in origins or () for key in origin.comments if key != "sent_id")
    comments = {key: each_word([origin.comments.get(key) for origin in origins or ()]) for key in keys}

    def in_your_ids(numbers: Sequence[Sequence[int]]) -> Any:
        pairs = zip(ids, numbers, strict=True)
        return array([own[n] if 0 <= n < len(own) else None for own, same in pairs for n in same], "Int64")

    def arcs(trees: Sequence[Sentence], prefix: str = "") -> dict[str, Any]:
        labels = list(chain.from_iterable(tree.deprels for tree in trees))
        return {f"{prefix}head": in_your_ids([tree.heads for tree in trees]), f"{prefix}deprel": labels}

    for system, cell in results.cells.items():
        gold = results.gold(system.scheme)
        text = {
            "sentence": each_word([o.number for o in origins] if origins else range(1, count + 1)).astype(
                int
            ),
            "sent_id": each_word([sentence.sent_id for sentence in gold]),
            "word": in_your_ids([range(1, len(sentence) + 1) for sentence in gold]),
            "form": [form for sentence in gold for form in sentence.forms],
            "upos": [tag for sentence in gold for tag in sentence.upos],
            **arcs(gold),
        }
        for output, scored in zip(cell.outputs, results.evaluations(cell.outputs), strict=True):
            columns = {
                **dict(zip(_SYSTEM, (results.name, *system, output.seed), strict=True)),
                **text,
                **arcs(results.run.sentences(output.predictions), "predicted_"),
                "head_right": scored.attached,
                "label_right": scored.labelled,
            }
            yield columns | {f"comment {k}" if k in columns else k: values for k, values in comments.items()}
