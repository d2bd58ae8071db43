"""The results of `harness profile` as JSON, tables and sentences.

A corpus has two annotations (sides) of the same sentences: dependency and constituency trees, or two
dependency schemes such as UD and SUD. The four tree features are depth, mean and greatest length of arcs or
phrases, and mean clause length. A profile compares the annotations on each feature, over three sets of
sentences: all, the shortest tenth and the longest tenth. The tables include Tables 2 to 5 of Alzetta et al.
(2025).
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from itertools import product
from statistics import fmean
from typing import Any

from ...data.errors import counted
from ...eval.paradigms.features import FEATURES
from ...eval.paradigms.profile import SETS, SIGNIFICANCE, TENTHS, FeatureDifference, Profile, SetProfile
from ...eval.paradigms.traces import KINDS, Association, associate
from ...eval.stats.inference import is_significant
from ..render.grid import Column, StyledCell, p_value
from ..render.table import Table
from ..render.wording import listed
from .corpus import MeasuredCorpus
from .profile_figures import Profiled, profile_figures
from .report import (
    FEATURE,
    FEATURE_NAMES,
    LANGUAGE,
    SET,
    ParadigmReport,
    example_figure,
    formatted,
    heading,
    in_prose,
    language_cell,
    with_signature,
)

TRACES: dict[str, str] = dict(zip(KINDS, ("empty elements", "indexed traces"), strict=True))
"""The display name of each kind of empty element."""


def profile_json(corpus: MeasuredCorpus, profile: Profile) -> dict[str, Any]:
    """Return one corpus's profile, as `harness profile --json` prints it."""

    def feature(difference: FeatureDifference) -> dict[str, Any]:
        sides = zip(corpus.sides, difference.sides, difference.higher, strict=True)
        spreads = {side: spread._asdict() | {"higher": higher} for side, spread, higher in sides}
        names = ("percent_difference", "r", "p", "significant", "differing")
        return spreads | {name: getattr(difference, name) for name in names}

    def features(subset: SetProfile) -> dict[str, Any]:
        return {name: feature(difference) for name, difference in subset.contrasts.items()}

    def by_side(shifts: Mapping[str, Iterable[float | None]]) -> dict[str, Any]:
        return {name: dict(zip(corpus.sides, values, strict=True)) for name, values in shifts.items()}

    sets = profile.sets.items()
    return {
        "pairs": len(corpus.texts),
        "sets": {name: {"sentences": subset.sentences, "words": subset.words} for name, subset in sets},
        **{name: features(subset) for name, subset in sets},
        "training_shift": {name: by_side(shifts) for name, shifts in profile.training_shift.items()},
        "length": {name: asdict(effect) for name, effect in profile.length.items()},
        "traces": {kind: asdict(association) for kind, association in _associations(corpus).items()},
        "unpaired": dict(zip(corpus.sides, corpus.unpaired, strict=True)),
        "signature": corpus.signature,
        "synthetic": corpus.synthetic,
    }


def profile_means(profiled: Profiled) -> dict[str, Any]:
    """Return the profile's statistics by sentence set and feature, averaged over languages.

    The means are unweighted, and skip languages whose value is undefined.
    """
    sides = profiled[0][0].sides

    def means(name: str, feature: str) -> dict[str, Any]:
        differences = [profile.sets[name].contrasts[feature] for _, profile in profiled]
        row: dict[str, Any] = {}
        for i, side in enumerate(sides):
            row[side] = {"mean": fmean(difference.sides[i].mean for difference in differences)}
        for key in ("percent_difference", "r"):
            row[key] = _mean(getattr(difference, key) for difference in differences)
        return row

    def shifts(name: str, feature: str) -> dict[str, float | None]:
        pairs = [profile.training_shift[name][feature] for _, profile in profiled]
        return dict(zip(sides, map(_mean, zip(*pairs, strict=True)), strict=True))

    return {
        **{name: {feature: means(name, feature) for feature in FEATURES} for name in SETS},
        "training_shift": {name: {feature: shifts(name, feature) for feature in FEATURES} for name in TENTHS},
    }


