"""The one family of errors that users are meant to read: each names a place, a cause and a remedy."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class LearnabilityError(Exception):
    """A fault that the user can mend. The command line prints it without a traceback."""

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        path: Path | str | None = None,
        line: int | None = None,
        sentence: str | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.path = path
        self.line = line
        self.sentence = sentence

    def __str__(self) -> str:
        place = describe_place(self.path, self.line, self.sentence)
        message = f"{place}: {self.cause}" if place else self.cause
        return f"{message}. {self.remedy}" if self.remedy else message


class InputError(LearnabilityError):
    """A file, name or option that cannot be used as given."""


class BadValue(InputError, ValueError):
    """A value that a call cannot take. Callers who expect Python's own error for that get it too."""


class BadType(InputError, TypeError):
    """An argument of a kind that a call cannot take."""


class BadKey(InputError, KeyError):
    """A name that is not among those that a call knows."""


class Unwritable(InputError, OSError):
    """A path at which no file can be made."""


def describe_place(path: Path | str | None, line: int | None, sentence: str | None) -> str:
    """`file:line (sentence id)`, with whichever parts are known."""
    position = ":".join(str(part) for part in (path, line) if part)
    return f"{position} (sentence {sentence})".lstrip() if sentence else position


def wrong_type(value: object, due: str) -> BadType:
    return BadType(f"got a {type(value).__name__} where {due} is due")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a mistyped name, suggesting the nearest one."""
    known = {choice.casefold(): choice for choice in sorted(choices)}
    if nearest := get_close_matches(name.casefold(), known, n=1):
        remedy = f"Did you mean {known[nearest[0]]!r}?"
    else:
        remedy = f"Choose from: {', '.join(known.values())}." if known else "There is none to choose from."
    return InputError(f"unknown {kind} {name!r}", remedy)
