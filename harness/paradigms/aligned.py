"""Writing and reading an aligned folder, which holds two treebanks' trees for the same sentences.

The two treebanks are called sides. A preset names a constituency treebank's conventions for labels and empty
elements. docs/parallel-trees.md gives the folder's format.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from ...data.conllu import format_conllu, format_sentence, stream_conllu
from ...data.constituency.alignment import Alignment, Unmatched, align_paradigms, align_schemes
from ...data.constituency.presets import find_preset
from ...data.constituency.reading import Reading, holds_conllu, read_constituency, read_dependency
from ...data.constituency.tree import PhraseTree
from ...data.errors import InputError
from ...data.sentence import Sentence
from ...data.text import read_lines
from ..render.grid import Column
from ..render.table import Table
from ..store.files import (
    DamagedFile,
    file_digest,
    is_checksummed,
    keep_copies,
    not_ours,
    read_checksummed,
    write_checksummed,
)
from ..store.folder import ALIGNMENT, RunFolder
from ..store.outputs import Outputs
from ..store.record import Stored, StoredFile

PARADIGMS = ("dependency", "constituency")
TREES = "constituency.jsonl"
UNMATCHED = "unmatched.csv"
REALIGN = "Run `harness align` again to remake it."

_TREE_FIELDS = ("labels", "parents", "forms", "hosts", "traces")


class Side(Stored):
    """One of the two aligned treebanks: where it was read from, and how many trees found no partner."""

    name: str
    """"dependency" or "constituency", or a scheme's name if both sides are dependency treebanks."""
    source: str
    trees: int
    """How many well-formed trees were read."""
    unmatched: dict[str, int]
    """How many trees were left unpaired for each reason, including malformed trees."""
    files: tuple[str, ...] = ()
    """The names of the files that were read, without their folders. Older versions stored none."""


class AlignmentRecord(Stored):
    """The contents of alignment.json: a summary of how two treebanks were paired."""

    sides: tuple[Side, Side]
    pairs: int
    by_id: int
    """How many of the pairs were matched by sentence id."""
    preset: str | None
    """The name of the constituency treebank's conventions, or None for two dependency schemes."""
    clauses: tuple[str, ...]
    """The constituent labels that the preset counts as clauses."""
    synthetic: bool
    files: tuple[StoredFile, ...]
    """The two files of paired trees, one for each side, with their checksums."""

    @property
    def names(self) -> tuple[str, str]:
        return self.sides[0].name, self.sides[1].name

    @property
    def unmatched(self) -> int:
        """How many trees were left unpaired, on both sides together."""
        return sum(sum(side.unmatched.values()) for side in self.sides)


@dataclass(frozen=True)
class AlignedFolder:
    """A folder that `align_treebanks` wrote, opened for reading."""

    run: RunFolder
    record: AlignmentRecord

    @classmethod
    def open(cls, root: Path | str) -> Self:
        """Open the aligned folder at `root`, and check its files against their checksums."""
        path = Path(root) / ALIGNMENT
        if not path.is_file():
            hint = "Pair two treebanks, or two dependency schemes, with `harness align`; then name its --out."
            raise InputError("this is not an aligned folder", hint, path=root)
        run = RunFolder.open(root)
        try:
            record = read_checksummed(path, AlignmentRecord)
            for file in record.files:
                run.path(file)
        except DamagedFile as error:
            raise DamagedFile(error.cause, REALIGN, path=error.path) from None
        return cls(run, record)

    def pairs(self) -> Iterator[tuple[Sentence, PhraseTree | Sentence]]:
        """Yield each sentence's dependency tree with its phrase tree, or its tree in the second scheme."""
        first, second = (self.run.root / file.path for file in self.record.files)
        others = map(_load_tree, read_lines(second)) if self.record.preset else stream_conllu(second)
        return zip(stream_conllu(first), others, strict=True)


class Aligned(NamedTuple):
    """The result of `align_treebanks`: its summary, and an error for each malformed tree that it skipped."""

    record: AlignmentRecord
    malformed: list[InputError]


