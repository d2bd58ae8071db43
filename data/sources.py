"""Converting between `Sentence`s and the other inputs of the public API: files and `conllu` objects."""

from collections.abc import Iterable, Iterator
from io import TextIOBase
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias, cast

from .conllu import format_conllu, parse_conllu, stream_conllu
from .errors import BadValue, wrong_type
from .layout import COLUMNS, DECLARATION, declared_columns
from .lenient_conllu import parse_leniently
from .sentence import TEXT_COLUMNS, Sentence
from .text import limited_lines, read_lines

if TYPE_CHECKING:
    from conllu import TokenList

Source: TypeAlias = "str | PathLike[str] | Sentence | TokenList | IO[str] | Iterable[Source]"
"""Anything that the public API accepts as sentences."""


def stream(source: Source, lenient: bool = False) -> Iterator[Sentence]:
    """Yield the sentences of a path, open file, `Sentence` or `conllu.TokenList`, or an iterable of these.

    With `lenient`, a file's faulty lines give what can be used of them, instead of an error.
    """
    if isinstance(source, str | PathLike):
        path = Path(source)
        yield from parse_leniently(read_lines(path), path) if lenient else stream_conllu(path, compact=False)
    elif isinstance(source, Sentence):
        yield _validated(source)
    elif isinstance(source, TextIOBase):
        lines = limited_lines(cast(IO[str], source), None)
        yield from parse_leniently(lines) if lenient else parse_conllu(lines, compact=False)
    elif hasattr(source, "serialize"):
        yield from _from_tokens(cast("TokenList", source))
    elif isinstance(source, Iterable):
        for item in source:
            yield from stream(item, lenient)
    else:
        raise wrong_type(source, "a path, a Sentence or a conllu.TokenList")


def _validated(sentence: Sentence) -> Sentence:
    """Return the sentence, or raise an error if it is empty or its columns differ in length."""
    columns = sentence.heads, *TEXT_COLUMNS(sentence)
    if not sentence.forms or len(set(map(len, columns))) > 1:
        cause = "the sentence's columns differ in length" if sentence.forms else "the sentence has no words"
        raise BadValue(cause, "Give each column one entry a word.", sentence=sentence.sent_id)
    return sentence


def _from_tokens(tokens: "TokenList") -> Iterator[Sentence]:
    # Only a file's first sentence has the header, but every token's keys name its columns.
    header = [f"{DECLARATION} {' '.join(tokens[0])}"] if tokens else []
    custom_header = [line for line in header if declared_columns(line) != COLUMNS]
    return parse_conllu(custom_header + tokens.serialize().split("\n"))


def to_token_lists(sentences: Source) -> "list[TokenList]":
    """Convert sentences to the `TokenList` objects of the `conllu` library.

    >>> (tokens,) = to_token_lists(Sentence.of(["Dogs", "bark"], [2, 0], ["nsubj", "root"]))
    >>> tokens[0]["form"], tokens[0]["head"]
    ('Dogs', 2)

    Args:
        sentences: The path of a CoNLL-U file, or sentences in memory.
    """
    from conllu import parse

    # The library splits columns at two spaces as well as at tabs, so spaces pass through it masked.
    def unmask(value: Any) -> Any:
        if isinstance(value, dict):
            return {unmask(key): unmask(item) for key, item in value.items()}
        return value.replace("\0", " ") if isinstance(value, str) else value

    lines = format_conllu(stream(sentences)).split("\n")
    token_lists = parse("\n".join(line if line[:1] == "#" else line.replace(" ", "\0") for line in lines))
    for tokens in token_lists:
        for token in tokens:
            token.update(unmask(token))
    return list(token_lists)
