"""How much of a dependency label counts, in scoring, selection and the entropies alike."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args
from unicodedata import normalize

from ..data.errors import unknown
from ..data.version import VERSION

PolicyName = Literal["sud", "conll18", "full"]

# In SUD these are relations of their own, not subtypes. The last two are UD's appos and reparandum.
SUD_RELATIONS = ("comp:aux", "comp:pred", "comp:obj", "comp:obl", "conj:appos", "conj:dicto")


@dataclass(frozen=True)
class LabelPolicy:
    """Call it on a label to get the part that counts."""

    name: PolicyName = "sud"
    keep: tuple[str, ...] = ()
    """Further labels to leave uncut."""

    def __post_init__(self) -> None:
        if self.name not in get_args(PolicyName):
            raise unknown("label policy", self.name, get_args(PolicyName))
        object.__setattr__(self, "keep", tuple(sorted({normalize("NFC", label) for label in self.keep})))

    def __call__(self, label: str) -> str:
        return _cut(label, self.name, self.keep)

    def check_kept(self, labels: Iterable[str]) -> None:
        """Refuse a kept label that the data never uses, since a typo would silently change nothing."""
        labels = {normalize("NFC", label) for label in set(labels)}
        for kept in self.keep:
            if not any(_extends(label, kept) for label in labels):
                raise unknown("label", kept, labels)

    def signature(self, punct: str) -> str:
        """What a reader needs to know to compare a score with another."""
        return f"labels:{'+'.join((self.name, *self.keep))}|punct:{punct}|version:{VERSION}"


DEFAULT_POLICY = LabelPolicy()


def _extends(label: str, stem: str) -> bool:
    return label == stem or (label.startswith(stem) and label[len(stem)] in ":@$")


@cache
def _cut(label: str, name: PolicyName, keep: tuple[str, ...]) -> str:
    label = normalize("NFC", label)
    if name == "full":
        return label
    stems = keep + SUD_RELATIONS if name == "sud" else keep
    cut = re.split("[:@$]" if name == "sud" else ":", label)[0]
    return max([cut, *(stem for stem in stems if _extends(label, stem))], key=len)
