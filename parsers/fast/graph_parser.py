"""`fast-graph`: the best spanning tree, improved under second-order features."""

from random import Random
from typing import ClassVar

from ..base import Family
from . import revision_1
from .adapter import BuiltInParser
from .designs import Design, GraphDesign, GraphOptions
from .graph_features import LABEL_TEMPLATES, PART_TEMPLATES


def _draw(rng: Random) -> dict[str, float]:
    return {
        "epochs": rng.randint(4, 8),
        "margin": rng.randint(32, 72),
        "slack": rng.randint(48, 96),
        "label_margin": rng.randint(8, 18),
        "dropout": round(rng.uniform(0.1, 0.3), 2),
    }


DESIGN = GraphDesign(
    schema=GraphOptions,
    draw=_draw,
    seconds_a_word=lambda _: 1.8e-5,
    labels=LABEL_TEMPLATES,
    places_a_word=192,
    first_dev_epoch=4,
    parts=PART_TEMPLATES,
    shortlist=6,
)


class FastGraph(BuiltInParser):
    name = "fast-graph"
    family: Family = "graph"
    search = ".graph_search"
    designs: ClassVar[dict[int, Design]] = {1: revision_1.GRAPH, 2: DESIGN}
