"""The exceptions that are shown to users. Each gives a location, a cause and a suggested fix."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class LearnabilityError(Exception):
    """An error that the user can fix. The command line prints it without a traceback.

    `cause` says what is wrong, and `remedy` how to fix it. `path`, `line` and `sentence` (a sent_id) say
    where, as far as that is known.

    >>> print(LearnabilityError("HEAD is _", "Give the word a head.", path="dev.conllu", line=7))
    dev.conllu:7: HEAD is _. Give the word a head.
    """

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
    """An argument with an invalid value. It can also be caught as a `ValueError`."""


class BadType(InputError, TypeError):
    """An argument of the wrong type. It can also be caught as a `TypeError`."""


class BadKey(InputError, KeyError):
    """An unknown name, such as that of a scheme. It can also be caught as a `KeyError`."""


class Unwritable(InputError, OSError):
    """A path that cannot be written to. It can also be caught as an `OSError`."""


def describe_place(path: Path | str | None, line: int | None, sentence: str | None) -> str:
    """Format a location as `file:line (sentence id)`, leaving out the parts that are unknown."""
    position = ":".join(str(part) for part in (path, line) if part)
    return f"{position} (sentence {sentence})".lstrip() if sentence else position


def wrong_type(value: object, expected: str) -> BadType:
    """Return the error for an argument of the wrong type, such as "expected a path, got int"."""
    return BadType(f"expected {expected}, got {type(value).__name__}")


def counted(count: int, noun: str) -> str:
    """Format a count with its noun in the singular or plural: "1 word", "1,200 words"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """Return the error for a `name` that is not among `choices`, suggesting the closest choice.

    `kind` says what was being named, such as "treebank".
    """
    known = {choice.casefold(): choice for choice in sorted(choices)}
    if nearest := get_close_matches(name.casefold(), known, n=1):
        remedy = f"Did you mean {known[nearest[0]]!r}?"
    else:
        remedy = f"Choose from: {', '.join(known.values())}." if known else "There is none to choose from."
    return InputError(f"unknown {kind} {name!r}", remedy)
