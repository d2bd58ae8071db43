"""The probe's results as JSON, tables and sentences."""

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
from .probe_figures import gap_title, probe_figures
from .probe_scores import (
    COLUMNS,
    SOURCES,
    Rho,
    gains,
    gaps,
    last_gaps,
    main_gaps,
    main_gaps_across,
    mean_across,
    replicates,
    scores,
    with_intervals,
)
from .report import (
    FEATURE,
    LANGUAGE,
    ParadigmReport,
    examples,
    formatted,
    heading,
    in_prose,
    language_cell,
    with_signature,
)

PROBE_NAMES = {"svr": "LinearSVR", "ridge": "ridge regression"}
SETTING, SIDE = Column("setting", "Set"), Column("side", "Trees")


def probe_json(probed: Probed) -> dict[str, Any]:
    return asdict(probed.options) | {
        "layers": probed.layers,
        "revision": probed.revision,
        "pairs": len(probed.corpus.texts),
        "duplicates": probed.duplicates,
        "truncated": probed.truncated,
        "unconverged": probed.unconverged,
        "scores": list(_score_rows(probed)),
        "gaps": list(_gap_rows(probed)),
        "unpaired": dict(zip(probed.corpus.sides, probed.corpus.unpaired, strict=True)),
        "signature": _signature(probed, probed.options.model),
        "synthetic": probed.corpus.synthetic,
    }


def probe_means(results: Sequence[Probed]) -> dict[str, Any]:
    """The rows of `probe_json`, as means across languages."""
    rows: dict[str, list[dict[str, Any]]] = {"scores": [], "gaps": []}
    for cell in results[0].replicates:
        plain = np.array([scores(probed, *cell) for probed in results])
        partial = np.array([scores(probed, *cell, partial=True) for probed in results])
        for column, feature in enumerate(COLUMNS):
            for i, side in enumerate(results[0].corpus.sides):
                values = _score_values(mean_across(plain[:, i, column]), mean_across(partial[:, i, column]))
                rows["scores"].append(cell._asdict() | {"side": side, "feature": feature} | values)
            found = (mean_across(np.subtract(*both[:, :, column].T), limit=2) for both in (plain, partial))
            rows["gaps"].append(cell._asdict() | {"feature": feature} | _gap_values(*found))
    return rows


def probe_warnings(probed: Probed) -> Iterator[str]:
    name = probed.corpus.title
    if probed.truncated:
        yield f"{name}: sentences too long for the model, and cut short: {probed.truncated:,}."
    if probed.unconverged:
        yield f"{name}: LinearSVR fits that reached the limit on iterations: {probed.unconverged:,}."


def probe_report(results: Sequence[Probed]) -> ParadigmReport:
    first, second = map(heading, results[0].corpus.sides)
    options, corpora = results[0].options, [probed.corpus for probed in results]
    overall, overall_partial = _winner_across(results), _winner_across(results, partial=True)
    model = Path(options.model).resolve().name if Path(options.model).is_dir() else options.model
    method = f"{model}, probed with {PROBE_NAMES[options.probe]} at layer {results[0].last_layer}."
    tables = [make(results) for make in (_last_layer_table, _difference_table, _gap_table, _gain_table)]
    signatures = [_signature(probed, model) for probed in results]
    return ParadigmReport(
        f"{first} against {second}: probing",
        [method, *map(_summary, results), *overall, *overall_partial],
        [warning for probed in results for warning in (*probed.corpus.warnings, *probe_warnings(probed))],
        with_signature(tables, corpora, signatures),
        examples(corpora) | probe_figures(results),
        data=with_signature([_score_table(results)], corpora, signatures),
        template="probe.html",
        corpora=corpora,
        answers={
            "better": [*map(_winner, results), *overall],
            "length": [*map(_without_length, results), *overall_partial],
            "training": [_over_random(probed) for probed in results],
            "layers": [_best_layers(probed) for probed in results],
        },
    )


def _score_values(plain: Rho, partial: Rho) -> dict[str, Any]:
    return {"rho": plain.value, "ci": plain.ci, "partial_rho": partial.value, "partial_ci": partial.ci}


def _gap_values(plain: Rho, partial: Rho) -> dict[str, Any]:
    keys = ("delta", "ci", "p", "partial_delta", "partial_ci", "partial_p")
    return dict(zip(keys, (*plain, *partial), strict=True))


