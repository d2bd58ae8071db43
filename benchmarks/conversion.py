"""How well the seven steps and the way back agree with SUD's files, and how fast `harness convert` is.

Run: python benchmarks/conversion.py TREEBANKS [agreement|today|speed]
TREEBANKS is the folder that docs/development.md describes. Agreement is measured on dev and test, with counts
from train. Whole sentences are converted, and punctuation that is a leaf in both gold trees is not counted.
`today` is on the rules of 2.17, and counts every word of each test file.
"""

import sys
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from evaluation import repeated
from learnability.data import Sentence, Treebank, convert, find_treebanks, read_conllu
from learnability.data.steps import SUD_HEAD_STEPS
from learnability.data.transforms.conversion import BackConversion, take_steps
from learnability.data.transforms.mutable_tree import RELEASES, Rules
from learnability.eval import evaluate
from measuring import HARNESS, Cost, conclude, measure

COLUMNS = ("All steps against SUD", "UD, all steps, and back", "The same, no counts", "SUD files back to UD")
SUBSETS = [steps for size in range(1, 7) for steps in combinations(SUD_HEAD_STEPS, size)]


def dev_and_test(bank: Treebank, scheme: str) -> list[Sentence]:
    return [*bank.stream(scheme, "dev"), *bank.stream(scheme, "test")]


def agreements(bank: Treebank, release: str = "2.6") -> np.ndarray:
    """UAS and LAS for each column."""
    ud, sud = dev_and_test(bank, "ud"), dev_and_test(bank, "sud")
    counted = [
        tag != "PUNCT" or word in ours.heads or word in theirs.heads
        for ours, theirs in zip(ud, sud, strict=True)
        for word, tag in enumerate(ours.upos, 1)
    ]

    def agreement(gold: list[Sentence], converted: Iterable[Sentence]) -> list[float]:
        found = evaluate(gold, converted)
        return [100 * found.attached[counted].mean(), 100 * found.labelled[counted].mean()]

    derived, train = list(convert(ud, "sud", sud=release)), list(bank.stream("ud", "train"))
    return np.r_[
        agreement(sud, derived),
        agreement(ud, convert(derived, "ud", from_="sud", train=train)),
        agreement(ud, convert(derived, "ud", from_="sud")),
        agreement(ud, convert(sud, "ud", from_="sud", train=train)),
    ]


def inexact_round_trips(bank: Treebank) -> int:
    """Each sentence goes through all six head steps, and through one more subset of them, in turn."""
    return sum(
        BackConversion(steps, rules=Rules(release))(take_steps(sentence, steps, Rules(release))) != sentence
        for number, sentence in enumerate(dev_and_test(bank, "ud"))
        for steps in (SUD_HEAD_STEPS, SUBSETS[number % len(SUBSETS)])
        for release in RELEASES
    )


def show(name: str, row: np.ndarray) -> None:
    pairs = (f"{uas:.2f} / {las:.2f}" for uas, las in row.reshape(-1, 2))
    print(f"| {name} | {' | '.join(pairs)} |", flush=True)


def check_agreement(folder: Path) -> dict[str, bool]:
    print(f"| Treebank | {' | '.join(COLUMNS)} |")
    converted, rows = find_treebanks(folder / "v2.6"), []
    for bank in converted:
        rows.append(agreements(bank))
        show(bank.name, rows[-1])
    mean, lowest = np.mean(rows, axis=0), np.min(rows, axis=0)
    show("Mean", mean)
    native = {bank.name: agreements(bank, "2.17") for bank in find_treebanks(folder / "v2.16")}
    for name, row in native.items():
        show(f"{name} (native SUD, rules of 2.17)", row)
    return {
        "all steps against SUD: 99.8 / 99.75": all(mean[:2] >= (99.8, 99.75)),
        "the same in the lowest treebank: 99.0 / 99.0": all(lowest[:2] >= 99),
        "any head steps and back: exact": not any(map(inexact_round_trips, converted)),
        "all steps and back: 99.5 / 97.8": all(mean[2:4] >= (99.5, 97.8)),
        "SUD files back to UD: 98.9 / 97.2": all(mean[6:8] >= (98.9, 97.2)),
        "French-Sequoia back to UD: 99 / 97.5": all(native["French-Sequoia"][6:8] >= (99, 97.5)),
    }


