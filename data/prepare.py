"""The preprocessing of Tuora et al. (2021), done jointly so that every scheme keeps the same words."""

import re
import unicodedata
from bisect import bisect
from collections import ChainMap, Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from operator import attrgetter, itemgetter, ne
from random import Random
from typing import Literal, NamedTuple, get_args

from .cautions import PunctuationCount, missing_words
from .comments import comments_by_sentence
from .errors import InputError, counted, unknown
from .overlap import Overlap, check_overlap
from .pairing import Dropped, intersect, verify
from .scheme import Scheme
from .sentence import BLANK, Sentence, blank_column
from .split_files import UNPLACED
from .treebanks import SPLITS, Splits, Versions

Punct = Literal["drop", "keep"]

INPUT_COLUMNS = {"form": "forms", "lemma": "lemmas", "upos": "upos", "xpos": "xpos", "feats": "feats"}
"""What a parser may be given, and the `Sentence` field that holds it."""

DROPPED_MARK = "Dropped=Yes"
"""In `Prepared.whole_sentences`, the MISC value of a punctuation mark that parsers do not get."""

_COMPARED = {"UPOS": attrgetter("upos"), "FEATS": attrgetter("feats")}
_KEPT_COMMENT = re.compile(r"#\s*(sent_id|synthetic)\b")


class Provenance(NamedTuple):
    """What the user's files say of a prepared sentence."""

    number: int
    """Its place in the first scheme's test files, or under cross-validation in all its files, from 1."""
    ids: list[int]
    """Of the words that are kept."""
    comments: dict[str, str]


@dataclass(frozen=True)
class Prepared:
    versions: Versions
    """Only HEAD and DEPREL differ between the schemes."""
    notes: list[str] = field(default_factory=list)
    """What was changed beyond the usual, and what may mislead, for the user to read."""
    dropped: list[Dropped] = field(default_factory=list)
    documents: dict[str, list[int]] = field(default_factory=dict)
    """By split, the number of each sentence's document. `# newdoc` starts one, and so does each split."""
    alternatives: dict[str, list[list[int]]] = field(default_factory=dict)
    """By split, the positions of the sentences that `# parallel_id` gives as versions of one."""
    columns_differ: dict[str, int] = field(default_factory=dict)
    """For `upos` and `feats`, the most words on which a scheme differs from the first."""
    origins: list[Provenance] = field(default_factory=list)
    """For each sentence of test."""
    overlap: Overlap | None = None
    whole_sentences: Splits = field(default_factory=dict)
    """On request, the FORM and UPOS of each sentence with its punctuation still in place."""


class _Row(NamedTuple):
    sentences: tuple[Sentence, ...]
    """One for each scheme."""
    document: int
    parallel_id: tuple[str, bool] | None
    origin: Provenance | None
    whole_sentence: Sentence | None = None


def prepare(
    versions: Versions,
    *,
    punct: Punct = "drop",
    intersecting: bool = False,
    dev_fraction: float | None = None,
    limit: int | None = None,
    keep_overlap: bool = False,
    with_whole_sentences: bool = False,
) -> Prepared:
    """Pair and preprocess a treebank. `dev_fraction` of train becomes dev where a scheme has no dev.

    The first split, which is train if there is one, is sampled down to `limit` words. Before that, train
    loses the sentences that are also in test, unless they are few or `keep_overlap` is set.
    `with_whole_sentences` also returns the sentences with their punctuation, for a tagger.
    """
    check_punct(punct)
    paired, notes, dropped = _pair(versions, intersecting)
    first, *_ = schemes = list(versions)
    del versions  # Unless the caller keeps them, each sentence is now freed as soon as it is cleaned.
    untagged = [
        f"in {split}, {note}"
        for split, given in paired.items()
        if punct == "drop"
        for note in PunctuationCount(row.sentences[0] for row in given).notes()
    ]
    differences: Counter[tuple[str, str]] = Counter()
    rows = {
        split: list(_clean(given, schemes, punct, differences, with_whole_sentences))
        for split, given in paired.items()
    }
    for scheme in schemes:
        if found := [f"{c} on {counted(n, 'word')}" for c in _COMPARED if (n := differences[scheme, c])]:
            own, other = Scheme(first).title, Scheme(scheme).title
            notes.append(f"{other} differs from {own} in {' and '.join(found)}; parsers see {own}'s")
    overlap = None
    if "train" in rows and "test" in rows:
        train, test = ([row.sentences[0] for row in rows[split]] for split in ("train", "test"))
        check = check_overlap(train, test, keep_overlap)
        rows["train"] = [row for p, row in enumerate(rows["train"]) if p not in check.removed_positions]
        overlap = check.overlap
        notes += check.notes
    if dev_fraction and "train" in rows and "dev" not in rows:
        held_out = set(sample_positions(len(rows["train"]), dev_fraction, "dev"))
        rows["dev"] = [row for position, row in enumerate(rows["train"]) if position in held_out]
        rows["train"] = [row for position, row in enumerate(rows["train"]) if position not in held_out]
        notes.append(f"there is no dev split, so it takes {counted(len(held_out), 'sentence')} of train")
    rows = {split: rows[split] for split in SPLITS if split in rows}
    if limit:
        split, whole = next(iter(rows.items()))
        if (words := sum(len(row.sentences[0]) for row in whole)) < limit:
            notes.append(
                f"it has only {counted(words, 'word')} to sample, and so is below the limit of {limit:,}"
            )
        rows[split] = [whole[p] for p in limited_positions([len(row.sentences[0]) for row in whole], limit)]
    for split, kept in rows.items():
        if not kept:
            raise InputError(f"no sentence of the {split} split is left after preparation", "Give more data.")
    uniform = {
        scheme: {split: [row.sentences[column] for row in kept] for split, kept in rows.items()}
        for column, scheme in enumerate(schemes)
    }
    notes += untagged + missing_words(uniform[first])
    numbers: dict[tuple[str, int], int] = {}
    documents = {
        split: [numbers.setdefault((split, row.document), len(numbers)) for row in kept]
        for split, kept in rows.items()
    }
    alternatives = {split: _alternatives(kept) for split, kept in rows.items()}
    differing = {c.lower(): max(differences[scheme, c] for scheme in schemes) for c in _COMPARED}
    origins = [row.origin for row in rows.get("test", ()) if row.origin]
    whole_sentences = {
        split: [row.whole_sentence for row in kept if row.whole_sentence] for split, kept in rows.items()
    }
    return Prepared(
        uniform, notes, dropped, documents, alternatives, differing, origins, overlap, whole_sentences
    )


