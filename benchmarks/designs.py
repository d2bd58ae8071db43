"""What `--design` gains as UD on eight treebanks, and whether `parse --to ud` delivers it.

Run: python benchmarks/designs.py TREEBANKS --out runs/designs
TREEBANKS is the folder that docs/development.md describes. Treebanks with no training file have three folds.
"""

from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean

from built_in_parsers import train
from learnability.eval import evaluate
from learnability.harness import analyse, parse
from measuring import conclude

PARSERS = ["fast-graph", "fast-transition"]
WHOLE = ["English-GUM", "Irish-IDT", "Wolof-WTB"]
FOLDED = ["Bulgarian-BTB", "Croatian-SET", "Estonian-EDT", "Italian-VIT", "Swedish-LinES"]


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--out", type=Path, default=Path("runs/designs"))
    given = options.parse_args()
    released, rows = given.data / "v2.6/ud-treebanks-v2.6", {}
    for data, treebanks, folds in (released, WHOLE, None), (given.data / "paper-dev-test", FOLDED, 3):
        record = train(
            data=data,
            treebanks=treebanks,
            folds=folds,
            parsers=PARSERS,
            design=True,
            sud="2.6",
            out=given.out,
        )
        for row in analyse(given.out, record).designs:
            if row.treebank and row.metric == "las":
                rows[row.parser, row.treebank] = row
                print(f"{row.parser:<16}{row.treebank:<15}{row.a:.2f} {row.gain:+.2f}", *row.by_fold)
    graph, transition = ([rows[parser, name].gain for name in WHOLE + FOLDED] for parser in PARSERS)
    print(f"fast-transition: mean {fmean(transition):+.2f}, least {min(transition):+.2f}")
    gum, test = rows["fast-graph", "English-GUM"], released / "UD_English-GUM/en_gum-ud-test.conllu"
    las = evaluate(test, parse(given.out / gum.model, test, to="ud").sentences, punct="drop").las
    conclude(
        {
            f"fast-graph: mean {fmean(graph):+.2f}, at least +0.7": fmean(graph) >= 0.7,
            f"fast-graph: least {min(graph):+.2f}, at least -0.4": min(graph) >= -0.4,
            f"parse --to ud scores {las:.2f}, within 0.3 of {gum.b:.2f}": abs(las - gum.b) <= 0.3,
        }
    )


if __name__ == "__main__":
    main()
