"""The built-in parsers' latest revision against the one before, on treebanks that played no part in tuning.

Run: python benchmarks/revisions.py TREEBANKS --out runs/revisions
TREEBANKS is the folder that docs/development.md describes.
"""

from argparse import ArgumentParser
from itertools import product
from pathlib import Path
from statistics import fmean

from built_in_parsers import train
from measuring import conclude

HEAD_FINAL = ["Hindi-PUD", "Korean-KSL", "Tamil-TTB", "Xibe-XDT"]
HEAD_INITIAL = ["Arabic-PUD", "Coptic-Scriptorium", "Indonesian-CSUI", "Thai-PUD"]
PARSERS, REVISIONS = ("fast-transition", "fast-graph"), (2, 3)


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--out", type=Path, default=Path("runs/revisions"))
    given = options.parse_args()
    variants = {f"{name}-{r}": {"use": name, "revision": r} for name, r in product(PARSERS, REVISIONS)}
    settings = {"folds": 5, "limit": 20_000, "derive": True, "sud": "2.17", "parser": variants}
    treebanks = HEAD_FINAL + HEAD_INITIAL
    record = train(data=given.data / "world", treebanks=treebanks, out=given.out, **settings)
    las = {(cell.treebank, cell.scheme, cell.parser): cell.test.scores.las for cell in record.cells}

    def mean(names: list[str], scheme: str, revision: int) -> float:
        return fmean(las[name, scheme, f"{parser}-{revision}"] for name, parser in product(names, PARSERS))

    print("Both parsers' mean LAS in UD and SUD, at each revision")
    for title, names in [*((name, [name]) for name in treebanks), ("Mean", treebanks)]:
        print(f"{title:<20}", *(f"{mean(names, s, r):6.2f}" for r, s in product(REVISIONS, ("ud", "sud"))))
    ud, sud = (mean(treebanks, scheme, 3) - mean(treebanks, scheme, 2) for scheme in ("ud", "sud"))
    old, new = (
        sum(t.cpu_seconds for c in record.cells if c.parser.endswith(str(r)) for t in c.trials)
        for r in REVISIONS
    )
    conclude(
        {
            f"UD gains {ud:+.2f}, at least +0.5": ud >= 0.5,
            f"SUD gains {sud:+.2f}, at least 0": sud >= 0,
            f"trials take {new / old:.2f} times the CPU, at most 1.05": new / old <= 1.05,
        }
    )


if __name__ == "__main__":
    main()