def _score_rows(probed: Probed) -> Iterator[dict[str, Any]]:
    for cell, rho in probed.rho.items():
        both = replicates(probed, *cell), replicates(probed, *cell, partial=True)
        for i, side in enumerate(probed.corpus.sides):
            plain, partial = (with_intervals(values[i]) for values in both)
            for column, feature in enumerate(FEATURES):
                folds = rho[:, i, column][~np.isnan(rho[:, i, column])]
                row = {"side": side, "feature": feature} | _score_values(plain[column], partial[column])
                yield cell._asdict() | row | {"sd": float(folds.std(ddof=1)) if len(folds) > 1 else None}


def _gap_rows(probed: Probed) -> Iterator[dict[str, Any]]:
    for cell in probed.replicates:
        both = gaps(probed, *cell), gaps(probed, *cell, partial=True)
        for feature, *found in zip(COLUMNS, *both, strict=True):
            yield cell._asdict() | {"feature": feature} | _gap_values(*found)


def _signature(probed: Probed, model: str) -> str:
    options = probed.options
    method = f"probe:{options.probe}{'' if options.scale else '-unscaled'}|pooling:{options.pooling}"
    return f"model:{model}@{probed.revision[:8]}|{method}|seed:{options.seed}|{probed.corpus.signature}"


def _with_interval(found: Rho, format: str = "+.2f") -> str:
    """As `+0.14 [+0.12, +0.16]`."""
    value = formatted(found.value, format)
    return f"{value} {formatted(found.ci, format)}" if found.ci else value


def _by_side(probed: Probed, texts: Sequence[str]) -> str:
    return " and ".join(
        f"{text} for {in_prose(side)}" for side, text in zip(probed.corpus.sides, texts, strict=True)
    )


def _mean_scores(probed: Probed, source: str, partial: bool = False) -> str:
    values = scores(probed, source, probed.last_layer, "all", partial)[:, -1]
    return _by_side(probed, [formatted(rho) for rho in values])


def _verdict(gap: Rho, sides: Sequence[str]) -> str:
    first, second = map(in_prose, sides)
    if gap.value is None or gap.ci is None:
        return "the two cannot be compared"
    if not gap.significant:
        return f"neither is shown to be predicted better: {first} − {second} is {_with_interval(gap)}"
    low, high = sorted(map(abs, gap.ci))
    lead = _with_interval(Rho(abs(gap.value), (low, high)), ".2f")
    return f"{first if gap.value > 0 else second} is predicted better, by {lead}"


def _mean_gap(probed: Probed, partial: bool = False) -> str:
    return _verdict(main_gaps(probed, partial)[-1], probed.corpus.sides)


def _summary(probed: Probed) -> str:
    return (
        f"{probed.corpus.title}: {_mean_gap(probed)}. With sentence length partialled out, "
        f"{_mean_gap(probed, partial=True)}."
    )


def _winner(probed: Probed) -> str:
    return f"{probed.corpus.title}: {_mean_gap(probed)}. The mean ρ is {_mean_scores(probed, 'pretrained')}."


def _winner_across(results: Sequence[Probed], partial: bool = False) -> list[str]:
    if len(results) < 2:
        return []
    verdict = _verdict(main_gaps_across(results, partial)[-1], results[0].corpus.sides)
    return [f"Across the languages{' with length partialled out' if partial else ''}, {verdict}."]


def _without_length(probed: Probed) -> str:
    return (
        f"{probed.corpus.title}: length alone gives {_mean_scores(probed, LENGTH)}. With it partialled out, "
        f"the model keeps {_mean_scores(probed, 'pretrained', partial=True)}, "
        f"and {_mean_gap(probed, partial=True)}."
    )


def _over_random(probed: Probed) -> str:
    def effect(side: str, gain: Rho) -> str:
        verb = "no effect is shown"
        if gain.value and gain.significant:
            verb = "it helps" if gain.value > 0 else "it hurts"
        return f"for {in_prose(side)} {verb}, at {_with_interval(gain)}"

    return f"{probed.corpus.title}: {'; '.join(map(effect, probed.corpus.sides, gains(probed, 'random')))}."