def profile_report(profiled: Profiled) -> ParadigmReport:
    """Build the profile report, given a corpus and its profile for each language."""
    corpora = [corpus for corpus, _ in profiled]
    first, second = map(heading, corpora[0].sides)
    tables = [_feature_table(profiled, feature) for feature in FEATURES]
    tables += [_pair_table(profiled), _shift_table(profiled), _length_table(profiled)]
    if len(profiled) > 1:
        tables.append(_mean_table(profiled))
    if corpora[0].rules:
        tables.append(_trace_table(profiled))
    return ParadigmReport(
        f"{first} against {second}: profile",
        [_describe_higher(corpus, profile) for corpus, profile in profiled],
        [warning for corpus in corpora for warning in corpus.warnings],
        with_signature(tables, corpora, (corpus.signature for corpus in corpora)),
        example_figure(corpora) | profile_figures(profiled),
        template="profile.html",
        corpora=corpora,
        answers={
            "differences": [_describe_largest_effect(corpus, profile) for corpus, profile in profiled],
            "length": [_describe_agreement(corpus, profile) for corpus, profile in profiled],
            "traces": [_describe_traces(corpus) for corpus in corpora if corpus.rules],
            "shift": [_describe_largest_shift(corpus, profile) for corpus, profile in profiled],
        },
    )


def _mean(values: Iterable[float | None]) -> float | None:
    """Return the mean of the values that are not None, or None if there are none."""
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def _associations(corpus: MeasuredCorpus) -> dict[str, Association]:
    """Test whether crossing arcs co-occur with each kind of empty element. Return {} without phrase trees."""
    if not corpus.rules:
        return {}
    crossing, *traced = corpus.discontinuities.T
    return {
        kind: associate(crossing, has_kind, corpus.measures.lengths)
        for kind, has_kind in zip(KINDS, traced, strict=True)
    }


def _describe_higher(corpus: MeasuredCorpus, profile: Profile) -> str:
    """Say, for each feature, which annotation has the significantly higher mean, if either does."""
    by_finding: dict[str, list[str]] = {}
    for feature, difference in profile.sets["all"].contrasts.items():
        first, second = (spread.mean for spread in difference.sides)
        if difference.significant and first != second:
            key = f"{in_prose(corpus.sides[0 if first > second else 1])} is significantly higher in"
            means = f"{max(first, second):.2f} against {min(first, second):.2f}"
            by_finding.setdefault(key, []).append(f"{FEATURE_NAMES[feature]} ({means})")
        else:
            by_finding.setdefault("the means do not differ significantly in", []).append(
                FEATURE_NAMES[feature]
            )
    clauses = [f"{finding} {listed(names)}" for finding, names in by_finding.items()]
    return f"{corpus.title}: {'; '.join(clauses)}."


def _describe_largest_effect(corpus: MeasuredCorpus, profile: Profile) -> str:
    """Name the significant feature with the largest effect size r, and count the pairs that go each way."""
    contrasts = profile.sets["all"].contrasts
    effects = {name: difference.r or 0 for name, difference in contrasts.items() if difference.significant}
    if not effects:
        return f"{corpus.title}: no feature differs at p < {SIGNIFICANCE}."
    feature = max(effects, key=effects.__getitem__)
    difference = contrasts[feature]
    first, second = map(in_prose, corpus.sides)
    first_higher, second_higher = difference.higher
    return (
        f"{corpus.title}: the trees differ most consistently in {FEATURE_NAMES[feature]} "
        f"(r = {difference.r:.2f}). It is higher for {first} in {counted(first_higher, 'pair')}, "
        f"for {second} in {second_higher:,}, and the same in {len(corpus.texts) - difference.differing:,}."
    )


def _describe_agreement(corpus: MeasuredCorpus, profile: Profile) -> str:
    """Give the correlation between the two annotations on each feature, with length partialled out."""
    parts = [
        f"{formatted(effect.partial_agreement)} in {FEATURE_NAMES[feature]}"
        for feature, effect in profile.length.items()
        if effect.partial_agreement is not None
    ]
    if not parts:
        return f"{corpus.title}: the features vary too little apart from length to be correlated."
    return f"{corpus.title}: with length partialled out, the annotations correlate at {listed(parts)}."


