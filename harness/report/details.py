"""The summary tables and secondary findings that follow the verdict, and descriptions of transformations.

The verdict is the paragraph that states the study's result. A scheme is an annotation scheme, such as UD or
SUD. A gain is the second scheme's score minus the first's. A step is a tree transformation, and an ablation
measures each step's effect on the score. A control is a scheme with its labels merged or removed. The record
is the stored account of a study's settings and results. The signature is a line that identifies a study's
setup.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...data.steps import HEADS, STEPS, SUD_STEPS
from ...eval.scores import METRICS
from ..analysis.attribution import ATTRIBUTION, ATTRIBUTION_AS_UD, Attribution, pooled_steps
from ..analysis.base import grouped
from ..analysis.claims import CLAIMS
from ..analysis.designs import DESIGNS
from ..analysis.findings import Findings, SchemePair
from ..analysis.parsers import against_reference, distinct_interactions
from ..analysis.published import PAPER_AGREEMENT
from ..analysis.ranking import RANKING
from ..analysis.scores import mean_scores
from ..analysis.sources import ADDED_SOURCES, BEST_SOURCES
from ..analysis.transfer import TRANSFER_CLAIMS
from ..render.grid import Column, StyledCell
from ..render.table import Table
from ..render.wording import listed, lowered, number, signed, span
from ..store.record import Record
from ..study.attribution import PARTS, steps_of
from .reservations import seed_remedy
from .tables.attribution import ALL_HEADS
from .tables.base import CellRow, study_table
from .tables.claims import BRIEF_NOTE, brief_cell, claim_table
from .tables.columns import PARSER, displayed_gain
from .tables.designs import chosen_cell
from .tables.notes import MOST_NAMED, provenance_notes, unit_name
from .tables.ranking import ranking_tables
from .tables.sources import added_source_table, best_source_table
from .tables.transfer import summary_rows, summary_table

_CONTROLS = {
    "unlabelled": "A control that keeps only the heads",
    "merged": "A control whose labels are merged until their entropy matches "
    "the other scheme's. Equal entropy is not equal difficulty, so it can leave a difference even "
    "between schemes with the same heads",
}


def details(findings: Findings) -> list[str]:
    """Return sentences on the secondary findings that the study has.

    They say whether the difference between the first pair of schemes depends on the parser, how it agrees
    with Tuora et al. (2021), and what gain to expect on a new treebank or language family.
    """
    lines = []
    for pair in findings.pairs[:1]:
        lines += filter(None, [*describe_interactions(pair), describe_paper(pair)])
    for claim in findings[CLAIMS]:
        if claim.prediction_interval:
            a, b = map(findings.record.title_of, claim.schemes)
            ends = listed(signed(-end) for end in reversed(claim.prediction_interval))
            lines.append(
                f"With {claim.parser}, the gain of {b} over {a} on a new {unit_name(findings)} would lie "
                f"between {ends} (95% prediction interval)."
            )
    return lines


def describe_interactions(pair: SchemePair, by: str | None = None) -> list[str]:
    """Return sentences on whether the pooled LAS difference between two schemes depends on the parser.

    Only interactions that are significant after Holm's correction are reported.

    Args:
        pair: The results for the two schemes.
        by: "parser" to compare single parsers, "family" to compare parser families, or None for both.
    """
    rows = [
        row
        for row in distinct_interactions(pair)
        if (row.treebank, row.metric) == (None, "las") and by in (None, row.by)
    ]
    lines = []
    for row in (row for row in rows if row.significant):
        less, more = row.names if row.delta > 0 else reversed(row.names)
        lines.append(
            f"{pair.b} gains {abs(displayed_gain(row)):.2f} LAS more over {pair.a} "
            f"with {more} than with {less}."
        )
    if lines or not rows:
        return lines
    if not all(row.seed_noise_counted for row in rows):
        return [
            f"A single seed cannot tell whether the gain depends on the parser: {seed_remedy(pair)} would."
        ]
    return [f"No {by or 'parser'} favours either scheme significantly more than another does."]


def describe_paper(pair: SchemePair) -> str:
    """Return a sentence on how our per-treebank score differences correlate with Tuora et al.'s (2021).

    The differences are between the two schemes of `pair`, and the correlation is Spearman's. Return "" if the
    study is not compared with that paper.
    """
    rows = [row for row in pair[PAPER_AGREEMENT] if row.measure in METRICS and not row.parser]
    ranks = [
        f"ρ = {number(row.r)} in {row.measure.upper()} (95% interval {number(row.ci[0])} to "
        f"{number(row.ci[1])})"
        for row in rows
        if row.r is not None and row.ci
    ]
    if not ranks:
        return "Too few of the paper's treebanks are here to rank them." if rows else ""
    return (
        f"Over {rows[0].treebanks} treebanks, our differences correlate with the published ones at "
        f"Spearman's {listed(ranks)}."
    )


def describe_rules(record: Record) -> str:
    """Say which SUD release's rules the conversions follow, and how well they reproduce SUD's files.

    Return "" if nothing was converted.
    """
    uses_sud_steps = any(step in SUD_STEPS for scheme in record.schemes.values() for step in scheme.steps)
    if not uses_sud_steps and not any(
        treebank.references or treebank.derived for treebank in record.treebanks
    ):
        return ""
    releases = grouped(record.sud_rules, record.sud_rules.__getitem__)
    if len(releases) == 1:
        [release_names] = releases
    else:
        release_names = ", and those of ".join(
            f"{release} on {listed(names) if len(names) <= MOST_NAMED else f'{len(names)} treebanks'}"
            for release, names in releases.items()
        )
    agreements = [
        treebank.sud_agreement for treebank in record.treebanks if treebank.sud_agreement is not None
    ]
    agreement = f" They match SUD's files on {span(agreements, '.1f')}% of words." if agreements else ""
    return f"Conversions follow the rules of SUD {release_names}.{agreement}"


def step_name(step: str) -> str:
    """Return a transformation's name as it appears in a sentence."""
    return "the six head transformations together" if step == HEADS else f"“{step}”"


