"""The preprocessing of Tuora et al. (2021), done jointly so that every scheme keeps the same words.

A scheme is an annotation scheme, such as UD or SUD. A row is one sentence in every scheme. Preprocessing
drops punctuation that is a leaf in every scheme, and gives all schemes the first scheme's input columns
(FORM, LEMMA, UPOS, XPOS and FEATS), so that only the trees differ. Notes are warnings for the user.
"""

import re
import unicodedata
from collections import ChainMap, Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from operator import attrgetter, itemgetter, ne
from typing import Literal, NamedTuple, get_args

from .caveats import PunctuationCount, missing_words
from .comments import comments_by_sentence
from .errors import InputError, counted, unknown
from .overlap import Overlap, check_overlap
from .pairing import Dropped, intersect, verify
from .sampling import limited_positions, sample_positions
from .scheme import Scheme
from .sentence import BLANK, Sentence, blank_column
from .split_files import UNPLACED
from .treebanks import SPLITS, Splits, Versions

Punct = Literal["drop", "keep"]

INPUT_COLUMNS = {"form": "forms", "lemma": "lemmas", "upos": "upos", "xpos": "xpos", "feats": "feats"}
"""The columns that a parser can take as input, each mapped to the `Sentence` field that holds it."""

DROPPED_MARK = "Dropped=Yes"
"""The MISC value that marks dropped punctuation in the copies of sentences that keep it for a tagger."""

_COMPARED = {"UPOS": attrgetter("upos"), "FEATS": attrgetter("feats")}
_KEPT_COMMENT = re.compile(r"#\s*(sent_id|synthetic)\b")


class Provenance(NamedTuple):
    """Where a preprocessed test sentence came from in the user's files."""

    number: int
    """The sentence's position, from 1, in the first scheme's test files (all files in cross-validation)."""
    ids: list[int]
    """The original IDs of the words that were kept."""
    comments: dict[str, str]


@dataclass(frozen=True)
class Prepared:
    """A preprocessed treebank with the same sentences and words in every scheme."""

    versions: Versions
    """The sentences by scheme and split. Only HEAD and DEPREL differ between the schemes."""
    notes: list[str] = field(default_factory=list)
    """Warnings for the user about unusual changes to the data, and about what may make scores misleading."""
    dropped: list[Dropped] = field(default_factory=list)
    documents: dict[str, list[int]] = field(default_factory=dict)
    """By split, the number of each sentence's document. `# newdoc` starts one, and so does each split."""
    alternatives: dict[str, list[list[int]]] = field(default_factory=dict)
    """By split, groups of positions of sentences that are versions of one sentence.

    Such sentences share a `# parallel_id`, which at least one of them marks as an alternative with `alt`.
    """
    columns_differ: dict[str, int] = field(default_factory=dict)
    """For `upos` and `feats`, the largest number of words on which any scheme differed from the first."""
    origins: list[Provenance] = field(default_factory=list)
    """The provenance of each test sentence."""
    overlap: Overlap | None = None
    whole_sentences: Splits = field(default_factory=dict)
    """By split, each sentence's FORM and UPOS with its punctuation, for a tagger. Empty unless requested."""


