"""A parser for testing the harness: it trains in milliseconds, and misbehaves on request.

It attaches a word where its tag was most often attached. Files in the working directory steer it:
`fault` holds what to do and to whom, and `pause` how long to take. Each training is noted in `trained`.
"""

import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path


def read(path):
    blocks = Path(path).read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.split("\t") for line in block.split("\n") if line[0] != "#"] for block in blocks]


def misbehave(scheme, seed):
    fault, *victim = Path("fault").read_text().split() if Path("fault").exists() else [None]
    if victim not in ([], [scheme], [scheme, seed]):
        return
    if fault == "crash":
        sys.exit("the toy parser gives up")
    if fault == "kill":
        os.kill(os.getppid(), signal.SIGKILL)
    if fault == "hang":
        sleeper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        with Path("hanging").open("a") as notes:
            print(os.getppid(), os.getpid(), sleeper.pid, file=notes)
        sleeper.wait()


def train(file, model, seed, noise):
    trees = read(file)
    scheme = "sud" if any(word[7] == "subj" for tree in trees for word in tree) else "ud"
    with Path("trained").open("a") as notes:
        print(scheme, seed, len(trees), noise, file=notes)
    Path("seen-train.conllu").write_text(Path(file).read_text(encoding="utf-8"), encoding="utf-8")
    misbehave(scheme, seed)
    time.sleep(float(Path("pause").read_text()) if Path("pause").exists() else 0)
    counts = {}
    for tree in trees:
        for word in tree:
            offset = int(word[6]) and int(word[6]) - int(word[0])
            counts.setdefault(word[3], Counter())[offset, word[7]] += 1
    arcs = {tag: found.most_common(1)[0][0] for tag, found in counts.items()}
    Path(model, "arcs.json").write_text(json.dumps([arcs, seed, float(noise)]))


def parse(file, model):
    arcs, seed, noise = json.loads(Path(model, "arcs.json").read_text())
    Path("seen-input.conllu").write_text(Path(file).read_text(encoding="utf-8"), encoding="utf-8")
    rng = random.Random(seed)
    for tree in read(file):
        for word in tree:
            offset, label = arcs.get(word[3], (0, "root"))
            head = int(word[0]) + (-1 if rng.random() < noise else offset)
            word[6:8] = str(head if offset and 0 < head <= len(tree) else 0), label
            print("\t".join(word))
        print()


if __name__ == "__main__":
    {"train": train, "parse": parse}[sys.argv[1]](*sys.argv[2:])
