"""Display names for corpora and their treebanks. Reports are shared, so no name reveals a full path.

An aligned folder holds a corpus: two treebanks' trees for the same sentences. The two treebanks are its
sides. A preset names a constituency treebank's conventions, such as `penn`.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from ...data.constituency.presets import ALIASES, find_preset
from ...data.languages import language_of
from .aligned import AlignedFolder, AlignmentRecord, Side

FILES_NAMED = 2
"""The most files that a treebank's description lists. With more, it names only the first."""
_UD_FOLDER = re.compile(r"S?UD_(\w+-\w+)")


def titles(folders: Sequence[AlignedFolder]) -> list[str]:
    """Return a distinct title for each aligned folder: its language if known, or else the folder's name.

    Folders of one language become "Icelandic (old)" and "Icelandic (new)". Titles that still clash are
    numbered.
    """
    languages = [_language(folder.record) for folder in folders]
    names = []
    for folder, language in zip(folders, languages, strict=True):
        folder_name = folder.run.root.resolve().name
        if language and languages.count(language) > 1:
            names.append(f"{language} ({folder_name})")
        else:
            names.append(language or folder_name)
    return [f"{name} {number}" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]


def treebanks(folder: AlignedFolder) -> tuple[str, str]:
    """Describe the source of each side's trees, as in "icepahc, in the format of IcePaHC"."""
    first, second = (_treebank(side) for side in folder.record.sides)
    if folder.record.preset and (model := find_preset(folder.record.preset).treebank):
        second += f", in the format of {model}"
    return first, second


def _language(record: AlignmentRecord) -> str | None:
    """Infer the language from a UD treebank's folder name, or else from a single-language preset.

    Return None if neither identifies it.
    """
    for side in record.sides:
        if match := _ud_folder(side):
            return language_of(match[1])
    if record.preset in (None, "penn", "ancora"):
        return None
    return "English" if record.preset == "english" else ALIASES.get(record.preset, record.preset).capitalize()


def _ud_folder(side: Side) -> re.Match[str] | None:
    """Match a side's source, or else its parent folder, against UD folder names such as UD_Welsh-CCG."""
    source = Path(side.source)
    return _UD_FOLDER.fullmatch(source.name) or _UD_FOLDER.fullmatch(source.parent.name)


def _treebank(side: Side) -> str:
    """Describe one side's source by its file or folder name, with its UD treebank's name if it has one."""
    source = Path(side.source).name
    if match := _ud_folder(side):
        return source if source == match[0] else f"{source} of {match[0]}"
    if source not in ("", "..", side.name):
        return source
    # A folder name such as `dependency` does not identify the treebank, so use the file names.
    if 0 < len(side.files) <= FILES_NAMED:
        return " and ".join(side.files)
    if side.files:
        return f"files such as {side.files[0]}"
    return f"a folder called {source or '.'}"
