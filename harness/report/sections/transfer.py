"""The sections of report.html on training on one treebank and testing on another.

A source is the treebanks that a model is trained on, a target is a treebank that it is tested on, and a pair
is one of each. A setting groups pairs by how the two are related. A scheme is an annotation scheme, and a
gain is the second scheme's score minus the first's. The verdict is the paragraph that states the study's
result.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import product

from matplotlib.figure import Figure

from ...analysis.findings import Findings
from ...analysis.headline import main_parser, transfer_headline
from ...analysis.results import Schemes
from ...analysis.transfer import (
    SETTINGS,
    TRANSFER_CLAIMS,
    TRANSFER_POOLED,
    TRANSFER_SCORES,
    TransferClaim,
)
from ...render.figure import FigureFactory, FigureSize
from ...render.heat_map import MOST_PHONE_COLUMNS, HeatAxis, HeatCell, heat_map
from ...render.wording import file_stem
from ...store.record import Record
from ..source_verdict import describe_sources
from ..tables.columns import displayed_gain
from ..tables.notes import seed_notes
from ..tables.transfer import SETTING_TITLES
from ..tables.transfer_matrices import Position, by_family, gain_matrix, score_matrix
from ..transfer_verdict import TRAINED
from .base import Section
from .forest import caveats, gain_heat_cell, plot, scoring_title

SETTING_MEANINGS = {
    "same_treebank": "The parser is trained on the treebank that it is tested on.",
    "same_language": (
        "It is trained on another treebank of the same language, and on nothing of the test treebank."
    ),
    "other_language": "It is trained only on other languages.",
    "joint": "It is trained on the test treebank's own training data together with other treebanks.",
}


def top_figures(findings: Findings) -> dict[str, FigureFactory]:
    """Return the figure to show under the verdict: the gain in each setting, or else the map of scores."""
    if claim := transfer_headline(findings):
        return {"transfer-settings": partial(_by_setting, findings, claim)}
    return dict(list(_score_maps(findings, findings.record.compared[:1], main_parser(findings)).items())[:1])


def wide_figures(findings: Findings, names: Iterable[str]) -> list[str]:
    """Return those of the named figures that are heat maps with too many columns for a phone."""
    if len({pair.treebank for pair in findings.record.transfer_pairs}) <= MOST_PHONE_COLUMNS:
        return []
    return [name for name in names if name.startswith(("transfer-scores", "transfer-gains"))]


def schemes(findings: Findings) -> Section | None:
    """Return the section on whether the difference between schemes holds under transfer, or None."""
    if not findings[TRANSFER_POOLED]:
        return None
    claim = transfer_headline(findings)
    gains = _gain_maps(findings, claim) if claim else {}
    settings = {row.setting for row in findings[TRANSFER_POOLED]}
    text = (
        "Pairs of a source and a test treebank are not independent: those with one source share a model, and "
        "those with one test treebank share its sentences. With three sources or more, intervals come from a "
        "jackknife that leaves out one language family, language or treebank at a time, as a source and as a "
        "test set. With fewer, they hold for those sources only."
    )
    return Section(
        "transfer",
        "Transfer",
        "Does the gain hold when the parser is trained on another treebank?",
        _describe_settings(findings, claim) if claim else "The table gives each transformation's gain.",
        [text],
        {SETTING_TITLES[name]: SETTING_MEANINGS[name] for name in SETTINGS if name in settings},
        figures=dict(list(gains.items())[:1]),
        folded_figures=dict(list(gains.items())[1:]),
        open_tables=["transfer-summary"],
        covers_transfer=True,
    )


def _describe_settings(findings: Findings, main: TransferClaim) -> str:
    """Return a sentence for each setting on which scheme leads, with the schemes and parser of `main`."""
    titles = list(map(findings.record.title_of, main.schemes))
    sentences = []
    for claim in findings[TRANSFER_CLAIMS]:
        if (claim.schemes, claim.parser) == (main.schemes, main.parser):
            lead = f"{claim.ahead(titles)} is significantly ahead, by {abs(displayed_gain(claim)):.2f} LAS"
            outcome = lead if claim.significant else "there is no significant difference"
            sentences.append(f"{TRAINED[claim.setting]}, {outcome}.")
    return " ".join(sentences) + (f" That is with {main.parser}." if len(findings.parsers) > 1 else "")


def sources(findings: Findings) -> Section | None:
    """Return the section on how well each source does on each target, if the study has transfer."""
    if not findings[TRANSFER_SCORES]:
        return None
    claim = transfer_headline(findings)
    parser = main_parser(findings)
    maps = _score_maps(findings, claim.schemes if claim else findings.record.compared[:1], parser)
    at_the_top = top_figures(findings)
    maps = {name: figure for name, figure in maps.items() if name not in at_the_top}
    shown = 1 if claim else 0
    answer, *more = describe_sources(findings)  # Without a claim on schemes, the verdict has all of these.
    text = (
        "A source is what a parser is trained on: self is the test treebank's own training data, others is "
        "all the other treebanks together, and a plus sign joins sources. The dev set and any POS "
        "tagger come from the source too, so the test treebank is unseen unless the source includes it."
    )
    return Section(
        "sources",
        "Training data",
        "Which treebank is the best to train on?",
        answer,
        [" ".join(more), text] if claim and more else [text],
        figures=dict(list(maps.items())[:shown]),
        folded_figures=dict(list(maps.items())[shown:]),
        open_tables=["best-sources", "added-sources"],
        covers_transfer=True,
    )


def _score_maps(findings: Findings, schemes: Sequence[str], first_parser: str) -> dict[str, FigureFactory]:
    """Return a heat map of LAS for each scheme and parser that has any score, with `first_parser` first."""
    scored = {(row.parser, row.scheme) for row in findings[TRANSFER_SCORES] if row.las is not None}
    systems = [
        system
        for system in product(dict.fromkeys([first_parser, *findings.parsers]), schemes)
        if system in scored
    ]
    return {
        _name("transfer-scores", number, *system): partial(_scores, findings, *system)
        for number, system in enumerate(systems)
    }


def _gain_maps(findings: Findings, main: TransferClaim) -> dict[str, FigureFactory]:
    """Return a heat map of gains for each parser and each scheme that is compared with the first."""
    claims = [main, *(claim for claim in findings[TRANSFER_CLAIMS] if claim.schemes[0] == main.schemes[0])]
    comparisons = dict.fromkeys((claim.parser, claim.schemes) for claim in claims)
    return {
        _name("transfer-gains", number, parser, schemes[1]): partial(_gains, findings, parser, schemes)
        for number, (parser, schemes) in enumerate(comparisons)
    }


def _name(stem: str, number: int, parser: str, scheme: str) -> str:
    """Return a figure's file name. Each but the first of its kind names its parser and scheme."""
    return f"{stem}-{file_stem(f'{parser}-{scheme}')}" if number else stem


