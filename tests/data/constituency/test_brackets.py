import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import InputError
from learnability.data.constituency.brackets import parse_brackets
from learnability.data.constituency.tree import MAX_DEPTH
from parallel_support import nested_trees, written

GOOD = "(S (NP (N dogs)) (VP (V bark)))"


def parsed(text):
    """Each tree on one line, and each fault as its line number."""
    found = parse_brackets(text.splitlines(keepends=True))
    return [item.line if isinstance(item, InputError) else item.bracketed() for item in found]


@given(
    st.lists(nested_trees, min_size=1, max_size=4),
    st.sampled_from([None, "", "  ", "\t"]),
    st.sampled_from(["", " ", "\n", "\n\n", "\n \n# a comment (with a bracket\n"]),
    st.sampled_from([None, "", "ROOT"]),
)
def test_layout_does_not_change_the_trees(trees, indent, between, wrapper):
    trees = trees if wrapper is None else [(wrapper, [tree]) for tree in trees]
    assert parsed(between.join(written(tree, indent) for tree in trees)) == list(map(written, trees))


@given(
    st.lists(nested_trees, min_size=3, max_size=3),
    st.sampled_from([(None, "\n"), ("  ", "\n"), ("  ", "\n\n"), ("", "\n\n")]),
    st.sampled_from([None, "", "ROOT"]),
    st.booleans(),
    st.data(),
)
def test_a_bracket_too_many_or_too_few_costs_one_tree(trees, layout, wrapper, surplus, data):
    indent, between = layout
    trees = trees if wrapper is None else [(wrapper, [tree]) for tree in trees]
    before, broken, after = (written(tree, indent) for tree in trees)
    at = data.draw(st.sampled_from([i for i, character in enumerate(broken) if character == ")"]))
    broken = broken[:at] + "))" * surplus + broken[at + 1 :]
    line = (before + between).count("\n") + 1
    assert parsed(between.join([before, broken, after])) == [written(trees[0]), line, written(trees[2])]


def test_two_faults_that_cancel_do_not_swallow_the_tree_between():
    assert parsed("\n".join([GOOD, GOOD[:-1], GOOD, GOOD + ")", GOOD])) == [GOOD, 2, GOOD, 4, GOOD]


def test_wrappers_part_trees_on_one_line():
    tree = f"(ROOT {GOOD})"
    assert parsed(tree + tree[:-1] + tree) == [tree, 1, tree]


@pytest.mark.parametrize("tree", ["(S (N a) b)", "(S a (N b))", "plain words", ") (S (N a))", "(S (N a"])
def test_text_that_is_no_tree_is_a_fault(tree):
    assert parsed(f"{GOOD}\n\n{tree}\n\n{GOOD}") == [GOOD, 3, GOOD]


def test_a_word_that_looks_like_a_comment_may_begin_a_line():
    assert parsed("(S (SYM\n#) (N a))") == ["(S (SYM #) (N a))"]


def test_trees_know_their_lines():
    trees = parse_brackets(["\n", "(S\n", " (N a)) (S\n", " (N b))\n", "\n", GOOD])
    assert [tree.line for tree in trees] == [2, 3, 6]


def test_nesting_is_read_up_to_the_limit_and_refused_past_it():
    def nested(levels):
        return "(X " * (levels - 1) + "(N a" + ")" * levels

    assert parsed(nested(MAX_DEPTH)) == [nested(MAX_DEPTH)]
    fault, tree = parse_brackets([nested(MAX_DEPTH + 1), GOOD])
    assert "limit of 5,000 levels" in fault.cause
    assert tree.bracketed() == GOOD
