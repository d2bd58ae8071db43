"""The sentences that summarise an audit, in the terminal and on the page.

An audit parses a treebank with an ensemble of parsers, to find its hardest relations and likely annotation
errors. It can also compare the treebank with an older release of itself.
"""

from ...data.drafts import Skipped
from ...data.errors import counted
from ...data.sentence import Sentence
from ..analysis.base import grouped
from ..render.wording import listed, number
from ..report.tables.columns import displayed_gain
from .auditing import Audit
from .hard_relations import HardRelation, hardest
from .releases import Change, Releases
from .suspects import Suspect

ITEMS_NAMED = 4
"""How many relations, confusions or changes a summary sentence lists."""


def verdict(audit: Audit) -> list[str]:
    """Return the paragraphs that open the terminal's output and the page."""
    if audit.only_changed:
        paragraphs = [describe_check(audit), describe_skipped(audit), describe_twins(audit)]
    else:
        left_out = [describe_skipped(audit), describe_repeats(audit), describe_twins(audit)]
        paragraphs = [
            describe_size(audit),
            " ".join(filter(None, left_out)),
            describe_relations(audit),
            describe_confusions(audit),
        ]
    if audit.releases:
        paragraphs += [describe_changes(audit.releases), describe_accuracy(audit)]
    return list(filter(None, paragraphs))


def caveat(audit: Audit) -> str:
    """Return the caveat that goes with a list of suspects. Its figures come from benchmarks/audit.py."""
    if audit.only_changed:
        return "These are a model's guesses: an arc that is right, but rare in this treebank, is flagged too."
    return (
        "These are a model's guesses, and many are wrong. In three treebanks that the ranking was not "
        "tuned on, maintainers have since changed 49, 10 and 2 of the first hundred."
    )


def describe_check(audit: Audit) -> str:
    """Return the outcome of judging only the changed arcs."""
    opening = "Passed." if audit.passed else "Failed."
    if not audit.judged:
        return f"{opening} There is no new or changed arc to judge."
    flagged = {0: "none looks", 1: "1 looks"}.get(len(audit.suspects), f"{len(audit.suspects):,} look")
    accepted = f" Left out as accepted: {audit.hidden:,}." if audit.hidden else ""
    return f"{opening} Of {counted(audit.judged, 'new or changed arc')}, {flagged} wrong.{accepted}"


def describe_size(audit: Audit) -> str:
    """Return two sentences that give the treebank's size and the ensemble's held-out LAS."""
    text = audit.text
    return (
        f"{text.name} has {text.words:,} words. The parser ensemble's held-out LAS is {audit.las or 0:.1f}%."
    )


def describe_skipped(audit: Audit) -> str:
    """Return a sentence that counts the unfinished and the ill-formed sentences, or "" if there are none."""
    by_kind = grouped(audit.skipped, _kind_of_skipped)
    parts = [counted(len(entries), f"{kind} sentence") for kind, entries in by_kind.items()]
    return f"{'Newly skipped' if audit.only_changed else 'Skipped'}: {listed(parts)}." if parts else ""


def why_skipped(entry: Skipped) -> str:
    return f"{_kind_of_skipped(entry)}: {entry.cause}"


def _kind_of_skipped(entry: Skipped) -> str:
    return "unfinished" if entry.unfinished else "ill-formed"


def describe_repeats(audit: Audit) -> str:
    """Return a sentence that counts the further copies of sentences, or "" if there are none."""
    repeated = audit.text.repeated
    verb = "is" if repeated == 1 else "are"
    return f"{counted(repeated, 'repeated sentence')} {verb} not counted again." if repeated else ""


def describe_twins(audit: Audit) -> str:
    """Return a sentence that counts the sentences with several trees, or "" if there are none."""
    count = len({pair.first.words for pair in audit.twins})
    verb = "occurs" if count == 1 else "occur"
    return f"{counted(count, 'sentence')} {verb} more than once with different trees." if count else ""


def describe_relations(audit: Audit) -> str:
    """Return a sentence that lists the hardest relations, each with its recall and its number of words."""
    rows = hardest(audit.relations)[:ITEMS_NAMED]
    parts = (f"{row.relation} ({row.recall:.0f}% of {row.words:,} right)" for row in rows)
    return f"Hardest relations: {', '.join(parts)}."


def describe_hard_relation(hard: HardRelation) -> str:
    """Describe a relation's recall and errors, as in "obl: 45% of 20 right; taken for nmod (6)"."""
    score = hard.score
    errors = []
    for error in hard.errors:
        what = "only the head wrong" if error.taken_for == score.relation else f"taken for {error.taken_for}"
        errors.append(f"{what} ({error.words:,})")
    return f"{score.relation}: {score.recall:.0f}% of {score.words:,} right; {', '.join(errors)}"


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


def describe_suspect(suspect: Suspect) -> str:
    """Describe a suspect's arc and the whole proposed fix, in one line."""
    word, sentence = suspect.word, suspect.word.sentence
    others = (
        f", with “{other.form}” ({other.position + 1}) as {arc_in_words(sentence, *proposal)}"
        for other, proposal in suspect.other_changes
    )
    gold, proposed = arc_in_words(sentence, word.head, word.deprel), arc_in_words(sentence, *suspect.proposal)
    return f"“{word.form}” is {gold}; perhaps {proposed}{''.join(others)}"


def describe_change(change: Change) -> str:
    """Describe one kind of change with its number of words, as in "obj → obl (2)"."""
    what = "with another head" if change.old == change.new else f"→ {change.new}"
    return f"{change.old} {what} ({change.words:,})"


def describe_changes(releases: Releases) -> str:
    """Return two sentences on how the releases differ: in their sentences, and in tags, heads and labels."""
    counts = [f"{counted(len(releases.added), 'sentence')} added", f"{len(releases.removed):,} removed"]
    if releases.retokenised:
        counts.append(f"{len(releases.retokenised):,} retokenised or respelled")
    if releases.unfinished:
        counts.append(f"{len(releases.unfinished):,} finished in only one release")
    kinds = list(map(describe_change, releases.changes()[:ITEMS_NAMED]))
    return (
        f"Compared with the older release: {', '.join(counts)} and {len(releases.shared):,} shared. "
        f"In the sentences that both have, {counted(releases.retagged, 'word')} changed UPOS, and "
        f"{len(releases.changed_words):,} changed head or label"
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