def _describe_traces(corpus: MeasuredCorpus) -> str:
    """Say whether sentences with crossing arcs have traces more often than their length predicts.

    Indexed traces are tested if the corpus has any, and otherwise all empty elements.
    """
    associations = _associations(corpus)
    kind = "indexed" if associations["indexed"].traced else "empty"
    association = associations[kind]
    name = TRACES[kind]
    if not association.traced:
        return f"{corpus.title}: this cannot be tested, since the phrase trees have no empty elements."
    if not association.crossing:
        return f"{corpus.title}: this cannot be tested, since no arcs cross."
    link = "yes" if association.excess > 0 else "no, the association is negative"
    answer = link if is_significant(association.p) else "there is no significant association"
    return (
        f"{corpus.title}: {answer}. Of {counted(association.crossing, 'sentence')} with crossing arcs, "
        f"{association.both:,} had {name}, where length alone would give "
        f"{association.both - association.excess:.1f}."
    )


def _describe_largest_shift(corpus: MeasuredCorpus, profile: Profile) -> str:
    """Describe the largest change in a feature's mean when the shortest or longest tenth is left out."""
    shifts = [
        (abs(shift), shift, name, feature, side)
        for name, feature in product(TENTHS, FEATURES)
        for side, shift in zip(corpus.sides, profile.training_shift[name][feature], strict=True)
        if shift
    ]
    if not shifts:
        return f"{corpus.title}: no mean moves."
    size, shift, name, feature, side = max(shifts)
    move = "rises" if shift > 0 else "falls"
    tenth = "shortest" if name == "min" else "longest"
    return (
        f"{corpus.title}: at most by {size:.0f}% of the new mean, as {FEATURE_NAMES[feature]} {move} "
        f"for {in_prose(side)} without the {tenth} tenth."
    )


def _feature_table(profiled: Profiled, feature: str) -> Table:
    """Tabulate one feature's mean and spread in both annotations, by language and set of sentences."""
    sides = profiled[0][0].sides
    columns = [
        LANGUAGE,
        SET,
        Column("sentences", None),
        Column("words", "Words", ".1f"),
        *(
            Column(f"{side}_{key}", key, ".2f", heading(side))
            for side, key in product(sides, ("mean", "sd", "cv"))
        ),
        Column("percent_difference", "Diff. %", ".1f"),
        Column("r", "r", ".2f"),
        Column("p", None),
    ]
    rows = []
    for corpus, profile in profiled:
        for name, subset in profile.sets.items():
            difference = subset.contrasts[feature]
            row = {
                "language": language_cell(corpus),
                "set": name,
                "sentences": subset.sentences,
                "words": subset.words,
            }
            for side, spread in zip(sides, difference.sides, strict=True):
                row |= {f"{side}_{key}": value for key, value in spread._asdict().items()}
            effect = StyledCell(difference.r, bold=difference.significant)
            rows.append(
                row | {"percent_difference": difference.percent_difference, "r": effect, "p": difference.p}
            )
    notes = [
        "min and max: the shortest and longest tenth. sd: standard deviation. cv: sd ÷ mean.",
        f"Diff.: the difference as a share of the {in_prose(sides[0])} mean.",
        f"r: paired Wilcoxon effect size, bold at p < {SIGNIFICANCE}.",
    ]
    return Table(feature, f"{FEATURE_NAMES[feature].capitalize()} ({feature})", columns, rows, notes, keys=2)


