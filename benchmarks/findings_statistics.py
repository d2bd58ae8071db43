"""The tests of docs/findings.md that no single study's report makes. Each is of a gain: SUD minus UD."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, Self

from scipy.stats import ttest_1samp, ttest_ind

from learnability.data.languages import lineage
from learnability.eval import correlate
from learnability.eval.stats.inference import is_significant
from learnability.harness import Findings, RunFolder, analyse
from learnability.harness.analysis.base import grouped
from learnability.harness.analysis.contrasts import Measured
from learnability.harness.analysis.effects import Effect, measured, pooled_effect
from learnability.harness.analysis.results import Results, Yardstick
from learnability.harness.study.attribution import HEADS, alone
from learnability.harness.study.system import Contrast

PAIR = ("ud", "sud")
INDO_EUROPEAN = "Indo-European"
FUNCTION_WORDS = ("case", "mark", "aux", "cop")


class Test(NamedTuple):
    value: float
    ci: tuple[float, float]
    p: float

    @classmethod
    def of(cls, effect: Effect) -> Self:
        return cls(effect.gain, effect.gain_ci, effect.p)

    @classmethod
    def by_t(cls, value: float, result: Any) -> Self:
        return cls(value, tuple(result.confidence_interval()), result.pvalue)


@dataclass(frozen=True)
class Arm:
    """One parser in a finished study."""

    run: RunFolder
    found: Findings
    results: list[Results]
    parser: str

    @classmethod
    def all_in(cls, folder: Path) -> dict[str, Self]:
        run, found = RunFolder.open(folder), analyse(folder)
        results = [Results(run, found.record, treebank) for treebank in found.record.treebanks]
        return {parser.name: cls(run, found, results, parser.name) for parser in found.record.parsers}

    def gaps(self, schemes: tuple[str, str], metric: str, yardstick: Yardstick) -> dict[str, Measured]:
        return measured(self.results, Contrast.of_schemes(schemes, self.parser), metric, yardstick)

    @property
    def gains(self) -> dict[str, float]:
        """In LAS, by treebank."""
        rows = (row for row in self.found.comparisons if (row.parser, row.metric) == (self.parser, "las"))
        return {row.treebank: -row.delta for row in rows}


def change(before: Arm, after: Arm, metric: str, yardstick: Yardstick) -> Test:
    """Test the interaction, on arms that may be of two studies with the same folds."""
    a, b = (arm.gaps(PAIR, metric, yardstick) for arm in (after, before))
    parts = {
        name: Measured.of_parts(a[name].difference.minus(b[name].difference), [a[name], b[name]])
        for name in a
    }
    return Test.of(pooled_effect(after.found.pooling(parts), parts))


def pooled_over(arm: Arm, treebanks: Collection[str]) -> Test:
    """Test the gain in LAS on some of the study's treebanks, pooled as the study would pool them."""
    parts = {name: part for name, part in arm.gaps(PAIR, "las", None).items() if name in treebanks}
    return Test.of(pooled_effect(arm.found.pooling(parts), parts))


def led_by(arm: Arm, sign: int, scorings: Collection[Yardstick], p_field: str) -> list[str]:
    """Return the treebanks on which the gain in LAS has this sign, and is significant, under every scoring.

    A score in a common scheme counts only if enough of the treebank's words convert exactly.
    """
    rows = [(None, row) for row in arm.found.comparisons]
    rows += [(row.yardstick, row) for row in arm.found.yardsticks if row.treebank and row.reliable]
    leads = Counter(
        row.treebank
        for scoring, row in rows
        if scoring in scorings
        and (row.schemes, row.parser, row.metric) == (PAIR, arm.parser, "las")
        and sign * row.gain > 0
        and is_significant(getattr(row, p_field))
    )
    return [treebank for treebank, count in leads.items() if count == len(scorings)]


def heads_less_labels(arm: Arm) -> Test:
    """Return the LAS of UD with SUD's heads, minus that of UD with SUD's labels."""
    parts = arm.gaps((alone("labels")[1], alone(HEADS)[1]), "las", None)
    return Test.of(pooled_effect(arm.found.pooling(parts), parts))


def group_of(treebank: str) -> tuple[str, str]:
    """Its family, with its genus in Indo-European, which would otherwise count once for 25 treebanks."""
    family, genus = lineage(treebank)
    return family, genus if family == INDO_EUROPEAN else ""


def group_means(by_treebank: Mapping[str, float]) -> dict[tuple[str, str], float]:
    return {
        group: fmean(map(by_treebank.__getitem__, names))
        for group, names in grouped(by_treebank, group_of).items()
    }


def mean(values: list[float]) -> Test:
    return Test.by_t(fmean(values), ttest_1samp(values, 0))


def indo_european(gains: Mapping[str, float]) -> tuple[Test, Test, Test]:
    """Return the mean over one family's genera, the mean over the others, and Welch's test of the two."""
    sides = grouped(group_means(gains).items(), lambda item: item[0][0] == INDO_EUROPEAN)
    inside, outside = ([gain for _, gain in sides[side]] for side in (True, False))
    welch = ttest_ind(inside, outside, equal_var=False)
    return mean(inside), mean(outside), Test.by_t(fmean(inside) - fmean(outside), welch)


def goes_with(gains: Mapping[str, float], values: Mapping[str, float]) -> Test:
    """Spearman's ρ over the groups."""
    x, y = group_means(gains), group_means(values)
    found = correlate(list(x.values()), [y[group] for group in x])
    assert found
    return Test(found.r, found.ci, found.p_permutation)


def function_words_after(arm: Arm) -> dict[str, float]:
    """By treebank, the share of UD's function words that follow their head."""
    return {
        treebank.name: fmean(
            word > head
            for sentence in arm.run.sentences(treebank.schemes["ud"].test)
            for word, (head, label) in enumerate(zip(sentence.heads, sentence.deprels, strict=True), 1)
            if label.partition(":")[0] in FUNCTION_WORDS
        )
        for treebank in arm.found.record.treebanks
    }


def heads_moved(arm: Arm) -> dict[str, float]:
    return {row.treebank: row.heads_differ for row in arm.found.baselines if row.treebank}


def less_baseline(arm: Arm) -> Test:
    """Test the parser's gain in LAS minus the counting baseline's, by a t-test over the groups."""
    counting = {row.treebank: -row.delta for row in arm.found.baselines if row.metric == "las"}
    return mean(list(group_means({name: gain - counting[name] for name, gain in arm.gains.items()}).values()))