def step_description(record: Record, step: str) -> str:
    """Return what a transformation or control does, as a sentence without its full stop."""
    if user_step := record.study.step.get(step):
        renamed = ", ".join(f"{old} becomes {new}" for old, new in (user_step.relabel or {}).items())
        fallback = f"The label {renamed}" if renamed else "A user-defined transformation with no description"
        return (user_step.description or fallback).rstrip(".")
    return ALL_HEADS if step == HEADS else _CONTROLS.get(step) or STEPS[step].description


def step_meanings(record: Record, schemes: Iterable[str]) -> list[str]:
    """Return a "name: description." line for each transformation that the named schemes use."""
    steps = dict.fromkeys(step for name in schemes for step in record.scheme(name).steps)
    return [f"{step}: {lowered(step_description(record, step))}." for step in steps]


def summary_tables(findings: Findings) -> list[Table]:
    """Return the small tables that the terminal shows under the verdict.

    They cover every scheme, transformation or parser that the study compares. Notes on the data are left
    out, because the verdict's caveats give them, and only the last table has the signature.
    """
    data_notes = provenance_notes(findings.record)
    tables = [
        replace(table, notes=[note for note in table.notes if note not in data_notes], synthetic=False)
        for table in _summary_tables(findings)
    ]
    return [*(replace(table, signature="") for table in tables[:-1]), *tables[-1:]]


def _summary_tables(findings: Findings) -> Iterator[Table]:
    if findings.record.transfers:
        yield from _transfer_tables(findings)
        return
    unranked = [
        claim
        for claim in findings[CLAIMS]
        if not findings[RANKING] or claim.schemes[0] != findings.record.contrasts[0][0]
    ]

    def explained(table: Table, schemes: Iterable[str]) -> Table:
        return replace(table, notes=[*table.notes, *step_meanings(findings.record, schemes)])

    for table in ranking_tables(findings) if findings[RANKING] else ():
        yield explained(table, (row.scheme for row in findings[RANKING]))
    for claims in grouped(unranked, lambda claim: claim.schemes).values():
        yield explained(claim_table(findings, "summary", claims), claims[0].schemes)
    if steps := pooled_steps(findings[ATTRIBUTION]):
        yield _ablation_table(findings, steps)
    if findings[DESIGNS]:
        yield _design_table(findings)
    elif not findings[CLAIMS] and not steps:
        yield _parser_table(findings)


