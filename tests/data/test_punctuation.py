import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from udapi.block.ud.fixpunct import FixPunct
from udapi.core.document import Document

from learnability.data import Sentence, read_conllu
from learnability.data.conllu import format_conllu
from learnability.data.punctuation import with_punctuation_placed
from learnability.data.trees import crossing_arcs, is_tree
from support import heads


def placed_heads(forms, word_heads):
    """Return all heads, given those of the alphabetic forms, which count the marks too."""
    marks = [index for index, form in enumerate(forms) if not form.isalpha()]
    remaining = iter(word_heads)
    all_heads = [0 if index in marks else next(remaining) for index in range(len(forms))]
    return with_punctuation_placed(Sentence.of(forms, all_heads), marks).heads


@pytest.mark.parametrize(
    ("text", "word_heads", "expected"),
    [
        ("If so , we go .", (2, 5, 5, 0), (2, 5, 2, 5, 0, 5)),
        ("Buy figs , ripe pears", (0, 1, 5, 2), (0, 1, 5, 5, 2)),
        ("Ann ( my aunt ) left", (6, 4, 1, 0), (6, 4, 4, 1, 4, 0)),
        ('Call him " Bob . "', (0, 1, 1), (0, 1, 4, 1, 4, 4)),
        ("„ Faust “ sells", (4, 0), (2, 4, 2, 0)),
        ("Go ! We follow", (0, 4, 1), (0, 1, 4, 1)),
        ("Go ( ) now", (0, 1), (0, 4, 4, 1)),
    ],
)
def test_punctuation_goes_to_the_phrase_that_it_sets_off(text, word_heads, expected):
    assert placed_heads(text.split(), word_heads) == expected


@settings(max_examples=500)
@given(st.one_of(heads(), st.lists(st.integers(0, 4), min_size=4, max_size=4)), st.data())
def test_no_mark_crosses_an_arc_even_in_a_parse_that_is_no_tree(word_heads, data):
    marks = data.draw(st.lists(st.sampled_from(',.()"“”'), max_size=8))
    forms = data.draw(st.permutations(["w"] * len(word_heads) + marks))
    ids = [0, *(number for number, form in enumerate(forms, 1) if form == "w")]
    placed = placed_heads(forms, [ids[head] for head in word_heads])

    assert [placed[word - 1] for word in ids[1:]] == [ids[head] for head in word_heads]
    assert is_tree(placed) == is_tree(word_heads)
    for form, head, crosses in zip(forms, placed, crossing_arcs(placed), strict=True):
        assert form == "w" or (head in ids[1:] and not crosses)


def test_english_gum_gets_the_heads_that_udapi_gives(treebanks):
    trees = []
    for gold in read_conllu(next(treebanks.glob("v2.6/*/UD_English-GUM/*-test.conllu"))):
        marks = [index for index, tag in enumerate(gold.upos) if tag == "PUNCT"]
        if not any(mark + 1 in gold.heads or gold.heads[mark] == 0 for mark in marks):
            root = gold.heads.index(0) + 1
            on_root = [root if index in marks else head for index, head in enumerate(gold.heads)]
            trees.append((gold.with_arcs(on_root, gold.deprels), marks))
    document = Document()
    document.from_conllu_string(format_conllu(tree for tree, _ in trees))
    FixPunct().apply_on_document(document)

    agreements = []
    for (tree, marks), fixed in zip(trees, document.trees, strict=True):
        placed = with_punctuation_placed(tree, marks).heads
        agreements += [placed[mark] == fixed.descendants[mark].parent.ord for mark in marks]
    assert len(agreements) > 1900 and sum(agreements) >= 0.95 * len(agreements)
