"""The conventions of each supported constituency treebank: its format, escapes and empty elements.

Clause labels are those of Alzetta et al. (2025), footnote 6.

A preset is one treebank's set of conventions. Sequoia (French), IcePaHC (Icelandic), Floresta (Portuguese)
and TUT (Italian) are such treebanks. A leaf is decoded into a list of words, which is empty for an empty
element such as a trace.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..errors import unknown
from .parentheses import PLAIN_NAMES, unescape
from .tree import PENN_ESCAPES, PhraseTree
from .xml import ALPINO, ANCORA, Dialect

_ICEPAHC_ESCAPES = {
    "dash": "-", "percent": "%", "threedots": "...", "ellipsis": "…", "openparen": "(", "closeparen": ")",
    "hash": "#", "numbersign": "#", "at": "@",
}  # fmt: skip
_ICEPAHC_ESCAPE = re.compile(rf"<({'|'.join(_ICEPAHC_ESCAPES)})/?>")
_STARRED_TRACE = re.compile(r"\*(?:[A-Za-z?]+\*\S*|-\d+)")
_INDONESIAN_TAGS = {
    "CC", "CD", "DT", "FW", "IN", "JJ", "MD", "NEG", "NN", "NND", "NNP", "OD", "PR", "PRP", "RB", "RP", "SC",
    "SYM", "UH", "VB", "WH", "X", "Z",
}  # fmt: skip
JOINER = re.compile(r"(?<=[^\s_])_(?=[^\s_])")
"""Matches the underscore between the words of a multiword expression, as in `in_front_of`."""


def _penn_leaf(tag: str, text: str) -> list[str]:
    """Return a leaf's word, unescaped, or no word for an empty element (tagged `-NONE-`)."""
    if tag == "-NONE-":
        return []
    return [PLAIN_NAMES[text] if text in PLAIN_NAMES and text in tag else unescape(text)]


def _starred_leaf(tag: str, text: str) -> list[str]:
    """Decode a leaf of a treebank that marks empty elements only by asterisks, as in `*T*-1`."""
    return [] if _STARRED_TRACE.fullmatch(text) and len(unescape(text)) > 1 else _penn_leaf(tag, text)


def _french_leaf(tag: str, text: str) -> list[str]:
    """Decode a leaf, removing the underscore that Sequoia writes in `aujourd'_hui` and `vice-_roi`."""
    return _penn_leaf(tag, re.sub(r"(?<=\w['’-])_(?=\w)", "", text))


def _french_spelling(text: str) -> str:
    """Split off apostrophes, hyphens and commas, since the treebanks disagree on whether they end a word."""
    return re.sub("[-',]", r" \g<0> ", text.replace("’", "'"))


def _indonesian_line(line: str) -> str:
    """Remove the extra brackets around words, as in `(NN (kaca mata))`, and tag empty elements `-NONE-`."""

    def leaf(match: re.Match[str]) -> str:
        tag, (first, *rest) = match[1], match[2].split()
        is_trace = not rest and (first[0] == "*" or first == "0")
        if tag in _INDONESIAN_TAGS:
            is_word = not (rest and first in _INDONESIAN_TAGS)
        else:
            is_word = not (rest or is_trace)
        return f"({tag} {match[2]})" if is_word and first != "-NONE-" else match[0]

    line = re.sub(r"\(([^\s()]+)\s*\(\s*([^\s()][^()]*)\)\s*\)", leaf, line)
    return re.sub(r"\((\*[^\s()]*|0)\)", r"(-NONE- \1)", line)


def _indonesian_leaf(tag: str, text: str) -> list[str]:
    return [word for form in _starred_leaf(tag, text) for word in form.split()]


def _multiword_leaf(tag: str, text: str) -> list[str]:
    return [word for form in _penn_leaf(tag, text) for word in JOINER.split(form)]


def _icepahc_leaf(tag: str, text: str) -> list[str]:
    """Return the word of an IcePaHC leaf, which is written `word-lemma`, or no word for an empty element."""
    if text[0] == "*" or (text == "0" and not tag.startswith("NUM")):
        return []
    # A hyphen inside a word is escaped, so the first one past the start begins the lemma.
    word = text[0] + text[1:].partition("-")[0]
    return [_ICEPAHC_ESCAPE.sub(lambda match: _ICEPAHC_ESCAPES[match[1]], word)]


def _icepahc_tokens(tree: PhraseTree) -> Sequence[str]:
    """Return the tree's words, joining those that IcePaHC splits: `hest$` and `$inn` become `hestinn`."""
    return " ".join(tree.words).replace("$ $", "").split()


def _floresta_line(line: str) -> str:
    """Give a tag to Floresta's bare punctuation: `(.)` becomes `(PUNCT .)`."""
    return line if line.startswith("#") else re.sub(r"\(([^\s()\w]+)\)", r"(PUNCT \1)", line)


def _floresta_leaf(tag: str, text: str) -> list[str]:
    """Return the words of a Floresta leaf, in which round brackets are written as curly brackets."""
    return _multiword_leaf(tag, text.replace("{", "(").replace("}", ")").replace("$%", "%"))


def _floresta_tokens(tree: PhraseTree) -> Sequence[str]:
    """Return the tree's words without the hyphen that a verb keeps before its clitic, as in `vende-` `se`."""
    return [re.sub(r"(?<=\w)-$", "", word) for word in tree.words]