def _pair_table(profiled: Profiled) -> Table:
    """Tabulate, by feature, how many sentences have the higher value in each annotation, and how many tie."""
    keys = {f"{side}_higher": heading(side) for side in profiled[0][0].sides}
    columns = [LANGUAGE, FEATURE, *(Column(key, side, ",", "Higher in") for key, side in keys.items())]
    columns += [Column("equal", "The same", ","), Column("r", "r", ".2f")]
    rows = [
        {"language": language_cell(corpus), "feature": StyledCell(feature, words=FEATURE_NAMES[feature])}
        | dict(zip(keys, difference.higher, strict=True))
        | {"equal": len(corpus.texts) - difference.differing, "r": difference.r}
        for corpus, profile in profiled
        for feature, difference in profile.sets["all"].contrasts.items()
    ]
    return Table("pairs", "How many pairs go each way", columns, rows, keys=2)


def _shift_table(profiled: Profiled) -> Table:
    """Tabulate how much each feature's mean changes when the shortest or longest tenth is left out."""
    sides = profiled[0][0].sides
    columns = [LANGUAGE, SET]
    for feature, side in product(FEATURES, sides):
        columns.append(Column(f"{feature}_{side}", heading(side), "+.2f", feature))
    rows = []
    for corpus, profile in profiled:
        for tenth, shifts in profile.training_shift.items():
            row: dict[str, Any] = {"language": language_cell(corpus), "set": f"without {tenth}"}
            for feature, (i, side) in product(FEATURES, enumerate(sides)):
                row[f"{feature}_{side}"] = shifts[feature][i]
            rows.append(row)
    notes = ["The training set's mean minus the mean of all sentences, as a percentage of the former."]
    return Table("training-shift", "How training sets differ from the whole", columns, rows, notes, keys=2)


def _mean_table(profiled: Profiled) -> Table:
    """Tabulate each feature's statistics averaged over the languages."""
    sides = profiled[0][0].sides
    means = profile_means(profiled)
    columns = [FEATURE, SET, *(Column(f"{side}_mean", heading(side), ".2f") for side in sides)]
    columns += [Column("percent_difference", "Diff. %", ".1f"), Column("r", "r", ".2f")]
    rows = []
    for feature, name in product(FEATURES, SETS):
        values = means[name][feature]
        side_means = {f"{side}_mean": values[side]["mean"] for side in sides}
        rows.append(values | side_means | {"feature": feature, "set": name})
    notes = ["Each column is the unweighted mean of the languages' values, however many pairs each has."]
    return Table("languages", "Means across languages", columns, rows, notes, keys=2)


def _length_table(profiled: Profiled) -> Table:
    """Tabulate each feature's correlation with sentence length, and between the two annotations."""
    keys = {f"{side}_with_length": heading(side) for side in profiled[0][0].sides}
    columns = [LANGUAGE, FEATURE, *(Column(key, side, ".2f", "With length") for key, side in keys.items())]
    columns += [Column("agreement", "Raw", ".2f", "Between annotations")]
    columns += [Column("partial_agreement", "Partial", ".2f", "Between annotations")]
    rows = [
        {"language": language_cell(corpus), "feature": StyledCell(name, words=FEATURE_NAMES[name])}
        | asdict(effect)
        | dict(zip(keys, effect.with_length, strict=True))
        for corpus, profile in profiled
        for name, effect in profile.length.items()
    ]
    return Table("length", "Spearman's ρ over all sentences", columns, rows, keys=2)


def _trace_table(profiled: Profiled) -> Table:
    """Tabulate the association between crossing arcs and each kind of empty element."""
    counts = {"sentences": "All", "crossing": "Crossing arcs", "traced": "Such an element", "both": "Both"}
    columns = [LANGUAGE, Column("kind", "Kind")]
    columns += [Column(key, title, ",", "Sentences") for key, title in counts.items()]
    columns += [Column("odds_ratio", "Odds ratio", ".2f"), Column("ci", "95% interval", ".2f", interval=True)]
    columns += [Column("p", "p", p_value)]
    rows = [
        {"language": language_cell(corpus), "kind": TRACES[kind]} | asdict(association)
        for corpus, _ in profiled
        for kind, association in _associations(corpus).items()
    ]
    notes = [
        "Among sentences of similar length, an odds ratio above 1 means that the two go together.",
        "p is exact and unadjusted.",
    ]
    return Table("traces", "Crossing arcs and empty elements", columns, rows, notes, keys=2)