def check_punct(punct: str) -> None:
    if punct not in get_args(Punct):
        raise unknown("punctuation rule", str(punct), get_args(Punct))


def clean_jointly(rows: Iterable[Sequence[Sentence]], punct: Punct) -> Iterator[list[Sentence]]:
    """Each row is one sentence in every scheme, and loses the same words in each."""
    check_punct(punct)
    for row in rows:
        if kept := kept_words(row, punct):
            yield [select_words(sentence, kept) for sentence in row]


def kept_words(row: Sequence[Sentence], punct: Punct) -> list[int]:
    """The words (by index) of a sentence in every scheme. Punctuation goes only where it is a leaf in all."""
    dropped = [word for word, tag in enumerate(row[0].upos) if tag == "PUNCT" and punct == "drop"]
    for s in row:
        dropped = [word for word in dropped if s.upos[word] == "PUNCT" and word + 1 not in s.heads]
    kept = list(range(len(row[0])))
    for word in reversed(dropped):
        del kept[word]
    return kept


def select_words(sentence: Sentence, kept: Sequence[int]) -> Sentence:
    """Those words (by index) alone, renumbered and in normal form C. None may depend on a word left out."""
    s, blank = sentence, blank_column(len(kept))
    forms, lemmas, upos, xpos, feats = [_pick(c, kept) for c in (s.forms, s.lemmas, s.upos, s.xpos, s.feats)]
    heads, deprels = _select_arcs(s, kept)
    comments = tuple([(0, line) for _, line in s.extras if _KEPT_COMMENT.match(line)])
    return Sentence(forms, lemmas, upos, xpos, feats, heads, deprels, blank, blank, comments, s.path, s.line)


def with_inputs(sentences: Iterable[Sentence], inputs: Iterable[str]) -> list[Sentence]:
    """The sentences with every input column but these left blank."""
    hidden = [INPUT_COLUMNS[name] for name in INPUT_COLUMNS.keys() - set(inputs)]
    return [replace(sentence, **dict.fromkeys(hidden, blank_column(len(sentence)))) for sentence in sentences]


def blank_inputs(sentences: Sequence[Sentence], inputs: Iterable[str]) -> list[str]:
    """Those of the input columns that no word has a value in."""
    return [
        name
        for name in inputs
        if all(getattr(s, INPUT_COLUMNS[name]) == blank_column(len(s)) for s in sentences)
    ]


def sample_positions(count: int, fraction: float, purpose: str) -> list[int]:
    """A fixed random sample of at least one position, in order. A smaller sample lies within a larger."""
    return sorted(_shuffled(count, purpose)[: max(1, round(count * fraction))])


def limited_positions(lengths: Sequence[int], limit: int) -> list[int]:
    """Such a sample of as many sentences as have at most `limit` words together."""
    ranked = _shuffled(len(lengths), "limit")
    return sorted(ranked[: max(1, bisect(list(accumulate(lengths[p] for p in ranked)), limit))])


def _shuffled(count: int, purpose: str) -> list[int]:
    rng = Random(purpose)
    # Of Random's methods only random() promises the same values in every Python version.
    return sorted(range(count), key=lambda _: rng.random())


def _pick(column: tuple[str, ...], kept: Sequence[int]) -> tuple[str, ...]:
    if column is blank_column(len(column)):
        return blank_column(len(kept))
    picked = itemgetter(*kept)(column) if len(kept) > 1 else tuple(column[word] for word in kept)
    if unicodedata.is_normalized("NFC", "\t".join(picked)):
        return picked
    return tuple([unicodedata.normalize("NFC", value) for value in picked])


