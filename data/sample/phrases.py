"""Phrases that carry a UD tree and a SUD tree at once.

A phrase has one head in each scheme. The two part ways only where a function word is added or phrases
are coordinated, so a grammar that builds from the inside out needs no conversion afterwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..sentence import BLANK, Sentence

SCHEMES = ("ud", "sud")

# Each UD label of a dependent, and the SUD label of the same phrase.
_DEPENDENTS = {
    "acl:relcl": "mod@relcl",
    "advcl": "mod",
    "advmod": "mod",
    "amod": "mod",
    "cc": "cc",
    "ccomp": "comp:obj",
    "compound": "compound",
    "det": "det",
    "iobj": "comp:obl",
    "nmod": "udep",
    "nmod:poss": "mod@poss",
    "nsubj": "subj",
    "nsubj:pass": "subj@pass",
    "nummod": "mod",
    "obj": "comp:obj",
    "obl": "udep",
    "obl:tmod": "udep@tmod",
    "punct": "punct",
    "xcomp": "comp:obj@x",
}
# Each UD label of a function word, and the SUD label of the phrase that it governs.
_FUNCTION_WORDS = {
    "aux": "comp:aux",
    "aux:pass": "comp:aux@pass",
    "case": "comp:obj",
    "cop": "comp:pred",
    "mark": "comp:obj",
}


@dataclass(eq=False)
class Word:
    form: str
    lemma: str
    upos: str
    feats: str
    arcs: dict[str, tuple["Word", str]] = field(default_factory=dict)
    """The word's head and label in each scheme. The root has no entry."""


@dataclass(frozen=True)
class Phrase:
    """A sequence of words, with its head word in UD (`ud`) and its head word in SUD (`sud`)."""

    words: tuple[Word, ...]
    ud: Word
    sud: Word

    def link(self, label: str, dependent: "Phrase") -> None:
        """Attach `dependent` in both schemes, but do not add its words, which may be placed elsewhere."""
        dependent.ud.arcs["ud"] = self.ud, label
        dependent.sud.arcs["sud"] = self.sud, _DEPENDENTS[label]

    def placing(self, *, before: Sequence[Word] = (), after: Sequence[Word] = ()) -> "Phrase":
        """Return the phrase with more words before or after it, adding no arcs."""
        return replace(self, words=(*before, *self.words, *after))

    def left(self, label: str, dependent: "Phrase") -> "Phrase":
        """Attach `dependent` with this UD label, and return this phrase preceded by the dependent's words."""
        self.link(label, dependent)
        return self.placing(before=dependent.words)

    def right(self, label: str, dependent: "Phrase") -> "Phrase":
        """Attach `dependent` with this UD label, and return this phrase followed by the dependent's words."""
        self.link(label, dependent)
        return self.placing(after=dependent.words)

    def under(self, label: str, function: "Phrase") -> "Phrase":
        """Return the phrase preceded by a function word, which is a dependent in UD and the head in SUD."""
        function.ud.arcs["ud"] = self.ud, label
        self.sud.arcs["sud"] = function.sud, _FUNCTION_WORDS[label]
        return Phrase(function.words + self.words, self.ud, function.sud)


def word(form: str, upos: str, lemma: str = "", feats: str = BLANK) -> Phrase:
    """Return a phrase of one word."""
    only = Word(form, lemma or form, upos, feats)
    return Phrase((only,), only, only)


def coordinate(conjuncts: Sequence[Phrase], conjunction: Phrase) -> Phrase:
    """Join phrases as "A, B and C". UD attaches each conjunct to the first, and SUD to the previous one."""
    whole = previous = conjuncts[0]
    for conjunct in conjuncts[1:]:
        joint = ("cc", conjunction) if conjunct is conjuncts[-1] else ("punct", word(",", "PUNCT"))
        conjunct.ud.arcs["ud"] = whole.ud, "conj"
        conjunct.sud.arcs["sud"] = previous.sud, "conj"
        whole = whole.placing(after=conjunct.left(*joint).words)
        previous = conjunct
    return whole


def to_sentence(phrase: Phrase, scheme: str, comments: Sequence[str]) -> Sentence:
    """Convert a phrase to a `Sentence` with the tree of `scheme`, these comments and a `# text` comment."""
    words = phrase.words
    forms = [word.form for word in words]
    forms[0] = forms[0].capitalize()
    arcs = [word.arcs.get(scheme) for word in words]
    spaced = [following.upos != "PUNCT" for following in words[1:]] + [True]
    text = "".join(form + (" " if space else "") for form, space in zip(forms, spaced, strict=True)).rstrip()
    sentence = Sentence.of(
        forms,
        [words.index(arc[0]) + 1 if arc else 0 for arc in arcs],
        [arc[1] if arc else "root" for arc in arcs],
        lemmas=[word.lemma for word in words],
        upos=[word.upos for word in words],
        feats=[word.feats for word in words],
        misc=[BLANK if space else "SpaceAfter=No" for space in spaced],
    )
    return replace(sentence, extras=tuple((0, f"# {line}") for line in (*comments, f"text = {text}")))
