"""One pair of trees, drawn so that the depth of each can be counted."""

from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from rich.cells import cell_len

from ...data.constituency.tree import NO_PARENT, PhraseTree
from ...data.sentence import Sentence
from ...data.trees import depths
from ..render.figure import COLOURS, GREY
from ..render.grid import plain
from .corpus import Example

LEVEL, CHARACTER = 0.36, 0.075  # Inches.


class _Node(NamedTuple):
    text: str
    parent: int
    x: float
    depth: int


def draw_example(example: Example, titles: Sequence[str]) -> Figure:
    trees = [_phrases(tree) if isinstance(tree, PhraseTree) else _words(tree) for tree in example.trees]
    heights = [2 + max(node.depth for node in nodes) for nodes in trees]
    width = 0.4 + max(node.x for nodes in trees for node in nodes)
    figure = Figure(figsize=(width + 0.5, LEVEL * sum(heights) + 0.7), layout="constrained")
    for number, axes in enumerate(figure.subplots(2, height_ratios=heights)):
        _draw(axes, trees[number], COLOURS[number])
        axes.set(xlim=(0, width), ylim=(heights[number] - 1.1, -0.5), xticks=[], ylabel="Depth")
        axes.set_yticks(range(int(example.features[number].max_depth) + 1))
        axes.set_title(titles[number], loc="left", weight="bold")
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        axes.grid(axis="y")
    return figure


def _centres(texts: Sequence[Sequence[str]]) -> list[float]:
    """Of columns, each wide enough for its texts."""
    widths = [0.12 + CHARACTER * max(map(cell_len, column)) for column in texts]
    return [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]


def _words(sentence: Sentence) -> list[_Node]:
    columns = zip(
        sentence.forms,
        sentence.heads,
        _centres([[form] for form in sentence.forms]),
        depths(sentence.heads),
        strict=True,
    )
    return [_Node(form, head - 1, x, depth) for form, head, x, depth in columns]


def _phrases(tree: PhraseTree) -> list[_Node]:
    """Each part of speech with its word under it, and each phrase above the middle of its words."""
    centres = _centres([[form, tree.labels[host]] for form, host in zip(tree.forms, tree.hosts, strict=True)])
    below: list[list[float]] = [[] for _ in tree.labels]
    for host, x in zip(tree.hosts, centres, strict=True):
        below[host].append(x)
    for node in range(len(below) - 1, 0, -1):
        below[tree.parents[node]] += below[node]
    nodes: list[_Node] = []
    for label, parent, places in zip(tree.labels, tree.parents, below, strict=True):
        x, depth = (0, -1) if parent == NO_PARENT else nodes[parent][2:]
        nodes.append(_Node(label, parent, fmean(places or [x]), depth + 1))
    leaves = zip(tree.forms, tree.hosts, centres, strict=True)
    return nodes + [_Node(form, host, x, nodes[host].depth + 1) for form, host, x in leaves]


def _draw(axes: Axes, nodes: Sequence[_Node], colour: str) -> None:
    for node in nodes:
        box = {"fc": "white", "ec": "none", "pad": 1}
        axes.text(node.x, node.depth, plain(node.text), ha="center", va="center", size=9, bbox=box)
        if node.parent != NO_PARENT:
            above = nodes[node.parent]
            axes.plot([above.x, node.x], [above.depth + 0.22, node.depth - 0.22], color=colour, linewidth=1)
    axes.tick_params(colors=GREY)
