"""The sentences that summarise an audit, in the terminal and on the page.

An audit parses a treebank with an ensemble of parsers, to find its hardest relations and likely annotation
errors. It can also compare the treebank with an older release of itself.
"""

from ...data.errors import counted
from ...data.sentence import Sentence
from ...eval.relations import RelationScore
from ..analysis.base import grouped
from ..render.wording import listed, number
from ..report.tables.columns import displayed_gain
from .auditing import Audit
from .releases import Releases

GUESSES = (
    "These are a model's guesses, and many are wrong. In four treebanks, maintainers have since changed "
    "48, 42, 9 and 2 of the first hundred."
)
"""The caveat shown with every list of suspected errors. Its figures come from benchmarks/audit.py."""
ITEMS_NAMED = 4
"""How many relations, confusions or changes a summary sentence lists."""
MIN_RELATION_WORDS = 20
"""A relation needs this many words to be listed among the hardest, unless no relation has as many."""


def describe_size(audit: Audit) -> str:
    """Return two sentences that give the treebank's size and the ensemble's held-out LAS."""
    text = audit.text
    return f"{text.name} has {text.words:,} words. The parser ensemble's held-out LAS is {audit.las:.1f}%."


def hardest(audit: Audit) -> list[RelationScore]:
    """Return the few relations with the lowest recall, leaving out rare relations unless all are rare."""
    frequent = [row for row in audit.relations if row.words >= MIN_RELATION_WORDS] or audit.relations
    return sorted(frequent, key=lambda row: row.recall)[:ITEMS_NAMED]


def describe_relations(audit: Audit) -> str:
    """Return a sentence that lists the hardest relations, each with its recall and its number of words."""
    parts = (f"{row.relation} ({row.recall:.0f}% of {row.words:,} right)" for row in hardest(audit))
    return f"Hardest relations: {', '.join(parts)}."


def describe_confusions(audit: Audit) -> str:
    """Return a sentence that lists the most frequent label confusions, with the gold label first."""
    parts = [
        f"{row.relation} taken for {row.taken_for} ({row.words:,})" for row in audit.confusions[:ITEMS_NAMED]
    ]
    return f"Most frequent confusions: {', '.join(parts) or 'none'}."


def arc_in_words(sentence: Sentence, head: int, label: str) -> str:
    """Describe an arc by its label and its head's form and ID, as in `det of “dog” (2)`.

    An arc from the root, whose `head` is 0, is described by its label alone.
    """
    return f"{label} of “{sentence.forms[head - 1]}” ({head})" if head else label


def describe_changes(releases: Releases) -> str:
    """Return two sentences on how the releases differ: in their sentences, and in tags, heads and labels."""
    changes = releases.changes()
    kinds = []
    for row in changes[:ITEMS_NAMED]:
        change = "with another head" if row.old == row.new else f"→ {row.new}"
        kinds.append(f"{row.old} {change} ({row.words:,})")
    return (
        f"Compared with the older release: {counted(len(releases.added), 'sentence')} added, "
        f"{len(releases.removed):,} removed and {len(releases.shared):,} shared. In the shared sentences, "
        f"{counted(releases.retagged, 'word')} changed UPOS, and "
        f"{sum(row.words for row in changes):,} changed head or label"
        + (f": {', '.join(kinds)}." if kinds else ".")
    )


def describe_accuracy(audit: Audit) -> str:
    """Say whether each parser's LAS differs significantly between the releases.

    Return "" if the releases were not compared.
    """
    las_rows = [row for row in audit.comparisons if row.metric == "las"]
    by_direction = grouped(las_rows, lambda row: row.ahead(("less", "more")))
    sentences = []
    for direction, rows in by_direction.items():
        parsers = listed(
            f"{row.parser} ({number(displayed_gain(row), '+z.2f')} LAS, 95% interval "
            f"{' to '.join(number(end, '+z.2f') for end in row.gain_ci)})"
            for row in rows
        )
        sentences.append(
            f"The shared sentences are now parsed significantly {direction} accurately by {parsers}."
            if direction
            else f"There is no significant change in accuracy for {parsers}."
        )
    return " ".join(sentences)
