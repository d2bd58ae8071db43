"""Computing the depth and width features of paired trees, which are the input to profiling and probing.

A corpus has two annotations (sides) of the same sentences: dependency and constituency trees, or two
dependency schemes such as UD and SUD. The four tree features are depth, mean and greatest length of arcs or
phrases, and mean clause length. An aligned folder holds the paired trees, as `harness align` wrote them.
"""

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

# The preferred and the largest size of the sentence that a report shows as its worked example.
IDEAL_WORDS = 6
MAX_WORDS = 12
MAX_DEPTH = 14
MAX_CHARACTERS = 100


@dataclass(frozen=True)
class Example:
    """One sentence's two trees and their features, for a report's worked example."""

    trees: tuple[Sentence, PhraseTree | Sentence]
    features: tuple[Features, Features]


@dataclass(frozen=True)
class MeasuredCorpus:
    """The sentences of one aligned folder, with the features of both annotations ("sides") of each."""

    name: str
    """The corpus's name in JSON and CSV: its folder's name, or its path if any two folders share a name."""
    title: str
    """The corpus's name on pages and in messages: its language if known, or else its folder's name."""
    treebanks: tuple[str, str]
    """For each side, a short description of where its trees came from."""
    sides: tuple[str, str]
    """The names of the two annotations, such as ("dependency", "constituency") or ("ud", "sud")."""
    run: RunFolder
    texts: list[str]
    measures: Measures
    signature: str
    """The options and package version that the features were computed with, as one string."""
    synthetic: bool
    warnings: list[str]
    unpaired: tuple[int, int]
    """For each side, how many trees were left unpaired, including malformed trees."""
    rules: PhraseRules | None
    """How words and clauses were counted in the phrase trees. None for two dependency schemes."""
    discontinuities: NDArray[np.bool_]
    """Whether each sentence (row) has crossing arcs, an empty element and an indexed trace (columns).

    The array is empty for two dependency schemes.
    """
    example: Example | None
    """The pair of trees to show as a worked example, or None if no pair is small enough to draw."""


def measure_folders(
    folders: Iterable[Path | str],
    *,
    count_traces: bool = False,
    clause_length: str = "mean",
    clauses: Sequence[str] = (),
) -> list[MeasuredCorpus]:
    """Compute the depth and width features of every pair of trees, and return one corpus per folder.

    >>> from tempfile import TemporaryDirectory
    >>> from learnability.data import write_conllu
    >>> from learnability.data.sample import generate_sample
    >>> from learnability.harness import align_treebanks
    >>> sample = generate_sample()
    >>> with TemporaryDirectory() as folder:
    ...     for scheme in ("ud", "sud"):
    ...         write_conllu(f"{folder}/{scheme}.conllu", sample[scheme]["dev"][:20])
    ...     aligned = align_treebanks(f"{folder}/ud.conllu", f"{folder}/sud.conllu", f"{folder}/out")
    ...     [corpus] = measure_folders([f"{folder}/out"])
    >>> corpus.name, corpus.measures.values.shape  # Sentences, annotations, features.
    ('out', (20, 2, 4))

    Args:
        folders: Aligned folders that `align_treebanks` wrote.
        count_traces: Count empty elements as words.
        clause_length: `mean` or `ratio`: see docs/parallel-trees.md.
        clauses: Labels to count as clauses, in place of the preset's.
    """
    if clause_length not in ("mean", "ratio"):
        raise unknown("clause length", clause_length, ("mean", "ratio"))
    opened = {path.resolve(): (path, AlignedFolder.open(path)) for path in map(Path, folders)}
    distinct = len({root.name for root in opened}) == len(opened)
    corpora: list[MeasuredCorpus] = []
    corpus_titles = titles([folder for _, folder in opened.values()])
    for (root, (path, folder)), title in zip(opened.items(), corpus_titles, strict=True):
        record = folder.record
        if not record.pairs:
            raise InputError("no sentences were paired", f"See {UNMATCHED} for the reasons.", path=path)
        if corpora and record.names != corpora[0].sides:
            expected = " with ".join(corpora[0].sides)
            cause = f"this pairs {' with '.join(record.names)}, but {corpora[0].name} pairs {expected}"
            raise InputError(cause, "Only folders of one kind go side by side.", path=path)
        rules = PhraseRules(tuple(clauses) or record.clauses, count_traces, clause_length)
        corpora.append(_measure(root.name if distinct else str(path), title, folder, rules))
    return corpora


def _measure(name: str, title: str, folder: AlignedFolder, rules: PhraseRules) -> MeasuredCorpus:
    """Compute the features of one folder's trees, pick its worked example, and warn if it has no clauses."""
    texts, lengths, rows, discontinuities = [], [], [], []
    example, lowest_penalty = None, inf
    for sentence, other in folder.pairs():
        texts.append(surface_text(sentence))
        lengths.append(len(sentence))
        if isinstance(other, PhraseTree):
            rows.append((dependency_features(sentence), constituency_features(other, rules)))
            discontinuities.append(discontinuity(sentence, other))
        else:
            rows.append((dependency_features(sentence), dependency_features(other, sentence)))
        pair = Example((sentence, other), rows[-1])
        if (penalty := _example_penalty(pair)) < lowest_penalty:
            example, lowest_penalty = pair, penalty
    measures = Measures(np.array(lengths), np.array(rows, dtype=float))
    record = folder.record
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


def _example_penalty(example: Example) -> float:
    """Score how poor a worked example a pair of trees would be, or return infinity if it is too large.

    The penalty is lowest for a short, plain sentence that has a clause and whose trees differ in every
    feature.
    """
    sentence, other = example.trees
    first, second = example.features
    if len(sentence) > MAX_WORDS or second.max_depth > MAX_DEPTH or len(other.forms) > 2 * MAX_WORDS:
        return inf
    if (characters := sum(map(len, other.forms))) > MAX_CHARACTERS:
        return inf
    flaws = [
        *(value == other_value for value, other_value in zip(first, second, strict=True)),
        BLANK in sentence.forms,
        first.max_depth < 2,
        sentence.forms != other.forms,
    ]
    empty_features = [*first, *second].count(0)
    return 20 * empty_features + 5 * sum(flaws) + abs(len(sentence) - IDEAL_WORDS) + characters / 10
