"""`harness eval` beside UD's official scorer, how eval and stats grow with the input, and `--help`.

Run: python benchmarks/evaluation.py GOLD PREDICTED
The two files are repeated up to 100,000 words and a million. PREDICTED may have its own tokenisation.
"""

import json
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from learnability.data import read_conllu
from measuring import HARNESS, conclude, measure

UDEVAL = Path(sys.executable).with_name("udeval")


def repeated(source: Path, copies: int, folder: str) -> Path:
    text = source.read_text(encoding="utf-8")
    with (path := Path(folder, f"{copies}-{source.name}")).open("w", encoding="utf-8") as file:
        file.writelines(text for _ in range(copies))
    return path


def with_faults(source: Path) -> Path:
    """Write a copy in which one line in a hundred is dropped, and one in a hundred has its form altered."""
    rng = Random(1)
    path = source.with_suffix(".faulty")
    with source.open(encoding="utf-8") as lines, path.open("w", encoding="utf-8") as file:
        for line in lines:
            file.write(rng.choices([line, "", line.replace("\t", "\t~", 1)], [98, 1, 1])[0])
    return path


def main(gold: Path, predicted: Path) -> None:
    words = sum(map(len, read_conllu(gold)))
    costs = {}
    with TemporaryDirectory() as folder:
        sizes = [-(-least // words) for least in (100_000, 1_000_000)]
        for copies in sizes:
            files = [repeated(source, copies, folder) for source in (gold, predicted)]
            costs["eval", copies] = measure(*HARNESS, "eval", *files, "--labels", "conll18", "--json")
            costs["stats", copies] = measure(*HARNESS, "stats", files[0], "--json")
            costs["lenient", copies] = measure(*HARNESS, "eval", files[0], with_faults(files[1]), "--lenient")
        costs["eval -v", copies] = verbose = measure(*HARNESS, "eval", "-v", *files, "--labels", "conll18")
        costs["udeval", copies] = official = measure(UDEVAL, "-v", *files)
    for (command, copies), cost in costs.items():
        print(f"{command:>7} on {copies * words:>9,} words: {cost}")
    ours, (small, large) = costs["eval", sizes[1]], sizes
    growth = [
        costs[name, large].cpu_seconds / costs[name, small].cpu_seconds
        for name in ("eval", "stats", "lenient")
    ]
    answer = min(measure(*HARNESS, "--help").seconds for _ in range(5))
    print(f"udeval takes {official.cpu_seconds / ours.cpu_seconds:.1f} times the CPU. --help: {answer:.2f} s")
    print(
        f"Against eval -v it takes {official.cpu_seconds / verbose.cpu_seconds:.1f} times the CPU, "
        f"and {official.megabytes / verbose.megabytes:.1f} times the memory"
    )
    conclude(
        {
            "the same LAS as udeval": f"{json.loads(ours.output)['las']:.2f}" in official.output,
            "at most a tenth of its CPU time": 10 * ours.cpu_seconds <= official.cpu_seconds,
            "-v: the same table as udeval": official.output.startswith(verbose.output),
            "-v: at most a sixth of its CPU time": 6 * verbose.cpu_seconds <= official.cpu_seconds,
            "-v: under a fifth of its memory": 5 * verbose.megabytes < official.megabytes,
            "under 1 GB": ours.megabytes < 1000,
            "linear growth": max(growth) <= 1.2 * large / small,
            "--help in half a second": answer <= 0.5,
        }
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
