"""A study's time over the floor's: what the harness costs around the parsers.

Run: python benchmarks/overhead.py DATA [--repeats 3]
DATA holds the four treebanks below, in UD. The floor reads them, derives SUD, and calls the built-in parsers'
train and parse on the same folds, in one process, with no store and no report. Both run once beforehand, so
that the parsers are compiled.
"""

import io
import sys
from argparse import ArgumentParser
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measuring import HARNESS, Cost, conclude, measure

TREEBANKS = ("Buryat-BDT", "Yoruba-YTB", "Tamil-TTB", "Erzya-JR")
PARSERS = ("fast-transition", "fast-graph")
FOLDS = 5
MOST_RATIO = 1.3


def run_floor(data: Path, names: tuple[str, ...]) -> None:
    from learnability.data import convert, find_treebanks
    from learnability.data.folds import cross_validation
    from learnability.data.prepare import prepare, with_inputs
    from learnability.eval.labels import DEFAULT_POLICY
    from learnability.parsers import Parsing, Training, load_parser

    for treebank in (treebank for treebank in find_treebanks(data) if treebank.name in names):
        text = [sentence for split in treebank.read(["ud"])["ud"].values() for sentence in split]
        prepared = prepare({"ud": {"test": text}})
        ud = prepared.versions["ud"]["test"]
        schemes = [with_inputs(trees, ("form", "upos")) for trees in (ud, convert(ud, "sud"))]
        folds = cross_validation(ud, prepared.documents["test"], FOLDS, None, prepared.alternatives["test"])
        for trees, fold, parser in product(schemes, folds, map(load_parser, PARSERS)):
            train, dev, test = fold.of(trees).values()
            options = parser.schema.resolve({})
            with TemporaryDirectory() as temporary, redirect_stdout(io.StringIO()):
                folder = Path(temporary)
                parser.train(Training(train, dev, folder, folder, options, 1, DEFAULT_POLICY))
                parser.parse(Parsing([sentence.blinded() for sentence in test], folder, folder, options))


def time_floor(data: Path, names: tuple[str, ...]) -> Cost:
    return measure(sys.executable, __file__, data, "--floor", *names)


def time_study(data: Path, names: tuple[str, ...]) -> Cost:
    flags = [*(f"--treebank={name}" for name in names), *(f"--parser={name}" for name in PARSERS)]
    with TemporaryDirectory() as out:
        settings = "--derive", "--folds", FOLDS, "--trials", 1, "--jobs", 1, "--out", out
        return measure(*HARNESS, "run", "--data", data, *flags, *settings)


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--repeats", type=int, default=3)
    options.add_argument("--floor", nargs="+", metavar="TREEBANK", help="only run the floor, on these")
    given = options.parse_args()
    if given.floor:
        return run_floor(given.data, tuple(given.floor))
    time_floor(given.data, TREEBANKS[:1])
    time_study(given.data, TREEBANKS[:1])
    ratios = []
    for _ in range(given.repeats):
        floor, study = time_floor(given.data, TREEBANKS), time_study(given.data, TREEBANKS)
        print(f"The floor: {floor}\nThe study: {study}")
        ratios.append(study.seconds / floor.seconds)
    ratio = median(ratios)
    conclude(
        {f"the study takes {ratio:.2f} times the floor's time, at most {MOST_RATIO}": ratio <= MOST_RATIO}
    )


if __name__ == "__main__":
    main()
