"""What follows the verdict where there is room: its small tables, and sentences on further findings."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...data.steps import HEADS, STEPS, SUD_STEPS
from ...eval.scores import METRICS
from ..analysis.attribution import ALL_HEADS, ATTRIBUTION, ATTRIBUTION_AS_UD, pooled_steps
from ..analysis.base import MOST_NAMED, PARSER, SchemePair, Scope, grouped
from ..analysis.claims import BRIEF_NOTE, CLAIMS, brief_cell, claim_table
from ..analysis.designs import DESIGNS, chosen_cell
from ..analysis.effects import seed_notes, unit_name
from ..analysis.parsers import against_best, distinct_interactions
from ..analysis.published import PAPER_AGREEMENT
from ..analysis.ranking import RANKING, ranking_tables
from ..analysis.scores import mean_scores
from ..analysis.slices import MEANINGS, SLICES
from ..render.grid import Column, Marked
from ..render.table import Table
from ..render.wording import listed, lowered, number, signed, span
from ..store.record import Record
from ..study.attribution import PARTS, steps_of
from .reservations import seed_remedy

MOST_PARTS = 20
_CONTROLS = {
    "unlabelled": "A control that keeps only the heads",
    "merged": "A control whose labels are joined until they are as varied as the other scheme's, by entropy. "
    "Equal entropy is not equal difficulty, so it can leave a gap even between schemes with the same heads",
}


def details(found: Scope) -> list[str]:
    lines = [line for pair in found.pairs[:1] for line in (*on_interactions(pair), on_paper(pair)) if line]
    for claim in found[CLAIMS]:
        if claim.prediction_interval:
            a, b = map(found.record.title_of, claim.schemes)
            ends = listed(signed(-end) for end in reversed(claim.prediction_interval))
            lines.append(
                f"With {claim.parser}, the gain of {b} over {a} on a further {unit_name(found)} would lie "
                f"between {ends}."
            )
    return lines


def on_interactions(pair: SchemePair, by: str | None = None) -> list[str]:
    """On LAS, pooled, and only what the adjusted tests support."""
    rows = [
        r
        for r in distinct_interactions(pair)
        if (r.treebank, r.metric) == (None, "las") and by in (None, r.by)
    ]
    lines = []
    for row in (row for row in rows if row.significant):
        less, more = row.names if row.delta > 0 else reversed(row.names)
        lines.append(
            f"{pair.b} gains {abs(row.shown_gain):.2f} LAS more over {pair.a} with {more} than with {less}."
        )
    if lines or not rows:
        return lines
    if not all(row.seed_noise_counted for row in rows):
        return [
            "One training of each cannot tell whether the gain depends on the parser: "
            f"{seed_remedy(pair)} would."
        ]
    return [f"No {by or 'parser'} is found to favour either scheme more than another does."]


def on_paper(pair: SchemePair) -> str:
    """How our treebanks rank beside the paper's, in a sentence. Empty where they are not set side by side."""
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
        f"Over {rows[0].treebanks} treebanks, our differences rank as the published ones with "
        f"{listed(ranks)}."
    )


def on_rules(record: Record) -> str:
    """Whose rules the steps followed, and how well they fit. Empty where nothing was converted."""
    stepped = any(step in SUD_STEPS for scheme in record.schemes.values() for step in scheme.steps)
    if not stepped and not any(treebank.references or treebank.derived for treebank in record.treebanks):
        return ""
    releases = grouped(record.sud_rules, record.sud_rules.__getitem__)
    if len(releases) == 1:
        [whose] = releases
    else:
        whose = ", and those of ".join(
            f"{release} on {listed(same) if len(same) <= MOST_NAMED else f'{len(same)} treebanks'}"
            for release, same in releases.items()
        )
    fits = [t.sud_agreement for t in record.treebanks if t.sud_agreement is not None]
    fit = f" They match SUD's files on {span(fits, '.1f')}% of words." if fits else ""
    return f"Conversions follow the rules of SUD {whose}.{fit}"


def step_name(step: str) -> str:
    return "the six head steps together" if step == HEADS else f"“{step}”"


def step_description(record: Record, step: str) -> str:
    """A sentence without its full stop."""
    if own := record.study.step.get(step):
        renamed = ", ".join(f"{old} becomes {new}" for old, new in (own.relabel or {}).items())
        fallback = f"The label {renamed}" if renamed else "The study's own step, which has no description"
        return (own.description or fallback).rstrip(".")
    return ALL_HEADS if step == HEADS else _CONTROLS.get(step) or STEPS[step].description


def step_meanings(record: Record, schemes: Iterable[str]) -> list[str]:
    steps = dict.fromkeys(step for name in schemes for step in record.scheme(name).steps)
    return [f"{step}: {lowered(step_description(record, step))}." for step in steps]


def summary_tables(found: Scope) -> list[Table]:
    """Every scheme, step or parser that the study asks about. The verdict's list has the caveats."""
    notices = found.notices()
    *others, last = (
        replace(table, notes=[note for note in table.notes if note not in notices], synthetic=False)
        for table in _summary_tables(found)
    )
    return [*(replace(table, signature="") for table in others), last]


