"""A study's results as one row for each test word, system and seed.

A system is a parser with the annotation scheme that it outputs. A run folder is where a study stores its
results.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from sys import intern
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...data.prepare import Provenance
from ...data.sentence import Sentence
from ...eval.scores import Evaluation
from ..store.folder import RunFolder
from ..store.record import StoredFile
from .results import Results

if TYPE_CHECKING:
    from pandas import DataFrame

Columns = dict[str, NDArray[Any]]

_SYSTEM = ["treebank", "scheme", "parser", "seed"]
_WORD_IDS = ("word", "head", "predicted_head")
_UNKNOWN_ID = -1


def words(run: RunFolder | Path | str) -> "DataFrame":
    """Return a row for each scored test word, scheme, parser and seed, with your files' ids and comments.

    The columns are `treebank`, `scheme`, `parser`, `seed`, `sentence` (its number), `sent_id`, `word` (its
    ID), `form`, `upos`, `head`, `deprel`, `predicted_head`, `predicted_deprel`, `head_right`, `label_right`,
    and one for each key of the comments. `label_right` needs the right head too, so its mean is LAS, or
    the recall of LAS for imported output with its own tokenisation. A study that trains on other
    treebanks also has the column `train_on`.

    >>> from tempfile import TemporaryDirectory
    >>> from learnability.harness import Study, run_study
    >>> with TemporaryDirectory() as folder:
    ...     _ = run_study(Study(parsers="fast-graph", trials=1, seeds=1, limit=300, out=folder))
    ...     table = words(folder)
    >>> las_by_scheme = 100 * table.groupby("scheme")["label_right"].mean()
    >>> list(las_by_scheme.index)
    ['sud', 'ud']

    Args:
        run: A run folder, or its path.
    """
    from pandas import DataFrame, Series
    from pandas.arrays import IntegerArray

    run = run if isinstance(run, RunFolder) else RunFolder.open(run)
    record = run.record()
    # Blocks share the arrays that they have in common, and each array is freed once its column is built.
    blocks = [block for treebank in record.treebanks for block in _blocks(Results(run, record, treebank))]
    if not blocks:
        return DataFrame(columns=_SYSTEM)
    sizes = [len(block["word"]) for block in blocks]
    columns: dict[str, Any] = {}
    for name in dict.fromkeys(name for block in blocks for name in block):
        values = np.concatenate(
            [block.pop(name, _constant(None, size)) for block, size in zip(blocks, sizes, strict=True)]
        )
        if name in _WORD_IDS:
            columns[name] = IntegerArray(values.astype(np.int64), values == _UNKNOWN_ID)
        else:
            columns[name] = Series(values, copy=False)
    return DataFrame(columns, copy=False)


def _blocks(results: Results) -> Iterator[Columns]:
    """Yield the columns for each system and seed on one treebank, in the order of the user's files."""
    cells = [cell for cell in results.record.cells if cell.treebank == results.name and cell.test]
    if not cells:
        return
    run, origins, schemes = results.run, results.origins, results.treebank.schemes
    if origins is None:
        warnings.warn(
            f"An earlier release ran this study, so {results.name}'s word ids and heads are left empty. "
            "Running it again fills them in, and trains nothing.",
            stacklevel=2,
        )
    sent_ids, lengths = [], []
    for sentence in run.stream(next(iter(schemes.values())).test):
        sent_ids.append(sentence.sent_id)
        lengths.append(len(sentence))
    numbers = np.array([origin.number for origin in origins] if origins else range(1, len(lengths) + 1))
    sentence_of_word = np.repeat(np.arange(len(lengths)), lengths)
    word_of_row = np.argsort(numbers[sentence_of_word], kind="stable")
    sentence_of_row = sentence_of_word[word_of_row]
    rows = len(word_of_row)
    sentence_columns = {
        "sentence": numbers[sentence_of_row],
        "sent_id": np.array(sent_ids, object)[sentence_of_row],
    }
    comments = {key: values[sentence_of_row] for key, values in _comments(origins or ()).items()}

    pairs = results.record.transfer_pairs
    sources = {pair.system_source: pair.train_on for pair in pairs if pair.treebank == results.name}
    gold_columns: dict[tuple[StoredFile, ...], Columns] = {}
    for cell in cells:
        gold_files = tuple(results.record.gold_test(cell))
        if gold_files not in gold_columns:
            gold = _word_columns(chain.from_iterable(map(run.stream, gold_files)), origins, rows)
            gold_columns[gold_files] = {name: values[word_of_row] for name, values in gold.items()}
        for output in cell.outputs:
            predicted = _word_columns(run.stream(output.predictions), origins, rows)
            scored = Evaluation.from_marks(output.marks, np.array(lengths))
            identity = zip(_SYSTEM, (results.name, cell.scheme, cell.parser, output.seed), strict=True)
            block = {
                **{name: _constant(value, rows) for name, value in identity},
                **({"train_on": _constant(sources[cell.system.train_on], rows)} if sources else {}),
                **sentence_columns,
                **gold_columns[gold_files],
                "predicted_head": predicted["head"][word_of_row],
                "predicted_deprel": predicted["deprel"][word_of_row],
                "head_right": scored.attached[word_of_row],
                "label_right": scored.labelled[word_of_row],
            }
            yield block | {
                f"comment {key}" if key in block else key: values for key, values in comments.items()
            }


def _word_columns(trees: Iterable[Sentence], origins: Sequence[Provenance] | None, words: int) -> Columns:
    """Read trees into an array for each of `word`, `form`, `upos`, `head` and `deprel`.

    `words` is the trees' total length. `origins` gives each sentence's word IDs in the user's files, which
    `word` and `head` use. Without it, both are -1.
    """
    columns: Columns = {
        name: np.full(words, _UNKNOWN_ID, np.int32) if name in _WORD_IDS else np.empty(words, object)
        for name in ("word", "form", "upos", "head", "deprel")
    }
    start = 0
    for position, tree in enumerate(trees):
        span = slice(start, start + len(tree))
        start = span.stop
        for name, strings in (("form", tree.forms), ("upos", tree.upos), ("deprel", tree.deprels)):
            columns[name][span] = list(map(intern, strings))
        if origins:
            ids = [0, *origins[position].ids]
            columns["word"][span] = ids[1:]
            columns["head"][span] = [
                ids[head] if 0 <= head < len(ids) else _UNKNOWN_ID for head in tree.heads
            ]
    return columns


def _comments(origins: Sequence[Provenance]) -> Columns:
    """Return, for each key of the comments, its value in each sentence."""
    comments: Columns = defaultdict(lambda: np.full(len(origins), None))
    for position, origin in enumerate(origins):
        for key, value in origin.comments.items():
            comments[key][position] = value
    comments.pop("sent_id", None)
    return comments


def _constant(value: str | int | None, size: int) -> NDArray[Any]:
    """Return an array that repeats one value and takes no memory."""
    return np.broadcast_to(np.array(value, np.int64 if isinstance(value, int) else object), size)
