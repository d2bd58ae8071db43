"""A user's step that renames or merges labels."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from .cautions import UD_RELATIONS
from .sentence import Sentence

_KNOWN = UD_RELATIONS | {"subj", "comp", "udep", "mod", "unk"}


@dataclass(frozen=True)
class Relabelling:
    """`obl` stands for `obl:tmod` too, which keeps its subtype, unless the table has that label itself."""

    names: Mapping[str, str]

    def __call__(self, sentence: Sentence) -> Sentence:
        labels = [self._start.sub(lambda old: self.names[old[0]], label) for label in sentence.deprels]
        return sentence.with_arcs(sentence.heads, labels)

    def version(self) -> str:
        return repr(sorted(self.names.items()))

    @cached_property
    def _start(self) -> re.Pattern[str]:
        return re.compile(
            f"^({'|'.join(map(re.escape, sorted(self.names, key=len, reverse=True)))})(?![^:@])"
        )

    @property
    def inverse(self) -> "Relabelling | None":
        """None if it merges: gives two labels one name, or one label the name of a relation that stays."""
        taken = any(re.split("[:@]", new)[0] in _KNOWN - {*self.names} for new in self.names.values())
        inverse = {new: old for old, new in self.names.items()}
        return None if taken or len(inverse) < len(self.names) else Relabelling(inverse)
