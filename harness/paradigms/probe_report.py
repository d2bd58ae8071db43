"""The results of `harness probe` as JSON, tables and sentences.

A corpus has two annotations (sides) of the same sentences: dependency and constituency trees, or two
dependency schemes such as UD and SUD. A probe is a linear model that predicts a tree feature from an
encoder's sentence vectors. Its score is Spearman's ρ between the predicted and true values. The mean ρ is its
average over the four tree features, and a difference is the first annotation's ρ minus the second's.

A condition is a probe's input (pretrained vectors, vectors from random weights, or sentence length), with its
layer and test set. Partial ρ has sentence length partialled out, and raw ρ does not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ...eval.paradigms.features import FEATURES
from ...eval.paradigms.profile import SETS
from ..render.grid import MISSING, Column, StyledCell, p_value
from ..render.table import Table
from .probe import LENGTH, Probed
from .probe_figures import difference_title, probe_figures
from .probe_scores import (
    COLUMNS,
    SOURCES,
    Rho,
    differences,
    gains_over,
    last_layer_differences,
    main_differences,
    mean_across,
    mean_main_differences,
    replicates,
    scores,
    with_intervals,
)
from .report import (
    FEATURE,
    LANGUAGE,
    ParadigmReport,
    example_figure,
    formatted,
    heading,
    in_prose,
    language_cell,
    with_signature,
)

PROBE_NAMES = {"svr": "LinearSVR", "ridge": "ridge regression"}
SETTING, SIDE = Column("setting", "Set"), Column("side", "Trees")


def probe_json(probed: Probed) -> dict[str, Any]:
    """Return one corpus's options, scores and differences, as `harness probe --json` prints them."""
    return asdict(probed.options) | {
        "layers": probed.layers,
        "revision": probed.revision,
        "pairs": len(probed.corpus.texts),
        "duplicates": probed.duplicates,
        "truncated": probed.truncated,
        "unconverged": probed.unconverged,
        "scores": list(_score_rows(probed)),
        "gaps": list(_difference_rows(probed)),
        "unpaired": dict(zip(probed.corpus.sides, probed.corpus.unpaired, strict=True)),
        "signature": _signature(probed, probed.options.model),
        "synthetic": probed.corpus.synthetic,
    }


def probe_means(results: Sequence[Probed]) -> dict[str, Any]:
    """Return the probing scores ("scores") and their differences ("gaps"), averaged over the languages.

    There is a row for each condition and feature, including the mean of the features. Scores have one for
    each annotation.
    """
    rows: dict[str, list[dict[str, Any]]] = {"scores": [], "gaps": []}
    for condition in results[0].replicates:
        raw = np.array([scores(probed, *condition) for probed in results])
        partial = np.array([scores(probed, *condition, partial=True) for probed in results])
        for column, feature in enumerate(COLUMNS):
            for i, side in enumerate(results[0].corpus.sides):
                values = _score_values(mean_across(raw[:, i, column]), mean_across(partial[:, i, column]))
                rows["scores"].append(condition._asdict() | {"side": side, "feature": feature} | values)
            raw_difference = mean_across(raw[:, 0, column] - raw[:, 1, column], limit=2)
            partial_difference = mean_across(partial[:, 0, column] - partial[:, 1, column], limit=2)
            values = _difference_values(raw_difference, partial_difference)
            rows["gaps"].append(condition._asdict() | {"feature": feature} | values)
    return rows


def probe_warnings(probed: Probed) -> Iterator[str]:
    """Yield a warning if any sentences were truncated, and another if any fits did not converge."""
    name = probed.corpus.title
    if probed.truncated:
        yield f"{name}: sentences too long for the model, and truncated: {probed.truncated:,}."
    if probed.unconverged:
        yield f"{name}: LinearSVR fits that reached the iteration limit: {probed.unconverged:,}."


