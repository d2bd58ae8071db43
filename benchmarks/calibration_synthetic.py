"""The checks of calibration.py that need no training: false alarms on synthetic results with no true gap."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np

from learnability.data.languages import Clusters
from learnability.eval import Estimate, Evaluation, mean_difference, pool
from learnability.eval.stats.inference import is_significant
from learnability.harness.analysis.contrasts import Measured
from learnability.harness.analysis.findings import Findings
from learnability.harness.analysis.pooling import Pooling
from learnability.harness.analysis.scheme_pairs import SCHEME_PAIRS
from learnability.harness.study.contrasts import list_contrasts

MOST_FALSE_ALARMS = 6
DRAWS = 4000
FAMILY_SIZES = {
    "9 treebanks of 3 families": [5, 3, 1],
    "21 treebanks of 6 genera": [9, 4, 4, 2, 1, 1],
    "65 treebanks of 24 families": [24, 9, 6, 2, 2, 2, 2, 2, *[1] * 16],
}
SENTENCE_WORDS = 15


def percentage(outcomes: Sequence[bool]) -> float:
    return 100 * float(np.mean(outcomes))


def pooling_false_alarms(count: int, tau: float, sliced: bool, draws: int, rng: np.random.Generator) -> float:
    """Return the false alarms over treebanks whose errors differ tenfold, and whose true gaps vary by `tau`.

    A slice's share of each treebank varies tenfold too, and a smaller share has a larger error.
    """
    outcomes = []
    for _ in range(draws):
        shares = rng.uniform(0.1, 1, count) if sliced else np.ones(count)
        errors = rng.uniform(0.15, 1.5, count) / np.sqrt(shares)
        estimates = [Estimate(rng.normal(0, np.hypot(tau, error)), error, 100) for error in errors]
        outcomes.append(is_significant(pool(estimates, shares.tolist())[0].p))
    return percentage(outcomes)


def check_pooling() -> dict[str, bool]:
    rng, rates = np.random.default_rng(4), []
    print(f"{DRAWS:,} synthetic studies: % of false alarms for the whole / a slice, with τ of 0, 0.5 and 2")
    for count in (2, 3, 5, 21):
        row = [
            [pooling_false_alarms(count, tau, sliced, DRAWS, rng) for sliced in (False, True)]
            for tau in (0, 0.5, 2)
        ]
        print(f"| {count} treebanks | {' | '.join(f'{whole:.1f} / {part:.1f}' for whole, part in row)} |")
        rates += row
    return {"the macro-average gives at most 6% false alarms": np.max(rates) <= MOST_FALSE_ALARMS}


def family_false_alarms(
    sizes: Sequence[int], kinship: float, draws: int, rng: np.random.Generator
) -> tuple[float, float]:
    """Return the false alarms if treebanks were taken as independent, and those of our pooling by family.

    True gaps vary by one point, and `kinship` is the share of that variance which a family has in common.
    """
    families = {f"{family}-{n}": str(family) for family, size in enumerate(sizes) for n in range(size)}
    pooling, by_treebank, by_family = Pooling.of(families), [], []
    for _ in range(draws):
        gaps = np.repeat(rng.normal(0, kinship**0.5, len(sizes)), sizes)
        gaps += rng.normal(0, (1 - kinship) ** 0.5, len(families))
        errors = rng.uniform(0.3, 0.8, len(families))
        estimates = [Estimate(rng.normal(gap, se), se, 100) for gap, se in zip(gaps, errors, strict=True)]
        by_treebank.append(is_significant(pool(estimates)[0].p))
        by_family.append(is_significant(pooling.pool(dict(zip(families, estimates, strict=True)))[0].p))
    return percentage(by_treebank), percentage(by_family)


def check_families() -> dict[str, bool]:
    rng, worst = np.random.default_rng(3), 0.0
    print(f"{DRAWS:,} synthetic studies: % of false alarms, by treebank / by family")
    for name, sizes in FAMILY_SIZES.items():
        rates = [family_false_alarms(sizes, kinship, DRAWS, rng) for kinship in (0, 0.3, 0.8)]
        print(f"| {name} | {' | '.join(f'{plain:.1f} / {ours:.1f}' for plain, ours in rates)} |")
        worst = max(worst, *(ours for _, ours in rates))
    return {"pooled by family, at most 6% false alarms": worst <= MOST_FALSE_ALARMS}


def random_output(
    accuracy: np.ndarray, rng: np.random.Generator, documents: np.ndarray | None = None
) -> Evaluation:
    """Return an output that gets each word right with its sentence's accuracy."""
    right = rng.random(len(accuracy) * SENTENCE_WORDS) < accuracy.repeat(SENTENCE_WORDS)
    return Evaluation(right, right, np.full(len(accuracy), SENTENCE_WORDS), documents=documents)


