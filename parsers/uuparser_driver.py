"""UUParser's command line, changed to select the best epoch by LAS under a given label policy.

    python -m learnability.parsers.uuparser_driver POLICY_AS_JSON UUPARSER_FLAG...

Unpatched, UUParser scores dev without label subtypes, which merges relations that SUD keeps apart,
and it keeps every epoch's weights.

A label policy says which subtypes of a dependency label count in LAS.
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
    """A replacement for `utils.evaluate` that scores each epoch, and deletes all weights but the best.

    A call returns the number of the best epoch so far, since UUParser selects the first epoch with the
    highest value.
    """

    def __init__(self, policy: LabelPolicy) -> None:
        self.best = BestEpoch([], policy)
        self.best_epoch = 0

    def __call__(self, gold: str, parsed: str, conllu: bool) -> float:
        self.best.dev = self.best.dev or read_conllu(gold)
        if self.best.improves(arcs_for(self.best.dev, stream_conllu(Path(parsed)))):
            discarded, self.best_epoch = self.best_epoch, self.best.epoch
        else:
            discarded = self.best.epoch
        Path(f"{WEIGHTS}{discarded}").unlink(missing_ok=True)
        return self.best_epoch


def main() -> None:
    utils.evaluate = DevEvaluator(LabelPolicy(**json.loads(sys.argv.pop(1))))
    # UUParser would shuffle sentences, drop words and explore under seed 1, whatever DyNet's seed.
    utils.set_seeds = lambda options: random.seed(options.dynet_seed)
    # UUParser's Eisner decoder is Python 2, and its code recurses on trees.
    builtins.__dict__["xrange"] = range
    sys.setrecursionlimit(50_000)
    parser.main()


if __name__ == "__main__":
    main()
