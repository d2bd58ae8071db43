"""Aligned folders, measured: what profiling and probing start from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...data.constituency.alignment import surface_text
from ...data.constituency.tree import PhraseTree
from ...data.errors import InputError, unknown
from ...data.sentence import BLANK, Sentence
from ...data.version import VERSION
from ...eval.paradigms.features import Features, PhraseRules, constituency_features, dependency_features
from ...eval.paradigms.profile import Measures
from ...eval.paradigms.traces import discontinuity
from ..store.folder import RunFolder
from .aligned import UNMATCHED, AlignedFolder
from .names import titles, treebanks

BEST_WORDS, MOST_WORDS, MOST_DEPTH, MOST_CHARACTERS = 6, 12, 14, 100
"""Of the example."""


@dataclass(frozen=True)
class Example:
    trees: tuple[Sentence, PhraseTree | Sentence]
    features: tuple[Features, Features]


@dataclass(frozen=True)
class MeasuredCorpus:
    name: str
    """What programs get: the folder's name, or its path if two have the same name."""
    title: str
    """What people read: the language, if that is known."""
    treebanks: tuple[str, str]
    sides: tuple[str, str]
    run: RunFolder
    texts: list[str]
    measures: Measures
    signature: str
    synthetic: bool
    warnings: list[str]
    unpaired: tuple[int, int]
    """Each side's trees that were left out, malformed ones included."""
    rules: PhraseRules | None
    """None for two dependency schemes."""
    discontinuities: NDArray[np.bool_]
    """Sentences × the fields of `Discontinuity`. Empty for two dependency schemes."""
    example: Example | None
    """None when no pair is small enough to draw."""


def measure_folders(
    folders: Iterable[Path | str],
    *,
    count_traces: bool = False,
    clause_length: str = "mean",
    clauses: Sequence[str] = (),
) -> list[MeasuredCorpus]:
    """Measure the features of both sides of aligned folders. Each corpus is named after its folder.

    Args:
        folders: What `align_treebanks` wrote.
        count_traces: Count empty elements as words.
        clause_length: `mean` or `ratio`: see docs/parallel-trees.md.
        clauses: Labels to count as clauses, in place of the preset's.
    """
    if clause_length not in ("mean", "ratio"):
        raise unknown("clause length", clause_length, ("mean", "ratio"))
    opened = {path.resolve(): (path, AlignedFolder.open(path)) for path in map(Path, folders)}
    distinct = len({root.name for root in opened}) == len(opened)
    corpora: list[MeasuredCorpus] = []
    named = titles([folder for _, folder in opened.values()])
    for (root, (path, folder)), title in zip(opened.items(), named, strict=True):
        record = folder.record
        if not record.pairs:
            raise InputError("no sentences were paired", f"See {UNMATCHED} for the reasons.", path=path)
        if corpora and record.names != corpora[0].sides:
            theirs = " with ".join(corpora[0].sides)
            cause = f"this pairs {' with '.join(record.names)}, but {corpora[0].name} pairs {theirs}"
            raise InputError(cause, "Only folders of one kind go side by side.", path=path)
        rules = PhraseRules(tuple(clauses) or record.clauses, count_traces, clause_length)
        corpora.append(_measure(root.name if distinct else str(path), title, folder, rules))
    return corpora


def _measure(name: str, title: str, folder: AlignedFolder, rules: PhraseRules) -> MeasuredCorpus:
    texts, lengths, rows, discontinuities = [], [], [], []
    example, least = None, inf
    for sentence, other in folder.pairs():
        texts.append(surface_text(sentence))
        lengths.append(len(sentence))
        if isinstance(other, PhraseTree):
            rows.append((dependency_features(sentence), constituency_features(other, rules)))
            discontinuities.append(discontinuity(sentence, other))
        else:
            rows.append((dependency_features(sentence), dependency_features(other, sentence)))
        pair = Example((sentence, other), rows[-1])
        if (penalty := _penalty(pair)) < least:
            example, least = pair, penalty
    measures, record = Measures(np.array(lengths), np.array(rows, dtype=float)), folder.record
    warnings = []
    if not measures.values[:, 0, -1].any():
        warnings.append(
            f"{title}: no word is a predicate by its UPOS, so avg-cl-len is 0 in {record.names[0]}."
        )
    if record.preset:
        traces = "counted" if rules.count_traces else "dropped"
        signature = f"traces:{traces}|clause-length:{rules.clause_length}"
        if rules.clauses != record.clauses:
            signature += f"|clauses:{','.join(rules.clauses)}"
        if not measures.values[:, 1, -1].any():
            warnings.append(
                f"{title}: no node has a clause label ({', '.join(rules.clauses)}), so avg-cl-len is 0 in "
                "constituency. Check --preset, or give --clause."
            )
    else:
        signature = f"predicates:{record.names[0]}"
    return MeasuredCorpus(
        name,
        title,
        treebanks(folder),
        record.names,
        folder.run,
        texts,
        measures,
        f"{signature}|version:{VERSION}",
        record.synthetic,
        warnings,
        (sum(record.sides[0].unmatched.values()), sum(record.sides[1].unmatched.values())),
        rules if record.preset else None,
        np.array(discontinuities, bool),
        example,
    )


def _penalty(example: Example) -> float:
    """Lowest for a short, plain sentence that has a clause and whose trees differ in every feature."""
    sentence, other = example.trees
    first, second = example.features
    if len(sentence) > MOST_WORDS or second.max_depth > MOST_DEPTH or len(other.forms) > 2 * MOST_WORDS:
        return inf
    if (characters := sum(map(len, other.forms))) > MOST_CHARACTERS:
        return inf
    flaws = [
        *(ours == theirs for ours, theirs in zip(first, second, strict=True)),
        BLANK in sentence.forms,
        first.max_depth < 2,
        sentence.forms != other.forms,
    ]
    empty_features = [*first, *second].count(0)
    return 20 * empty_features + 5 * sum(flaws) + abs(len(sentence) - BEST_WORDS) + characters / 10
