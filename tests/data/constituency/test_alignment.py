import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import read_constituency
from learnability.data.conllu import format_conllu, parse_conllu
from learnability.data.constituency.alignment import align_paradigms, align_schemes, surface_text
from learnability.data.constituency.reading import Reading, read_dependency
from parallel_support import flat, saved


@pytest.fixture
def align(tmp_path):
    def run(brackets, sentences, preset="penn"):
        trees = read_constituency(saved(tmp_path / "trees", brackets), preset)
        return align_paradigms(Reading(sentences, [], []), trees, preset)

    return run


def contracted(text, first, token):
    lines = format_conllu([flat(text)]).splitlines()
    lines.insert(first - 1, f"{first}-{first + 1}\t{token}" + "\t_" * 7 + "\tSpaceAfter=No")
    return next(parse_conllu(lines))


def test_an_id_chooses_between_copies_but_never_makes_a_pair_alone(align):
    brackets = "".join(
        f"# sent_id = {name}\n({name} (X {word}))\n" for name, word in ["Ax", "Bx", "Cy", "Dz", "Ex"]
    )
    found = align(brackets, [flat("x", "B"), flat("x", "A"), flat("q", "C"), flat("z", "other")])
    assert ([tree.labels[0] for tree in found.other], found.by_id) == (["B", "A", "D"], 2)
    assert [(u.sent_id, u.reason) for u in found.unmatched_other] == [
        ("C", "words-differ"),
        ("E", "surplus-copy"),
    ]
    assert found.unmatched_dependency[0].detail.startswith("word 1 is 'q' here, but 'y' at ")


@pytest.mark.parametrize(
    ("leaves", "sentence", "preset"),
    [
        ("(A a) (A el) (A .)", contracted("a el .", 1, "al"), "penn"),
        ("(A al) (A .)", contracted("a el .", 1, "al"), "penn"),
        ("(A ``) (A -LRB-) (-NONE- 0) (A '')", flat('" ( "'), "penn"),
        ("(A Nova_York)", flat("Nova York"), "penn"),
        (f"(A {unicodedata.normalize('NFD', 'été')})", flat("été"), "penn"),
        ("(A citta') (A DI_PIÙ)", flat("città di più"), "italian"),
    ],
)
def test_spellings_of_the_same_words(align, leaves, sentence, preset):
    assert len(align(f"(S {leaves})", [sentence], preset).other) == 1


@pytest.mark.parametrize("text", ["a B", "ab", "b a", "a b c", "a _ b"])
def test_other_words_never_pair(align, text):
    found = align("(S (X a) (X b))", [flat(text)])
    assert (found.other, [u.reason for u in found.unmatched_other]) == ([], ["no-partner"])


texts = st.lists(st.sampled_from(["a", "b", "a b", "b a"]), max_size=8)


@given(texts, texts)
def test_every_sentence_is_paired_once_or_reported(ours, theirs):
    found = align_schemes(*(Reading([flat(text) for text in side], [], []) for side in (ours, theirs)))
    assert [tree.forms for tree in found.dependency] == [tree.forms for tree in found.other]
    assert len(found.other) == (Counter(ours) & Counter(theirs)).total()
    assert len({id(tree) for tree in found.other + [u.tree for u in found.unmatched_other]}) == len(theirs)
    assert len(found.dependency) + len(found.unmatched_dependency) == len(ours)


def test_surface_text_has_the_tokens_as_written():
    assert surface_text(contracted("voy a el .", 2, "al")) == "voy al."


@pytest.mark.parametrize(
    ("language", "pairs", "left"),
    [
        ("spanish", 372, {"no-partner": 3}),
        ("portuguese", 931, {"malformed": 24, "words-differ": 216, "no-partner": 2}),
        ("turkish", 7, {"words-differ": 92, "no-partner": 1}),
    ],
)
def test_real_treebanks(treebanks, language, pairs, left):
    folder = treebanks / "parallel" / language
    trees = read_constituency(
        folder / "constituency", language, "latin-1" if language == "portuguese" else None
    )
    found = align_paradigms(read_dependency(folder / "dependency"), trees, language)
    assert (len(found.other), Counter(u.reason for u in found.unmatched_other)) == (pairs, left)