def _summary_tables(found: Scope) -> Iterator[Table]:
    unranked = [
        c for c in found[CLAIMS] if not found[RANKING] or c.schemes[0] != found.record.contrasts[0][0]
    ]

    def explained(table: Table, schemes: Iterable[str]) -> Table:
        return replace(table, notes=[*table.notes, *step_meanings(found.record, schemes)])

    for table in ranking_tables(found) if found[RANKING] else ():
        yield explained(table, (row.scheme for row in found[RANKING]))
    for claims in grouped(unranked, lambda claim: claim.schemes).values():
        yield explained(claim_table(found, "summary", claims), claims[0].schemes)
    if steps := pooled_steps(found[ATTRIBUTION]):
        as_ud = grouped(
            (row for row in found[ATTRIBUTION_AS_UD] if (row.treebank, row.metric) == (None, "las")),
            lambda row: row.step,
        )
        rows = [
            {"step": step}
            | {f"gain {row.parser}": brief_cell(row.alone) for row in same}
            | {f"as ud {row.parser}": brief_cell(row) for row in as_ud.get(step, ())}
            for step, same in grouped(steps, lambda row: row.step).items()
        ]
        ways = {"gain": "Own terms", "as ud": "Scored as UD"} if as_ud else {"gain": ""}
        columns = [Column(f"{way} {name}", name, "+.2f", ways[way]) for way in ways for name in found.parsers]
        columns.insert(0, Column("step", "Step"))
        meanings = [
            f"{step}: {lowered(step_description(found.record, step))}." for step in found.record.attributed
        ]
        title = f"Gain from each step{towards_sud(found.record)}, taken alone"
        notes = [*meanings, *_on_untried(found.record), BRIEF_NOTE]
        yield found.table("summary", title, columns, rows, notes)
    if found[DESIGNS]:
        yield _design_table(found)
    elif not found[CLAIMS] and not steps:
        yield _parser_table(found)


def slice_summaries(found: Scope) -> Iterator[Table]:
    """For each key of `--by`, the main pair's gain in LAS on its largest parts."""
    rows = (
        row for pair in found.pairs[:1] for row in pair[SLICES] if (row.treebank, row.metric) == (None, "las")
    )
    for key, own in grouped(rows, lambda row: row.key).items():
        parts = [
            {"value": value, "words": same[0].words, "share": same[0].share}
            | {f"gain {row.parser}": brief_cell(row) for row in same}
            for value, same in grouped(own, lambda row: row.value).items()
        ]
        columns = [
            Column("value", key),
            Column("words", "Words", ",d"),
            Column("share", "Share", "{:.1f}%".format),
        ]
        columns += [Column(f"gain {name}", name, "+.2f") for name in found.parsers]
        more = [f"The {len(parts) - MOST_PARTS:,} smallest are in tables/."] * (len(parts) > MOST_PARTS)
        title = f"Gain of {found.pairs[0].b} over {found.pairs[0].a}, by {MEANINGS.get(key, key)}"
        yield Table("summary", title, columns, parts[:MOST_PARTS], [BRIEF_NOTE, *seed_notes(own), *more])


def _design_table(found: Scope) -> Table:
    rows = [row for row in found[DESIGNS] if row.metric == "las" and (row.treebank or found.several)]
    columns = [
        Column("treebank", "Treebank" if found.several else None, read=lambda row: row.treebank or "Pooled"),
        PARSER if len(found.parsers) > 1 or not found.several else PARSER.hidden(),
        Column("scheme", "Chosen on dev", read=chosen_cell),
        *(Column("a", "UD", ".2f", "LAS"), Column("b", "chosen", ".2f", "LAS")),
        Column("gain", "Gain", "+.2f", read=brief_cell),
    ]
    return found.table("summary", "Gain from the chosen steps, scored as UD", columns, rows, [BRIEF_NOTE])


def towards_sud(record: Record) -> str:
    """What may be said of the attributed steps together."""
    return " towards SUD" if PARTS.keys() >= set(record.attributed) else ""


def _on_untried(record: Record) -> list[str]:
    if not towards_sud(record):
        return []
    untried = set(SUD_STEPS).difference(*(steps_of(part) for part in record.attributed))
    return [f"SUD takes {len(SUD_STEPS)} steps, and this table leaves out {len(untried)}."] if untried else []


def _parser_table(found: Scope) -> Table:
    """For a study of one scheme: its parsers from the best down."""
    scheme, gaps = found.record.compared[0], against_best(found)
    scores = {metric: mean_scores(found, scheme, metric) for metric in METRICS}
    rows = [
        {"parser": name, "las": las, "uas": scores["uas"][name], "gain": Marked(0.0, words=" ")}
        | ({"gain": brief_cell(gap)} if (gap := gaps.get(name)) else {})
        for name, las in sorted(scores["las"].items(), key=lambda item: -item[1])
    ]
    columns = [PARSER, Column("las", "LAS", ".2f"), Column("uas", "UAS", ".2f")]
    columns += [Column("gain", "Against the best", "+.2f")] if gaps else []
    title = f"Scores in {found.record.title_of(scheme)}"
    return found.table("summary", title, columns, rows, [BRIEF_NOTE] if gaps else [])
