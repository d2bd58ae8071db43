"""A report's worked example: one sentence's two trees, drawn, with the arithmetic behind each feature.

The four tree features are depth, mean and greatest length of arcs or phrases, and mean clause length.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from rich.cells import cell_len

from ...data.constituency.tree import NO_PARENT, PhraseTree
from ...data.errors import counted
from ...data.sentence import Sentence
from ...data.trees import depths
from ...eval.paradigms.features import PhraseRules, arc_lengths, phrase_counts, predicates
from ..render.figure import COLOURS, GREY, PHONE, FigureSize
from ..render.grid import plain
from .corpus import Example

# Sizes in inches: a level of an upright tree, a line of a sideways tree, a character, and the depth axis.
LEVEL, LINE, CHARACTER, AXIS = 0.36, 0.17, 0.075, 0.5
BACKING = {"fc": "white", "ec": "none", "pad": 1}
NOTHING = "0, as there is nothing to measure"


class _Node(NamedTuple):
    """A node of a tree to draw. `parent` is an index among the nodes, and `x` is in inches from the left."""

    text: str
    parent: int
    x: float
    depth: int
    first_word: int
    """The index of the node's word, or of a phrase's first word. It orders a sideways tree's lines."""


def worked_features(example: Example, rules: PhraseRules | None) -> list[list[str]]:
    """Return, for each of the example's two trees, a line per feature with its value and its derivation.

    For example, the line for depth may be "2, along says → glad → Lee".
    """
    sentence, other = example.trees
    if isinstance(other, Sentence):
        return [_worked_dependency(sentence, sentence), _worked_dependency(other, sentence)]
    assert rules
    return [_worked_dependency(sentence, sentence), _worked_constituency(other, rules)]


def _worked_dependency(sentence: Sentence, tagged: Sentence) -> list[str]:
    """Explain the four features of a dependency tree. Predicates and punctuation come from `tagged`."""
    forms, heads = sentence.forms, sentence.heads
    depth = depths(heads)
    arcs = {word - 1: length for word, length in arc_lengths(sentence, tagged).items()}
    names = [f"{forms[head - 1]}→{form}" for form, head in zip(forms, heads, strict=True)]
    predicate_names = [
        f"{forms[word - 1]} ({'a verb' if tagged.upos[word - 1] == 'VERB' else 'has a copula'})"
        for word in predicates(tagged)
    ]
    path = _path(depth.index(max(depth)), [head - 1 for head in heads], forms)
    return [
        path,
        _mean(arcs, names),
        _greatest(arcs, names),
        _words_per(len(forms), "predicate", predicate_names),
    ]


def _worked_constituency(tree: PhraseTree, rules: PhraseRules) -> list[str]:
    """Explain the four features of a phrase tree."""
    counts = phrase_counts(tree, rules)
    labels = tree.labels
    path = _path(max(counts.depths, key=counts.depths.__getitem__), tree.parents, labels)
    if rules.clause_length == "mean":
        clauses = _mean(counts.clauses, labels)
    else:
        clauses = _words_per(counts.words, "clause", [labels[node] for node in counts.clauses])
    return [path, _mean(counts.phrases, labels), _greatest(counts.phrases, labels), clauses]


def _path(node: int, parents: Sequence[int], names: Sequence[str]) -> str:
    """Describe the depth of `node` by the path to it from the root, as in "2, along S → NP → DT"."""
    path = []
    while node != NO_PARENT:
        path.insert(0, names[node])
        node = parents[node]
    return f"{len(path) - 1}, along {' → '.join(path)}"


def _mean(lengths: Mapping[int, int], names: Sequence[str]) -> str:
    """Describe the mean of `lengths`, keyed by node, as in "5 ÷ 2 = 2.5, from NP (2), VP (3)"."""
    if not lengths:
        return NOTHING
    parts = (f"{names[node]} ({length})" for node, length in lengths.items())
    total = sum(lengths.values())
    return f"{total} ÷ {len(lengths)} = {total / len(lengths):.3g}, from {', '.join(parts)}"


def _greatest(lengths: Mapping[int, int], names: Sequence[str]) -> str:
    """Describe the maximum of `lengths`, keyed by node, as in "3, from VP"."""
    if not lengths:
        return NOTHING
    longest = max(lengths, key=lengths.__getitem__)
    return f"{lengths[longest]}, from {names[longest]}"


def _words_per(words: int, noun: str, items: Sequence[str]) -> str:
    """Describe the words per item, as in "6 words ÷ 2 clauses = 3, from S, SBAR" for the noun "clause"."""
    if not items:
        return NOTHING
    quotient = f"{counted(words, 'word')} ÷ {counted(len(items), noun)} = {words / len(items):.3g}"
    return f"{quotient}, from {', '.join(items)}"


