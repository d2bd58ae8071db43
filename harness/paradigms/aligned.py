"""The aligned folder: a run folder that holds paired trees. docs/parallel-trees.md gives the format."""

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
    name: str
    source: str
    trees: int
    """Those that were well formed."""
    unmatched: dict[str, int]
    """By reason, with the malformed ones."""
    files: tuple[str, ...] = ()
    """The names of the files that were read, without their folders. Earlier releases stored none."""


class AlignmentRecord(Stored):
    sides: tuple[Side, Side]
    pairs: int
    by_id: int
    preset: str | None
    """None for two dependency schemes."""
    clauses: tuple[str, ...]
    synthetic: bool
    files: tuple[StoredFile, ...]

    @property
    def names(self) -> tuple[str, str]:
        return self.sides[0].name, self.sides[1].name

    @property
    def unmatched(self) -> int:
        return sum(sum(side.unmatched.values()) for side in self.sides)


@dataclass(frozen=True)
class AlignedFolder:
    run: RunFolder
    record: AlignmentRecord

    @classmethod
    def open(cls, root: Path | str) -> Self:
        if not (path := Path(root) / ALIGNMENT).is_file():
            remedy = (
                "Pair two treebanks, or two dependency schemes, with `harness align`; then name its --out."
            )
            raise InputError("this is not an aligned folder", remedy, path=root)
        run = RunFolder.open(root)
        try:
            record = read_checksummed(path, AlignmentRecord)
            for file in record.files:
                run.path(file)
        except DamagedFile as error:
            raise DamagedFile(error.cause, REALIGN, path=error.path) from None
        return cls(run, record)

    def pairs(self) -> Iterator[tuple[Sentence, PhraseTree | Sentence]]:
        first, second = (self.run.root / file.path for file in self.record.files)
        others = map(_load_tree, read_lines(second)) if self.record.preset else stream_conllu(second)
        return zip(stream_conllu(first), others, strict=True)


class Aligned(NamedTuple):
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
    """Pair the trees of two files or folders. When both are CoNLL-U, they are two dependency schemes.

    Args:
        constituency: The phrase trees, or the first scheme's CoNLL-U.
        dependency: The dependency trees.
        out: The aligned folder to write.
        preset: The name of a treebank's conventions for labels and empty elements.
        encoding: Of the constituency files, if it is not UTF-8 or declared.
        schemes: Names for two dependency schemes.
    """
    sources, out, rules = [Path(constituency), Path(dependency)], Path(out), find_preset(preset)
    for source in sources:
        if source.is_dir() and out.resolve().is_relative_to(source.resolve()):
            raise InputError(f"this is inside the input {source}", "Choose another --out.", path=out)
    two_schemes = holds_conllu(sources[0])
    if two_schemes:
        readings: list[Reading[Any]] = [read_dependency(source) for source in sources]
        names = _scheme_names(readings, schemes)
        if not schemes and names == ["sud", "ud"]:  # SUD has no `cop`, which the first scheme must supply.
            names, readings, sources = names[::-1], readings[::-1], sources[::-1]
        alignment: Alignment[Any] = align_schemes(*readings)
    elif schemes:
        raise InputError("--scheme names two dependency schemes", "Leave it out.", path=sources[0])
    else:
        phrases = read_constituency(sources[0], preset, encoding)
        names, readings, sources = PARADIGMS, [read_dependency(sources[1]), phrases], sources[::-1]
        alignment = align_paradigms(*readings, preset=preset)

    left = dict(zip(names, (alignment.unmatched_dependency, alignment.unmatched_other), strict=True))
    contents = _paired_files(alignment, names, two_schemes) | _unmatched_files(left, two_schemes)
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
            unmatched=dict(Counter(entry.reason for entry in left[name])),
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
    return Aligned(record, [fault for reading in readings for fault in reading.malformed])


def _scheme_names(readings: Sequence[Reading[Sentence]], given: Sequence[str]) -> list[str]:
    """As given, or ud and sud when the labels of subjects tell them apart."""
    if given:
        names = [name.casefold() for name in given]
        if len(names) != 2 or names[0] == names[1] or not all(re.fullmatch(r"\w[\w.-]*", n) for n in names):
            raise InputError("--scheme takes two different names", "Write --scheme ud --scheme sud.")
        if reserved := {"r", "p", "significant", "differing", "percent_difference"}.intersection(names):
            raise InputError(f"{reserved.pop()!r} is the name of a result", "Choose another --scheme.")
        return names
    subjects = [
        {"nsubj", "subj"}.intersection(
            re.split("[:@]", label)[0] for label in {label for s in reading.trees for label in s.deprels}
        )
        for reading in readings
    ]
    if subjects == [{"nsubj"}, {"subj"}]:
        return ["ud", "sud"]
    return ["sud", "ud"] if subjects == [{"subj"}, {"nsubj"}] else ["first", "second"]


def _paired_files(alignment: Alignment[Any], names: Sequence[str], two_schemes: bool) -> dict[str, str]:
    files = {f"{names[0]}.conllu": format_conllu(alignment.dependency)}
    if two_schemes:
        return files | {f"{names[1]}.conllu": format_conllu(alignment.other)}
    return files | {
        TREES: "".join(_dump_tree(tree) + "\n" for tree in alignment.other),
        "constituency.ptb": "".join(tree.bracketed() + "\n" for tree in alignment.other),
    }


def _unmatched_files(left: dict[str, list[Unmatched]], two_schemes: bool) -> dict[str, str]:
    rows = [{"side": name, "file": e.path} | e._asdict() for name, entries in left.items() for e in entries]
    columns = [Column(key) for key in ("side", "reason", "file", "line", "sent_id", "detail")]
    files = {UNMATCHED: Table("unmatched", "", columns, rows).render("csv")}
    suffixes = "conllu", "conllu" if two_schemes else "ptb"
    for (name, entries), suffix in zip(left.items(), suffixes, strict=True):
        files[f"unmatched-{name}.{suffix}"] = "".join(map(_with_reason, entries))
    return files


def _with_reason(entry: Unmatched) -> str:
    comment, tree = f"# unmatched = {entry.reason}: {' '.join(entry.detail.split())}", entry.tree
    if isinstance(tree, Sentence):
        return format_sentence(replace(tree, extras=((0, comment), *tree.extras)))
    return f"{comment}\n{tree.bracketed()}\n" if tree else ""


def _check_targets(outputs: Outputs, contents: dict[str, str], inputs: Sequence[Path]) -> None:
    """Only the files of an earlier alignment are replaced, and never while they are the input."""
    for name, content in contents.items():
        if outputs.is_taken(name, content):
            raise not_ours(outputs.root / name)
        if (target := outputs.root / name).exists() and any(map(target.samefile, inputs)):
            raise InputError("this would be overwritten", "Choose another --out.", path=target)
    if (record := outputs.root / ALIGNMENT).exists() and not is_checksummed(record):
        if not outputs.listed.keys() & contents:
            raise not_ours(record)
        keep_copies(outputs.root, [ALIGNMENT])


def _dump_tree(tree: PhraseTree) -> str:
    fields = {"sent_id": tree.sent_id} | {name: getattr(tree, name) for name in _TREE_FIELDS}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def _load_tree(line: str) -> PhraseTree:
    fields = json.loads(line)
    return PhraseTree(**fields | {name: tuple(fields[name]) for name in _TREE_FIELDS})
