"""Time and peak memory of `harness report` on a simulated study of 21 treebanks, 5 parsers and 5 seeds.

Run: python -P benchmarks/report_speed.py [--curves]
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from simulated import PAPER_PARSERS, sample_trees, simulated_run

TREEBANKS, SEEDS, TEST_WORDS = 21, 5, 25_000
MOST_SECONDS = 60


def main() -> None:
    copies = -(-TEST_WORDS // sum(map(len, sample_trees()[0])))
    trees = [sentences * copies for sentences in sample_trees()]
    with TemporaryDirectory() as folder:
        simulated_run(
            folder,
            [f"Treebank-{number}" for number in range(TREEBANKS)],
            PAPER_PARSERS,
            seeds=SEEDS,
            fractions=(0.1, 0.25, 0.5) if "--curves" in sys.argv else (),
            trees=lambda _: trees,
            synthetic=True,
        )
        start = time.perf_counter()
        command = [sys.executable, "-P", "-m", "learnability.harness.cli", "report", folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        wall, page = time.perf_counter() - start, Path(folder, "report.html").stat().st_size
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds, peak = (
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
    )
    print(f"{sum(map(len, trees[0])):,} test words a treebank: {seconds:.1f} s of CPU, {wall:.1f} s in all")
    print(f"Peak memory {peak / 1e6:.0f} MB; report.html has {page / 1e6:.1f} MB")
    sys.exit(0 if seconds < MOST_SECONDS else f"That is over {MOST_SECONDS} s.")


if __name__ == "__main__":
    main()
