"""A user-defined transformation that renames or merges dependency labels."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from .caveats import UD_RELATIONS
from .sentence import Sentence

_KNOWN = UD_RELATIONS | {"subj", "comp", "udep", "mod", "unk"}


@dataclass(frozen=True)
class Relabelling:
    """A transformation that renames labels by the table `names`, which maps old labels to new labels.

    Subtypes are kept: `{"obl": "mod"}` turns `obl:tmod` into `mod:tmod`, unless `obl:tmod` has its own entry.
    """

    names: Mapping[str, str]

    def __call__(self, sentence: Sentence) -> Sentence:
        labels = [self._old_name.sub(lambda old: self.names[old[0]], label) for label in sentence.deprels]
        return sentence.with_arcs(sentence.heads, labels)

    def version(self) -> str:
        """Return a string that identifies the table, for use in cache keys."""
        return repr(sorted(self.names.items()))

    @cached_property
    def _old_name(self) -> re.Pattern[str]:
        """A pattern for the longest old name that starts a label, ending at `:`, `@` or the end."""
        return re.compile(
            f"^({'|'.join(map(re.escape, sorted(self.names, key=len, reverse=True)))})(?![^:@])"
        )

    @property
    def inverse(self) -> "Relabelling | None":
        """The relabelling that inverts this one, or None if this one merges labels.

        Labels merge if two get the same new name, or if a new name is a UD or SUD relation that is not itself
        renamed.
        """
        taken = any(re.split("[:@]", new)[0] in _KNOWN - {*self.names} for new in self.names.values())
        inverse = {new: old for old, new in self.names.items()}
        return None if taken or len(inverse) < len(self.names) else Relabelling(inverse)
