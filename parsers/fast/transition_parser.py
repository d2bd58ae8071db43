"""`fast-transition`: arc-standard with swap, searched with a beam."""

from random import Random
from typing import ClassVar

from ..base import Family
from . import revision_1
from .adapter import BuiltInParser
from .designs import Design, TransitionDesign, TransitionOptions

# `transition_features` says what the slots are.
_ACTIONS = """
    s0.kind s1.kind, s0.kind b0.kind, s0.kind s1.kind b0.upos, s0.kind s1.upos b0.kind,
    s0.kind s1.kind s2.upos, s0.upos b0.kind b1.kind, s0.kind s1.kind distance,
    s0.kind s1.upos s0l_labels, s0.upos s1.kind s1r_labels, s1.kind s0l.form s0.upos,
"""
_LABELS = "s0.kind s1.upos, s0.upos s1.kind, s0.kind s1.kind"


def _draw(rng: Random) -> dict[str, float]:
    return {
        "epochs": rng.randint(5, 10),
        "beam": rng.choice([6, 8, 12]),
        "margin": rng.randint(12, 24),
        "label_margin": rng.randint(5, 15),
        "dropout": round(rng.uniform(0.1, 0.35), 2),
    }


DESIGN = TransitionDesign(
    schema=TransitionOptions,
    draw=_draw,
    seconds_a_word=lambda options: 1.6e-6 * (options.beam + 1),
    labels=revision_1.TRANSITION.labels + _LABELS,
    places_a_word=96,
    first_dev_epoch=5,
    actions=revision_1.TRANSITION.actions + _ACTIONS,
    joint=True,
    gap=3,
    widening=3,
)


class FastTransition(BuiltInParser):
    name = "fast-transition"
    family: Family = "transition"
    search = ".beam"
    designs: ClassVar[dict[int, Design]] = {1: revision_1.TRANSITION, 2: DESIGN}
