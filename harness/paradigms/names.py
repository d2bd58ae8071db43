"""What a report calls a corpus and its treebanks. A page is made to be mailed, so none of it is a path."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...data.constituency.presets import ALIASES, find_preset
from ...data.languages import language_of
from .aligned import AlignedFolder, AlignmentRecord, Side

FILES_NAMED = 2
_UD_FOLDER = re.compile(r"S?UD_(\w+-\w+)")


def titles(folders: Sequence[AlignedFolder]) -> list[str]:
    """Each folder's language, or else its own name. Both, and then a number, tell two apart."""
    languages = [_language(folder.record) for folder in folders]
    found = []
    for folder, language in zip(folders, languages, strict=True):
        name = folder.run.root.resolve().name
        found.append(
            f"{language} ({name})" if language and languages.count(language) > 1 else language or name
        )
    return [f"{title} {number}" if found.count(title) > 1 else title for number, title in enumerate(found, 1)]


def treebanks(folder: AlignedFolder) -> tuple[str, str]:
    """Where each side's trees came from."""
    first, second = (_treebank(side) for side in folder.record.sides)
    if folder.record.preset and (model := find_preset(folder.record.preset).treebank):
        second += f", in the format of {model}"
    return first, second


def _language(record: AlignmentRecord) -> str | None:
    """From the name of a UD treebank, or else from a preset that serves one language."""
    for side in record.sides:
        if match := _ud_folder(side):
            return language_of(match[1])
    if record.preset in (None, "penn", "ancora"):
        return None
    return "English" if record.preset == "english" else ALIASES.get(record.preset, record.preset).capitalize()


def _ud_folder(side: Side) -> re.Match[str] | None:
    source = Path(side.source)
    return _UD_FOLDER.fullmatch(source.name) or _UD_FOLDER.fullmatch(source.parent.name)


def _treebank(side: Side) -> str:
    source = Path(side.source).name
    if match := _ud_folder(side):
        return source if source == match[0] else f"{source} of {match[0]}"
    if source not in ("", "..", side.name):
        return source
    # A folder that is called `dependency` names no treebank, so its files must.
    if 0 < len(side.files) <= FILES_NAMED:
        return " and ".join(side.files)
    if side.files:
        return f"files such as {side.files[0]}"
    return f"a folder called {source or '.'}"
