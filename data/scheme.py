"""Annotation schemes, and how their names, such as `ud+case+aux`, are parsed.

A name is a base, which is read from files (`ud`), then any steps (`+case`), then at most one control
(`-merged`). A step is a tree transformation. A control takes away differences between label sets:
`unlabelled` makes every label `dep`, and `merged` merges the rarest labels until the label entropy is near
the lowest among the schemes being compared.
"""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Literal, Self, get_args

from .steps import HEADS, STEPS, SUD_HEAD_STEPS

Control = Literal["unlabelled", "merged"]
"""A control condition: `unlabelled` makes every label `dep`, and `merged` merges the rarest labels."""
CONTROLS = get_args(Control)


@dataclass(frozen=True)
class Scheme:
    """An annotation scheme: a base that is read from files, such as `ud`, and the transformations of it."""

    base: str
    steps: tuple[str, ...] = ()
    """The names of the transformations, in the order in which they apply. A control comes last."""
    name: str = field(default="", compare=False)
    """The scheme's name as the user wrote it, or else built from `base` and `steps`."""

    def __post_init__(self) -> None:
        joined = "".join(f"-{step}" if step in CONTROLS else f"+{step}" for step in self.steps)
        object.__setattr__(self, "name", self.name or self.base + joined)

    @classmethod
    def parse(cls, name: str, user_steps: Container[str] = ()) -> Self:
        """Parse a name such as `ud+aux+case-merged`: the base `ud`, two steps, and the control `merged`.

        `user_steps` names the user-defined transformations. If any part after a `+` is not a known step,
        everything before the control is taken as the base.

        `+heads` is shorthand for the steps that give UD trees SUD's heads.
        """
        stem, _, control = name.rpartition("-")
        controls = [control] if stem and control in CONTROLS else []
        if not controls:
            stem = name
        base, *written_steps = stem.split("+")
        steps: list[str] = []
        for step in written_steps:
            steps += SUD_HEAD_STEPS if step == HEADS and step not in user_steps else [step]
        if not base or not all(step in STEPS or step in user_steps for step in steps):
            base, steps = stem, []
        return cls(base, (*chain.from_iterable(stages(steps, user_steps)), *controls), name)

    def then(self, step: str) -> Self:
        """Return this scheme with one more step applied at the end."""
        return type(self)(self.base, (*self.steps, step))

    @property
    def control(self) -> str | None:
        """The name of the scheme's control condition, `unlabelled` or `merged`, or None."""
        return next((step for step in self.steps if step in CONTROLS), None)

    @property
    def uncontrolled(self) -> Self:
        """The same scheme without its control condition."""
        return type(self)(self.base, tuple(step for step in self.steps if step not in CONTROLS))

    @property
    def title(self) -> str:
        """The name for display, with UD or SUD in capitals: `UD+case` for `ud+case`."""
        return re.sub(r"^s?ud(?=$|[+-])", lambda acronym: acronym[0].upper(), self.name)


def stages(steps: Iterable[str], user_steps: Container[str] = ()) -> Iterator[tuple[str, ...]]:
    """Group step names into stages, each of which is applied in one pass.

    Consecutive built-in steps form one stage, sorted into their fixed order. Any other step is a stage by
    itself. A name in `user_steps` overrides the built-in step of that name.
    """
    for built_in, run in groupby(steps, lambda step: step in STEPS and step not in user_steps):
        names = list(run)
        if built_in:
            yield tuple(name for name in STEPS if name in names)
        else:
            yield from ((name,) for name in names)
