"""`PhraseTree`, the type that every constituency format is read into.

No function here is recursive, so deep trees cannot reach Python's recursion limit.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError

MAX_DEPTH = 5000
"""The deepest nesting accepted: enough for the longest sentence allowed, at two levels per word."""
TOO_DEEP = (f"the tree is nested past the limit of {MAX_DEPTH:,} levels", "Split it or remove it.")
NO_PARENT = -1

PENN_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-"})
_SPACE = re.compile(r"\s")


@dataclass(frozen=True, slots=True)
class PhraseTree:
    """A constituency tree, stored as flat tuples over its nodes and its leaves.

    Nodes are numbered in preorder, so the root is 0. Leaves are in sentence order.

    >>> PhraseTree(("S", "NNS", "VBP"), (-1, 0, 0), ("Dogs", "bark"), (1, 2)).bracketed()
    '(S (NNS Dogs) (VBP bark))'
    """

    labels: tuple[str, ...]
    """The label of each node."""
    parents: tuple[int, ...]
    """The parent of each node, with -1 for the root."""
    forms: tuple[str, ...]
    """The text of each leaf."""
    hosts: tuple[int, ...]
    """The part-of-speech node above each leaf. The words of a multiword expression share a node."""
    traces: tuple[int, ...] = ()
    """The indices of the leaves that are empty elements."""
    sent_id: str | None = None
    path: Path | None = field(default=None, compare=False)
    line: int = field(default=1, compare=False)

    @property
    def words(self) -> tuple[str, ...]:
        """The forms of the leaves, without empty elements."""
        if not self.traces:
            return self.forms
        traces = set(self.traces)
        return tuple(form for leaf, form in enumerate(self.forms) if leaf not in traces)

    def error(self, cause: str, remedy: str) -> InputError:
        return InputError(cause, remedy, path=self.path, line=self.line, sentence=self.sent_id)

    def bracketed(self) -> str:
        """Format the tree as one line of Penn brackets. A discontinuous tree has `position=form` leaves."""
        continuous = list(self.hosts) == sorted(self.hosts)
        leaves = [""] * len(self.labels)
        for position, (form, host) in enumerate(zip(self.forms, self.hosts, strict=True)):
            leaf = _escape(form) if continuous else f"{position}={_escape(form)}"
            leaves[host] += f"_{leaf}" if leaves[host] else f" {leaf}"
        parts: list[str] = []
        unclosed = [NO_PARENT]
        for node, (label, parent) in enumerate(zip(self.labels, self.parents, strict=True)):
            while unclosed[-1] != parent:
                unclosed.pop()
                parts.append(")")
            parts.append(f" ({_escape(label)}{leaves[node]}")
            unclosed.append(node)
        return "".join(parts).lstrip() + ")" * (len(unclosed) - 1)


def _escape(text: str) -> str:
    return text if text.isalnum() else _SPACE.sub("_", text).translate(PENN_ESCAPES)
