"""The profile as JSON, tables and sentences: Tables 2 to 5 of Alzetta et al. (2025), and more."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import product
from statistics import fmean
from typing import Any

from ...data.errors import counted
from ...eval.paradigms.features import FEATURES
from ...eval.paradigms.profile import SETS, SIGNIFICANCE, TENTHS, FeatureGap, Profile
from ...eval.paradigms.traces import KINDS, Association, associate
from ...eval.stats.inference import is_significant
from ..render.grid import Column, StyledCell, p_value
from ..render.table import Table
from ..render.wording import listed
from .corpus import MeasuredCorpus
from .profile_figures import Profiled, profile_figures
from .report import (
    FEATURE,
    LANGUAGE,
    MEANINGS,
    SET,
    ParadigmReport,
    examples,
    formatted,
    heading,
    in_prose,
    language_cell,
    with_signature,
)

TRACES: dict[str, str] = dict(zip(KINDS, ("empty elements", "indexed traces"), strict=True))


def profile_json(corpus: MeasuredCorpus, profile: Profile) -> dict[str, Any]:
    def feature(gap: FeatureGap) -> dict[str, Any]:
        sides = zip(corpus.sides, gap.sides, gap.higher, strict=True)
        spreads = {side: spread._asdict() | {"higher": higher} for side, spread, higher in sides}
        names = ("percent_difference", "r", "p", "significant", "differing")
        return spreads | {name: getattr(gap, name) for name in names}

    sets = profile.sets.items()
    return {
        "pairs": len(corpus.texts),
        "sets": {name: {"sentences": found.sentences, "words": found.words} for name, found in sets},
        **{name: {key: feature(value) for key, value in found.contrasts.items()} for name, found in sets},
        "training_shift": {
            name: {key: dict(zip(corpus.sides, values, strict=True)) for key, values in shifts.items()}
            for name, shifts in profile.training_shift.items()
        },
        "length": {name: asdict(effect) for name, effect in profile.length.items()},
        "traces": {kind: asdict(found) for kind, found in _associations(corpus).items()},
        "unpaired": dict(zip(corpus.sides, corpus.unpaired, strict=True)),
        "signature": corpus.signature,
        "synthetic": corpus.synthetic,
    }


def profile_means(profiled: Profiled) -> dict[str, Any]:
    """By set and feature, plain means across the languages that have a value."""
    sides = profiled[0][0].sides

    def means(name: str, feature: str) -> dict[str, Any]:
        gaps = [profile.sets[name].contrasts[feature] for _, profile in profiled]
        found = {side: {"mean": fmean(gap.sides[i].mean for gap in gaps)} for i, side in enumerate(sides)}
        return found | {key: _mean(getattr(gap, key) for gap in gaps) for key in ("percent_difference", "r")}

    def shifts(name: str, feature: str) -> dict[str, float | None]:
        pairs = [profile.training_shift[name][feature] for _, profile in profiled]
        return dict(zip(sides, map(_mean, zip(*pairs, strict=True)), strict=True))

    return {
        **{name: {feature: means(name, feature) for feature in FEATURES} for name in SETS},
        "training_shift": {name: {feature: shifts(name, feature) for feature in FEATURES} for name in TENTHS},
    }


def profile_report(profiled: Profiled) -> ParadigmReport:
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
        [_higher(*one) for one in profiled],
        [warning for corpus in corpora for warning in corpus.warnings],
        with_signature(tables, corpora, (corpus.signature for corpus in corpora)),
        examples(corpora) | profile_figures(profiled),
        template="profile.html",
        corpora=corpora,
        answers={
            "differences": [_largest_effect(*one) for one in profiled],
            "length": [_agreement(*one) for one in profiled],
            "traces": [_traces(corpus) for corpus in corpora if corpus.rules],
            "shift": [_largest_shift(*one) for one in profiled],
        },
    )


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _associations(corpus: MeasuredCorpus) -> dict[str, Association]:
    if not corpus.rules:
        return {}
    crossing, *traced = corpus.discontinuities.T
    return {k: associate(crossing, t, corpus.measures.lengths) for k, t in zip(KINDS, traced, strict=True)}


def _higher(corpus: MeasuredCorpus, profile: Profile) -> str:
    """Which side has the higher mean, for the features that differ."""
    found: dict[str, list[str]] = {}
    for feature, gap in profile.sets["all"].contrasts.items():
        first, second = (spread.mean for spread in gap.sides)
        if gap.significant and first != second:
            key = f"{in_prose(corpus.sides[0 if first > second else 1])} is higher in"
            means = f"{max(first, second):.2f} against {min(first, second):.2f}"
            found.setdefault(key, []).append(f"{MEANINGS[feature]} ({means})")
        else:
            found.setdefault("no difference is shown in", []).append(MEANINGS[feature])
    return f"{corpus.title}: {'; '.join(f'{key} {listed(names)}' for key, names in found.items())}."


def _largest_effect(corpus: MeasuredCorpus, profile: Profile) -> str:
    contrasts = profile.sets["all"].contrasts
    effects = {name: gap.r or 0 for name, gap in contrasts.items() if gap.significant}
    if not effects:
        return f"{corpus.title}: no feature differs at p < {SIGNIFICANCE}."
    feature = max(effects, key=effects.__getitem__)
    gap, (first, second) = contrasts[feature], map(in_prose, corpus.sides)
    return (
        f"{corpus.title}: the trees differ most consistently in {MEANINGS[feature]} (r = {gap.r:.2f}). "
        f"It is higher for {first} in {counted(gap.higher[0], 'pair')}, for {second} in {gap.higher[1]:,}, "
        f"and the same in {len(corpus.texts) - gap.differing:,}."
    )


def _agreement(corpus: MeasuredCorpus, profile: Profile) -> str:
    parts = [
        f"{formatted(effect.partial_agreement)} in {MEANINGS[feature]}"
        for feature, effect in profile.length.items()
        if effect.partial_agreement is not None
    ]
    if not parts:
        return f"{corpus.title}: too little varies apart from length to say."
    return f"{corpus.title}: with length partialled out, the sides correlate at {listed(parts)}."


def _traces(corpus: MeasuredCorpus) -> str:
    found = _associations(corpus)
    kind = "indexed" if found["indexed"].traced else "empty"
    one, name = found[kind], TRACES[kind]
    if not one.traced:
        return f"{corpus.title}: it cannot be told, since the phrase trees have no empty elements."
    if not one.crossing:
        return f"{corpus.title}: it cannot be told, since no arcs cross."
    link = "yes" if one.excess > 0 else "they go apart"
    answer = link if is_significant(one.p) else "no link is shown"
    return (
        f"{corpus.title}: {answer}. Of {counted(one.crossing, 'sentence')} with crossing arcs, {one.both:,} "
        f"had {name}, where length alone would give {one.both - one.excess:.1f}."
    )


def _largest_shift(corpus: MeasuredCorpus, profile: Profile) -> str:
    shifts = [
        (abs(shift), shift, name, feature, side)
        for name, feature in product(TENTHS, FEATURES)
        for side, shift in zip(corpus.sides, profile.training_shift[name][feature], strict=True)
        if shift
    ]
    if not shifts:
        return f"{corpus.title}: no mean moves."
    size, shift, name, feature, side = max(shifts)
    move, tenth = "rises" if shift > 0 else "falls", "shortest" if name == "min" else "longest"
    return (
        f"{corpus.title}: at most by {size:.0f}% of the new mean, as {MEANINGS[feature]} {move} "
        f"for {in_prose(side)} without the {tenth} tenth."
    )


def _feature_table(profiled: Profiled, feature: str) -> Table:
    sides = profiled[0][0].sides
    columns = [
        LANGUAGE,
        SET,
        Column("sentences", None),
        Column("words", "Words", ".1f"),
        *(Column(f"{s}_{key}", key, ".2f", heading(s)) for s in sides for key in ("mean", "sd", "cv")),
        Column("percent_difference", "Diff. %", ".1f"),
        Column("r", "r", ".2f"),
        Column("p", None),
    ]
    rows = []
    for corpus, profile in profiled:
        for name, found in profile.sets.items():
            gap = found.contrasts[feature]
            row = {
                "language": language_cell(corpus),
                "set": name,
                "sentences": found.sentences,
                "words": found.words,
            }
            for side, spread in zip(sides, gap.sides, strict=True):
                row |= {f"{side}_{key}": value for key, value in spread._asdict().items()}
            effect = StyledCell(gap.r, bold=gap.significant)
            rows.append(row | {"percent_difference": gap.percent_difference, "r": effect, "p": gap.p})
    notes = [
        "min and max: the shortest and longest tenth. sd: standard deviation. cv: sd ÷ mean.",
        f"Diff.: the gap as a share of the {in_prose(sides[0])} mean.",
        f"r: paired Wilcoxon effect size, bold at p < {SIGNIFICANCE}.",
    ]
    return Table(feature, f"{MEANINGS[feature].capitalize()} ({feature})", columns, rows, notes, keys=2)


def _pair_table(profiled: Profiled) -> Table:
    keys = {f"{side}_higher": heading(side) for side in profiled[0][0].sides}
    columns = [LANGUAGE, FEATURE, *(Column(key, side, ",", "Higher in") for key, side in keys.items())]
    columns += [Column("equal", "The same", ","), Column("r", "r", ".2f")]
    rows = [
        {"language": language_cell(corpus), "feature": StyledCell(feature, words=MEANINGS[feature])}
        | dict(zip(keys, gap.higher, strict=True))
        | {"equal": len(corpus.texts) - gap.differing, "r": gap.r}
        for corpus, profile in profiled
        for feature, gap in profile.sets["all"].contrasts.items()
    ]
    return Table("pairs", "How many pairs go each way", columns, rows, keys=2)


def _shift_table(profiled: Profiled) -> Table:
    sides = profiled[0][0].sides
    columns = [LANGUAGE, SET, *(Column(f"{f}_{s}", heading(s), "+.2f", f) for f in FEATURES for s in sides)]
    rows = [
        {"language": language_cell(corpus), "set": f"without {name}"}
        | {f"{f}_{side}": shifts[f][i] for f in FEATURES for i, side in enumerate(sides)}
        for corpus, profile in profiled
        for name, shifts in profile.training_shift.items()
    ]
    notes = ["The training set's mean minus the mean of all sentences, as a percentage of the former."]
    return Table("training-shift", "How training sets differ from the whole", columns, rows, notes, keys=2)


def _mean_table(profiled: Profiled) -> Table:
    sides, means = profiled[0][0].sides, profile_means(profiled)
    columns = [FEATURE, SET, *(Column(f"{side}_mean", heading(side), ".2f") for side in sides)]
    columns += [Column("percent_difference", "Diff. %", ".1f"), Column("r", "r", ".2f")]
    rows = [
        means[name][f] | {f"{s}_mean": means[name][f][s]["mean"] for s in sides} | {"feature": f, "set": name}
        for f, name in product(FEATURES, SETS)
    ]
    notes = ["Each column is the plain mean of the languages' values, however many pairs each has."]
    return Table("languages", "Means across languages", columns, rows, notes, keys=2)


def _length_table(profiled: Profiled) -> Table:
    keys = {f"{side}_with_length": heading(side) for side in profiled[0][0].sides}
    columns = [LANGUAGE, FEATURE, *(Column(key, side, ".2f", "With length") for key, side in keys.items())]
    columns += [Column("agreement", "As it is", ".2f", "Between the sides")]
    columns += [Column("partial_agreement", "Partial", ".2f", "Between the sides")]
    rows = [
        {"language": language_cell(corpus), "feature": StyledCell(name, words=MEANINGS[name])}
        | asdict(effect)
        | dict(zip(keys, effect.with_length, strict=True))
        for corpus, profile in profiled
        for name, effect in profile.length.items()
    ]
    return Table("length", "Spearman's ρ over all sentences", columns, rows, keys=2)


def _trace_table(profiled: Profiled) -> Table:
    counts = {"sentences": "All", "crossing": "Crossing arcs", "traced": "Such an element", "both": "Both"}
    columns = [LANGUAGE, Column("kind", "Kind")]
    columns += [Column(key, title, ",", "Sentences") for key, title in counts.items()]
    columns += [Column("odds_ratio", "Odds ratio", ".2f"), Column("ci", "95% interval", ".2f", interval=True)]
    columns += [Column("p", "p", p_value)]
    rows = [
        {"language": language_cell(corpus), "kind": TRACES[kind]} | asdict(found)
        for corpus, _ in profiled
        for kind, found in _associations(corpus).items()
    ]
    notes = [
        "Among sentences of like length, an odds ratio above 1 means that the two go together.",
        "p is exact and unadjusted.",
    ]
    return Table("traces", "Crossing arcs and empty elements", columns, rows, notes, keys=2)
