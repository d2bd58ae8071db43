"""UUParser's command line, with its choice of epoch replaced by the study's.

    python -m learnability.parsers.uuparser_driver POLICY_AS_JSON UUPARSER_FLAG...

Left alone, it scores dev with labels cut at the colon, which merges relations that SUD keeps apart,
and it keeps every epoch's weights.
"""

import builtins
import json
import random
import sys
from pathlib import Path

from uuparser import parser, utils

from ..data.conllu import read_conllu, stream_conllu
from ..eval.labels import LabelPolicy
from .backend import BestEpoch, arcs_for
from .uuparser import WEIGHTS


class DevEvaluator:
    """Stands in for `utils.evaluate`. UUParser takes the first epoch with the highest number from it."""

    def __init__(self, policy: LabelPolicy) -> None:
        self.best = BestEpoch([], policy)
        self.winner = 0

    def __call__(self, gold: str, parsed: str, conllu: bool) -> float:
        self.best.dev = self.best.dev or read_conllu(gold)
        if self.best.improves(arcs_for(self.best.dev, stream_conllu(Path(parsed)))):
            loser, self.winner = self.winner, self.best.epoch
        else:
            loser = self.best.epoch
        Path(f"{WEIGHTS}{loser}").unlink(missing_ok=True)
        return self.winner


def main() -> None:
    utils.evaluate = DevEvaluator(LabelPolicy(**json.loads(sys.argv.pop(1))))
    # It would shuffle sentences, drop words and explore under seed 1, whatever DyNet's seed.
    utils.set_seeds = lambda options: random.seed(options.dynet_seed)
    # Its Eisner decoder is Python 2, and it recurses on trees.
    builtins.__dict__["xrange"] = range
    sys.setrecursionlimit(50_000)
    parser.main()


if __name__ == "__main__":
    main()
