"""An audit's results as tables and as JSON.

An audit looks for annotation errors in a treebank, and can compare it with an older release. A suspect is a
word whose gold head or label may be wrong, because a parser ensemble proposes another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from ...data.drafts import Skipped
from ...data.sentence import Sentence
from ..analysis.comparisons import Comparison
from ..render.grid import Column
from ..render.table import Table
from ..report.tables.columns import EFFECT, METRIC, PARSER
from ..report.tables.notes import BOLD
from .auditing import Audit
from .fixes import ArcChange
from .hard_relations import HardRelation
from .releases import ChangedWord, Releases
from .suspects import Suspect
from .text import TextWord
from .twins import Twins

WORDS = Column("words", "Words", ",d")
_WORD_COLUMNS = ("file", "line", "sent_id", "word", "form", "head", "deprel")
SUSPECT_COLUMNS = (
    "rank", *_WORD_COLUMNS, "proposed_head", "proposed_deprel", "kind", "score", "votes", "fit", "evidence",
    "sentence", "other_changes",
)  # fmt: skip


def _word_row(word: TextWord) -> dict[str, Any]:
    """Return a word's place and its arc."""
    sentence = word.sentence
    values = (
        str(sentence.path),
        word.line,
        sentence.sent_id,
        word.position + 1,
        word.form,
        word.head,
        word.deprel,
    )
    return dict(zip(_WORD_COLUMNS, values, strict=True))


def _change_row(change: ArcChange) -> dict[str, Any]:
    head, label = change.proposal
    return _word_row(change.word) | {"proposed_head": head, "proposed_deprel": label}


def suspect_row(suspect: Suspect) -> dict[str, Any]:
    """Return a suspected error as its entry in the JSON."""
    return {
        "rank": suspect.rank,
        **_change_row(suspect.fix[0]),
        "kind": suspect.kind,
        "score": suspect.score,
        "votes": suspect.votes,
        "fit": suspect.fit,
        "evidence": " ".join(suspect.evidence.sentences),
        "sentence": " ".join(suspect.word.sentence.forms),
        "other_changes": list(map(_change_row, suspect.other_changes)),
    }


def _flat_suspect_row(suspect: Suspect) -> dict[str, Any]:
    """Return a row of tables/suspects.csv, which writes each of the other changes as `WORD:HEAD:LABEL`."""
    others = (f"{word.position + 1}:{head}:{label}" for word, (head, label) in suspect.other_changes)
    return suspect_row(suspect) | {"other_changes": " ".join(others)}


def _skipped_row(entry: Skipped, release: str) -> dict[str, Any]:
    place = {"file": str(entry.path), "line": entry.line, "sent_id": entry.sent_id}
    return {"release": release, **place, "unfinished": entry.unfinished, "cause": entry.cause}


def _skipped_rows(audit: Audit) -> list[dict[str, Any]]:
    """Return the skipped sentences of the audited release, and then of the older one."""
    older = audit.releases.old.skipped if audit.releases and not audit.only_changed else []
    return [_skipped_row(entry, "new") for entry in audit.skipped] + [
        _skipped_row(entry, "old") for entry in older
    ]


def _twin_rows(twins: Sequence[Twins]) -> list[dict[str, Any]]:
    """Return a row for each word on which the two trees of a sentence differ."""
    rows = []
    for pair in twins:
        for word, _ in pair.differences:
            other = _word_row(TextWord(pair.second, word.position))
            other_values = {
                f"other_{key}": other[key] for key in ("file", "line", "sent_id", "head", "deprel")
            }
            rows.append(_word_row(word) | other_values | {"sentence": " ".join(pair.first.forms)})
    return rows


def _changed_word_row(changed: ChangedWord) -> dict[str, Any]:
    return _word_row(changed.new) | {"old_head": changed.old.head, "old_deprel": changed.old.deprel}


def _hard_relation_row(hard: HardRelation) -> dict[str, Any]:
    errors = [
        {
            "taken_for": error.taken_for,
            "words": error.words,
            "examples": list(map(_change_row, error.examples)),
        }
        for error in hard.errors
    ]
    return asdict(hard.score) | {"errors": errors}


def audit_tables(audit: Audit) -> dict[str, Table]:
    """Return the audit's tables by name. A table that does not apply to this audit is left out."""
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
    """Yield the tables of suspects, skipped sentences, sentences with two trees, relations and confusions."""
    suspects = list(map(_flat_suspect_row, audit.suspects))
    yield _table("suspects", "Suspects, best first", list(map(Column, SUSPECT_COLUMNS)), suspects)
    if rows := _skipped_rows(audit):
        yield _table("skipped", "Unfinished and ill-formed sentences", list(map(Column, rows[0])), rows)
    if rows := _twin_rows(audit.twins):
        yield _table("twins", "Sentences with two trees", list(map(Column, rows[0])), rows)
    if audit.only_changed:
        return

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

    rows = list(map(_changed_word_row, releases.changed_words))
    columns = list(map(Column, (*_WORD_COLUMNS, "old_head", "old_deprel")))
    yield _table("changed_words", "Re-annotated words", columns, rows)

    rows = [_sentence_row("added", sentence) for sentence in releases.added]
    rows += [_sentence_row("removed", sentence) for sentence in releases.removed]
    rows += [_sentence_row("retokenised", pair.new) for pair in releases.retokenised]
    columns = [Column(key) for key in ("change", "file", "line", "sent_id", "sentence")]
    yield _table("sentences", "Sentences added, removed and retokenised", columns, rows)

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
    """Return the audit's results as `harness audit --json` prints them."""
    releases = audit.releases
    return {
        "name": audit.text.name,
        "words": audit.text.words,
        "las": audit.las,
        "suspects": list(map(suspect_row, audit.suspects)),
        "accepted": audit.hidden,
        "judged": audit.judged,
        "passed": audit.passed,
        "skipped": _skipped_rows(audit),
        "repeated": audit.text.repeated,
        "twins": _twin_rows(audit.twins),
        "hard_relations": list(map(_hard_relation_row, audit.hard_relations)),
        "relations": list(map(asdict, audit.relations)),
        "confusions": list(map(asdict, audit.confusions)),
        "changes": list(map(asdict, releases.changes())) if releases else [],
        "changed_words": list(map(_changed_word_row, releases.changed_words)) if releases else [],
        "sentences": releases
        and {
            key: len(getattr(releases, key))
            for key in ("shared", "added", "removed", "retokenised", "unfinished")
        },
        "comparisons": list(map(asdict, audit.comparisons)),
        "synthetic": audit.text.synthetic,
    }