def _select_arcs(sentence: Sentence, kept: Sequence[int]) -> tuple[tuple[int, ...], tuple[str, ...]]:
    ids, old = {word + 1: new for new, word in enumerate(kept, 1)}, sentence.heads
    heads = tuple([ids[head] if (head := old[word]) > 0 else head for word in kept])
    labels = _pick(sentence.deprels, kept)
    if heads.count(0) != 1 or labels[heads.index(0)] != "root":
        labels = tuple([label if head else "root" for head, label in zip(heads, labels, strict=True)])
    return heads, labels


def _pair(versions: Versions, intersecting: bool) -> tuple[dict[str, deque[_Row]], list[str], list[Dropped]]:
    """The rows of the splits that every scheme has, with notes on what is left out."""
    shared = [split for split in SPLITS if all(split in splits for splits in versions.values())]
    if not (versions and shared):
        raise InputError("the schemes have no split in common", "Give each scheme the same splits.")
    notes = [
        f"left out, for being in no split of the other scheme: {counted(len(left), 'sentence')} "
        f"of {scheme}, the first at {left[0].place()}"
        for scheme, splits in versions.items()
        if (left := splits.get(UNPLACED))
    ]
    given = {scheme: {split: splits[split] for split in shared} for scheme, splits in versions.items()}
    if intersecting:
        kept, dropped = intersect(given)
    else:
        verify(given)
        kept, dropped = given, []
    if dropped:
        counts = (
            f"{counted(sum(d.scheme == name for d in dropped), 'sentence')} of {name}" for name in given
        )
        notes.append(f"--intersect dropped {' and '.join(counts)}")
    rows = {}
    for split in shared:
        column, documents = _documents([splits[split] for splits in given.values()])
        together = zip(*(splits[split] for splits in kept.values()), strict=True)
        origins = _origins([splits[split] for splits in given.values()]) if split == "test" else None
        rows[split] = deque(
            _Row(
                row,
                documents.get(id(row[column]), 0),
                next(filter(None, (s.parallel_id for s in row)), None),
                origins and origins(row),
            )
            for row in together
        )
    return rows, notes, dropped


def _origins(columns: Sequence[Sequence[Sentence]]) -> Callable[[Sequence[Sentence]], Provenance]:
    """For a row of these schemes' sentences. Where their comments differ, the earlier scheme's count."""
    numbers = {id(sentence): number for number, sentence in enumerate(columns[0], 1)}
    comments = {
        id(s): own for column in columns for s, own in zip(column, comments_by_sentence(column), strict=True)
    }
    return lambda row: Provenance(numbers[id(row[0])], [], dict(ChainMap(*(comments[id(s)] for s in row))))


def _documents(columns: Sequence[Sequence[Sentence]]) -> tuple[int, dict[int, int]]:
    """The first scheme that has any `# newdoc`, and the document of each of its sentences, by `id`."""
    for column, sentences in enumerate(columns):
        if any(starts := [sentence.starts_document for sentence in sentences]):
            return column, dict(zip(map(id, sentences), accumulate(map(int, starts)), strict=True))
    return 0, {}


def _alternatives(rows: Sequence[_Row]) -> list[list[int]]:
    """Sentences with one parallel id are versions of each other if any has an `alt`, and else only parts."""
    positions = defaultdict(list)
    for position, row in enumerate(rows):
        if row.parallel_id:
            positions[row.parallel_id[0]].append(position)
    marked = {row.parallel_id for row in rows}
    return [group for name, group in positions.items() if (name, True) in marked]


def _clean(
    rows: deque[_Row],
    schemes: Sequence[str],
    punct: Punct,
    differences: Counter[tuple[str, str]],
    with_whole_sentences: bool,
) -> Iterator[_Row]:
    """This uses up `rows`. It adds to `differences`, by scheme and column, the values that it replaces."""
    while rows:
        row, document, parallel_id, origin, _ = rows.popleft()
        if not (kept := kept_words(row, punct)):
            continue
        cleaned = [first := select_words(row[0], kept)]
        for scheme, sentence in zip(schemes[1:], row[1:], strict=True):
            cleaned.append(first.with_arcs(*_select_arcs(sentence, kept)))
            for name, column in _COMPARED.items():
                if column(sentence) != column(row[0]):
                    differences[scheme, name] += sum(map(ne, column(first), _pick(column(sentence), kept)))
        origin = origin and origin._replace(ids=[word + 1 for word in kept])
        whole_sentence = _whole_sentence(row[0], set(kept)) if with_whole_sentences else None
        yield _Row(tuple(cleaned), document, parallel_id, origin, whole_sentence)


def _whole_sentence(sentence: Sentence, kept: set[int]) -> Sentence:
    """Return the sentence's FORM and UPOS, with `DROPPED_MARK` on the words outside `kept`."""
    misc = [BLANK if word in kept else DROPPED_MARK for word in range(len(sentence))]
    return Sentence.of(sentence.words, upos=_pick(sentence.upos, range(len(sentence))), misc=misc)
