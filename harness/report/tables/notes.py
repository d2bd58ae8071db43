"""Notes under a study's tables. report.html and the LaTeX draft use some of them too.

A scheme is an annotation scheme, such as UD or SUD. Derived SUD is converted from UD by rule, not read from
SUD's release. Imported output is that of a parser that was run outside the study.
"""

from collections.abc import Collection, Iterable

from ....eval.stats.inference import ALPHA
from ...analysis.effects import Effect
from ...analysis.findings import Findings, SchemePair
from ...render.wording import listed
from ...store.record import Record

MOST_NAMED = 3
BOLD = (
    f"Bold: p < {ALPHA} after Holm's correction for multiple comparisons (Adj. p). "
    "Intervals are not adjusted, so one can exclude zero and not be bold."
)
ONE_SEED = "With one seed, variance across seeds is not included."


def pooling_notes(findings: Findings) -> list[str]:
    if not findings.several_treebanks:
        return []
    return [f"Pooled scores and gains are macro-averages, in which each {unit_name(findings)} counts once."]


def has_relatives(findings: Findings) -> bool:
    """Return whether the study pools by language family, and some family has several treebanks."""
    names = [treebank.name for treebank in findings.record.self_trained]
    return findings.pooling(names).unit_count < len(names)


def unit_name(findings: Findings) -> str:
    """Return what counts once in a macro-average: "treebank", "language family" or "language genus"."""
    return f"language {findings.record.clusters.level}" if has_relatives(findings) else "treebank"


def seed_notes(rows: Iterable[Effect]) -> list[str]:
    return [] if all(row.seed_noise_counted for row in rows) else [ONE_SEED]


def gain_note(pair: SchemePair) -> str:
    return f"Gain: {pair.b} minus {pair.a}, so above zero {pair.b} does better."


def provenance_notes(record: Record, schemes: Collection[str] = ()) -> list[str]:
    """Return a sentence each on derived SUD, imported output and predicted tags, where the study has them.

    If `schemes` are given, derived SUD is mentioned only for the treebanks on which one of them is derived.
    """
    derived, total = derived_treebanks(record, schemes), len(record.treebanks)
    notes = []
    if derived:
        names = listed(derived) if len(derived) <= MOST_NAMED else f"{len(derived)} of the {total} treebanks"
        where = "" if len(derived) == total else f" for {names}"
        notes.append(f"SUD is derived from UD by conversion{where}, and is not the release.")
    if record.imported:
        notes.append(
            f"The output of {listed(record.imported)} is imported, and its training was not checked."
        )
    if record.predicts_tags:
        who = "The parsers that were trained here" if record.imported else "Parsers"
        notes.append(f"{who} were given predicted UPOS.")
    return notes


def derived_treebanks(record: Record, schemes: Collection[str]) -> list[str]:
    """Return the treebanks on which one of `schemes`, or any scheme if none is given, is derived SUD."""
    trained_on_derived = [treebank for treebank in record.treebanks if treebank.trains_on_derived]
    return [
        treebank.name
        for treebank in trained_on_derived
        if not schemes or set(schemes) & set(treebank.derived)
    ]