def _transfer_tables(findings: Findings) -> list[Table]:
    """Return the gain in each setting if the study compares schemes, and otherwise its tables on sources."""
    by_schemes = grouped(
        summary_rows(findings), lambda row: row.schemes if row.question == "scheme" else None
    )
    tables = [summary_table(findings, rows) for rows in by_schemes.values()]
    if not findings[TRANSFER_CLAIMS]:
        tables += [best_source_table(findings)] if findings[BEST_SOURCES] else []
        tables += [added_source_table(findings)] if findings[ADDED_SOURCES] else []
    return [table for table in tables if table.shown]


def _ablation_table(findings: Findings, steps: Sequence[Attribution]) -> Table:
    """Return a table of the LAS gain from adding each transformation alone to UD, with each parser.

    The gain is given in the transformed scheme and, where available, with the output converted back to UD.
    """
    record = findings.record
    pooled_as_ud = (row for row in findings[ATTRIBUTION_AS_UD] if (row.treebank, row.metric) == (None, "las"))
    as_ud = grouped(pooled_as_ud, lambda row: row.step)
    rows = []
    for step, step_rows in grouped(steps, lambda row: row.step).items():
        native = {f"gain {row.parser}": brief_cell(row.alone) for row in step_rows}
        converted = {f"as ud {row.parser}": brief_cell(row) for row in as_ud.get(step, ())}
        rows.append(CellRow({"step": step, **native, **converted}))
    headings = {"gain": "Native", "as ud": "Scored as UD"} if as_ud else {"gain": ""}
    columns = [Column("step", "Transformation")]
    for prefix, heading in headings.items():
        columns += [Column(f"{prefix} {parser}", parser, "+.2f", heading) for parser in findings.parsers]
    meanings = [f"{step}: {lowered(step_description(record, step))}." for step in record.attributed]
    title = f"Gain from each single transformation{towards_sud(record)}"
    notes = [*meanings, *_describe_untried(record), BRIEF_NOTE]
    return study_table(findings, "summary", title, columns, rows, notes)


def _design_table(findings: Findings) -> Table:
    """Return the test LAS of plain UD and of the scheme selected on dev, both scored as UD."""
    rows = [
        row
        for row in findings[DESIGNS]
        if row.metric == "las" and (row.treebank or findings.several_treebanks)
    ]
    columns = [
        Column(
            "treebank",
            "Treebank" if findings.several_treebanks else None,
            read=lambda row: row.treebank or "Pooled",
        ),
        PARSER if len(findings.parsers) > 1 or not findings.several_treebanks else PARSER.hidden(),
        Column("scheme", "Chosen on dev", read=chosen_cell),
        *(Column("a", "UD", ".2f", "LAS"), Column("b", "chosen", ".2f", "LAS")),
        Column("gain", "Gain", "+.2f", read=brief_cell),
    ]
    return study_table(
        findings, "summary", "Gain from the chosen transformations, scored as UD", columns, rows, [BRIEF_NOTE]
    )


def towards_sud(record: Record) -> str:
    """Return " towards SUD" if every ablated step is part of the conversion from UD to SUD, else ""."""
    return " towards SUD" if PARTS.keys() >= set(record.attributed) else ""


def _describe_untried(record: Record) -> list[str]:
    """Return a note on how many of SUD's transformations the ablation leaves out, if it leaves out any."""
    if not towards_sud(record):
        return []
    untried = set(SUD_STEPS).difference(*(steps_of(part) for part in record.attributed))
    return (
        [f"SUD takes {len(SUD_STEPS)} transformations, and this table leaves out {len(untried)}."]
        if untried
        else []
    )


def _parser_table(findings: Findings) -> Table:
    """Return the parsers' scores in a study of one scheme, from the best parser down."""
    scheme = findings.record.compared[0]
    differences = against_reference(findings)
    scores = {metric: mean_scores(findings, scheme, metric) for metric in METRICS}
    rows = []
    for name, las in sorted(scores["las"].items(), key=lambda item: -item[1]):
        gain = brief_cell(differences[name]) if name in differences else StyledCell(0.0, words=" ")
        rows.append(CellRow({"las": las, "uas": scores["uas"][name], "gain": gain}, parser=name))
    columns = [PARSER, Column("las", "LAS", ".2f"), Column("uas", "UAS", ".2f")]
    columns += (
        [Column("gain", f"Against {findings.focus_parser or 'the best'}", "+.2f")] if differences else []
    )
    title = f"Scores in {findings.record.title_of(scheme)}"
    return study_table(findings, "summary", title, columns, rows, [BRIEF_NOTE] if differences else [])
