"""A parser for testing the harness: it trains in milliseconds, and misbehaves on request.

It attaches a word where its tag was most often attached. Files in the working directory steer it:
`fault` holds what to do and to whom, and `pause` how long to take. Each training is noted in `trained`.
The tests start it a thousand times, so it does without modules that are slow to import.
"""

import json
import os
import random
import sys
import time
from collections import Counter


def text(path):
    """Empty if there is no such file."""
    if not os.path.exists(path):
        return ""
    with open(path, encoding="utf-8") as file:
        return file.read()


def write(path, *values, mode="w", end=""):
    with open(path, mode, encoding="utf-8") as file:
        print(*values, file=file, end=end)


def read(path):
    blocks = text(path).strip().split("\n\n")
    return [[line.split("\t") for line in block.split("\n") if line[0] != "#"] for block in blocks]


def misbehave(scheme, seed):
    fault, *victim = text("fault").split() or [None]
    if not fault or victim not in ([], [scheme], [scheme, seed]):
        return
    import signal
    import subprocess

    if fault == "crash":
        sys.exit("the toy parser gives up")
    if fault == "kill":
        os.kill(os.getppid(), signal.SIGKILL)
    if fault == "hang":
        sleeper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        write("hanging", os.getppid(), os.getpid(), sleeper.pid, mode="a", end="\n")
        sleeper.wait()


def train(file, model, seed, noise):
    trees = read(file)
    scheme = "sud" if any(word[7] == "subj" for tree in trees for word in tree) else "ud"
    write("trained", scheme, seed, len(trees), noise, mode="a", end="\n")
    write("seen-train.conllu", text(file))
    misbehave(scheme, seed)
    time.sleep(float(text("pause") or 0))
    counts = {}
    for tree in trees:
        for word in tree:
            offset = int(word[6]) and int(word[6]) - int(word[0])
            counts.setdefault(word[3], Counter())[offset, word[7]] += 1
    arcs = {tag: found.most_common(1)[0][0] for tag, found in counts.items()}
    write(f"{model}/arcs.json", json.dumps([arcs, seed, float(noise)]))


def parse(file, model):
    arcs, seed, noise = json.loads(text(f"{model}/arcs.json"))
    write("seen-input.conllu", text(file))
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