def align_treebanks(
    constituency: Path | str,
    dependency: Path | str,
    out: Path | str,
    *,
    preset: str = "penn",
    encoding: str | None = None,
    schemes: Sequence[str] = (),
) -> Aligned:
    """Pair the trees that two treebanks give to the same sentences, and write the pairs to a folder.

    If both treebanks are CoNLL-U, they are treated as two dependency schemes.

    >>> from tempfile import TemporaryDirectory
    >>> from learnability.data import write_conllu
    >>> from learnability.data.sample import generate_sample
    >>> sample = generate_sample()
    >>> with TemporaryDirectory() as folder:
    ...     for scheme in ("ud", "sud"):
    ...         write_conllu(f"{folder}/{scheme}.conllu", sample[scheme]["dev"][:20])
    ...     aligned = align_treebanks(f"{folder}/ud.conllu", f"{folder}/sud.conllu", f"{folder}/out")
    >>> aligned.record.names, aligned.record.pairs
    (('ud', 'sud'), 20)

    Args:
        constituency: A file or folder of phrase trees, or of the first scheme's CoNLL-U.
        dependency: A file or folder of dependency trees.
        out: The aligned folder to write.
        preset: The name of a treebank's conventions for labels and empty elements.
        encoding: The constituency files' encoding, if it is neither UTF-8 nor declared in them.
        schemes: Names for two dependency schemes.
    """
    sources = [Path(constituency), Path(dependency)]
    out = Path(out)
    rules = find_preset(preset)
    for source in sources:
        if source.is_dir() and out.resolve().is_relative_to(source.resolve()):
            raise InputError(f"this is inside the input {source}", "Choose another --out.", path=out)
    two_schemes = holds_conllu(sources[0])
    if two_schemes:
        readings: list[Reading[Any]] = [read_dependency(source) for source in sources]
        names = _scheme_names(readings, schemes)
        if not schemes and names == ["sud", "ud"]:  # SUD has no `cop`, which the first scheme must supply.
            for pair in (names, readings, sources):
                pair.reverse()
        alignment: Alignment[Any] = align_schemes(*readings)
    elif schemes:
        raise InputError("--scheme names two dependency schemes", "Leave it out.", path=sources[0])
    else:
        phrases = read_constituency(sources[0], preset, encoding)
        names = PARADIGMS
        readings = [read_dependency(sources[1]), phrases]
        sources.reverse()  # The dependency side comes first from here on.
        alignment = align_paradigms(*readings, preset=preset)

    unmatched = dict(zip(names, (alignment.unmatched_dependency, alignment.unmatched_other), strict=True))
    contents = _paired_files(alignment, names, two_schemes) | _unmatched_files(unmatched, two_schemes)
    outputs = Outputs(out, "align")
    read_back = [f"{names[0]}.conllu", f"{names[1]}.conllu" if two_schemes else TREES]
    outputs.reclaim(read_back)
    _check_targets(outputs, contents, [file for side in readings for file in side.files])
    RunFolder.create(out)
    outputs.write(contents, prune=False)
    first, second = (
        Side(
            name=name,
            source=str(source),
            trees=len(reading.trees),
            unmatched=dict(Counter(entry.reason for entry in unmatched[name])),
            files=tuple(file.name for file in reading.files),
        )
        for name, source, reading in zip(names, sources, readings, strict=True)
    )
    record = AlignmentRecord(
        sides=(first, second),
        pairs=len(alignment.other),
        by_id=alignment.by_id,
        preset=None if two_schemes else preset.casefold(),
        clauses=() if two_schemes else rules.clauses,
        synthetic=any(sentence.synthetic for sentence in alignment.dependency),
        files=tuple(StoredFile(path=name, sha256=file_digest(out / name)) for name in read_back),
    )
    write_checksummed(out / ALIGNMENT, record)
    return Aligned(record, [error for reading in readings for error in reading.malformed])