def probe_report(results: Sequence[Probed]) -> ParadigmReport:
    """Build the probing report, given one result for each language."""
    first, second = map(heading, results[0].corpus.sides)
    options = results[0].options
    corpora = [probed.corpus for probed in results]
    overall = _describe_across_languages(results)
    overall_partial = _describe_across_languages(results, partial=True)
    model = Path(options.model).resolve().name if Path(options.model).is_dir() else options.model
    method = f"{model}, probed with {PROBE_NAMES[options.probe]} at layer {results[0].last_layer}."
    tables = [
        _last_layer_table(results),
        _difference_table(results),
        _interval_table(results),
        _gain_table(results),
    ]
    signatures = [_signature(probed, model) for probed in results]
    return ParadigmReport(
        f"{first} against {second}: probing",
        [method, *map(_summary, results), *overall, *overall_partial],
        [warning for probed in results for warning in (*probed.corpus.warnings, *probe_warnings(probed))],
        with_signature(tables, corpora, signatures),
        example_figure(corpora) | probe_figures(results),
        data=with_signature([_score_table(results)], corpora, signatures),
        template="probe.html",
        corpora=corpora,
        answers={
            "better": [*map(_describe_better_side, results), *overall],
            "length": [*map(_describe_length_control, results), *overall_partial],
            "training": [_describe_pretraining(probed) for probed in results],
            "layers": [_describe_best_layers(probed) for probed in results],
        },
    )


def _score_values(raw: Rho, partial: Rho) -> dict[str, Any]:
    """Return the JSON fields for a ρ and its interval, raw and with sentence length partialled out."""
    return {"rho": raw.value, "ci": raw.ci, "partial_rho": partial.value, "partial_ci": partial.ci}


def _difference_values(raw: Rho, partial: Rho) -> dict[str, Any]:
    """Return the JSON fields for a difference in ρ, raw and with sentence length partialled out."""
    keys = ("delta", "ci", "p", "partial_delta", "partial_ci", "partial_p")
    return dict(zip(keys, (*raw, *partial), strict=True))


def _score_rows(probed: Probed) -> Iterator[dict[str, Any]]:
    """Yield a row of scores for each condition, annotation and feature. `sd` is over the folds."""
    for condition, rho in probed.rho.items():
        both = replicates(probed, *condition), replicates(probed, *condition, partial=True)
        for i, side in enumerate(probed.corpus.sides):
            raw, partial = (with_intervals(values[i]) for values in both)
            for column, feature in enumerate(FEATURES):
                folds = rho[:, i, column][~np.isnan(rho[:, i, column])]
                row = {"side": side, "feature": feature} | _score_values(raw[column], partial[column])
                yield condition._asdict() | row | {"sd": float(folds.std(ddof=1)) if len(folds) > 1 else None}


def _difference_rows(probed: Probed) -> Iterator[dict[str, Any]]:
    """Yield the first annotation's ρ minus the second's, for each condition and each of `COLUMNS`."""
    for condition in probed.replicates:
        both = differences(probed, *condition), differences(probed, *condition, partial=True)
        for feature, raw, partial in zip(COLUMNS, *both, strict=True):
            yield condition._asdict() | {"feature": feature} | _difference_values(raw, partial)


def _signature(probed: Probed, model: str) -> str:
    """Return one string that records the model, probe and feature options behind the scores."""
    options = probed.options
    method = f"probe:{options.probe}{'' if options.scale else '-unscaled'}|pooling:{options.pooling}"
    return f"model:{model}@{probed.revision[:8]}|{method}|seed:{options.seed}|{probed.corpus.signature}"


def _with_interval(estimate: Rho, format: str = "+.2f") -> str:
    """Format an estimate with its interval, if it has one, as in `+0.14 [+0.12, +0.16]`."""
    value = formatted(estimate.value, format)
    return f"{value} {formatted(estimate.ci, format)}" if estimate.ci else value


def _by_side(probed: Probed, texts: Sequence[str]) -> str:
    """Join one text for each annotation, as in "0.61 for UD and 0.58 for SUD"."""
    return " and ".join(
        f"{text} for {in_prose(side)}" for side, text in zip(probed.corpus.sides, texts, strict=True)
    )


def _mean_scores(probed: Probed, source: str, partial: bool = False) -> str:
    """Describe each annotation's mean ρ for the input `source`, at the last layer on all sentences."""
    values = scores(probed, source, probed.last_layer, "all", partial)[:, -1]
    return _by_side(probed, [formatted(rho) for rho in values])


