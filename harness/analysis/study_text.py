"""A study's test words on one treebank, as the text that `slice_keys` divides into slices."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

from ...data.errors import InputError
from ...data.sentence import Sentence
from ..store.texts import SentenceCache
from .results import Results
from .slice_keys import Positions, SlicedText, as_ud


@dataclass
class StudyText(SlicedText):
    """The test words of one of a study's treebanks."""

    results: Results
    parsed: SentenceCache
    """The sentences that were read so far. The schemes share their words, which are then parsed once."""

    @classmethod
    def of(cls, results: Results, schemes: Sequence[str]) -> Self:
        parsed: SentenceCache = {}
        tests = (results.treebank.schemes[scheme].test for scheme in dict.fromkeys(schemes))
        golds = [list(results.run.stream(test, parsed)) for test in tests]
        return cls(golds, results.record.policy, results.record.study.slice, results, parsed)

    def slices(self, key: str) -> dict[str, Positions]:
        """Return the words of each slice. Constructions are the same in every scheme, and are found once."""
        if key != "construction":
            return super().slices(key)
        self.results.constructions = self.results.constructions or super().slices(key)
        return self.results.constructions

    def rule_trees(self) -> Sequence[Sentence]:
        """Return the first scheme's trees, so that a slice has the same words in every comparison."""
        return self.results.gold(self.results.record.compared[0])

    def ud_trees(self) -> Sequence[Sentence]:
        record, treebank = self.results.record, self.results.treebank
        tests = {name: [fold.test for fold in folds] for name, folds in treebank.gold.items()}
        tests |= {name: [data.test] for name, data in treebank.schemes.items()}
        for name in sorted(tests, key=lambda name: name != "ud"):
            if not record.scheme(name).steps:
                return as_ud(
                    [tree for file in tests[name] for tree in self.results.run.stream(file, self.parsed)]
                )
        cause = "constructions are defined on UD trees, and every scheme of this study changes them"
        raise InputError(cause, "Add ud to the study's schemes.")

    def comments(self) -> Sequence[Mapping[str, str]]:
        if self.results.origins is None:
            cause = "an earlier release ran this study, and kept no comments"
            raise InputError(cause, "Run it again, which trains nothing.")
        return [origin.comments for origin in self.results.origins]

    def frequencies(self) -> Sequence[int]:
        """Return each word's frequency in the training set of its own fold."""
        treebank, trees = self.results.treebank, iter(self.golds[0])
        # Under cross-validation, every training sentence is also a test sentence, and so is in memory.
        parsed = self.parsed if self.results.record.cross_validated else None
        frequencies = []
        for fold, sentences in zip(next(iter(treebank.schemes.values())).folds, treebank.folds, strict=True):
            counts = Counter(
                form for tree in self.results.run.stream(fold.train, parsed) for form in tree.forms
            )
            if not counts:
                raise InputError(
                    f"{treebank.name} has no training set to count frequencies in", "Choose another key."
                )
            frequencies += [counts[form] for tree in islice(trees, sentences) for form in tree.forms]
        return frequencies
