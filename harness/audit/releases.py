"""Two releases of a treebank: what changed, and whether parsers do better on the sentences that they share.

Nothing here depends on which release is the older, so swapping them only turns the sign.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from operator import ne

import numpy as np

from ...data.folds import ADVISED_FOLDS, FEWEST, cross_validation
from ...data.prepare import clean_jointly
from ...data.same_words import caseless, partners
from ...data.sentence import Sentence
from ...eval.difference import mean_difference
from ...eval.scores import METRICS, Evaluation
from ..analysis.base import adjusted
from ..analysis.comparisons import Comparison, Pairing
from ..analysis.results import Measured
from ..run.execution import Execution
from ..run.plan import JobName, Task
from ..store.folder import RunFolder
from .jobs import PARSERS, Split, output_of, store_splits, training
from .text import AuditedText

SIDES = ("old", "new")
INPUTS = ("form", "upos")


@dataclass(frozen=True)
class Change:
    """Words whose arc was re-annotated. Where the two labels are equal, only the head changed."""

    old: str
    new: str
    words: int
    with_new_head: int


class Releases:
    def __init__(self, old: AuditedText, new: AuditedText, fewest_words: int) -> None:
        self.old, self.new = old, new
        found = list(zip(old.sentences, partners(old.sentences, new.sentences), strict=True))
        self.shared = [(before, after) for before, after in found if after]
        kept = {id(after) for _, after in self.shared}
        self.removed = [before for before, after in found if not after]
        self.added = [sentence for sentence in new.sentences if id(sentence) not in kept]
        self.retagged = sum(sum(map(ne, before.upos, after.upos)) for before, after in self.shared)
        self._rows = sorted(clean_jointly(self.shared, "drop"), key=_either_way)
        words = [min(row, key=lambda sentence: sentence.forms) for row in self._rows]
        enough = (
            sum(map(len, words)) >= fewest_words and len(set(map(caseless, words))) >= FEWEST * ADVISED_FOLDS
        )
        partitions = cross_validation(words, [0] * len(words), ADVISED_FOLDS) if enough else []
        self._splits = [Split(sorted([*each.train, *each.dev]), each.test) for each in partitions]

    def changes(self) -> list[Change]:
        """From the commonest down."""
        words, heads = Counter(), Counter()
        for before, after in self.shared:
            for was, now, *labels in zip(
                before.heads, after.heads, before.deprels, after.deprels, strict=True
            ):
                if was != now or ne(*labels):
                    words[tuple(labels)] += 1
                    heads[tuple(labels)] += was != now
        return [Change(old, new, count, heads[old, new]) for (old, new), count in words.most_common()]

    def plan(self, run: RunFolder) -> dict[tuple[str, str], list[Task]]:
        """By release and parser, a task for each fold. Each release is parsed from its own tags."""
        tasks = {}
        for side, name in enumerate(SIDES if self._splits else ()):
            splits = store_splits(run, [row[side] for row in self._rows], self._splits)
            for parser in PARSERS:
                label = {"treebank": self.new.name, "scheme": name, "parser": parser}
                tasks[name, parser] = [
                    training(JobName(**label, job=f"fold {fold}"), split, fold, INPUTS)
                    for fold, split in enumerate(splits, 1)
                ]
        return tasks

    def comparisons(self, execution: Execution, tasks: dict[tuple[str, str], list[Task]]) -> list[Comparison]:
        return adjusted(list(self._comparisons(execution, tasks)) if tasks else [], lambda row: row.metric)

    def _comparisons(
        self, execution: Execution, tasks: dict[tuple[str, str], list[Task]]
    ) -> Iterator[Comparison]:
        lengths = np.array([len(self._rows[p][0]) for split in self._splits for p in split.test])
        folds = [len(split.test) for split in self._splits]
        for parser, metric in product(PARSERS, METRICS):
            old, new = (
                Evaluation.from_marks(
                    "".join(output_of(execution, t).marks for t in tasks[side, parser]), lengths
                )
                for side in SIDES
            )
            gap = Measured(mean_difference(old, new, metric, folds), True, "", derived=False, imported=False)
            sizes = {"seeds": (1, 1), "trials": (len(folds), len(folds)), "folds": len(folds)}
            pairing = Pairing(SIDES, self.new.name, parser)
            yield Comparison.of(pairing, metric, gap, old, new, synthetic=self.new.synthetic, **sizes)


def _either_way(row: Sequence[Sentence]) -> tuple[object, ...]:
    return caseless(row[0]), sorted((s.forms, s.upos, s.heads, s.deprels) for s in row)
