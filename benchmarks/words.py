"""The peak memory of `words(run)` on a million rows, beside the size of the frame that it returns.

Run: python benchmarks/words.py [ROWS]
The frame's size is the memory that is still allocated when `words` returns, so a string that many rows share
counts once. Both figures are from tracemalloc, which sees Python's and NumPy's allocations.
"""

import gc
import json
import sys
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas  # noqa: F401  # Imported here, so that it does not count as part of the frame.

from learnability.data.conllu import format_conllu
from learnability.harness import RunFolder, Study, run_study, words
from learnability.harness.store.files import write_checksummed
from learnability.harness.store.folder import RECORD
from learnability.harness.store.record import Record
from measuring import conclude

MOST_PEAK_TO_FRAME = {1: 2.5, 20: 1.5}
"""By number of seeds. With one seed, no rows share the cost of reading the test set."""


def enlarge(run: RunFolder, record: Record, rows: int, seeds: int) -> None:
    """Rewrite a run of one cell as if it had so many seeds and rows, by repeating its test set."""
    [treebank], [cell] = record.treebanks, record.cells
    output, data = cell.outputs[0], treebank.schemes[cell.scheme]
    assert treebank.origins
    copies = -(-rows // (seeds * len(output.marks)))
    gold = run.put(format_conllu(run.sentences(data.test)) * copies)
    predictions = run.put(format_conllu(run.sentences(output.predictions)) * copies)
    origins = json.loads(run.path(treebank.origins).read_bytes()) * copies
    renumbered = [[number, *origin[1:]] for number, origin in enumerate(origins, 1)]
    treebank = treebank.model_copy(
        update={
            "schemes": {cell.scheme: data.model_copy(update={"test": gold})},
            "origins": run.put(json.dumps(renumbered), ".json"),
        }
    )
    repeated = {"marks": output.marks * copies, "predictions": predictions}
    outputs = [output.model_copy(update=repeated | {"seed": seed}) for seed in range(seeds)]
    cell = cell.model_copy(update={"test": outputs[0], "seeds": outputs})
    write_checksummed(run.root / RECORD, record.model_copy(update={"treebanks": [treebank], "cells": [cell]}))


def peak_and_frame_bytes(run: RunFolder) -> tuple[int, int]:
    """Return the most memory that `words` held at once, and the memory that its frame holds."""
    tracemalloc.start()
    frame = words(run)
    gc.collect()
    retained, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"{len(frame):,} rows: peak {peak / 1e6:,.0f} MB, frame {retained / 1e6:,.0f} MB", flush=True)
    return peak, retained


if __name__ == "__main__":
    rows = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    targets = {}
    with TemporaryDirectory() as scratch:
        study = Study(
            schemes=["ud"], parsers=["fast-transition"], trials=1, seeds=1, jobs=1, out=Path(scratch)
        )
        record, run = run_study(study), RunFolder.open(scratch)
        for seeds, limit in MOST_PEAK_TO_FRAME.items():
            enlarge(run, record, rows, seeds)
            peak, frame_bytes = peak_and_frame_bytes(run)
            target = f"with {seeds} seeds, the peak is at most {limit} times the frame"
            targets[target] = peak <= limit * frame_bytes
    conclude(targets)
