"""The maximum spanning tree with one root: Tarjan's Chu-Liu-Edmonds, in quadratic time with no recursion."""

import numpy as np

from .jit import allocating_kernel

_NONE = -1


@allocating_kernel
def best_tree(scores: np.ndarray, heads: np.ndarray) -> None:
    """Write the heads of the highest-scoring tree with exactly one root word into `heads[1:len(scores)]`.

    `scores[dependent, head]` must be finite, and index 0 is the root. Best arcs between words are followed
    until they close a cycle, which is contracted into one node, and so on until a single node is left. Only
    then is an arc from the root taken, so there is exactly one.
    """
    size = len(scores)
    # For each node's row and each word outside it: the best arc's gain, and the word that it enters.
    gains, entered = np.empty((size, size), np.float64), np.empty((size, size), np.int32)
    # Words are nodes 1 to size - 1, and cycles follow. A cycle takes over the row of one of its members.
    work = np.empty((6, 2 * size), np.int64)
    row, cycle_of, source, target, previous, outermost = work[0], work[1], work[2], work[3], work[4], work[5]
    for word in range(size):
        row[word] = outermost[word] = word
        for head in range(size):
            gains[word, head], entered[word, head] = scores[word, head], word
    for node in range(2 * size):
        cycle_of[node] = source[node] = previous[node] = _NONE

    node, nodes = 1, size
    while True:
        head, gain = 0, -np.inf
        for word in range(1, size):
            if outermost[word] != node and gains[row[node], word] > gain:
                head, gain = word, gains[row[node], word]
        source[node], target[node] = head, entered[row[node], head]
        if head == 0:
            break
        for word in range(size):
            gains[row[node], word] -= gain
        parent = outermost[head]
        if source[parent] == _NONE:
            previous[parent], node = node, parent
            continue
        cycle, member = nodes, node
        row[cycle], previous[cycle], cycle_of[node] = row[node], previous[parent], cycle
        while member != parent:
            member = previous[member]
            cycle_of[member] = cycle
            for word in range(size):
                if gains[row[member], word] > gains[row[cycle], word]:
                    gains[row[cycle], word] = gains[row[member], word]
                    entered[row[cycle], word] = entered[row[member], word]
        for word in range(1, size):
            if cycle_of[outermost[word]] == cycle:
                outermost[word] = cycle
        node, nodes = cycle, nodes + 1

    # From the outside in, each node keeps its arc, unless an arc into a cycle around it enters it.
    for node in range(nodes - 1, 0, -1):
        if source[node] != _NONE:
            inner = target[node]
            heads[inner] = source[node]
            while inner != node:
                source[inner], inner = _NONE, cycle_of[inner]
