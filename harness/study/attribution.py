"""The schemes for an ablation of SUD's steps (tree transformations), which `--attribute` asks for.

Each step is tested in two ways: added to plain UD (add-one, here `alone`), and removed from full SUD
(leave-one-out, here `last`).
"""

from collections.abc import Sequence

from ...data.scheme import Scheme
from ...data.steps import HEADS, SUD_HEAD_STEPS, SUD_STEPS

PARTS = {step: (step,) for step in SUD_STEPS} | {HEADS: SUD_HEAD_STEPS}
"""The parts of SUD that `attribute = true` ablates, each with its steps.

Every step of SUD is a part, and so is the group of all the steps that move heads.
"""


def steps_of(part: str) -> tuple[str, ...]:
    """Return the steps of an ablated part. A name that is not in `PARTS` stands for that one step."""
    return PARTS.get(part, (part,))


def alone(part: str) -> tuple[str, str]:
    """Return the names of the two schemes of the add-one test: plain UD, and UD with this part."""
    return "ud", Scheme("ud", steps_of(part)).name


def last(part: str) -> tuple[str, str]:
    """Return the names of the two schemes of the leave-one-out test: without this part, and with it.

    Both schemes have all the other steps of SUD. A user-defined step is written for UD trees, so it is
    applied before SUD's steps.
    """
    others = tuple(step for step in SUD_STEPS if step not in steps_of(part))
    return Scheme("ud", others).name, Scheme("ud", SUD_STEPS if part in PARTS else (part, *SUD_STEPS)).name


def attribution_schemes(parts: Sequence[str]) -> list[str]:
    """Return the name of every scheme that the ablation of these parts trains, with repeats."""
    pairs = [*map(alone, parts), *map(last, parts)]
    return [name for pair in pairs for name in pair]
