"""An audit's findings as GitHub Actions workflow commands, which annotate a pull request's lines."""

from collections.abc import Iterator
from pathlib import Path

from ..render.grid import plain
from . import summary
from .auditing import Audit
from .text import TextWord

_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"}


def github_annotations(audit: Audit) -> Iterator[str]:
    """Yield a line for each suspect, skipped sentence and sentence with two trees.

    Whatever fails `only_changed` is an error, and everything else a warning.
    """
    text = audit.text
    failing = "error" if audit.only_changed else "warning"

    def command(level: str, file: Path | None, line: int, title: str, message: str) -> str:
        properties = {"file": text.git_path(file or Path()), "line": str(line), "title": title}
        written = ",".join(
            f"{name}={_escaped(value, _PROPERTY_ESCAPES)}" for name, value in properties.items()
        )
        return f"::{level} {written}::{_escaped(message, _MESSAGE_ESCAPES)}"

    for entry in audit.skipped:
        level, title = (
            ("warning", "Unfinished sentence") if entry.unfinished else (failing, "Ill-formed sentence")
        )
        yield command(level, entry.path, entry.line, title, f"Not audited: {entry.cause}.")
    for suspect in audit.suspects:
        word = suspect.word
        message = f"{summary.describe_suspect(suspect)}.\n{' '.join(suspect.evidence.sentences)}"
        yield command(failing, word.sentence.path, word.line, f"Suspect: {suspect.kind}", message)
    for pair in audit.twins:
        position = pair.differences[0].word.position
        words = TextWord(pair.first, position), TextWord(pair.second, position)
        for word, other in (words, words[::-1]):
            place = f"{text.git_path(other.sentence.path or Path())}:{other.line}"
            arc = summary.arc_in_words(other.sentence, other.head, other.deprel)
            message = f"In the same sentence at {place}, “{other.form}” is {arc}."
            yield command("warning", word.sentence.path, word.line, "Sentence with two trees", message)


def _escaped(value: str, escapes: dict[str, str]) -> str:
    return plain(value.translate(str.maketrans(escapes)))