def _describe_difference(difference: Rho, sides: Sequence[str]) -> str:
    """Return a clause that says which annotation is predicted significantly better, if either is.

    `difference` is the ρ of the first of `sides` minus that of the second.
    """
    first, second = map(in_prose, sides)
    if difference.value is None or difference.ci is None:
        return "the two cannot be compared"
    if not difference.significant:
        return f"the difference is not significant: {first} − {second} is {_with_interval(difference)}"
    low, high = sorted(map(abs, difference.ci))
    lead = _with_interval(Rho(abs(difference.value), (low, high)), ".2f")
    return f"{first if difference.value > 0 else second} is predicted significantly better, by {lead}"


def _describe_main_difference(probed: Probed, partial: bool = False) -> str:
    """Return a clause on the difference in mean ρ between a corpus's two annotations at the last layer."""
    return _describe_difference(main_differences(probed, partial)[-1], probed.corpus.sides)


def _summary(probed: Probed) -> str:
    """Say which annotation is predicted better, both before and after sentence length is partialled out."""
    return (
        f"{probed.corpus.title}: {_describe_main_difference(probed)}. With sentence length partialled out, "
        f"{_describe_main_difference(probed, partial=True)}."
    )


def _describe_better_side(probed: Probed) -> str:
    """Say which annotation is predicted better, and give the mean ρ of each."""
    means = _mean_scores(probed, "pretrained")
    return f"{probed.corpus.title}: {_describe_main_difference(probed)}. The mean ρ is {means}."


def _describe_across_languages(results: Sequence[Probed], partial: bool = False) -> list[str]:
    """Return a sentence on the mean difference in ρ over languages, or [] for a single language."""
    if len(results) < 2:
        return []
    verdict = _describe_difference(mean_main_differences(results, partial)[-1], results[0].corpus.sides)
    return [f"Across the languages{' with length partialled out' if partial else ''}, {verdict}."]


def _describe_length_control(probed: Probed) -> str:
    """Give the scores from sentence length alone, and the model's scores with length partialled out."""
    return (
        f"{probed.corpus.title}: length alone gives {_mean_scores(probed, LENGTH)}. With it partialled out, "
        f"the model keeps {_mean_scores(probed, 'pretrained', partial=True)}, "
        f"and {_describe_main_difference(probed, partial=True)}."
    )


def _describe_pretraining(probed: Probed) -> str:
    """Say, for each annotation, whether pretrained weights differ significantly from random weights."""

    def effect(side: str, gain: Rho) -> str:
        verb = "there is no significant effect"
        if gain.value and gain.significant:
            verb = "it helps significantly" if gain.value > 0 else "it hurts significantly"
        return f"for {in_prose(side)} {verb}, at {_with_interval(gain)}"

    return (
        f"{probed.corpus.title}: {'; '.join(map(effect, probed.corpus.sides, gains_over(probed, 'random')))}."
    )


def _describe_best_layers(probed: Probed) -> str:
    """Name the layer with the highest mean ρ for each annotation."""
    by_layer = np.array([scores(probed, "pretrained", layer, "all")[:, -1] for layer in probed.layers])
    best = [
        MISSING if np.isnan(rho).all() else f"{probed.layers[np.nanargmax(rho)]} (ρ = {np.nanmax(rho):.2f})"
        for rho in by_layer.T
    ]
    return f"{probed.corpus.title}: of the layers probed, the highest score is at {_by_side(probed, best)}."


def _last_layer_table(results: Sequence[Probed]) -> Table:
    """Tabulate ρ at the last probed layer, by language, test set, annotation and probe input."""
    sides = results[0].corpus.sides
    layer = results[0].last_layer
    columns = [LANGUAGE, SETTING, SIDE, Column("source", "Probe input")]
    columns += [Column(name, name, ".3f") for name in COLUMNS]
    rows = [
        {"language": language_cell(probed.corpus), "setting": setting, "side": side, "source": source}
        | dict(zip(COLUMNS, scores(probed, source, layer, setting)[i], strict=True))
        for probed in results
        for setting in SETS
        for i, side in enumerate(sides)
        for source in SOURCES
    ]
    notes = [
        "all: the mean of five folds.",
        "min and max: tested on the shortest or longest tenth, trained on the rest.",
        "length: the same probe given only the number of words.",
    ]
    return Table("last-layer", f"Spearman's ρ at layer {layer}", columns, rows, notes, keys=4)


