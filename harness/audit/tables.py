"""An audit's results as tables and as JSON.

An audit looks for annotation errors in a treebank, and can compare it with an older release. A suspect is a
word whose gold head or label may be wrong, because a parser ensemble proposes another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from ...data.sentence import Sentence
from ..analysis.comparisons import Comparison
from ..render.grid import Column
from ..render.table import Table
from ..report.tables.columns import EFFECT, METRIC, PARSER
from ..report.tables.notes import BOLD
from .auditing import Audit
from .releases import Releases
from .suspects import Suspect

WORDS = Column("words", "Words", ",d")


def suspect_row(suspect: Suspect) -> dict[str, Any]:
    """Return a suspected error as a row of tables/suspects.csv, which is also its entry in the JSON."""
    word = suspect.word
    sentence = word.sentence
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
    """Return the audit's tables by name. Three of them exist only if an older release was given."""
    tables = list(_treebank_tables(audit))
    if audit.releases:
        tables += _release_tables(audit.releases, audit.comparisons)
    return {table.name: replace(table, synthetic=audit.text.synthetic) for table in tables}


def _table(name: str, title: str, columns: Sequence[Column], rows: Sequence[Any], *notes: str) -> Table:
    """Build a table from rows that are either dicts by column key, or objects that the columns can read."""

    def values(row: Any) -> dict[str, Any]:
        return row if isinstance(row, dict) else {column.key: column.of(row) for column in columns}

    return Table(name, title, columns, list(map(values, rows)), notes)


def _treebank_tables(audit: Audit) -> Iterator[Table]:
    """Yield the tables of suspects, of scores by relation, and of label confusions."""
    suspects = list(map(suspect_row, audit.suspects))
    columns = [Column(key) for key in suspects[0]] if suspects else []
    yield _table("suspects", "Suspects, best first", columns, suspects)

    relation = Column("relation", "Relation")
    columns = [relation, WORDS, Column("precision", "Precision", ".1f"), Column("recall", "Recall", ".1f")]
    note = (
        "Recall: the percentage of the relation's words that get the right head and label. Precision: the "
        "same among the words that the parsers give this label. Subtypes and punctuation are left out."
    )
    yield _table("relations", "Scores by relation", columns, audit.relations, note)

    columns = [relation, Column("taken_for", "Taken for"), WORDS]
    yield _table("confusions", "Confusions", columns, audit.confusions)


def _release_tables(releases: Releases, comparisons: Sequence[Comparison]) -> Iterator[Table]:
    """Yield the tables of re-annotated arcs, of added and removed sentences, and of scores by release."""
    new_head = Column("with_new_head", "With a new head", ",d")
    columns = [Column("old", "Old"), Column("new", "New"), WORDS, new_head]
    yield _table("changes", "What was re-annotated", columns, releases.changes())

    rows = [_sentence_row("added", sentence) for sentence in releases.added]
    rows += [_sentence_row("removed", sentence) for sentence in releases.removed]
    columns = [Column(key) for key in ("change", "file", "line", "sent_id", "sentence")]
    yield _table("sentences", "Sentences added and removed", columns, rows)

    columns = [PARSER, METRIC, Column("a", "Old", ".2f"), Column("b", "New", ".2f"), *EFFECT]
    note = "Five-fold cross-validation over the shared sentences, each release with its own tags and trees."
    yield _table("comparisons", "Scores on the shared sentences", columns, comparisons, note, BOLD)


def _sentence_row(change: str, sentence: Sentence) -> dict[str, Any]:
    return {
        "change": change,
        "file": str(sentence.path),
        "line": sentence.line,
        "sent_id": sentence.sent_id,
        "sentence": " ".join(sentence.forms),
    }


def audit_json(audit: Audit) -> dict[str, Any]:
    """Return the audit's results as `harness audit --json` prints them. docs/reports.md lists the keys."""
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