def ranking_false_alarms(count: int, draws: int, rng: np.random.Generator) -> float:
    """Return the percentage of studies of equal schemes in which some scheme is called worse than another."""
    schemes = [f"scheme{number}" for number in range(count)]
    contrasts = list_contrasts([], [(schemes[0], other) for other in schemes[1:]], ["parser"])
    record = SimpleNamespace(
        contrasts_on=lambda question: [contrast for contrast in contrasts if contrast.question == question],
        clusters=Clusters("family", {"treebank": "family"}),
    )
    outputs = {}

    def measure(contrast, metric, yardstick) -> Measured:  # noqa: ANN001
        difference = mean_difference(*(outputs[system.scheme] for system in contrast.systems), metric)
        return Measured(difference, True, "", derived=False, imported=False)

    outcomes = []
    for _ in range(draws):
        difficulty = rng.uniform(0.6, 0.95, 100)
        outputs.update({scheme: random_output(difficulty, rng) for scheme in schemes})
        tests = SCHEME_PAIRS.compute(
            Findings(record, {}), [SimpleNamespace(name="treebank", measure=measure)]
        )
        outcomes.append(any(test.significant for test in tests))
    return percentage(outcomes)


def check_ranking() -> dict[str, bool]:
    rng = np.random.default_rng(5)
    rates = {count: ranking_false_alarms(count, DRAWS // 2, rng) for count in (3, 5, 9)}
    print(f"{DRAWS // 2:,} synthetic studies of equal schemes: % in which one is called worse")
    print(", ".join(f"{count} schemes: {rate:.1f}" for count, rate in rates.items()))
    return {"the ranking gives at most 6% false alarms": max(rates.values()) <= MOST_FALSE_ALARMS}


def document_false_alarms(
    count: int, effect: float, draws: int, rng: np.random.Generator
) -> tuple[float, float]:
    """Return the false alarms if sentences were taken as independent, and those of our test.

    The documents have 10 to 50 sentences. Each favours one side by chance, with an SD of `effect` points.
    """
    by_sentence, by_document = [], []
    for _ in range(draws):
        documents = np.repeat(np.arange(count), rng.integers(10, 51, count))
        lead = rng.normal(0, effect / 100, count)[documents]
        first, second = (random_output(0.8 + sign * lead / 2, rng, documents) for sign in (1, -1))
        difference = mean_difference(first, second)
        by_document.append(is_significant(difference.estimate.p))
        by_sentence.append(is_significant(replace(difference, documents=None).estimate.p))
    return percentage(by_sentence), percentage(by_document)


def check_documents() -> dict[str, bool]:
    rng, rates = np.random.default_rng(6), {}
    print(
        f"{DRAWS:,} synthetic test sets: % of false alarms by sentence / by document; SD of 0, 2 and 5 points"
    )
    for count, effect in product((4, 8, 20, 50), (0, 2, 5)):
        rates[count, effect] = document_false_alarms(count, effect, DRAWS, rng)
    for count in dict.fromkeys(count for count, _ in rates):
        cells = (f"{plain:.1f} / {ours:.1f}" for (n, _), (plain, ours) in rates.items() if n == count)
        print(f"| {count} documents | {' | '.join(cells)} |")
    # Four documents are too few to cluster by, and their row shows what that costs.
    worst = max(ours for (count, _), (_, ours) in rates.items() if count > 4)
    return {"clustered by document, at most 6% false alarms": worst <= MOST_FALSE_ALARMS}
