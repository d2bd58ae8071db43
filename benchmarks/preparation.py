"""What a study spends on a treebank of a million words before it trains, beside an earlier release.

Run: python benchmarks/preparation.py DATA TREEBANK EARLIER_COMMAND
The treebank's files are repeated up to a million words a scheme. Each study is told to keep a label that no
treebank has, so that it stops with that error as soon as the data is prepared.
"""

import json
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from learnability.data import find_treebanks
from learnability.data.treebanks import SPLITS, Treebank, choose_treebank
from measuring import HARNESS, conclude, measure


def repeat(treebank: Treebank, root: Path) -> int:
    words = sum(len(sentence) for split in SPLITS for sentence in treebank.stream("ud", split))
    copies = -(-1_000_000 // words)
    for scheme, splits in treebank.files.items():
        (folder := root / f"{scheme.upper()}_Large").mkdir(parents=True)
        for split, paths in splits.items():
            with (folder / f"{split}.conllu").open("wb") as file:
                file.writelines(path.read_bytes() for _ in range(copies) for path in paths)
    return copies * words


def prepared(run: Path) -> tuple[set[str], list[object]]:
    """Return the files, whose names are their hashes, and the properties."""
    found: list[object] = []

    def note(fields: dict[str, object]) -> dict[str, object]:
        found.extend(fields[key] for key in ("properties", "as_published") if key in fields)
        return fields

    for path in run.glob("prepared/*.json"):
        json.loads(path.read_bytes(), object_hook=note)
    return {path.name for path in run.glob("data/*.conllu")}, found


def main(data: str, name: str, earlier: str) -> None:
    costs, outputs = {}, {}
    with TemporaryDirectory() as folder:
        words = repeat(choose_treebank(name, find_treebanks(data)), Path(folder, "data"))
        flags = "--data", Path(folder, "data"), "--parser", "fast-transition", "--jobs", 1, "--keep", "absent"
        for side, command in (("earlier", shlex.split(earlier)), ("now", HARNESS)):
            costs[side] = measure(*command, "run", *flags, "--out", Path(folder, side), expect=2)
            outputs[side] = prepared(Path(folder, side))
            print(f"{side:>7} on {words:,} words: {costs[side]}")
    conclude(
        {
            "the same files and properties": all(outputs["now"]) and outputs["now"] == outputs["earlier"],
            "half the CPU time": 2 * costs["now"].cpu_seconds <= costs["earlier"].cpu_seconds,
            "half the memory": 2 * costs["now"].megabytes <= costs["earlier"].megabytes,
        }
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
