"""The tests and tables of docs/findings.md on transfer. Each study file fixes its primary test."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from findings_statistics import PAIR, Arm, Test, Yardstick, function_words_after, mean
from findings_tables import Rows, cell, cells, names, one
from learnability.data import find_treebanks
from learnability.data.languages import lineage
from learnability.harness import Study
from learnability.harness.analysis.base import grouped
from learnability.harness.analysis.transfer import matrix_pooling, pair_comparisons
from learnability.harness.render.wording import signed
from transfer import write_sample

SCORINGS: dict[str, Yardstick] = {
    "LAS": None,
    "LAS, both scored as UD": "ud",
    "LAS, both scored as SUD": "sud",
}
TARGET_SIZES = (500, 3000)
SOURCE_WORDS = {"test": 100, "dev": 500, "train": 6000}


def settings(*arms: Arm) -> Rows:
    """Yield each report's own tests within a treebank, across languages, and between the two."""
    yield ["SUD's gain", *names(arms)]
    for title, setting in {"Same treebank": "same_treebank", "Other language": "other_language"}.items():
        for scoring, scored_as in SCORINGS.items():
            where = {"metric": "las", "setting": setting, "scored_as": scored_as}
            rows = (one(arm.found.transfer_pooled, parser=arm.parser, **where) for arm in arms)
            yield [f"{title}: {scoring}", *map(cell, rows)]
    where = {"metric": "las", "scored_as": None, "settings": ("same_treebank", "other_language")}
    shifts = (one(arm.found.transfer_interactions, parser=arm.parser, **where) for arm in arms)
    yield ["Same treebank minus other language: LAS", *(cell(row) for row in shifts)]
    where = {"metric": "las", "scored_as": None, "setting": "other_language"}
    rows = (one(arm.found.transfer_pooled, parser=arm.parser, **where) for arm in arms)
    yield ["UD's own LAS, other language", *(f"{row.a:.2f}" for row in rows)]


def by_word_order(arm: Arm, head_final: Mapping[str, bool], scored_as: Yardstick) -> tuple[Test, Test, Test]:
    """Test SUD's gain between languages of the same word order and of opposite orders, and the difference."""
    record, pooling = arm.found.record, matrix_pooling(arm.found)
    wanted = {"schemes": PAIR, "parser": arm.parser, "metric": "las", "scored_as": scored_as}
    [comparison] = (
        each for each in pair_comparisons(record, arm.results) if wanted.items() <= each.fields.items()
    )
    matrix = comparison.by_setting(record)["other_language"]
    by_order = grouped(matrix, lambda pair: head_final[pair.sources[0]] == head_final[pair.treebank])
    targets = set.intersection(*({pair.treebank for pair in pairs} for pairs in by_order.values()))
    same, opposite = (
        {pair: matrix[pair] for pair in by_order[is_same] if pair.treebank in targets}
        for is_same in (True, False)
    )
    pooled = pooling.pool(same), pooling.pool(opposite), pooling.pool(opposite, minus=same)
    first, second, third = (
        Test(-estimate.delta, (-estimate.ci[1], -estimate.ci[0]), estimate.p) for estimate, _ in pooled
    )
    return first, second, third


def word_order(*studies: list[Arm]) -> Rows:
    """Yield the tests by word order. Holm's correction is over the parsers of one study."""
    yield ["SUD's gain", *(name for arms in studies for name in names(arms))]
    orders = [
        {name: share > 0.5 for name, share in function_words_after(arms[0]).items()} for arms in studies
    ]
    for scoring, scored_as in SCORINGS.items():
        tests = [
            [by_word_order(arm, order, scored_as) for arm in arms]
            for arms, order in zip(studies, orders, strict=True)
        ]
        for place, title in enumerate(("Same order", "Opposite order", "Opposite minus same")):
            yield [
                f"{title}: {scoring}",
                *(text for study in tests for text in cells(arm[place] for arm in study)),
            ]
    counts = (
        f"{len(order) - sum(order.values())}, {sum(order.values())}"
        for arms, order in zip(studies, orders, strict=True)
        for _ in arms
    )
    yield ["Languages with function words before, after their head", *counts]


def relatives(study: Study) -> dict[str, str]:
    """Return each target's related source, as joint.toml pairs them."""
    sources = (source.removeprefix("self+") for source in study.train_on if source != "self")
    return dict(zip(study.treebanks, sources, strict=True))


def write_joint_data(study: Study, world: Path, folder: Path, target_size: int) -> None:
    """Write a small sample of each target, and a larger one of each source."""
    treebanks = {treebank.name: treebank for treebank in find_treebanks(world)}
    for target, source in relatives(study).items():
        write_sample(treebanks[target], folder, {"test": 3000, "dev": 200, "train": target_size})
        write_sample(treebanks[source], folder, SOURCE_WORDS)


def added_source_gains(
    gains: Mapping[tuple[str, str], float], relative_of: Mapping[str, str]
) -> tuple[dict[str, float], dict[str, float]]:
    """Return each target's gain from its relative, and its mean gain from the sources of other families.

    `gains` holds the gain for each target and source.
    """
    related = {target: gains[target, source] for target, source in relative_of.items()}
    unrelated = {
        target: fmean(
            gains[target, source]
            for source in relative_of.values()
            if source != relative and lineage(source)[0] != lineage(target)[0]
        )
        for target, relative in relative_of.items()
    }
    return related, unrelated


def over_families(by_target: Mapping[str, float]) -> Test:
    families = grouped(by_target, lambda name: lineage(name)[0]).values()
    return mean([fmean(map(by_target.__getitem__, targets)) for targets in families])


def joint(study: Study, *arms: Arm) -> Rows:
    """Yield the gains from adding a source, with one arm for each of `TARGET_SIZES`."""
    relative_of = relatives(study)
    rows = [arm.found.added_sources for arm in arms]
    gains = [
        added_source_gains({(row.treebank, row.added[0]): row.gain for row in of_size}, relative_of)
        for of_size in rows
    ]
    yield ["Gain in LAS from adding", *(f"{size:,} words of its own" for size in TARGET_SIZES)]
    yield ["A related language", *cells(over_families(related) for related, _ in gains)]
    yield ["A language of another family", *cells(over_families(unrelated) for _, unrelated in gains)]
    for target, source in relative_of.items():
        yield [f"{source} to {target}", *(signed(related[target]) for related, _ in gains)]
    own_scores = ({row.treebank: row.a for row in of_size} for of_size in rows)
    yield ["LAS with nothing added", *(f"{over_families(scores).value:.2f}" for scores in own_scores)]
