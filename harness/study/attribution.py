"""The schemes that tell what each of SUD's steps does: taken alone, and taken last."""

from collections.abc import Sequence

from ...data.scheme import Scheme
from ...data.steps import SUD_HEAD_STEPS, SUD_STEPS

HEADS = "heads"
"""Stands for the six steps that move heads, taken together."""
PARTS = {step: (step,) for step in SUD_STEPS} | {HEADS: SUD_HEAD_STEPS}


def alone(part: str) -> tuple[str, str]:
    """The names of UD, and of UD with this part of SUD."""
    return "ud", Scheme("ud", PARTS[part]).name


def last(part: str) -> tuple[str, str]:
    """The names of UD with all of SUD's steps but this part, and with all of them."""
    others = tuple(step for step in SUD_STEPS if step not in PARTS[part])
    return Scheme("ud", others).name, Scheme("ud", SUD_STEPS).name


def attribution_schemes(parts: Sequence[str]) -> list[str]:
    return [name for way in (alone, last) for part in parts for name in way(part)]
