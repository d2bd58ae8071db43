"""Time and peak memory of `harness align` and `harness profile` on 90,000 synthetic pairs.

That is the size of the resource of Alzetta et al. (2025), and the sentences are as long as theirs, 26 words
on average. They have no ids and come in two orders, so every pair is found by its words.

Run: python benchmarks/parallel_trees.py
"""

import json
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from learnability.data import Sentence
from learnability.data.conllu import format_sentence
from measuring import HARNESS, conclude, measure

PAIRS = 90_000
VOCABULARY = 100_000


def pair(rng: Random) -> tuple[str, str]:
    """Return a random binary tree, indented as treebanks are, and the dependency tree of its heads."""
    forms = [f"word{int(VOCABULARY ** rng.random())}" for _ in range(rng.randint(2, 50))]
    tags = rng.choices(["NOUN", "VERB", "ADP", "DET", "PUNCT"], k=len(forms))
    heads = [0] * len(forms)
    phrases = [(word, f"({tag} {form})") for word, (tag, form) in enumerate(zip(tags, forms, strict=True))]
    while len(phrases) > 1:
        at = rng.randrange(len(phrases) - 1)
        (left, first), (right, second) = phrases[at : at + 2]
        head, dependent = (left, right) if rng.random() < 0.5 else (right, left)
        heads[dependent] = head + 1
        label = rng.choice(["S", "NP-SBJ", "VP", "PP"])
        phrases[at : at + 2] = [(head, f"({label} {first}\n{second})".replace("\n", "\n  "))]
    labels = ["dep" if head else "root" for head in heads]
    feats = ["Gender=Fem|Number=Sing"] * len(forms)
    sentence = Sentence.of(forms, heads, labels, lemmas=forms, upos=tags, feats=feats)
    return f"(ROOT {phrases[0][1]})\n\n", format_sentence(sentence)


def write_treebanks(constituency: Path, dependency: Path) -> None:
    rng, trees = Random(1), []
    with dependency.open("w", encoding="utf-8") as file:
        for _ in range(PAIRS):
            tree, sentence = pair(rng)
            trees.append(tree)
            file.write(sentence)
    rng.shuffle(trees)
    with constituency.open("w", encoding="utf-8") as file:
        file.writelines(trees)


def main() -> None:
    with TemporaryDirectory() as folder:
        constituency, dependency, out = (Path(folder, name) for name in ("a.ptb", "a.conllu", "aligned"))
        write_treebanks(constituency, dependency)
        align = measure(*HARNESS, "align", constituency, dependency, "--out", out, "--json")
        profile = measure(*HARNESS, "profile", out, "--json")
    print(f"align: {align}\nprofile: {profile}")
    conclude(
        {
            f"{PAIRS:,} pairs": all(json.loads(cost.output)["pairs"] == PAIRS for cost in (align, profile)),
            "under two minutes together": align.seconds + profile.seconds < 120,
            "under 2 GB": max(align.megabytes, profile.megabytes) < 2000,
        }
    )


if __name__ == "__main__":
    main()
