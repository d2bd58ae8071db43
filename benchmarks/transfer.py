"""Measure the cost of a transfer study of 18 languages, and how it grows with the number of languages.

Run: python benchmarks/transfer.py TREEBANKS [--out FOLDER]
TREEBANKS is the folder that docs/development.md describes. Each language gets 4,000 training words, 500 for
dev and 1,500 for test, without punctuation. With --out, the data and the run folders are kept.
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from learnability.data import find_treebanks, write_conllu
from learnability.data.languages import language_of
from learnability.data.treebanks import Treebank
from measuring import HARNESS, Cost, conclude, measure

LANGUAGES = """English Welsh Gothic Arabic Hebrew Indonesian Vietnamese Thai Wolof Yoruba Finnish Hungarian
    Hindi Japanese Turkish Basque Tamil Korean""".split()  # noqa: SIM905
WORDS = {"test": 1500, "dev": 500, "train": 4000}
MOST_CPU_SECONDS = 180


def write_sample(treebank: Treebank, folder: Path, words_by_split: dict[str, int]) -> None:
    """Write disjoint random samples of a treebank, each with that many words besides punctuation."""
    sentences = [sentence for split in treebank.read(["ud"])["ud"].values() for sentence in split]
    Random(1).shuffle(sentences)
    place = folder / f"UD_{treebank.name}"
    place.mkdir(parents=True, exist_ok=True)
    for split, wanted in words_by_split.items():
        sample, words = [], 0
        while words < wanted:
            sample.append(sentences.pop())
            words += sum(tag != "PUNCT" for tag in sample[-1].upos)
        write_conllu(place / f"{treebank.code}-ud-{split}.conllu", sample)


def write_samples(world: Path, folder: Path) -> list[str]:
    """Write a sample of each language's treebank, split by `WORDS`, and return their names."""
    by_language = {language_of(treebank.name): treebank for treebank in find_treebanks(world)}
    for language in LANGUAGES:
        write_sample(by_language[language], folder, WORDS)
    return [by_language[language].name for language in LANGUAGES]


def run_matrix(folder: Path, names: list[str]) -> tuple[Cost, int]:
    """Train on each treebank and test on all. Return the cost and the number of models trained."""
    out = folder / f"run-{len(names)}"
    treebanks = [flag for name in names for flag in ("--treebank", name)]
    study = ["--train-on", "each", "--derive", "--inputs", "upos", "--parser", "fast-graph"]
    budget = ["--trials", 1, "--seeds", 1]
    cost = measure(
        *HARNESS, "run", "--data", folder / "treebanks", *treebanks, *study, *budget, "--out", out, "--json"
    )
    return cost, len(list(out.glob("trials/*")))


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--out", type=Path)
    given = options.parse_args()
    with TemporaryDirectory() as temporary:
        folder = given.out or Path(temporary)
        names = write_samples(given.data / "world", folder / "treebanks")
        results = {count: run_matrix(folder, names[:: 18 // count]) for count in (2, 6, 18)}
    for count, (cost, models) in results.items():
        print(f"{count} languages, {count**2} pairs, {models} models: {cost}")
    cost = results[18][0]
    print(json.loads(cost.output)["verdict"])
    conclude(
        {
            f"18 languages take at most {MOST_CPU_SECONDS} CPU seconds": cost.cpu_seconds <= MOST_CPU_SECONDS,
            "one model is trained for each language and scheme": all(
                models == 2 * count for count, (_, models) in results.items()
            ),
        }
    )


if __name__ == "__main__":
    main()
