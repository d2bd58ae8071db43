"""The ways in which bracketed treebanks write a parenthesis that is a word."""

import re
from collections.abc import Iterable, Iterator

from .tree import PENN_ESCAPES

_NAMED = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}", "LBR": "(", "RBR": ")"}
_ESCAPES = {
    f"{edge}{written}{edge}": sign
    for name, sign in _NAMED.items()
    for written in (name, name.lower())
    for edge in "-*#="
} | {
    "&brl;": "(",
    "&brr;": ")",
    "&lpar;": "(",
    "&rpar;": ")",
    "&#40;": "(",
    "&#41;": ")",
    "\\/": "/",
    "\\*": "*",
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
PLAIN_NAMES = {"LRB": "(", "RRB": ")", "LBKT": "(", "RBKT": ")"}
"""Names of parentheses that could also be ordinary words, and so are decoded only as whole leaves."""

_TAGGED_AS_ITSELF = re.compile(r"\((\$?[()])(?=\s+(?:\\?[()]|[^\s()]+)\))")
_BARE = re.compile(r"\(([^\s()]+)\s+(\\?)([()])\)")
_CLOSING_TAG = re.compile(r"(?i)\W*(?:RRB|RBR|RBKT|.*paren).*")
_PUNCTUATION_TAG = re.compile(r"(?i)pu|p[uo]nc\w*|let|z|fpt|\$.+|\W+")


def unescape(text: str) -> str:
    """Replace escapes such as `-LRB-` and `&lpar;` by the characters that they stand for."""
    return text if text.isalnum() else _ESCAPE.sub(lambda match: _ESCAPES[match[0]], text)


def escape_bare(lines: Iterable[str]) -> Iterator[str]:
    """Replace parentheses that are words or tags, as in `(PUNCT ()` or `$(`, by Penn's -LRB- and -RRB-.

    `(NP ))` could be an empty phrase and `(SYM \\))` a backslash. So `)` is a word only under a tag for
    punctuation or parentheses, or under a tag that has already held `(`.
    """
    opened: set[tuple[str, str]] = set()

    def leaf(match: re.Match[str]) -> str:
        tag, backslash, sign = match.groups()
        if sign == "(":
            opened.add((tag, backslash))
        is_word = (
            (tag, backslash) in opened
            or _CLOSING_TAG.match(tag)
            or (not backslash and _PUNCTUATION_TAG.fullmatch(tag))
        )
        return f"({tag} {sign.translate(PENN_ESCAPES)})" if is_word else match[0]

    for line in lines:
        tags_escaped = _TAGGED_AS_ITSELF.sub(lambda match: f"({match[1].translate(PENN_ESCAPES)}", line)
        yield _BARE.sub(leaf, tags_escaped)
