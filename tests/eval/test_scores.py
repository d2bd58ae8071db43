import io
from dataclasses import replace

import conllu
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from udtools import udeval

from learnability.data import InputError, Sentence, read_conllu
from learnability.data.conllu import format_conllu
from learnability.eval import Evaluation, LabelPolicy, compare, evaluate
from support import sentences


def official(gold, predicted):
    found = udeval.evaluate(
        *(udeval.load_conllu(io.StringIO(format_conllu(s)), "file", {}) for s in (gold, predicted))
    )
    return pytest.approx((100 * found["UAS"].f1, 100 * found["LAS"].f1), abs=1e-9)


@given(
    st.lists(
        st.integers(1, 9).flatmap(lambda n: st.tuples(sentences(n, n), sentences(n, n))),
        min_size=1,
        max_size=4,
    )
)
def test_conll18_equals_udtools_on_generated_trees(pairs):
    gold, predicted = zip(*pairs, strict=True)
    found = evaluate(gold, predicted, LabelPolicy("conll18"))
    assert (found.uas, found.las) == official(gold, predicted)
    stored = Evaluation.from_marks(found.marks, found.lengths)
    assert np.array_equal([stored.attached, stored.labelled], [found.attached, found.labelled])


@pytest.mark.parametrize(
    ("scheme", "uas", "las"),
    [("ud", 79.8924, {"sud": 77.2085}), ("sud", 81.0047, {"sud": 78.3567, "full": 77.5529})],
)
def test_real_output_gives_the_reference_scores_and_udtools(treebanks, scheme, uas, las):
    gold, predicted = (
        read_conllu(treebanks / f"predictions/gum-{scheme}-{name}.conllu") for name in ("gold", "udpipe")
    )
    for policy, expected in las.items():
        found = evaluate(gold, predicted, LabelPolicy(policy))
        assert (found.words, round(found.uas, 4), round(found.las, 4)) == (13935, uas, expected)
    found = evaluate(gold, predicted, LabelPolicy("conll18"))
    assert (found.uas, found.las) == official(gold, predicted)


def test_token_lists_are_taken_as_files_are():
    text = "1\ta\t_\t_\t_\t_\t2\t{}\t_\t_\n2\tb\t_\t_\t_\t_\t0\troot\t_\t_\n\n"
    found = evaluate(conllu.parse(text.format("det")), conllu.parse(text.format("amod")))
    assert (found.uas, found.las, found.marks) == (100, 50, "12")


@pytest.mark.parametrize(
    ("label", "sud", "conll18"),
    [
        ("nmod:poss", "nmod", "nmod"),
        ("mod@relcl", "mod", "mod@relcl"),
        ("comp:aux@pass", "comp:aux", "comp"),
        ("comp:obj:lvc", "comp:obj", "comp"),
        ("comp:obl$x", "comp:obl", "comp"),
        ("comp:cleft", "comp", "comp"),
        ("comp:object", "comp", "comp"),
        ("conj:appos@emb", "conj:appos", "conj"),
        ("conj:coord", "conj", "conj"),
    ],
)
def test_label_policies(label, sud, conll18):
    assert [LabelPolicy(name)(label) for name in ("sud", "conll18", "full")] == [sud, conll18, label]


def test_a_kept_label_stays_whole_and_shows_in_the_signature():
    policy = LabelPolicy(keep=("nmod:poss", "comp:aux@pass"))
    assert [policy(label) for label in ("nmod:poss@x", "nmod:tmod", "comp:aux@pass")] == [
        "nmod:poss",
        "nmod",
        "comp:aux@pass",
    ]
    assert policy.signature("drop").startswith("labels:sud+comp:aux@pass+nmod:poss|punct:drop|version:")


@pytest.mark.parametrize("name", ["sud", "conll18", "full"])
def test_a_label_is_the_same_in_either_normal_form(name):
    gold, predicted = (Sentence.of("ab", [2, 0], [label, "root"]) for label in ("d\u00e9t", "de\u0301t"))
    assert evaluate([gold], [predicted], LabelPolicy(name)).las == 100


def cut(data, forms):
    """Any trees over these words, in sentences of any lengths."""
    found = []
    while forms:
        tree = data.draw(sentences(max_size=min(len(forms), 5)))
        found.append(replace(tree, forms=forms[: len(tree)]))
        forms = forms[len(tree) :]
    return found


@given(st.integers(1, 14), st.data())
def test_split_and_joined_sentences_are_scored_as_udtools_does(words, data):
    gold, predicted = (cut(data, tuple(f"w{n}" for n in range(words))) for _ in "ab")
    found = evaluate(gold, predicted, "conll18")
    assert (found.uas, found.las) == official(gold, predicted)
    assert ("splits or joins" in str(found.warnings)) == (list(map(len, gold)) != list(map(len, predicted)))
    assert compare(gold, predicted, gold, gold, "conll18").las.a == pytest.approx(found.las)


def test_a_split_sentence_loses_its_punctuation_as_gold_does():
    def tree(text, heads):
        forms = text.split()
        return Sentence.of(
            forms, heads, ["x"] * len(forms), upos=["PUNCT" if f == ";" else "X" for f in forms]
        )

    gold = [tree("wrens sing ; toads hop", [2, 0, 5, 5, 2])]
    found = evaluate(gold, [tree("wrens sing", [2, 0]), tree("; toads hop", [3, 1, 0])], punct="drop")
    assert found.attached.tolist() == [True, True, True, False]
    with pytest.raises(InputError, match="the words differ: 'frogs' here, but 'toads'"):
        evaluate(gold, [tree("wrens sing", [2, 0]), tree("; frogs hop", [3, 1, 0])])
    with pytest.raises(InputError, match="sentences are missing"):
        evaluate(gold, [tree("wrens sing ; toads hop far", [2, 0, 5, 5, 2, 5])])
