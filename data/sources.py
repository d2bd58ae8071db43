"""What the public API takes as sentences, and the `conllu` objects it gives back."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from .conllu import format_conllu, parse_conllu, stream_conllu
from .sentence import Sentence

if TYPE_CHECKING:
    from conllu import TokenList

Source: TypeAlias = "str | PathLike[str] | Iterable[Sentence] | Iterable[TokenList]"


def stream(source: Source) -> Iterator[Sentence]:
    """The sentences of a CoNLL-U file, or of `Sentence`s or `conllu.TokenList`s in memory."""
    if isinstance(source, str | PathLike):
        yield from stream_conllu(Path(source), compact=False)
        return
    for item in source:
        if isinstance(item, Sentence):
            yield item
        else:
            yield from parse_conllu(item.serialize().split("\n"))


def to_token_lists(sentences: Iterable[Sentence]) -> "list[TokenList]":
    from conllu import parse

    # The library splits columns at two spaces as well as at tabs, so spaces pass through it masked.
    def unmask(value: Any) -> Any:
        if isinstance(value, dict):
            return {unmask(key): unmask(item) for key, item in value.items()}
        return value.replace("\0", " ") if isinstance(value, str) else value

    lines = format_conllu(sentences).split("\n")
    token_lists = parse("\n".join(line if line[:1] == "#" else line.replace(" ", "\0") for line in lines))
    for tokens in token_lists:
        for token in tokens:
            token.update(unmask(token))
    return list(token_lists)