def _best_layers(probed: Probed) -> str:
    by_layer = np.array([scores(probed, "pretrained", layer, "all")[:, -1] for layer in probed.layers])
    best = [
        MISSING if np.isnan(rho).all() else f"{probed.layers[np.nanargmax(rho)]} (ρ = {np.nanmax(rho):.2f})"
        for rho in by_layer.T
    ]
    return f"{probed.corpus.title}: of the layers probed, the highest score is at {_by_side(probed, best)}."


def _last_layer_table(results: Sequence[Probed]) -> Table:
    sides, layer = results[0].corpus.sides, results[0].last_layer
    columns = [LANGUAGE, SETTING, SIDE, Column("source", "Probe sees")]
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
    columns = [LANGUAGE, SETTING, *(Column(name, name, "+.3f") for name in COLUMNS)]
    rows = [
        {"language": language_cell(probed.corpus), "setting": setting}
        | dict(zip(COLUMNS, values, strict=True))
        for setting in SETS
        for probed, values in zip(results, last_gaps(results, setting), strict=True)
    ]
    return Table("differences", gap_title(results), columns, rows, keys=2)


def _score_table(results: Sequence[Probed]) -> Table:
    columns = [Column(key, key) for key in ("language", "setting", "source", "layer", "side", "feature")]
    numbers = ("rho", "sd", "ci", "partial_rho", "partial_ci")
    columns += [Column(key, key, ".3f", interval=key.endswith("ci")) for key in numbers]
    rows = [
        {"language": language_cell(probed.corpus)} | row for probed in results for row in _score_rows(probed)
    ]
    return Table("scores", "Every probing score", columns, rows, keys=6)


def _estimate_columns(prefix: str, group: str) -> list[Column]:
    return [
        Column(f"{prefix}delta", "Δρ", "+.3f", group),
        Column(f"{prefix}ci", "95% interval", "+.3f", group, interval=True),
        Column(f"{prefix}p", None, p_value, group),
    ]


def _estimate_cells(prefix: str, found: Rho) -> dict[str, Any]:
    delta = StyledCell(found.value, bold=found.significant)
    return {f"{prefix}delta": delta, f"{prefix}ci": found.ci, f"{prefix}p": found.p}


def _gap_table(results: Sequence[Probed]) -> Table:
    columns = [LANGUAGE, FEATURE, *_estimate_columns("", "As it is")]
    columns += _estimate_columns("partial_", "Length partialled out")
    found = [(language_cell(p.corpus), main_gaps(p), main_gaps(p, partial=True)) for p in results]
    notes = [
        "On all sentences. Bold: the interval, which is over test sentences and unadjusted, excludes zero."
    ]
    if len(results) > 1:
        means = main_gaps_across(results), main_gaps_across(results, partial=True)
        found.append((StyledCell("all languages"), *means))
        notes.append("The interval of the mean of all languages is over languages.")
    rows = [
        {"language": name, "feature": feature}
        | _estimate_cells("", plain)
        | _estimate_cells("partial_", partial)
        for name, *both in found
        for feature, plain, partial in zip(COLUMNS, *both, strict=True)
    ]
    return Table("gaps", gap_title(results), columns, rows, notes, keys=2)


def _gain_table(results: Sequence[Probed]) -> Table:
    columns = [LANGUAGE, SIDE, Column("rho", "ρ", ".3f", "Pretrained")]
    columns += [Column("ci", "95% interval", ".3f", "Pretrained", interval=True)]
    columns += _estimate_columns("random_", "Minus random weights")
    columns += _estimate_columns("length_", "Minus length alone")
    layer, rows = results[0].last_layer, []
    for probed in results:
        for i, side in enumerate(probed.corpus.sides):
            score = with_intervals(replicates(probed, "pretrained", layer, "all")[i])[-1]
            row = {"language": language_cell(probed.corpus), "side": side, "rho": score.value, "ci": score.ci}
            for source in ("random", LENGTH):
                row |= _estimate_cells(f"{source}_", gains(probed, source)[i])
            rows.append(row)
    notes = ["The mean of the features, on all sentences. Bold: the interval excludes zero."]
    title = f"The model against its baselines at layer {layer}"
    return Table("baselines", title, columns, rows, notes, keys=2)