def _floresta_spelling(text: str) -> str:
    """Replace colons with semicolons, as Floresta's bracketed files do."""
    return text.replace(":", ";")


def _tut_leaf(tag: str, text: str) -> list[str]:
    return _multiword_leaf(tag, text.strip("|") or text)


def _tut_tokens(tree: PhraseTree) -> Sequence[str]:
    """Return the tree's words with each contraction once. TUT repeats it per word: `del del` for `di il`."""
    traces = set(tree.traces)
    tokens: list[str] = []
    for leaf, (form, host) in enumerate(zip(tree.forms, tree.hosts, strict=True)):
        repeated = tokens[-1:] == [form] and tree.labels[host].startswith(("ART", "PRO"))
        if leaf not in traces and not repeated:
            tokens.append(form)
    return tokens


def _tut_spelling(text: str) -> str:
    """Fold case, and turn grave and acute accents into apostrophes.

    TUT often writes `città` as `citta'`, and writes multiword expressions with capitals.
    """
    return re.sub("[\u0300\u0301]", "'", unicodedata.normalize("NFD", text.casefold()))


def _layers_line(line: str) -> str:
    """Rewrite the Turkish treebank's leaves, `{turkish=...}{english=...}`, as their Turkish words.

    These words attach directly to phrases, so each also gets a part-of-speech node `X`.
    """

    def leaf(match: re.Match[str]) -> str:
        layer = re.search(r"\{turkish=([^{}]+)\}", match[2])
        word = layer[1].translate(PENN_ESCAPES) if layer else "*NONE*"
        return f"{match[1]} (X {word})" if match[1].isalpha() else f"{match[1]} {word}"

    return re.sub(r"(?<=\()([^\s(){}]+)\s*((?:\{[^{}=]*=[^{}]*\})+)", leaf, line)


def _unchanged(text: str) -> str:
    return text


@dataclass(frozen=True)
class Preset:
    """How to read one constituency treebank, and how to compare its words with a dependency treebank's."""

    clauses: tuple[str, ...] = ("S",)
    """The node labels that count as clauses."""
    xml: Dialect | None = None
    """The treebank's XML dialect, or None if its trees are bracketed."""
    header: re.Pattern[str] | None = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")
    """A pattern for the comment line that gives the next tree's id, as its first group."""
    file_id: str | None = None
    """A template for the id of a file's first tree, with `{}` for the file's name, or None for no such id."""
    line: Callable[[str], str] = _unchanged
    """A function that rewrites one line of the file as standard Penn brackets."""
    leaf: Callable[[str, str], list[str]] = _penn_leaf
    """A function from a leaf's tag and text to its words. An empty element has no words."""
    tokens: Callable[[PhraseTree], Sequence[str]] = lambda tree: tree.words
    """A function that returns a tree's words, tokenised as in the dependency treebank."""
    spelling: Callable[[str], str] = _unchanged
    """A function that normalises the text of both treebanks before their words are compared."""
    treebank: str | None = None
    """The name of the treebank that uses this format, for reports."""


_ANCORA = Preset(("sentence", "S"), ANCORA, leaf=_multiword_leaf, treebank="AnCora")
_CP_TYPES = ("THT", "CAR", "CLF", "CMP", "DEG", "FRL", "REL", "QUE", "ADV", "EOP", "TMC")

PRESETS = {
    "penn": Preset(),
    "catalan": _ANCORA,
    "dutch": Preset(("top", "smain", "ssub"), ALPINO, treebank="Alpino"),
    "french": Preset(
        ("SENT", "VPinf", "Sint", "VPpart", "Ssub", "Srel", "COORD"),
        leaf=_french_leaf,
        spelling=_french_spelling,
    ),
    "icelandic": Preset(
        ("IP-MAT", *(f"CP-{kind}" for kind in _CP_TYPES)),
        leaf=_icepahc_leaf,
        tokens=_icepahc_tokens,
        treebank="IcePaHC",
    ),
    "indonesian": Preset(line=_indonesian_line, leaf=_indonesian_leaf),
    "italian": Preset(
        header=re.compile(r"\*+\s*FRASE\s+(\S+)"),
        leaf=_tut_leaf,
        tokens=_tut_tokens,
        spelling=_tut_spelling,
        treebank="TUT",
    ),
    "portuguese": Preset(
        ("+fcl", "+icl", "+acl", "+cu"),
        header=re.compile(r"#\d+\s+(\S+)"),
        line=_floresta_line,
        leaf=_floresta_leaf,
        tokens=_floresta_tokens,
        spelling=_floresta_spelling,
        treebank="Floresta",
    ),
    "spanish": _ANCORA,
    "turkish": Preset(file_id="15-{}", line=_layers_line, leaf=_starred_leaf),
    "vietnamese": Preset(leaf=_starred_leaf),
}
ALIASES = {
    "alpino": "dutch",
    "ancora": "spanish",
    "english": "penn",
    "floresta": "portuguese",
    "icepahc": "icelandic",
    "tut": "italian",
}


def find_preset(name: str) -> Preset:
    """Return the preset for a language or treebank name, such as `dutch` or `Alpino`, ignoring case.

    An unknown name raises an error.
    """
    key = str(name).casefold()
    if preset := PRESETS.get(ALIASES.get(key, key)):
        return preset
    raise unknown("preset", str(name), [*PRESETS, *ALIASES])