class _Row(NamedTuple):
    """One sentence in every scheme, with its metadata."""

    sentences: tuple[Sentence, ...]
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
    """Pair a treebank's sentences across schemes, and preprocess all schemes in the same way.

    Args:
        versions: The sentences by scheme and split. The first scheme supplies the input columns.
        punct: Whether to drop or keep punctuation.
        intersecting: Drop the sentences that are missing or malformed in any scheme, instead of raising.
        dev_fraction: The share of train to hold out as dev, if any scheme has no dev split.
        limit: Subsample the first split, which is train if there is one, to at most this many words.
        keep_overlap: Keep the training sentences that are also in test. By default they are removed before
            subsampling, unless they are few.
        with_whole_sentences: Also return the sentences with their punctuation, for a tagger.
    """
    check_punct(punct)
    paired, notes, dropped = _pair(versions, intersecting)
    first, *_ = schemes = list(versions)
    del versions  # Unless the caller keeps them, each sentence is now freed as soon as it is cleaned.
    untagged = _untagged_punctuation_notes(paired) if punct == "drop" else []
    differences: Counter[tuple[str, str]] = Counter()
    rows = {
        split: list(_clean(split_rows, schemes, punct, differences, with_whole_sentences))
        for split, split_rows in paired.items()
    }
    notes += _column_difference_notes(schemes, differences)
    overlap = None
    if "train" in rows and "test" in rows:
        train, test = ([row.sentences[0] for row in rows[split]] for split in ("train", "test"))
        check = check_overlap(train, test, keep_overlap)
        rows["train"] = [
            row for position, row in enumerate(rows["train"]) if position not in check.removed_positions
        ]
        overlap = check.overlap
        notes += check.notes
    if dev_fraction and "train" in rows and "dev" not in rows:
        held_out = set(sample_positions(len(rows["train"]), dev_fraction, "dev"))
        rows["dev"] = [row for position, row in enumerate(rows["train"]) if position in held_out]
        rows["train"] = [row for position, row in enumerate(rows["train"]) if position not in held_out]
        notes.append(f"there is no dev split, so it takes {counted(len(held_out), 'sentence')} of train")
    rows = {split: rows[split] for split in SPLITS if split in rows}
    if limit:
        split, all_rows = next(iter(rows.items()))
        lengths = [len(row.sentences[0]) for row in all_rows]
        if sum(lengths) < limit:
            words = counted(sum(lengths), "word")
            notes.append(f"it has only {words} to sample, and so is below the limit of {limit:,}")
        rows[split] = [all_rows[position] for position in limited_positions(lengths, limit)]
    for split, kept in rows.items():
        if not kept:
            raise InputError(f"no sentence of the {split} split is left after preparation", "Give more data.")
    cleaned = {
        scheme: {split: [row.sentences[column] for row in kept] for split, kept in rows.items()}
        for column, scheme in enumerate(schemes)
    }
    notes += untagged + missing_words(cleaned[first])
    document_numbers: dict[tuple[str, int], int] = {}
    documents = {
        split: [document_numbers.setdefault((split, row.document), len(document_numbers)) for row in kept]
        for split, kept in rows.items()
    }
    alternatives = {split: _alternatives(kept) for split, kept in rows.items()}
    differing = {name.lower(): max(differences[scheme, name] for scheme in schemes) for name in _COMPARED}
    origins = [row.origin for row in rows.get("test", ()) if row.origin]
    whole_sentences = {
        split: [row.whole_sentence for row in kept if row.whole_sentence] for split, kept in rows.items()
    }
    return Prepared(
        cleaned, notes, dropped, documents, alternatives, differing, origins, overlap, whole_sentences
    )


def _untagged_punctuation_notes(rows: dict[str, deque[_Row]]) -> list[str]:
    """Return a warning for each split whose punctuation cannot be dropped, since it is not tagged PUNCT."""
    notes = []
    for split, split_rows in rows.items():
        count = PunctuationCount(row.sentences[0] for row in split_rows)
        notes += [f"in {split}, {note}" for note in count.notes()]
    return notes


def _column_difference_notes(schemes: Sequence[str], differences: Counter[tuple[str, str]]) -> list[str]:
    """Return a warning for each scheme whose UPOS or FEATS differ from those of the first scheme."""
    notes = []
    for scheme in schemes:
        counts = {column: differences[scheme, column] for column in _COMPARED}
        phrases = [f"{column} on {counted(count, 'word')}" for column, count in counts.items() if count]
        if phrases:
            first, other = Scheme(schemes[0]).title, Scheme(scheme).title
            notes.append(f"{other} differs from {first} in {' and '.join(phrases)}; parsers see {first}'s")
    return notes


def check_punct(punct: str) -> None:
    """Raise an error unless `punct` is "drop" or "keep"."""
    if punct not in get_args(Punct):
        raise unknown("punctuation rule", str(punct), get_args(Punct))


def clean_jointly(rows: Iterable[Sequence[Sentence]], punct: Punct) -> Iterator[list[Sentence]]:
    """Yield each row, which is one sentence in every scheme, with the same punctuation dropped from all.

    A row that has only punctuation is skipped.
    """
    check_punct(punct)
    for row in rows:
        if kept := kept_words(row, punct):
            yield [select_words(sentence, kept) for sentence in row]


