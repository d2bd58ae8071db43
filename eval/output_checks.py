"""Errors for output whose score would mislead, and warnings about output that is scored with allowances."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ..data.errors import InputError, counted
from ..data.sentence import BLANK, NO_HEAD
from ..data.word_table import WordTable
from .arcs import AlignedArcs
from .labels import LabelPolicy
from .metrics import count_resegmented

# fmt: off
_OWN_RELATIONS = {
    "UD": frozenset((
        "acl", "advcl", "advmod", "amod", "aux", "case", "ccomp", "cop", "csubj", "iobj", "mark", "nmod",
        "nsubj", "nummod", "obj", "obl", "xcomp",
    )),
    "SUD": frozenset(("comp", "mod", "subj", "udep", "unk")),
}
"""The main relations that each scheme has and the other lacks."""
# fmt: on
_LEAST_SHARE = 0.1
"""The share of a file's words that must have a scheme's own relations for the file to be in that scheme."""
_FEWEST_PLACEHOLDERS = 3
"""The fewest words, besides each sentence's root, from which placeholder heads are told from a bad parse."""

_PARSE_IT = "Run the parser on it. To score it as it is, give --lenient, or `lenient = true` in a study."


def label_scheme(table: WordTable) -> tuple[str, Counter[str]] | None:
    """Return `UD` or `SUD`, whichever a file's labels are mostly of, with the counts of its own relations.

    The result is None unless at least a tenth of the words have that scheme's own relations.
    """
    policy = LabelPolicy("sud")
    relations = table.labels.map(lambda label: policy(label).partition(":")[0]).counts()
    counts = {
        scheme: Counter({name: count for name, count in relations.items() if name in own_relations})
        for scheme, own_relations in _OWN_RELATIONS.items()
    }
    scheme = max(counts, key=lambda name: counts[name].total())
    is_clear = counts[scheme].total() >= _LEAST_SHARE * len(table)
    return (scheme, counts[scheme]) if is_clear else None


def wrong_scheme(gold: WordTable, output: WordTable) -> InputError | None:
    """Return an error if the output has SUD's labels and gold has UD's, or the reverse, or else None."""
    schemes = label_scheme(gold), label_scheme(output)
    if not (schemes[0] and schemes[1]):
        return None
    (gold_scheme, gold_relations), (output_scheme, output_relations) = schemes[0], schemes[1]
    # A single relation of SUD may be a slip, or a label of some third scheme.
    sud_relations = gold_relations if gold_scheme == "SUD" else output_relations
    if gold_scheme == output_scheme or len(sud_relations) < 2:
        return None
    examples = ", ".join(name for name, _ in output_relations.most_common(3))
    cause = (
        f"the output is in {output_scheme}, but {gold.path or 'the gold'} is in {gold_scheme}: "
        f"{output_relations.total() / len(output):.0%} of its words have relations that {gold_scheme} lacks, "
        f"such as {examples}"
    )
    remedy = (
        f"Score it against gold trees in {output_scheme}, convert it with `harness convert`, "
        "or give --lenient to score it as it is."
    )
    return InputError(cause, remedy, path=output.path)


def never_parsed(output: WordTable) -> InputError | None:
    """Return an error if every HEAD is a placeholder, as tokenisers and taggers write them, or else None."""
    heads = output.head_ids
    has_evidence = len(output) - output.sentence_count >= _FEWEST_PLACEHOLDERS
    previous_ids = np.arange(len(output)) - output.bounds[output.sentence_of_word]
    if (heads == NO_HEAD).all():
        sign = "every HEAD is _"
    elif has_evidence and not heads.any():
        sign = "every HEAD is 0"
    elif has_evidence and _lacks_labels(output) and np.array_equal(heads, previous_ids):
        sign = "every HEAD is the word before, and every DEPREL is _"
    else:
        return None
    return InputError(f"the output was never parsed: {sign}", _PARSE_IT, path=output.path)


def unparsed_word(output: WordTable) -> InputError | None:
    """Return an error for the first word whose HEAD is `_`, or None if there is no such word."""
    unparsed = np.flatnonzero(output.head_ids == NO_HEAD)
    if not len(unparsed):
        return None
    sentence, word = output.locate(int(unparsed[0]))
    remedy = "Give every word a head, as none is filled in. With --lenient, such words count as wrong."
    return sentence.error("HEAD is _", remedy, word)


def _lacks_labels(output: WordTable) -> bool:
    return list(output.labels.values) == [BLANK]


def describe_output(arcs: AlignedArcs, non_trees: int) -> Iterator[str]:
    """Yield a warning for each way in which an output is not a labelled tree over each gold sentence."""
    gold, faults = arcs.gold, arcs.alignment.faults
    missing, altered = (int(gold.is_scored[words].sum()) for words in (faults.missing, faults.altered))
    unusable = np.flatnonzero(arcs.is_unusable)
    if len(unusable):
        kinds = {"missing": missing, "altered": altered, "unparsed": len(unusable) - missing - altered}
        by_kind = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
        yield (
            f"unusable words, counted as wrong: {len(unusable):,} ({by_kind}), "
            f"the first for {gold.table.place(int(unusable[0]))}"
        )
    if len(faults.added):
        yield f"added words, counted as wrong predictions: {len(faults.added):,}"
    words = int(gold.is_scored.sum())
    retokenised = words - len(arcs.gold_words) - missing - altered
    surplus = int(arcs.is_output_scored.sum()) - len(arcs.output_words) - altered - len(faults.added)
    if retokenised or surplus:
        yield (
            f"the output has its own tokenisation, so its scores are F1: {len(arcs.gold_words):,} of its "
            f"{counted(int(arcs.is_output_scored.sum()), 'word')} are aligned with gold's {words:,}"
        )
    resegmented = count_resegmented(arcs)
    if resegmented:
        yield (
            f"the output splits or joins {counted(resegmented, 'gold sentence')}: "
            "a head in another gold sentence is wrong"
        )
    if _lacks_labels(arcs.output):
        yield "every DEPREL is _, so LAS is 0"
    if non_trees:
        yield f"predictions that are not trees, scored word by word: {non_trees:,}"
