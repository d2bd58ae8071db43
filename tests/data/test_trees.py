import networkx as nx
from hypothesis import given, settings
from hypothesis import strategies as st

from learnability.data.trees import crossing_arcs, depths, is_tree
from support import heads


def graph(tree):
    return nx.DiGraph((head, word) for word, head in enumerate(tree, 1))


@given(heads())
def test_depths_are_path_lengths(tree):
    lengths = nx.shortest_path_length(graph(tree), 0)
    assert depths(tree) == [lengths[word] - 1 for word in range(1, len(tree) + 1)]


@given(heads())
def test_crossing_arcs_by_the_definition(tree):
    spans = [sorted(arc) for arc in enumerate(tree, 1)]
    assert crossing_arcs(tree) == [any(a < c < b < d or c < a < d < b for c, d in spans) for a, b in spans]


@settings(max_examples=500)
@given(st.integers(1, 6).flatmap(lambda n: st.lists(st.integers(0, n), min_size=n, max_size=n)))
def test_is_tree_agrees_with_networkx(anything):
    assert is_tree(anything) == (anything.count(0) == 1 and nx.is_arborescence(graph(anything)))