def draw_example(example: Example, titles: Sequence[str], figure_size: FigureSize) -> Figure:
    """Draw the example's two trees, one above the other, each under its title.

    If the trees are too wide for `figure_size`, they are drawn sideways, with a line for each node.
    """
    trees = [
        _phrase_nodes(tree) if isinstance(tree, PhraseTree) else _word_nodes(tree) for tree in example.trees
    ]
    width = 0.3 + max(node.x for nodes in trees for node in nodes)
    upright = AXIS + width <= figure_size.inches
    if upright:
        heights = [LEVEL * (2 + max(node.depth for node in nodes)) for nodes in trees]
    else:
        heights = [LINE * len(nodes) for nodes in trees]
    inches = AXIS + width if upright and not figure_size.narrow else PHONE.inches
    figure = Figure(figsize=(inches, sum(heights) + (0.7 if upright else 1.5)), layout="constrained")
    for number, axes in enumerate(figure.subplots(2, height_ratios=heights)):
        levels = range(int(example.features[number].max_depth) + 1)
        if upright:
            _draw_upright(axes, trees[number], COLOURS[number])
            axes.set(xlim=(0, width), xticks=[], yticks=levels, ylabel="Depth")
        else:
            _draw_sideways(axes, trees[number], COLOURS[number])
            axes.set(xlim=(-0.5, max(10, 2 * len(levels))), xticks=levels, yticks=[])
            axes.set_xlabel("Depth", loc="left")
        axes.set_title(titles[number], loc="left", weight="bold")
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, colors=GREY)
        axes.grid()
    return figure


def _centres(texts: Sequence[Sequence[str]]) -> list[float]:
    """Return the centre in inches of each column in a row, where a column is as wide as its widest text."""
    widths = [0.12 + CHARACTER * max(map(cell_len, column)) for column in texts]
    return [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]


def _word_nodes(sentence: Sentence) -> list[_Node]:
    """Lay out a dependency tree, with each word in its own column at its depth."""
    centres = _centres([[form] for form in sentence.forms])
    depth = depths(sentence.heads)
    return [
        _Node(form, sentence.heads[i] - 1, centres[i], depth[i], i) for i, form in enumerate(sentence.forms)
    ]


def _phrase_nodes(tree: PhraseTree) -> list[_Node]:
    """Lay out a phrase tree, with each word under its POS tag and each phrase centred over its words."""
    below: list[list[int]] = [[] for _ in tree.labels]
    for leaf, host in enumerate(tree.hosts):
        below[host].append(leaf)
    for node in reversed(range(1, len(below))):
        below[tree.parents[node]] += below[node]
    columns = [[form] for form in tree.forms]
    for label, leaves in zip(tree.labels, below, strict=True):
        if len(leaves) == 1:
            columns[leaves[0]].append(label)
    centres = _centres(columns)
    nodes: list[_Node] = []
    for label, parent, leaves in zip(tree.labels, tree.parents, below, strict=True):
        depth = 0 if parent == NO_PARENT else nodes[parent].depth + 1
        nodes.append(_Node(label, parent, fmean(centres[leaf] for leaf in leaves), depth, min(leaves)))
    for leaf, host in enumerate(tree.hosts):
        nodes.append(_Node(tree.forms[leaf], host, centres[leaf], nodes[host].depth + 1, leaf))
    return nodes


def _draw_upright(axes: Axes, nodes: Sequence[_Node], colour: str) -> None:
    for node in nodes:
        axes.text(node.x, node.depth, plain(node.text), ha="center", va="center", size=9, bbox=BACKING)
        if node.parent != NO_PARENT:
            above = nodes[node.parent]
            axes.plot([above.x, node.x], [above.depth + 0.22, node.depth - 0.22], color=colour, linewidth=1)
    axes.set_ylim(max(node.depth for node in nodes) + 0.9, -0.5)


def _draw_sideways(axes: Axes, nodes: Sequence[_Node], colour: str) -> None:
    order = sorted(nodes, key=lambda node: (node.first_word, node.depth))
    for line, node in enumerate(order):
        axes.text(node.depth - 0.2, line, plain(node.text), va="center", size=9, bbox=BACKING)
        if node.parent != NO_PARENT:
            above = nodes[node.parent]
            corners = [above.depth, above.depth, node.depth], [order.index(above), line, line]
            axes.plot(*corners, color=colour, linewidth=1)
    axes.set_ylim(len(nodes) - 0.5, -0.5)
