"""Time and peak memory of `harness align` and `harness profile` on 90,000 synthetic pairs.

That is the size of the resource of Alzetta et al. (2025), and the sentences are as long as theirs, 26 words
on average. They have no ids and come in two orders, so every pair is found by its words.

Run: python -P benchmarks/parallel_trees.py
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from learnability.data import Sentence
from learnability.data.conllu import format_sentence

PAIRS = 90_000
VOCABULARY = 100_000
MOST_SECONDS, MOST_MEGABYTES = 120, 2000


def pair(rng: Random) -> tuple[str, str]:
    """A random binary tree, indented as treebanks are, and the dependency tree that its heads make."""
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


def measure(command: str, *arguments: Path | str) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    start = time.monotonic()
    words = [sys.executable, "-P", "-m", "learnability.harness.cli", command, *arguments, "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        usage = os.wait4(process.pid, 0)[2]
    if (pairs := json.loads(output)["pairs"]) != PAIRS:
        sys.exit(f"{command} gave {pairs:,} pairs.")
    seconds = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(
        f"{command}: {seconds:.1f} CPU seconds, {time.monotonic() - start:.1f} s in all, {megabytes:.0f} MB"
    )
    return seconds, megabytes


def main() -> None:
    with TemporaryDirectory() as folder:
        constituency, dependency, out = (Path(folder, name) for name in ("a.ptb", "a.conllu", "aligned"))
        write_treebanks(constituency, dependency)
        costs = measure("align", constituency, dependency, "--out", out), measure("profile", out)
    seconds, megabytes = zip(*costs, strict=True)
    if sum(seconds) > MOST_SECONDS or max(megabytes) > MOST_MEGABYTES:
        sys.exit(f"That is over {MOST_SECONDS} CPU seconds or {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
