"""An audit's findings as sentences and tables, for the terminal and the page alike."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from ...data.errors import counted
from ...data.sentence import Sentence
from ..analysis.base import grouped
from ..render.grid import Column
from ..render.table import Table
from ..render.wording import listed, number
from ..report.tables.columns import EFFECT, METRIC, PARSER, displayed_gain
from ..report.tables.notes import BOLD
from .auditing import Audit
from .releases import Releases
from .suspects import RelationScore, Suspect

GUESSES = (
    "These are a model's guesses, and many are wrong. In four treebanks, maintainers have since changed "
    "48, 42, 9 and 2 of the first hundred."
)
"""The figures are those of benchmarks/audit.py."""
NAMED = 4
FEWEST_TO_JUDGE = 20
"""Words of a relation."""


def describe_size(audit: Audit) -> str:
    text = audit.text
    return (
        f"{text.name} has {text.words:,} words. In sentences that they have not seen, parsers give "
        f"{audit.las:.1f}% of words the treebank's head and label."
    )


def hardest(audit: Audit) -> list[RelationScore]:
    judged = [row for row in audit.relations if row.words >= FEWEST_TO_JUDGE] or audit.relations
    return sorted(judged, key=lambda row: row.recall)[:NAMED]


def describe_relations(audit: Audit) -> str:
    parts = (f"{row.relation} ({row.recall:.0f}% of {row.words:,} right)" for row in hardest(audit))
    return f"Hardest relations: {', '.join(parts)}."


def describe_confusions(audit: Audit) -> str:
    parts = [f"{row.relation} taken for {row.taken_for} ({row.words:,})" for row in audit.confusions[:NAMED]]
    return f"Commonest confusions: {', '.join(parts) or 'none'}."


def arc_in_words(sentence: Sentence, head: int, label: str) -> str:
    return f"{label} of “{sentence.forms[head - 1]}” ({head})" if head else label


def describe_changes(releases: Releases) -> str:
    changes = releases.changes()
    kinds = [
        f"{row.old} {'with another head' if row.old == row.new else f'→ {row.new}'} ({row.words:,})"
        for row in changes[:NAMED]
    ]
    return (
        f"Since the older release, {counted(len(releases.added), 'sentence')} came, "
        f"{len(releases.removed):,} went and {len(releases.shared):,} stayed. In those, "
        f"{counted(releases.retagged, 'word')} got another UPOS, and "
        f"{sum(row.words for row in changes):,} another head or label"
        + (f": {', '.join(kinds)}." if kinds else ".")
    )


def describe_accuracy(audit: Audit) -> str:
    by_result = grouped(
        (row for row in audit.comparisons if row.metric == "las"), lambda row: row.ahead(("less", "more"))
    )
    sentences = []
    for result, rows in by_result.items():
        parsers = listed(
            f"{row.parser} ({number(displayed_gain(row), '+z.2f')} LAS, 95% interval "
            f"{' to '.join(number(end, '+z.2f') for end in row.gain_ci)})"
            for row in rows
        )
        sentences.append(
            f"The shared sentences are now parsed {result} accurately by {parsers}."
            if result
            else f"No change in accuracy is detected with {parsers}."
        )
    return " ".join(sentences)


def suspect_row(suspect: Suspect) -> dict[str, Any]:
    word, sentence = suspect.word, suspect.word.sentence
    return {
        "rank": suspect.rank,
        "file": str(sentence.path),
        "line": word.line,
        "sent_id": sentence.sent_id,
        "word": word.position + 1,
        "form": word.form,
        "head": word.head,
        "deprel": word.deprel,
        "proposed_head": suspect.proposal.head,
        "proposed_deprel": suspect.proposal.label,
        "kind": suspect.kind,
        "score": suspect.score,
        "votes": suspect.votes,
        "fit": suspect.fit,
        "evidence": " ".join(suspect.evidence.sentences),
        "sentence": " ".join(sentence.forms),
    }


def audit_tables(audit: Audit) -> dict[str, Table]:
    return {table.name: table for table in _tables(audit)}


def _tables(audit: Audit) -> Iterator[Table]:
    def table(name: str, title: str, columns: Sequence[Column], rows: Sequence[Any], *notes: str) -> Table:
        cells = [row if isinstance(row, dict) else {c.key: c.of(row) for c in columns} for row in rows]
        return Table(name, title, columns, cells, notes, synthetic=audit.text.synthetic)

    suspects = list(map(suspect_row, audit.suspects))
    yield table("suspects", "Suspects, best first", [*map(Column, suspects[0] if suspects else ())], suspects)
    relation, words = Column("relation", "Relation"), Column("words", "Words", ",d")
    columns = [relation, words, Column("precision", "Precision", ".1f"), Column("recall", "Recall", ".1f")]
    note = (
        "Recall: the percentage of the relation's words that get the right head and label. Precision: the "
        "same among the words that the parsers give this label. Subtypes and punctuation are left out."
    )
    yield table("relations", "Scores by relation", columns, audit.relations, note)
    yield table(
        "confusions", "Confusions", [relation, Column("taken_for", "Taken for"), words], audit.confusions
    )
    if not (releases := audit.releases):
        return
    columns = [
        Column("old", "Old"),
        Column("new", "New"),
        words,
        Column("with_new_head", "With a new head", ",d"),
    ]
    yield table("changes", "What was re-annotated", columns, releases.changes())
    moves = [
        {
            "change": change,
            "file": str(s.path),
            "line": s.line,
            "sent_id": s.sent_id,
            "sentence": " ".join(s.forms),
        }
        for change, sentences in (("added", releases.added), ("removed", releases.removed))
        for s in sentences
    ]
    keys = ("change", "file", "line", "sent_id", "sentence")
    yield table("sentences", "Sentences that came and went", [*map(Column, keys)], moves)
    columns = [PARSER, METRIC, Column("a", "Old", ".2f"), Column("b", "New", ".2f"), *EFFECT]
    note = "Five-fold cross-validation over the shared sentences, each release with its own tags and trees."
    yield table("comparisons", "Scores on the shared sentences", columns, audit.comparisons, note, BOLD)


def audit_json(audit: Audit) -> dict[str, Any]:
    releases = audit.releases
    return {
        "name": audit.text.name,
        "words": audit.text.words,
        "las": audit.las,
        "suspects": list(map(suspect_row, audit.suspects)),
        "accepted": audit.hidden,
        "relations": list(map(asdict, audit.relations)),
        "confusions": list(map(asdict, audit.confusions)),
        "changes": list(map(asdict, releases.changes())) if releases else [],
        "sentences": releases
        and {key: len(getattr(releases, key)) for key in ("shared", "added", "removed")},
        "comparisons": list(map(asdict, audit.comparisons)),
        "synthetic": audit.text.synthetic,
    }