def kept_words(row: Sequence[Sentence], punct: Punct) -> list[int]:
    """Return the indices of the words to keep, given one sentence in every scheme.

    A word is dropped only if `punct` is "drop", and the word is a leaf tagged PUNCT in every scheme.
    """
    dropped = [word for word, tag in enumerate(row[0].upos) if tag == "PUNCT" and punct == "drop"]
    for sentence in row:
        dropped = [
            word for word in dropped if sentence.upos[word] == "PUNCT" and word + 1 not in sentence.heads
        ]
    kept = list(range(len(row[0])))
    for word in reversed(dropped):
        del kept[word]
    return kept


def select_words(sentence: Sentence, kept: Sequence[int]) -> Sentence:
    """Return the sentence with only the words at the indices `kept`, renumbered and normalised to NFC.

    No kept word may depend on a dropped word. DEPS, MISC and all comments but `sent_id` and `synthetic` are
    removed.
    """
    blank = blank_column(len(kept))
    inputs = sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, sentence.feats
    forms, lemmas, upos, xpos, feats = [_pick(column, kept) for column in inputs]
    heads, deprels = _select_arcs(sentence, kept)
    comments = tuple([(0, line) for _, line in sentence.extras if _KEPT_COMMENT.match(line)])
    return Sentence(
        forms, lemmas, upos, xpos, feats, heads, deprels, blank, blank, comments, sentence.path, sentence.line
    )


def with_inputs(sentences: Iterable[Sentence], inputs: Iterable[str]) -> list[Sentence]:
    """Return the sentences with every input column blanked, except those named in `inputs`."""
    hidden = [INPUT_COLUMNS[name] for name in INPUT_COLUMNS.keys() - set(inputs)]
    return [replace(sentence, **dict.fromkeys(hidden, blank_column(len(sentence)))) for sentence in sentences]


def blank_inputs(sentences: Sequence[Sentence], inputs: Iterable[str]) -> list[str]:
    """Return the names in `inputs` whose column is `_` for every word."""
    return [
        name
        for name in inputs
        if all(
            getattr(sentence, INPUT_COLUMNS[name]) == blank_column(len(sentence)) for sentence in sentences
        )
    ]


def _pick(column: tuple[str, ...], kept: Sequence[int]) -> tuple[str, ...]:
    """Return the column's values at the indices `kept`, normalised to NFC."""
    if column is blank_column(len(column)):
        return blank_column(len(kept))
    picked = itemgetter(*kept)(column) if len(kept) > 1 else tuple(column[word] for word in kept)
    if unicodedata.is_normalized("NFC", "\t".join(picked)):
        return picked
    return tuple([unicodedata.normalize("NFC", value) for value in picked])


