"""Time and peak memory of `harness report` on a simulated study of 21 treebanks, 5 parsers and 5 seeds.

Run: python benchmarks/report_speed.py [--curves]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from measuring import HARNESS, conclude, measure
from simulated import PAPER_PARSERS, sample_trees, simulated_run

TREEBANKS, SEEDS, TEST_WORDS = 21, 5, 25_000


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
        cost, page = measure(*HARNESS, "report", folder), Path(folder, "report.html").stat().st_size
    print(f"{sum(map(len, trees[0])):,} test words a treebank: {cost}. report.html has {page / 1e6:.1f} MB.")
    conclude({"under a minute": cost.seconds < 60})


if __name__ == "__main__":
    main()
