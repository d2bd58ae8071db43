"""How well the seven steps and the way back agree with SUD's files, and how fast `harness convert` is.

Run: python benchmarks/conversion.py TREEBANKS [agreement|speed]
TREEBANKS is the folder that docs/development.md describes. Agreement is measured on dev and test, with counts
from train. Whole sentences are converted, and punctuation that is a leaf in both gold trees is not counted.
"""

import sys
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from evaluation import repeated
from learnability.data import Sentence, Treebank, find_treebanks, read_conllu
from learnability.data.steps import SUD_HEAD_STEPS, SUD_STEPS
from learnability.data.transforms.conversion import WayBack, take_steps
from learnability.eval import evaluate
from learnability.eval.nucleus import Nuclei
from measuring import HARNESS, Cost, conclude, measure

COLUMNS = ("All steps against SUD", "UD, all steps, and back", "The same, no counts", "SUD files back to UD")
SUBSETS = [steps for size in range(1, 7) for steps in combinations(SUD_HEAD_STEPS, size)]


def dev_and_test(bank: Treebank, scheme: str) -> list[Sentence]:
    return [*bank.stream(scheme, "dev"), *bank.stream(scheme, "test")]


def agreements(bank: Treebank) -> np.ndarray:
    """UAS and LAS for each column, then the share of nuclei that are alike."""
    ud, sud = dev_and_test(bank, "ud"), dev_and_test(bank, "sud")
    counted = [
        tag != "PUNCT" or word in ours.heads or word in theirs.heads
        for ours, theirs in zip(ud, sud, strict=True)
        for word, tag in enumerate(ours.upos, 1)
    ]

    def agreement(gold: list[Sentence], converted: Iterable[Sentence]) -> list[float]:
        found = evaluate(gold, converted)
        return [100 * found.attached[counted].mean(), 100 * found.labelled[counted].mean()]

    derived, back = (
        [take_steps(sentence, SUD_STEPS) for sentence in ud],
        WayBack(SUD_STEPS, bank.stream("ud", "train")),
    )
    return np.r_[
        agreement(sud, derived),
        agreement(ud, map(back, derived)),
        agreement(ud, map(WayBack(SUD_STEPS), derived)),
        agreement(ud, map(back, sud)),
        Nuclei(ud).evaluate(sud).uas,
    ]


def inexact_round_trips(bank: Treebank) -> int:
    """Each sentence goes through all six head steps, and through one more subset of them, in turn."""
    return sum(
        WayBack(steps)(take_steps(sentence, steps)) != sentence
        for number, sentence in enumerate(dev_and_test(bank, "ud"))
        for steps in (SUD_HEAD_STEPS, SUBSETS[number % len(SUBSETS)])
    )


def show(name: str, row: np.ndarray) -> None:
    pairs = (f"{uas:.2f} / {las:.2f}" for uas, las in row[:-1].reshape(-1, 2))
    print(f"| {name} | {' | '.join(pairs)} | {row[-1]:.2f} |", flush=True)


def check_agreement(folder: Path) -> dict[str, bool]:
    print(f"| Treebank | {' | '.join(COLUMNS)} | Nuclei alike |")
    converted, rows = find_treebanks(folder / "v2.6"), []
    for bank in converted:
        rows.append(agreements(bank))
        show(bank.name, rows[-1])
    mean, lowest = np.mean(rows, axis=0), np.min(rows, axis=0)
    show("Mean", mean)
    for bank in find_treebanks(folder / "v2.16"):
        show(f"{bank.name} (native SUD)", agreements(bank))
    return {
        "all steps against SUD: 99.8 / 99.75": all(mean[:2] >= (99.8, 99.75)),
        "the same in the lowest treebank: 99.0 / 99.0": all(lowest[:2] >= 99),
        "any head steps and back: exact": not any(map(inexact_round_trips, converted)),
        "all steps and back: 99.5 / 97.8": all(mean[2:4] >= (99.5, 97.8)),
        "SUD files back to UD: 98.9 / 97.2": all(mean[6:8] >= (98.9, 97.2)),
        "nuclei alike in every treebank: 99.9": lowest[-1] >= 99.9,
    }


def silently(*arguments: object) -> Cost:
    return measure("sh", "-c", 'exec "$@" > /dev/null', "sh", *HARNESS, *arguments)


def check_speed(folder: Path) -> dict[str, bool]:
    [gum] = (bank for bank in find_treebanks(folder / "v2.6") if bank.name == "English-GUM")
    words = sum(map(len, read_conllu(gum.files["ud"]["test"][0])))
    ratios, growths = [], []
    with TemporaryDirectory() as scratch:
        for source, target in (("ud", "sud"), ("sud", "ud")):
            small, large = (
                repeated(gum.files[source]["test"][0], -(-least // words), scratch)
                for least in (100_000, 1_000_000)
            )
            stats = silently("stats", large)
            print(f"stats on a million words of {source}: {stats}")
            for train in ([], ["--train", *gum.files["ud"]["train"]])[: 1 + (target == "ud")]:
                flags = ["--from", source, "--to", target, *train]
                few, many = (silently("convert", file, *flags) for file in (small, large))
                ratios.append(many.cpu_seconds / stats.cpu_seconds)
                growths.append(many.megabytes / few.megabytes)
                print(f"convert {' '.join(map(str, flags[:5]))}: {many}; {ratios[-1]:.2f} times stats")
                print(f"  on a tenth of them: {few}")
    return {"at most twice the time of stats": max(ratios) <= 2, "constant memory": max(growths) <= 1.1}


if __name__ == "__main__":
    # Speed comes first, while this process is small.
    checks = {"speed": check_speed, "agreement": check_agreement}
    results = [checks[name](Path(sys.argv[1])) for name in sys.argv[2:] or checks]
    conclude({target: met for result in results for target, met in result.items()})
