"""The tests of docs/findings.md that no single study's report makes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from scipy.stats import ttest_1samp

from learnability.harness import Findings, RunFolder, analyse
from learnability.harness.analysis.effects import Effect, effects, measured
from learnability.harness.analysis.results import Measured, Results, Yardstick
from learnability.harness.study.attribution import HEADS, alone
from learnability.harness.study.system import Contrast


@dataclass(frozen=True)
class Arm:
    """One parser in a finished study."""

    found: Findings
    results: list[Results]
    parser: str

    @classmethod
    def all_in(cls, folder: Path) -> dict[str, Self]:
        run, found = RunFolder.open(folder), analyse(folder)
        results = [Results(run, found.record, treebank) for treebank in found.record.treebanks]
        return {parser.name: cls(found, results, parser.name) for parser in found.record.parsers}

    def gaps(self, schemes: tuple[str, str], metric: str, yardstick: Yardstick) -> dict[str, Measured]:
        return measured(self.results, Contrast.of_schemes(schemes, self.parser), metric, yardstick)


def change(first: Arm, second: Arm, metric: str, yardstick: Yardstick) -> Effect:
    """The interaction test, pooled, on arms that may be of two studies with the same folds."""
    a, b = (arm.gaps(("ud", "sud"), metric, yardstick) for arm in (first, second))
    parts = {
        name: Measured.of_parts(a[name].difference.minus(b[name].difference), [a[name], b[name]])
        for name in a
    }
    return effects(parts)[-1]


def heads_less_labels(arm: Arm, metric: str, yardstick: Yardstick) -> Effect:
    """UD with SUD's heads, less UD with SUD's labels, pooled."""
    return effects(arm.gaps((alone(HEADS)[1], alone("labels")[1]), metric, yardstick))[-1]


def less_baseline(arm: Arm, metric: str) -> tuple[float, Any, float]:
    """The parser's gap less the counting baseline's, with interval and p: a t-test over treebanks."""
    counting = {row.treebank: row.delta for row in arm.found.baselines if row.metric == metric}
    own = (row for row in arm.found.comparisons if (row.parser, row.metric) == (arm.parser, metric))
    rest = [row.delta - counting[row.treebank] for row in own]
    test = ttest_1samp(rest, 0)
    return sum(rest) / len(rest), test.confidence_interval(), test.pvalue
