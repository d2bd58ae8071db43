"""Label policies: which subtypes of a dependency label count in scores, model selection and entropies."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, cast, get_args
from unicodedata import normalize

from ..data.caveats import UD_RELATIONS
from ..data.errors import BadType, unknown
from ..data.version import VERSION

PolicyName = Literal["sud", "conll18", "full"]

# In SUD these are relations of their own, not subtypes. The last two are UD's appos and reparandum.
SUD_RELATIONS = ("comp:aux", "comp:pred", "comp:obj", "comp:obl", "conj:appos", "conj:dicto")
_SUD_RELATION = re.compile(r"(comp:[^:@$/]+|conj:appos|conj:dicto)(?![^:@$/])")
"""Matches the two-part SUD relation that opens a label: any `comp:…`, `conj:appos` or `conj:dicto`.

That includes relations such as comp:cleft, which Tuora et al. (2021) and the `sud` policy cut to `comp`.
"""
MAIN_RELATIONS = UD_RELATIONS | {"comp", "mod", "subj", "udep", "unk"}
"""The main relations of UD and SUD. Whatever follows one of them in a label is a subtype."""
# A sign that opens a label, as in Constraint Grammar's @SUBJ, is part of its name. mSUD adds /m within words.
_STEM = {"sud": re.compile(r"[:@$]*.*?(?=(/m)?([:@$]|$))"), "conll18": re.compile(":*[^:]*")}


@dataclass(frozen=True)
class LabelPolicy:
    """A rule for truncating dependency labels. Call it on a label to get the part that is scored.

    `conll18` drops everything from the first colon, and `full` drops nothing. `sud` drops subtypes and deep
    features, but keeps the two-part relations in `SUD_RELATIONS`, such as `comp:obj`.

    >>> LabelPolicy("sud")("comp:obj@x"), LabelPolicy("conll18")("comp:obj@x")
    ('comp:obj', 'comp')
    >>> LabelPolicy("conll18", keep=("nsubj:pass",))("nsubj:pass")
    'nsubj:pass'
    """

    name: PolicyName = "sud"
    keep: tuple[str, ...] = ()
    """Labels whose subtype is kept although the policy would drop it."""

    def __post_init__(self) -> None:
        if self.name not in get_args(PolicyName):
            raise unknown("label policy", str(self.name), get_args(PolicyName))
        is_single = isinstance(self.keep, str) or not isinstance(self.keep, Iterable)
        keep: list[Any] = [self.keep] if is_single else list(self.keep)
        if not all(isinstance(label, str) for label in keep):
            raise BadType(f"keep is {self.keep!r}", 'Give labels, such as ("comp:cleft",).')
        object.__setattr__(self, "keep", tuple(sorted({normalize("NFC", label) for label in keep})))

    def __call__(self, label: str) -> str:
        return _cut(label, self.name, self.keep)

    def check_kept(self, labels: Iterable[str]) -> None:
        """Raise an error if a label in `keep` is not among `labels`, since a typo would go unnoticed."""
        labels = {normalize("NFC", label) for label in set(labels)}
        for kept in self.keep:
            if not any(extends(label, kept) for label in labels):
                raise unknown("label", kept, labels)

    def review(self, labels: Iterable[str]) -> list[str]:
        """Return warnings about gold `labels` that this policy merges though they seem distinct relations."""
        labels = {normalize("NFC", label) for label in set(labels)}
        merged: dict[str, set[str]] = defaultdict(set)
        for label in labels:
            stem = self(label)
            relation = _SUD_RELATION.match(label)
            if relation and not extends(stem, relation[1]):
                merged[stem].add(relation[1])
            elif stem not in labels and not relation and stem not in MAIN_RELATIONS:
                merged[stem].add(label)
        return [
            f"the label policy {self.name} counts {', '.join(sorted(cut))} as {stem}; "
            f"to score {'them' if len(cut) > 1 else 'it'} apart, give --keep {' --keep '.join(sorted(cut))}"
            for stem, cut in sorted(merged.items())
            if len(cut) > 1 or stem in MAIN_RELATIONS
        ]

    def signature(self, punct: str) -> str:
        """Return a string that names the label policy, the punctuation rule and the package's version.

        A reader needs these settings to tell whether two scores are comparable.
        """
        return f"labels:{'+'.join((self.name, *self.keep))}|punct:{punct}|version:{VERSION}"


DEFAULT_POLICY = LabelPolicy()


def as_policy(policy: LabelPolicy | str) -> LabelPolicy:
    """Return `policy` itself, or the policy of that name."""
    return policy if isinstance(policy, LabelPolicy) else LabelPolicy(cast(PolicyName, policy))


def extends(label: str, stem: str) -> bool:
    """Return whether `label` is `stem`, or `stem` followed by a subtype or another suffix."""
    return label == stem or (label.startswith(stem) and label[len(stem)] in ":@$/")


@cache
def _cut(label: str, name: PolicyName, keep: tuple[str, ...]) -> str:
    """Return the part of `label` that counts under the policy `name`, preserving the labels in `keep`."""
    label = normalize("NFC", label)
    if name == "full":
        return label
    stems = keep + SUD_RELATIONS if name == "sud" else keep
    match = _STEM[name].match(label)
    cut = match[0] if match and match[0] else label
    return max([cut, *(stem for stem in stems if extends(label, stem))], key=len)
