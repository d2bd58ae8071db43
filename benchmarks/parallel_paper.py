"""Our profile of each language beside that of Alzetta et al. (2025), and two accounts of where they part.

Run: python benchmarks/parallel_paper.py DATA --out runs/parallel
DATA holds a folder a language, named for its preset, with `constituency` and perhaps `dependency` inside.
"""

from argparse import ArgumentParser
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np

from learnability.data import read_constituency
from learnability.data.constituency.presets import find_preset
from learnability.eval.paradigms.features import PhraseRules, constituency_features
from learnability.eval.paradigms.profile import SETS, Measures
from learnability.harness import align_treebanks, measure_folders

# Tables 1 to 3 of the paper, "All": pairs, words, then the four features in dependency and in constituency.
PUBLISHED = {
    "dutch": (7120, 19.75, 3.83, 2.98, 10.85, 9.90, 5.91, 4.79, 12.45, 12.77),
    "icelandic": (2410, 20.40, 4.35, 2.40, 8.90, 7.60, 7.41, 4.83, 15.04, 13.47),
    "italian": (1418, 22.41, 4.57, 2.28, 9.40, 9.41, 8.65, 4.82, 15.55, 11.37),
    "portuguese": (8862, 25.44, 4.92, 2.50, 11.37, 10.63, 5.50, 5.22, 13.56, 9.35),
    "spanish": (15704, 32.81, 5.47, 2.67, 14.36, 12.21, 15.48, 3.26, 20.24, 12.03),
    "turkish": (9494, 9.15, 3.01, 2.10, 5.68, 7.12, 4.68, 1.81, 5.38, 7.54),
}
# The mean and cv in constituency, for all sentences, the shortest tenth and the longest.
SPANISH_DEPTH = (15.48, 0.30), (13.42, 0.39), (18.02, 0.24)
ICELANDIC_MAX_LEN = (15.04, 0.88), (5.04, 1.31), (36.65, 0.55)
SWAPPED = 0.2


def measured_alone(folder: Path) -> tuple[Measures, list[Path | None]]:
    """Return the phrase trees in the order of their files, with no dependency side, and the file of each."""
    trees = read_constituency(folder / "constituency", folder.name).trees
    rules = PhraseRules(find_preset(folder.name).clauses)
    values = np.array([([np.nan] * 4, constituency_features(tree, rules)) for tree in trees])
    return Measures(np.array([len(tree.words) for tree in trees]), values), [tree.path for tree in trees]


def measured(folder: Path, out: Path) -> Measures:
    if not (folder / "dependency").is_dir():
        return measured_alone(folder)[0]
    encoding = "latin-1" if folder.name == "portuguese" else None
    align_treebanks(
        folder / "constituency", folder / "dependency", out, preset=folder.name, encoding=encoding
    )
    return measure_folders([out])[0].measures


def swapped(measures: Measures, seed: int) -> Measures:
    """With the phrase trees of some sentences dealt among them at random."""
    rng, values = np.random.default_rng(seed), measures.values.copy()
    chosen = np.flatnonzero(rng.random(len(values)) < SWAPPED)
    values[chosen, 1] = values[rng.permutation(chosen), 1]
    return replace(measures, values=values)


def by_set(measures: Measures, values: np.ndarray) -> np.ndarray:
    parts = [values[measures.members(name)] for name in SETS]
    return np.array([(part.mean(), part.std(ddof=1) / part.mean()) for part in parts])


def show(title: str, rows: dict[str, object]) -> None:
    print(f"\n{title}: mean (cv) of {', '.join(SETS)}")
    for name, sets in rows.items():
        print(f"  {name:<34}", *(f"{mean:6.2f} ({cv:.2f})" for mean, cv in sets))


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--out", type=Path, default=Path("runs/parallel"))
    given = options.parse_args()
    print("Pairs, words, then depth, avg-len, max-len and avg-cl-len in dependency and in constituency")
    for folder in sorted(filter(Path.is_dir, given.data.iterdir())):
        found = measured(folder, given.out / folder.name)
        ours = len(found.lengths), found.lengths.mean(), *found.values.mean(axis=0).flat
        for name, row in {folder.name: ours, "  the paper": PUBLISHED.get(folder.name)}.items():
            if row:
                print(f"{name:<12}{row[0]:>7,}", *(f"{value:6.2f}" for value in row[1:]))
        if (folder / "dependency").is_dir():
            ratio = measure_folders([given.out / folder.name], clause_length="ratio")[0].measures
            print(f"  with --clause-length ratio: {ratio.values[:, 1, -1].mean():.2f}")

    spanish, files = measured_alone(given.data / "spanish")
    depths = spanish.values[:, 1, 0]
    documents = groupby(zip(files, depths, strict=True), lambda pair: pair[0])
    running = np.array([top for _, pairs in documents for top in accumulate((d for _, d in pairs), max)])
    rows = {
        "each sentence's own": by_set(spanish, depths),
        "deepest so far in its file": by_set(spanish, running),
    }
    show("Spanish phrase depth", rows | {"the paper": SPANISH_DEPTH})

    icelandic = measure_folders([given.out / "icelandic"], count_traces=True)[0].measures
    mixed = np.mean(
        [by_set(icelandic, swapped(icelandic, seed).values[:, 1, 2]) for seed in range(100)], axis=0
    )
    rows = {
        "as paired": by_set(icelandic, icelandic.values[:, 1, 2]),
        f"{SWAPPED:.0%} of the trees swapped": mixed,
    }
    show("Icelandic longest phrase, traces counted", rows | {"the paper": ICELANDIC_MAX_LEN})


if __name__ == "__main__":
    main()
