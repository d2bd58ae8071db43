"""Writing a study's record to study.json, so that the folder's report and paper always match the record.

A record holds a study's settings and results. The report (tables and figures) and the paper are generated
from it, in the run folder that also holds study.json.
"""

from collections.abc import Callable, Iterator, Set
from typing import Any

from ...data.errors import LearnabilityError
from .files import DamagedFile, content_key, keep_copies, write_checksummed
from .folder import FORMAT_FILE, RECORD, RunFolder
from .outputs import OUTPUT_MANIFEST, PAPER, STUDY, Contents, Outputs, Written, write_outputs
from .record import Record

_LOCK = "report"
_PRESENTATION = {"as_published", "correlation"}
"""Settings that change how results are presented, and not the results."""
# Settings that change no result, or that name files whose checksums are elsewhere in the record.
_INCIDENTAL_SETTINGS = {"out", "jobs", "timeout", "device", "scheduler", "keep_models"}
_INCIDENTAL_SETTINGS |= {"data", "treebank", "vectors", "parser", "step", "focus", "slice"}


def publish_record(run: RunFolder, record: Record, tell: Callable[[str], None]) -> None:
    """Write the record as the folder's study.json.

    If it replaces a record with other results, that record's report and paper are archived or removed. `tell`
    is called with a message about anything that was moved.
    """
    with run.lock(_LOCK):
        earlier = _published_record(run)
        if not earlier or _fingerprint(earlier) != _fingerprint(record):
            _archive(run, earlier, record, tell)
        run.write_format()
        write_checksummed(run.root / RECORD, record)


def write_for_record(run: RunFolder, record: Record, files: Contents, owner: str) -> Written:
    """Write the files of a record's report (if `owner` is `study`) or of its paper (if it is `paper`).

    Raise an error if the folder's study.json now holds another study than `record`.
    """
    with run.lock(_LOCK):
        published = _published_record(run)
        if published and _fingerprint(published, _PRESENTATION) != _fingerprint(record, _PRESENTATION):
            what = "paper" if owner == PAPER else "report"
            raise LearnabilityError(
                f"another study has since finished in this folder, so this one's {what} is not written",
                "Its trials are kept. Run it again to make it the folder's study, or give it its own --out.",
                path=run.root,
            )
        return write_outputs(run.root, files, owner)


def _published_record(run: RunFolder) -> Record | None:
    """Return the record in the folder's study.json, or None if that is missing or damaged."""
    try:
        return run.record() if (run.root / RECORD).exists() else None
    except DamagedFile:
        return None


def _archive(run: RunFolder, earlier: Record | None, record: Record, tell: Callable[[str], None]) -> None:
    """Remove the report and paper of `earlier`, the record that `record` is about to replace.

    They are first copied, with the old study.json, to a new folder `earlier/N`, unless there is no unedited
    paper and `record` contains all the earlier results. Files that the user edited stay in place. `earlier`
    is None if study.json is missing or damaged. `tell` is called with messages for the user.
    """
    outputs = Outputs(run.root, STUDY)
    names = [name for name, entry in outputs.listed.items() if entry.owner in (STUDY, PAPER)]
    has_paper = any(entry.owner == PAPER for entry in outputs.unedited.values())
    loses_results = not _extends(record, earlier) if earlier else (run.root / RECORD).exists()
    if not loses_results and not has_paper:
        for warning in outputs.write({}).warnings if names else ():
            tell(warning)
        return
    kept = keep_copies(run.root, [FORMAT_FILE, RECORD, OUTPUT_MANIFEST, *names])
    outputs.remove(names)
    if not has_paper:
        what = "record and report are" if names else "record is"
        tell(f"{run.root} held a different study, whose {what} now in {kept}")
        return
    tell(
        f"the study in {run.root} has changed, so its earlier record, report and {PAPER}/ are now in {kept}. "
        "`harness report --paper` writes the new paper"
    )
    if (run.root / PAPER).exists():
        tell(f"what you wrote or edited in {run.root / PAPER} stays there, and is about the earlier study")


def _fingerprint(record: Record, ignored: Set[str] = frozenset()) -> str:
    """Return a hash that is equal for any two runs of one study, wherever they ran.

    `ignored` names further settings to leave out.
    """
    trial = {"cached", "cpu_seconds"}
    incidental: dict[str, Any] = {
        "study": _INCIDENTAL_SETTINGS | ignored,
        "treebanks": {"__all__": {"sources"}},
        "cells": {
            "__all__": {"trials": {"__all__": trial}, "winner": trial, "fold_winners": {"__all__": trial}}
        },
        "failed": {"__all__": {"log", "log_tail"}},
    }
    incidental |= dict.fromkeys({"warnings", "versions", *ignored}, True)
    return content_key(record.model_dump(mode="json", exclude=incidental))


def _extends(record: Record, earlier: Record) -> bool:
    """Return whether `record` has all the data, comparisons, trials and seeds that `earlier` has."""
    return earlier.seeds <= record.seeds and set(_parts(earlier)) <= set(_parts(record))


def _parts(record: Record) -> Iterator[object]:
    """Yield a hashable item for each thing that a study covers, to test whether one study includes another.

    The items are its name, its pairs of compared schemes, its data's checksums, and each (treebank, source,
    scheme, parser) with its trials and learning-curve points. So extending a study only adds items.
    """
    yield record.name
    yield from map(tuple, record.contrasts)
    yield from _checksums([treebank.model_dump() for treebank in record.treebanks])
    for cell in record.cells:
        cell_id = cell.treebank, cell.system.train_on, cell.scheme, cell.parser
        yield cell_id
        yield from ((cell_id, trial.key) for trial in cell.trials)
        yield from ((cell_id, point.fraction) for point in cell.curve)


def _checksums(value: Any) -> Iterator[str]:
    """Yield every `sha256` value in some JSON data, at any depth."""
    if isinstance(value, dict) and "sha256" in value:
        yield value["sha256"]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _checksums(item)
