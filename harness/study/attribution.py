"""The schemes that tell what each of SUD's steps does: taken alone, and taken last."""

from collections.abc import Sequence

from ...data.scheme import Scheme
from ...data.steps import HEADS, SUD_HEAD_STEPS, SUD_STEPS

PARTS = {step: (step,) for step in SUD_STEPS} | {HEADS: SUD_HEAD_STEPS}
"""What `attribute = true` takes. Any other step is a part of its own."""


def steps_of(part: str) -> tuple[str, ...]:
    return PARTS.get(part, (part,))


def alone(part: str) -> tuple[str, str]:
    """The names of UD, and of UD with this part of SUD."""
    return "ud", Scheme("ud", steps_of(part)).name


def last(part: str) -> tuple[str, str]:
    """The names of UD with all of SUD's steps but this part, and with it too.

    A user's step is written for UD's trees, and so comes before SUD's.
    """
    others = tuple(step for step in SUD_STEPS if step not in steps_of(part))
    return Scheme("ud", others).name, Scheme("ud", SUD_STEPS if part in PARTS else (part, *SUD_STEPS)).name


def attribution_schemes(parts: Sequence[str]) -> list[str]:
    return [name for way in (alone, last) for part in parts for name in way(part)]
