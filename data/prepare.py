"""The preprocessing of Tuora et al. (2021), done jointly so that every scheme keeps the same words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Literal, get_args

from .errors import InputError, counted, unknown
from .pairing import Dropped, intersect, verify
from .sentence import BLANK, Sentence
from .treebanks import SPLITS, Versions

Punct = Literal["drop", "keep"]

INPUT_COLUMNS = {"form": "forms", "lemma": "lemmas", "upos": "upos", "xpos": "xpos", "feats": "feats"}
"""What a parser may be given, and the `Sentence` field that holds it."""

_KEPT_COMMENT = re.compile(r"#\s*(sent_id|synthetic)\b")


@dataclass(frozen=True)
class Prepared:
    versions: Versions
    """Only HEAD and DEPREL differ between the schemes."""
    notes: list[str] = field(default_factory=list)
    """What was changed beyond the usual, for the user to read."""
    dropped: list[Dropped] = field(default_factory=list)


def prepare(
    versions: Versions,
    *,
    punct: Punct = "drop",
    intersecting: bool = False,
    dev_fraction: float | None = None,
) -> Prepared:
    """Pair and preprocess a treebank. `dev_fraction` of train becomes dev where a scheme has no dev."""
    shared = [split for split in SPLITS if all(split in splits for splits in versions.values())]
    versions = {scheme: {split: splits[split] for split in shared} for scheme, splits in versions.items()}
    notes, dropped = [], []
    if intersecting:
        versions, dropped = intersect(versions)
    else:
        verify(versions)
    if dropped:
        counts = (
            f"{counted(sum(d.scheme == name for d in dropped), 'sentence')} of {name}" for name in versions
        )
        notes.append(f"--intersect dropped {' and '.join(counts)}")

    rows = {
        split: list(clean_jointly(zip(*(splits[split] for splits in versions.values()), strict=True), punct))
        for split in shared
    }
    notes += _column_differences(list(versions), [row for split in rows.values() for row in split])
    if "dev" not in rows and dev_fraction:
        held_out = set(sample_positions(len(rows["train"]), dev_fraction, "dev"))
        rows["dev"] = [row for position, row in enumerate(rows["train"]) if position in held_out]
        rows["train"] = [row for position, row in enumerate(rows["train"]) if position not in held_out]
        notes.append(f"there is no dev split, so it takes {counted(len(held_out), 'sentence')} of train")
    for split, kept in rows.items():
        if not kept:
            raise InputError(f"no sentence of the {split} split is left after preparation", "Give more data.")
    uniform = {
        scheme: {
            split: [row[0].with_arcs(row[column].heads, row[column].deprels) for row in rows[split]]
            for split in SPLITS
            if split in rows
        }
        for column, scheme in enumerate(versions)
    }
    return Prepared(uniform, notes, dropped)


def clean_jointly(rows: Iterable[Sequence[Sentence]], punct: Punct) -> Iterator[list[Sentence]]:
    """Each row is one sentence in every scheme. A mark goes only where it is a leaf in all of them."""
    if punct not in get_args(Punct):
        raise unknown("punctuation rule", punct, get_args(Punct))
    for row in rows:
        marks = set.intersection(*map(_leaf_marks, row)) if punct == "drop" else set()
        if kept := [word for word in range(len(row[0])) if word not in marks]:
            yield [select_words(sentence, kept) for sentence in row]


def select_words(sentence: Sentence, kept: Sequence[int]) -> Sentence:
    """Those words (by index) alone, renumbered and in normal form C. None may depend on a word left out."""

    def pick(column: Sequence[str]) -> tuple[str, ...]:
        return tuple([unicodedata.normalize("NFC", column[word]) for word in kept])

    ids = {old + 1: new for new, old in enumerate(kept, 1)}
    heads = [sentence.heads[word] for word in kept]
    blank = (BLANK,) * len(kept)
    return replace(
        sentence,
        **{name: pick(getattr(sentence, name)) for name in INPUT_COLUMNS.values()},
        heads=tuple([ids[head] if head > 0 else head for head in heads]),
        deprels=tuple(
            [label if head else "root" for head, label in zip(heads, pick(sentence.deprels), strict=True)]
        ),
        deps=blank,
        misc=blank,
        extras=tuple((0, line) for _, line in sentence.extras if _KEPT_COMMENT.match(line)),
    )


def with_inputs(sentences: Iterable[Sentence], inputs: Iterable[str]) -> list[Sentence]:
    """The sentences with every input column but these left blank."""
    hidden = [INPUT_COLUMNS[name] for name in INPUT_COLUMNS.keys() - set(inputs)]
    return [replace(sentence, **dict.fromkeys(hidden, (BLANK,) * len(sentence))) for sentence in sentences]


def sample_positions(count: int, fraction: float, purpose: str) -> list[int]:
    """A fixed random sample of at least one position, in order. A smaller sample lies within a larger."""
    rng = Random(purpose)
    # Of Random's methods only random() promises the same values in every Python version.
    ranked = sorted(range(count), key=lambda _: rng.random())
    return sorted(ranked[: max(1, round(count * fraction))])


def _leaf_marks(sentence: Sentence) -> set[int]:
    heads = set(sentence.heads)
    return {word for word, tag in enumerate(sentence.upos) if tag == "PUNCT" and word + 1 not in heads}


def _column_differences(schemes: Sequence[str], rows: Sequence[Sequence[Sentence]]) -> list[str]:
    first, notes = schemes[0], []
    for column, scheme in enumerate(schemes[1:], 1):
        counts = {
            name.upper(): sum(
                ours != theirs
                for row in rows
                for ours, theirs in zip(getattr(row[0], name), getattr(row[column], name), strict=True)
            )
            for name in ("upos", "feats")
        }
        if differences := [f"{name} on {counted(n, 'word')}" for name, n in counts.items() if n]:
            notes.append(
                f"{scheme} differs from {first} in {' and '.join(differences)}; parsers see {first}'s"
            )
    return notes