def _select_arcs(sentence: Sentence, kept: Sequence[int]) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Return the renumbered heads and the labels of the `kept` words. The root is always labelled `root`."""
    new_ids = {word + 1: new for new, word in enumerate(kept, 1)}
    old_heads = sentence.heads
    heads = tuple([new_ids[head] if (head := old_heads[word]) > 0 else head for word in kept])
    labels = _pick(sentence.deprels, kept)
    if heads.count(0) != 1 or labels[heads.index(0)] != "root":
        labels = tuple([label if head else "root" for head, label in zip(heads, labels, strict=True)])
    return heads, labels


def _pair(versions: Versions, intersecting: bool) -> tuple[dict[str, deque[_Row]], list[str], list[Dropped]]:
    """Pair the sentences across schemes, in the splits that every scheme has.

    Returns the rows by split, the notes, and the dropped sentences. A sentence that is missing or malformed
    in any scheme is dropped if `intersecting` is true, and otherwise raises an error.
    """
    shared = [split for split in SPLITS if all(split in splits for splits in versions.values())]
    if not (versions and shared):
        raise InputError("the schemes have no split in common", "Give each scheme the same splits.")
    notes = [
        f"left out, for being in no split of the other scheme: {counted(len(unplaced), 'sentence')} "
        f"of {scheme}, the first at {unplaced[0].place()}"
        for scheme, splits in versions.items()
        if (unplaced := splits.get(UNPLACED))
    ]
    shared_versions = {
        scheme: {split: splits[split] for split in shared} for scheme, splits in versions.items()
    }
    if intersecting:
        kept, dropped = intersect(shared_versions)
    else:
        verify(shared_versions)
        kept, dropped = shared_versions, []
    if dropped:
        counts = (
            f"{counted(sum(entry.scheme == name for entry in dropped), 'sentence')} of {name}"
            for name in shared_versions
        )
        notes.append(f"--intersect dropped {' and '.join(counts)}")
    rows = {}
    for split in shared:
        column, documents = _documents([splits[split] for splits in shared_versions.values()])
        together = zip(*(splits[split] for splits in kept.values()), strict=True)
        origins = (
            _origins([splits[split] for splits in shared_versions.values()]) if split == "test" else None
        )
        rows[split] = deque(
            _Row(
                row,
                documents.get(id(row[column]), 0),
                next(filter(None, (sentence.parallel_id for sentence in row)), None),
                origins and origins(row),
            )
            for row in together
        )
    return rows, notes, dropped


def _origins(columns: Sequence[Sequence[Sentence]]) -> Callable[[Sequence[Sentence]], Provenance]:
    """Return a function that gives the provenance of a row, which is one sentence in every scheme.

    `columns` holds each scheme's sentences. Where the schemes' comments conflict, the earlier scheme wins.
    """
    numbers = {id(sentence): number for number, sentence in enumerate(columns[0], 1)}
    comments: dict[int, dict[str, str]] = {}
    for column in columns:
        comments.update(zip(map(id, column), comments_by_sentence(column), strict=True))

    def provenance(row: Sequence[Sentence]) -> Provenance:
        merged_comments = ChainMap(*(comments[id(sentence)] for sentence in row))
        return Provenance(numbers[id(row[0])], [], dict(merged_comments))

    return provenance


def _documents(columns: Sequence[Sequence[Sentence]]) -> tuple[int, dict[int, int]]:
    """Return the index of the first scheme with any `# newdoc`, and its sentences' document numbers.

    `columns` holds each scheme's sentences. The numbers are keyed by `id(sentence)`.

    If no scheme marks documents, the result is `(0, {})`.
    """
    for column, sentences in enumerate(columns):
        starts = [sentence.starts_document for sentence in sentences]
        if any(starts):
            return column, dict(zip(map(id, sentences), accumulate(map(int, starts)), strict=True))
    return 0, {}


def _alternatives(rows: Sequence[_Row]) -> list[list[int]]:
    """Return the groups of positions of sentences that are alternative versions of one sentence.

    Sentences that share a parallel id are alternatives if any is marked `alt`. Otherwise they are only parts
    of one sentence.
    """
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
    """Yield the rows with punctuation dropped, and with the first scheme's input columns in every scheme.

    `rows` is emptied along the way, to free memory. The number of UPOS and FEATS values that were overwritten
    is added to `differences[scheme, column]`.
    """
    while rows:
        row, document, parallel_id, origin, _ = rows.popleft()
        if not (kept := kept_words(row, punct)):
            continue
        first = select_words(row[0], kept)
        cleaned = [first]
        for scheme, sentence in zip(schemes[1:], row[1:], strict=True):
            cleaned.append(first.with_arcs(*_select_arcs(sentence, kept)))
            for name, column in _COMPARED.items():
                if column(sentence) != column(row[0]):
                    differences[scheme, name] += sum(map(ne, column(first), _pick(column(sentence), kept)))
        origin = origin and origin._replace(ids=[word + 1 for word in kept])
        whole_sentence = _whole_sentence(row[0], set(kept)) if with_whole_sentences else None
        yield _Row(tuple(cleaned), document, parallel_id, origin, whole_sentence)


def _whole_sentence(sentence: Sentence, kept: set[int]) -> Sentence:
    """Return a copy with only FORM and UPOS, and `Dropped=Yes` in MISC at each index outside `kept`."""
    misc = [BLANK if word in kept else DROPPED_MARK for word in range(len(sentence))]
    return Sentence.of(sentence.words, upos=_pick(sentence.upos, range(len(sentence))), misc=misc)
