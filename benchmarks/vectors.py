"""Time and peak memory of cutting 300,000 synthetic vectors of size 300 to two large treebanks' words.

Run: python benchmarks/vectors.py
"""

import gzip
import resource
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from learnability.data.vectors import LIMIT, cut_vectors
from measuring import conclude

DIMENSION = 300
FORMS = 100_000
MOST_MEGABYTES = 500


def write_source(path: Path) -> None:
    rng = Random(1)
    rows = [" ".join(f"{rng.gauss(0, 0.1):.4f}" for _ in range(DIMENSION)) for _ in range(100)]
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        file.write(f"{LIMIT} {DIMENSION}\n")
        file.writelines(f"word{number} {rows[number % len(rows)]}\n" for number in range(LIMIT))


def main() -> None:
    with TemporaryDirectory() as folder:
        source = Path(folder, "vectors.vec.gz")
        write_source(source)
        targets = {
            Path(folder, f"cut{seed}.vec"): [f"Word{n}" for n in Random(seed).sample(range(LIMIT), FORMS)]
            for seed in (1, 2)
        }
        start = time.process_time()
        coverage = cut_vectors(source, targets)
        seconds = time.process_time() - start
    unit = 1 if sys.platform == "darwin" else 1024
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
    print(*coverage.values(), f"{seconds:.1f} CPU seconds, {megabytes:.0f} MB at peak", sep="\n")
    conclude({f"at most {MOST_MEGABYTES} MB": megabytes <= MOST_MEGABYTES})


if __name__ == "__main__":
    main()