def _difference_table(results: Sequence[Probed]) -> Table:
    """Tabulate the first annotation's ρ minus the second's at the last layer, by language and test set."""
    columns = [LANGUAGE, SETTING, *(Column(name, name, "+.3f") for name in COLUMNS)]
    rows = [
        {"language": language_cell(probed.corpus), "setting": setting}
        | dict(zip(COLUMNS, values, strict=True))
        for setting in SETS
        for probed, values in zip(results, last_layer_differences(results, setting), strict=True)
    ]
    return Table("differences", difference_title(results), columns, rows, keys=2)


def _score_table(results: Sequence[Probed]) -> Table:
    """Tabulate the scores of every condition. This table is written to files, but not shown on the page."""
    columns = [Column(key, key) for key in ("language", "setting", "source", "layer", "side", "feature")]
    numbers = ("rho", "sd", "ci", "partial_rho", "partial_ci")
    columns += [Column(key, key, ".3f", interval=key.endswith("ci")) for key in numbers]
    rows = [
        {"language": language_cell(probed.corpus)} | row for probed in results for row in _score_rows(probed)
    ]
    return Table("scores", "Every probing score", columns, rows, keys=6)


def _estimate_columns(prefix: str, group: str) -> list[Column]:
    """Return the Δρ, interval and p columns under the heading `group`. Their keys start with `prefix`."""
    return [
        Column(f"{prefix}delta", "Δρ", "+.3f", group),
        Column(f"{prefix}ci", "95% interval", "+.3f", group, interval=True),
        Column(f"{prefix}p", None, p_value, group),
    ]


def _estimate_cells(prefix: str, estimate: Rho) -> dict[str, Any]:
    """Return the values for the columns of `_estimate_columns`, with Δρ in bold if it is significant."""
    delta = StyledCell(estimate.value, bold=estimate.significant)
    return {f"{prefix}delta": delta, f"{prefix}ci": estimate.ci, f"{prefix}p": estimate.p}


def _interval_table(results: Sequence[Probed]) -> Table:
    """Tabulate the difference in ρ between the annotations with its interval, raw and partial."""
    columns = [LANGUAGE, FEATURE, *_estimate_columns("", "Raw")]
    columns += _estimate_columns("partial_", "Length partialled out")
    by_language = [
        (language_cell(probed.corpus), main_differences(probed), main_differences(probed, partial=True))
        for probed in results
    ]
    notes = [
        "On all sentences. Bold: the interval, which is over test sentences and unadjusted, excludes zero."
    ]
    if len(results) > 1:
        means = mean_main_differences(results), mean_main_differences(results, partial=True)
        by_language.append((StyledCell("all languages"), *means))
        notes.append("The interval of the mean of all languages is over languages.")
    rows = [
        {"language": name, "feature": feature}
        | _estimate_cells("", raw)
        | _estimate_cells("partial_", partial)
        for name, *both in by_language
        for feature, raw, partial in zip(COLUMNS, *both, strict=True)
    ]
    return Table("gaps", difference_title(results), columns, rows, notes, keys=2)


def _gain_table(results: Sequence[Probed]) -> Table:
    """Tabulate the pretrained encoder's mean ρ, and its gains over random weights and over length alone."""
    columns = [LANGUAGE, SIDE, Column("rho", "ρ", ".3f", "Pretrained")]
    columns += [Column("ci", "95% interval", ".3f", "Pretrained", interval=True)]
    columns += _estimate_columns("random_", "Minus random weights")
    columns += _estimate_columns("length_", "Minus length alone")
    layer = results[0].last_layer
    rows = []
    for probed in results:
        for i, side in enumerate(probed.corpus.sides):
            score = with_intervals(replicates(probed, "pretrained", layer, "all")[i])[-1]
            row = {"language": language_cell(probed.corpus), "side": side, "rho": score.value, "ci": score.ci}
            for source in ("random", LENGTH):
                row |= _estimate_cells(f"{source}_", gains_over(probed, source)[i])
            rows.append(row)
    notes = ["The mean of the features, on all sentences. Bold: the interval excludes zero."]
    title = f"The model against its baselines at layer {layer}"
    return Table("baselines", title, columns, rows, notes, keys=2)
