"""What is particular to each treebank. Clause labels are those of Alzetta et al. (2025), footnote 6."""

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
"""The underscore between the words of a multiword."""


def _penn_leaf(tag: str, text: str) -> list[str]:
    if tag == "-NONE-":
        return []
    return [PLAIN_NAMES[text] if text in PLAIN_NAMES and text in tag else unescape(text)]


def _starred_leaf(tag: str, text: str) -> list[str]:
    """For treebanks that show an empty element by its stars alone."""
    return [] if _STARRED_TRACE.fullmatch(text) and len(unescape(text)) > 1 else _penn_leaf(tag, text)


def _french_leaf(tag: str, text: str) -> list[str]:
    """Sequoia writes `aujourd'_hui` and `vice-_roi`."""
    return _penn_leaf(tag, re.sub(r"(?<=\w['’-])_(?=\w)", "", text))


def _french_spelling(text: str) -> str:
    """The treebanks disagree on whether an apostrophe, a hyphen or a decimal comma ends a word."""
    return re.sub("[-',]", r" \g<0> ", text.replace("’", "'"))


def _indonesian_line(line: str) -> str:
    """The original treebank gives each word and empty element brackets of its own: `(NN (kaca mata))`."""

    def leaf(match: re.Match[str]) -> str:
        tag, (first, *rest) = match[1], match[2].split()
        is_trace = not rest and (first[0] == "*" or first == "0")
        is_word = (
            not (rest and first in _INDONESIAN_TAGS) if tag in _INDONESIAN_TAGS else not (rest or is_trace)
        )
        return f"({tag} {match[2]})" if is_word and first != "-NONE-" else match[0]

    line = re.sub(r"\(([^\s()]+)\s*\(\s*([^\s()][^()]*)\)\s*\)", leaf, line)
    return re.sub(r"\((\*[^\s()]*|0)\)", r"(-NONE- \1)", line)


def _indonesian_leaf(tag: str, text: str) -> list[str]:
    return [word for form in _starred_leaf(tag, text) for word in form.split()]


def _multiword_leaf(tag: str, text: str) -> list[str]:
    return [word for form in _penn_leaf(tag, text) for word in JOINER.split(form)]


def _icepahc_leaf(tag: str, text: str) -> list[str]:
    if text[0] == "*" or (text == "0" and not tag.startswith("NUM")):
        return []
    # A hyphen inside a word is escaped, so the first one past the start begins the lemma.
    word = text[0] + text[1:].partition("-")[0]
    return [_ICEPAHC_ESCAPE.sub(lambda match: _ICEPAHC_ESCAPES[match[1]], word)]


def _icepahc_tokens(tree: PhraseTree) -> Sequence[str]:
    """`hest$` and `$inn` are the token `hestinn`."""
    return " ".join(tree.words).replace("$ $", "").split()


def _floresta_line(line: str) -> str:
    """Punctuation is a bare `(.)`, and round brackets are written as curly ones."""
    return line if line.startswith("#") else re.sub(r"\(([^\s()\w]+)\)", r"(PUNCT \1)", line)


def _floresta_leaf(tag: str, text: str) -> list[str]:
    return _multiword_leaf(tag, text.replace("{", "(").replace("}", ")").replace("$%", "%"))


def _floresta_tokens(tree: PhraseTree) -> Sequence[str]:
    """A verb keeps the hyphen before its clitic, as in `vende-` `se`."""
    return [re.sub(r"(?<=\w)-$", "", word) for word in tree.words]


def _floresta_spelling(text: str) -> str:
    """The bracketed files have a semicolon for each colon."""
    return text.replace(":", ";")


def _tut_leaf(tag: str, text: str) -> list[str]:
    return _multiword_leaf(tag, text.strip("|") or text)


def _tut_tokens(tree: PhraseTree) -> Sequence[str]:
    """A contraction is written once for each of its words: `del del` for `di il`."""
    traces = set(tree.traces)
    tokens: list[str] = []
    for leaf, (form, host) in enumerate(zip(tree.forms, tree.hosts, strict=True)):
        repeated = tokens[-1:] == [form] and tree.labels[host].startswith(("ART", "PRO"))
        if leaf not in traces and not repeated:
            tokens.append(form)
    return tokens


def _tut_spelling(text: str) -> str:
    """Accents are often apostrophes, and multiwords are in capitals."""
    return re.sub("[\u0300\u0301]", "'", unicodedata.normalize("NFD", text.casefold()))


def _layers_line(line: str) -> str:
    """Take the word from its layer. It hangs straight from a phrase, so it gets a part-of-speech node."""

    def leaf(match: re.Match[str]) -> str:
        layer = re.search(r"\{turkish=([^{}]+)\}", match[2])
        word = layer[1].translate(PENN_ESCAPES) if layer else "*NONE*"
        return f"{match[1]} (X {word})" if match[1].isalpha() else f"{match[1]} {word}"

    return re.sub(r"(?<=\()([^\s(){}]+)\s*((?:\{[^{}=]*=[^{}]*\})+)", leaf, line)


def _unchanged(text: str) -> str:
    return text


@dataclass(frozen=True)
class Preset:
    clauses: tuple[str, ...] = ("S",)
    xml: Dialect | None = None
    """None for brackets."""
    header: re.Pattern[str] | None = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")
    """A comment line that gives the next tree's id."""
    file_id: str | None = None
    """The id of a file's only tree, with `{}` for the file's name."""
    line: Callable[[str], str] = _unchanged
    """Rewrites a line as plain brackets."""
    leaf: Callable[[str, str], list[str]] = _penn_leaf
    """The words of a leaf, from its tag and text; none for an empty element."""
    tokens: Callable[[PhraseTree], Sequence[str]] = lambda tree: tree.words
    """The words as a dependency treebank would have them."""
    spelling: Callable[[str], str] = _unchanged
    """Applied to the words of both sides before they are compared."""
    treebank: str | None = None
    """The one whose format this is, for reports."""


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
    """By the name of its language or its treebank, in any letter case."""
    key = str(name).casefold()
    if preset := PRESETS.get(ALIASES.get(key, key)):
        return preset
    raise unknown("preset", str(name), [*PRESETS, *ALIASES])
