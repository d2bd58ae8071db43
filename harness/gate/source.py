"""Detecting edits to the study file that a baseline was made from.

A baseline is a JSON file that holds a study (an experiment's settings) and the scores that it gave. A study
file gives those settings in TOML.
"""

import json
import os
import shlex
import tomllib
from pathlib import Path
from typing import Self

from ...data.errors import InputError
from ...data.text import read_lines
from ..store.files import content_key
from ..store.record import Stored

PLACEMENT_KEYS = {"out", "jobs", "device", "scheduler", "keep_models", "focus", "slice"}
"""The study keys that say where a study runs or what its report shows, which a baseline ignores."""


class StudySource(Stored):
    """The study file that a baseline was made from. A check runs the baseline's copy of the study."""

    file: str
    """The path of the study file, relative to the baseline's folder."""
    keys: dict[str, str]
    """For each top-level key of the study file, a checksum of its value."""

    @classmethod
    def of(cls, study_file: Path, baseline_path: Path) -> Self:
        """Read a study file, and describe it for the baseline at `baseline_path`."""
        return cls(file=os.path.relpath(study_file, baseline_path.parent), keys=_checksums(study_file))

    def locate(self, baseline_path: Path) -> Path:
        """Return the path of the study file, which may no longer exist."""
        return baseline_path.parent / self.file

    def require_unedited(self, baseline_path: Path) -> None:
        """Raise an InputError if a value in the study file has changed. A deleted file is no error."""
        study_file = self.locate(baseline_path)
        if not study_file.is_file():
            return
        checksums = _checksums(study_file)
        edited_keys = [key for key in self.keys | checksums if self.keys.get(key) != checksums.get(key)]
        if edited_keys:
            command = shlex.join(
                ["harness", "check", str(baseline_path), "--update", "--study", str(study_file)]
            )
            raise InputError(
                f"the study file has changed ({', '.join(edited_keys)}) since the baseline was made",
                f"Undo the edit, or update the baseline, adding any flags that it was made with: {command}",
                path=study_file,
            )


def _checksums(study_file: Path) -> dict[str, str]:
    """Return a checksum of each top-level key's value, except for keys that only say where a study runs."""
    try:
        settings = tomllib.loads("".join(read_lines(study_file)))
        return {
            key: content_key(json.dumps(value, sort_keys=True, default=str))
            for key, value in settings.items()
            if key not in PLACEMENT_KEYS
        }
    except RecursionError:
        cause = "this TOML is nested too deeply"
    except ValueError as error:
        cause = f"this is not valid TOML: {error}"
    raise InputError(cause, "Correct the study file.", path=study_file)