def _scheme_names(readings: Sequence[Reading[Sentence]], requested: Sequence[str]) -> list[str]:
    """Return names for two dependency schemes: the `requested` names, validated and in lower case.

    Without any, the names are "ud" and "sud" if the subject labels identify them, or else "first" and
    "second".
    """
    if requested:
        names = [name.casefold() for name in requested]
        well_formed = all(re.fullmatch(r"\w[\w.-]*", name) for name in names)
        if len(names) != 2 or names[0] == names[1] or not well_formed:
            raise InputError("--scheme takes two different names", "Write --scheme ud --scheme sud.")
        if reserved := {"r", "p", "significant", "differing", "percent_difference"}.intersection(names):
            raise InputError(f"{reserved.pop()!r} is the name of a result", "Choose another --scheme.")
        return names
    subjects = list(map(_subject_labels, readings))
    if subjects == [{"nsubj"}, {"subj"}]:
        return ["ud", "sud"]
    return ["sud", "ud"] if subjects == [{"subj"}, {"nsubj"}] else ["first", "second"]


def _subject_labels(reading: Reading[Sentence]) -> set[str]:
    """Return which of UD's `nsubj` and SUD's `subj` the trees use."""
    labels = {label for tree in reading.trees for label in tree.deprels}
    return {"nsubj", "subj"}.intersection(re.split("[:@]", label)[0] for label in labels)


def _paired_files(alignment: Alignment[Any], names: Sequence[str], two_schemes: bool) -> dict[str, str]:
    """Return the contents of the files of paired trees, by file name."""
    files = {f"{names[0]}.conllu": format_conllu(alignment.dependency)}
    if two_schemes:
        return files | {f"{names[1]}.conllu": format_conllu(alignment.other)}
    return files | {
        TREES: "".join(_dump_tree(tree) + "\n" for tree in alignment.other),
        "constituency.ptb": "".join(tree.bracketed() + "\n" for tree in alignment.other),
    }


def _unmatched_files(unmatched: dict[str, list[Unmatched]], two_schemes: bool) -> dict[str, str]:
    """Return the contents of unmatched.csv and of each side's file of unpaired trees, by file name."""
    rows = []
    for name, entries in unmatched.items():
        rows += [{"side": name, "file": entry.path} | entry._asdict() for entry in entries]
    columns = [Column(key) for key in ("side", "reason", "file", "line", "sent_id", "detail")]
    files = {UNMATCHED: Table("unmatched", "", columns, rows).render("csv")}
    suffixes = "conllu", "conllu" if two_schemes else "ptb"
    for (name, entries), suffix in zip(unmatched.items(), suffixes, strict=True):
        files[f"unmatched-{name}.{suffix}"] = "".join(map(_with_reason, entries))
    return files


def _with_reason(entry: Unmatched) -> str:
    """Format an unpaired tree under a comment that says why it is unpaired, or "" if there is no tree."""
    comment = f"# unmatched = {entry.reason}: {' '.join(entry.detail.split())}"
    tree = entry.tree
    if isinstance(tree, Sentence):
        return format_sentence(replace(tree, extras=((0, comment), *tree.extras)))
    return f"{comment}\n{tree.bracketed()}\n" if tree else ""


def _check_targets(outputs: Outputs, contents: dict[str, str], inputs: Sequence[Path]) -> None:
    """Raise an error if writing `contents` would overwrite an input, or a file that no alignment wrote.

    If an earlier alignment left a damaged alignment.json, a backup of that file is kept.
    """
    for name, content in contents.items():
        if outputs.is_taken(name, content):
            raise not_ours(outputs.root / name)
        target = outputs.root / name
        if target.exists() and any(map(target.samefile, inputs)):
            raise InputError("this would be overwritten", "Choose another --out.", path=target)
    record = outputs.root / ALIGNMENT
    if record.exists() and not is_checksummed(record):
        if not outputs.listed.keys() & contents:
            raise not_ours(record)
        keep_copies(outputs.root, [ALIGNMENT])


def _dump_tree(tree: PhraseTree) -> str:
    fields = {"sent_id": tree.sent_id} | {name: getattr(tree, name) for name in _TREE_FIELDS}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def _load_tree(line: str) -> PhraseTree:
    fields = json.loads(line)
    return PhraseTree(**fields | {name: tuple(fields[name]) for name in _TREE_FIELDS})
