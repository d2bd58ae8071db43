"""Publishing a study's record, so that a folder's report and paper are always those of its record."""

from collections.abc import Callable, Iterator, Set
from typing import Any

from ...data.errors import LearnabilityError
from .files import DamagedFile, content_key, keep_copies, write_checksummed
from .folder import FORMAT_FILE, RECORD, RunFolder
from .outputs import LEDGER, PAPER, STUDY, Contents, Outputs, Written, write_outputs
from .record import Record

_LOCK = "report"
_PRESENTATION = {"as_published", "correlation"}
# These change no result, or name files, whose checksums are elsewhere in the record.
_INCIDENTAL_SETTINGS = {"out", "jobs", "timeout", "device", "scheduler", "keep_models"}
_INCIDENTAL_SETTINGS |= {"data", "treebank", "vectors", "parser", "step"}


def publish_record(run: RunFolder, record: Record, tell: Callable[[str], None]) -> None:
    """Make it the folder's study.json. The report and paper of a record with other results go with it."""
    with run.lock(_LOCK):
        earlier = _own_record(run)
        if not earlier or _fingerprint(earlier) != _fingerprint(record):
            _displace(run, earlier, record, tell)
        run.write_format()
        write_checksummed(run.root / RECORD, record)


def write_for_record(run: RunFolder, record: Record, files: Contents, owner: str) -> Written:
    """Write a report or paper, unless the folder's record is another study's."""
    with run.lock(_LOCK):
        own = _own_record(run)
        if own and _fingerprint(own, _PRESENTATION) != _fingerprint(record, _PRESENTATION):
            what = "paper" if owner == PAPER else "report"
            raise LearnabilityError(
                f"another study has since finished in this folder, so this one's {what} is not written",
                "Its trials are kept. Run it again to make it the folder's study, or give it its own --out.",
                path=run.root,
            )
        return write_outputs(run.root, files, owner)


def _own_record(run: RunFolder) -> Record | None:
    try:
        return run.record() if (run.root / RECORD).exists() else None
    except DamagedFile:
        return None


def _displace(run: RunFolder, earlier: Record | None, record: Record, tell: Callable[[str], None]) -> None:
    """Copies are kept, unless there is no paper and the new record holds all of the earlier one."""
    outputs = Outputs(run.root, STUDY)
    names = [name for name, entry in outputs.listed.items() if entry.owner in (STUDY, PAPER)]
    has_paper = any(entry.owner == PAPER for entry in outputs.ours.values())
    loses_results = not _extends(record, earlier) if earlier else (run.root / RECORD).exists()
    if not loses_results and not has_paper:
        for warning in outputs.write({}).warnings if names else ():
            tell(warning)
        return
    kept = keep_copies(run.root, [FORMAT_FILE, RECORD, LEDGER, *names])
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
    """The same for any two runs of one study, wherever they ran."""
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
    return earlier.seeds <= record.seeds and set(_parts(earlier)) <= set(_parts(record))


def _parts(record: Record) -> Iterator[object]:
    """What was asked. More trials, treebanks, parsers, schemes or points of a curve only add to it."""
    yield record.name
    yield from map(tuple, record.contrasts)
    yield from _checksums([treebank.model_dump() for treebank in record.treebanks])
    for cell in record.cells:
        place = cell.treebank, cell.scheme, cell.parser
        yield place
        yield from ((place, trial.key) for trial in cell.trials)
        yield from ((place, point.fraction) for point in cell.curve)


def _checksums(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and "sha256" in value:
        yield value["sha256"]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _checksums(item)