def _scores(findings: Findings, parser: str, scheme: str, figure_size: FigureSize) -> tuple[Figure, str]:
    rows = score_matrix(findings, parser, scheme)
    scores = {position: row.las or 0.0 for position, row in rows.items()}
    cells = {
        position: HeatCell(las, [f"{las:.{digits}f}" for digits in (2, 1, 0)])
        for position, las in scores.items()
    }
    subject = f"LAS of {parser} in {findings.record.title_of(scheme)}"
    figure = _matrix(findings.record, cells, subject, figure_size, signed=False, notes=caveats(rows.values()))
    return figure, f"The {subject} for each source and test treebank, ordered by language family."


def _gains(findings: Findings, parser: str, schemes: Schemes, figure_size: FigureSize) -> tuple[Figure, str]:
    rows = gain_matrix(findings, parser, schemes)
    cells = {position: gain_heat_cell(row) for position, row in rows.items()}
    a, b = map(findings.record.title_of, schemes)
    scale = f"Gain of {b} over {a} with {parser}, in LAS"
    notes = [*seed_notes(rows.values()), *caveats(rows.values())]
    caption = (
        f"The gain in LAS of {b} over {a} with {parser} for each source and test treebank, ordered by "
        f"language family. {b} is ahead in the blue cells, and {a} in the orange ones."
    )
    return _matrix(findings.record, cells, scale, figure_size, signed=True, notes=notes), caption


def _matrix(
    record: Record,
    cells: Mapping[Position, HeatCell],
    scale: str,
    figure_size: FigureSize,
    *,
    signed: bool,
    notes: Sequence[str],
) -> Figure:
    """Draw cells that are keyed by source and target, with the sources as rows and the targets as columns."""
    sources, targets = (by_family(record, (position[side] for position in cells)) for side in (0, 1))
    rows = HeatAxis("Trained on", list(sources), list(sources.values()))
    columns = HeatAxis("Tested on", list(targets), list(targets.values()))
    return heat_map(rows, columns, cells, scale, figure_size, signed=signed, notes=notes)


def _by_setting(findings: Findings, main: TransferClaim, figure_size: FigureSize) -> tuple[Figure, str]:
    """Draw the gain in each setting, with a panel for each way of scoring."""
    claims = [claim for claim in findings[TRANSFER_CLAIMS] if claim.schemes == main.schemes]
    labels = [
        SETTING_TITLES[claim.setting] + (f", {claim.parser}" if len(findings.parsers) > 1 else "")
        for claim in claims
    ]
    panels = {scoring_title(findings.record, None): claims} | {
        scoring_title(findings.record, scheme): [claim.column(scheme) for claim in claims]
        for scheme in main.schemes
        if main.column(scheme)
    }
    a, b = map(findings.record.title_of, main.schemes)
    caption = f"The gain of {b} over {a} by the source of the training data, with its 95% interval."
    return plot(labels, panels, f"Gain of {b} over {a}, in LAS", figure_size), caption