def scores(gold: list[Sentence], converted: Iterable[Sentence]) -> list[float]:
    found = evaluate(gold, converted)
    return [found.uas, found.las]


def scores_today(bank: Treebank) -> list[float]:
    """Score the rules of 2.6 and 2.17 against SUD's test file, and that file converted back to UD."""
    ud, sud = (list(bank.stream(scheme, "test")) for scheme in ("ud", "sud"))
    other = [*bank.stream("ud", "train")] or [*bank.stream("ud", "dev")]
    return [
        *scores(sud, convert(ud, "sud", sud="2.6")),
        *scores(sud, convert(ud, "sud", sud="2.17")),
        *scores(ud, convert(sud, "ud", from_="sud", train=other or None)),
    ]


def check_today(folder: Path) -> dict[str, bool]:
    def line(name: str, row: Iterable[float]) -> None:
        pairs = (f"{uas:.2f} / {las:.2f}" for uas, las in np.reshape(list(row), (-1, 2)))
        print(f"| {name} | {' | '.join(pairs)} |", flush=True)

    print("| Treebank | By 2.6 against SUD | By 2.17 | SUD files back to UD |")
    world = find_treebanks(folder / "world", folder / "world-sud", folder / "later")
    rows = {bank.name: scores_today(bank) for bank in world if "sud" in bank.files}
    for name in sorted(rows):
        line(name, rows[name])
    # No rule was written with these in view.
    set_aside = sorted(rows)[2::3]
    line("Mean of those in view", np.mean([rows[name] for name in rows if name not in set_aside], axis=0))
    line("Mean of those set aside", np.mean([rows[name] for name in set_aside], axis=0))
    line("Mean", mean := np.mean(list(rows.values()), axis=0))
    line("Lowest", lowest := np.min(list(rows.values()), axis=0))
    [gum] = (bank for bank in find_treebanks(folder / "v2.6") if bank.name == "English-GUM")
    later, train = list(map(with_plain_comp, gum.stream("sud", "test"))), gum.stream("ud", "train")
    plain = scores(list(gum.stream("ud", "test")), convert(later, "ud", from_="sud", train=train))
    line("English-GUM with the plain comp of 2.19, back to UD", plain)
    return {
        "2.17 against SUD: 99.3 / 99.0": all(mean[2:4] >= (99.3, 99.0)),
        "the same in the lowest treebank: 97": lowest[3] >= 97,
        "SUD files back to UD: 98.5 / 96": all(mean[4:] >= (98.5, 96)),
        "plain comp back to UD: 99": plain[0] >= 99,
        "any head steps and back: exact": not any(map(inexact_round_trips, world)),
    }


def with_plain_comp(s: Sentence) -> Sentence:
    below = [head and s.upos[head - 1] in ("ADP", "SCONJ", "PART", "ADV", "CCONJ") for head in s.heads]
    labels = ["comp" if x == "comp:obj" and plain else x for x, plain in zip(s.deprels, below, strict=True)]
    return s.with_arcs(s.heads, labels)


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
            for more in ([], ["--train", *gum.files["ud"]["train"]] if target == "ud" else ["--sud", "2.6"]):
                flags = ["--from", source, "--to", target, *more]
                few, many = (silently("convert", file, *flags) for file in (small, large))
                ratios.append(many.cpu_seconds / stats.cpu_seconds)
                growths.append(many.megabytes / few.megabytes)
                print(f"convert {' '.join(map(str, flags[:5]))}: {many}; {ratios[-1]:.2f} times stats")
                print(f"  on a tenth of them: {few}")
    return {"at most 1.5 times the time of stats": max(ratios) <= 1.5, "constant memory": max(growths) <= 1.1}


if __name__ == "__main__":
    # Speed comes first, while this process is small.
    checks = {"speed": check_speed, "agreement": check_agreement, "today": check_today}
    results = [checks[name](Path(sys.argv[1])) for name in sys.argv[2:] or checks]
    conclude({target: met for result in results for target, met in result.items()})
