"""A scheme: an annotation that has files, and the steps that are taken from it."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Literal, Self, get_args

from .steps import HEADS, STEPS, SUD_HEAD_STEPS

Control = Literal["unlabelled", "merged"]
CONTROLS = get_args(Control)


@dataclass(frozen=True)
class Scheme:
    base: str
    steps: tuple[str, ...] = ()
    """In the order in which they are taken. A control comes last."""
    name: str = field(default="", compare=False)
    """As the user wrote it."""

    def __post_init__(self) -> None:
        joined = "".join(f"-{step}" if step in CONTROLS else f"+{step}" for step in self.steps)
        object.__setattr__(self, "name", self.name or self.base + joined)

    @classmethod
    def parse(cls, name: str, own_steps: Container[str] = ()) -> Self:
        """`ud+aux+case-merged` is UD after two steps and a control. Whatever is no known step is the base."""
        stem, _, control = name.rpartition("-")
        stem, last = (stem, [control]) if stem and control in CONTROLS else (name, [])
        base, *added = stem.split("+")
        added = [
            s
            for step in added
            for s in (SUD_HEAD_STEPS if step == HEADS and step not in own_steps else [step])
        ]
        if not base or not all(step in STEPS or step in own_steps for step in added):
            base, added = stem, []
        return cls(base, (*chain.from_iterable(stages(added, own_steps)), *last), name)

    def then(self, step: str) -> Self:
        return type(self)(self.base, (*self.steps, step))

    @property
    def control(self) -> str | None:
        return next((step for step in self.steps if step in CONTROLS), None)

    @property
    def uncontrolled(self) -> Self:
        return type(self)(self.base, tuple(step for step in self.steps if step not in CONTROLS))

    @property
    def title(self) -> str:
        """As people write it."""
        return re.sub(r"^s?ud(?=$|[+-])", lambda acronym: acronym[0].upper(), self.name)


def stages(steps: Iterable[str], own_steps: Container[str] = ()) -> Iterator[tuple[str, ...]]:
    """Built-in steps that follow each other are taken together, in their own order. Any other is alone.

    A user's own step wins over a built-in one of its name.
    """
    for built_in, run in groupby(steps, lambda step: step in STEPS and step not in own_steps):
        names = list(run)
        if built_in:
            yield tuple(name for name in STEPS if name in names)
        else:
            yield from ((name,) for name in names)
