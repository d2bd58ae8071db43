import numpy as np
import pytest
from hypothesis import given

from learnability.data import Sentence, read_constituency
from learnability.data.constituency.alignment import align_paradigms
from learnability.data.constituency.brackets import parse_brackets
from learnability.data.constituency.presets import PRESETS
from learnability.data.constituency.reading import read_dependency
from learnability.eval.paradigms.features import (
    PhraseRules,
    constituency_features,
    dependency_features,
    is_clause,
)
from learnability.eval.paradigms.profile import feature_difference
from parallel_support import nested_trees, saved, written

WORDS = ["Kim", "is", "glad", "to", "swim", "."]
UD = Sentence.of(
    WORDS,
    [3, 3, 0, 5, 3, 3],
    ["nsubj", "cop:x", "root", "mark", "xcomp", "punct"],
    upos=["PROPN", "AUX", "ADJ", "PART", "VERB", "PUNCT"],
)
SUD = Sentence.of(WORDS, [2, 0, 2, 3, 4, 2], ["subj", "root", "comp:pred", "comp:obj", "comp:obj", "punct"])
BRACKETS = """(ROOT (S (NP (N Kim)) (VP (V is) (ADJP (A glad)
    (S (NP (NP (NP (-NONE- *)))) (VP (TO to) (VP (V swim)))))) (. .)))"""


def test_dependency_features_worked_on_paper():
    assert dependency_features(UD) == (2, (2 + 1 + 1 + 2) / 4, 2, 6 / 2)
    assert dependency_features(SUD, UD) == (3, 1, 1, 6 / 2)
    assert dependency_features(Sentence.of(["Hi"], [0], ["root"])) == (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        (PhraseRules(), (6, (1 + 4 + 3 + 2 + 2 + 1) / 6, 4, (6 + 2) / 2)),
        (PhraseRules(count_traces=True), (7, (1 + 5 + 4 + 3 + 1 + 1 + 1 + 2 + 1) / 9, 5, (7 + 3) / 2)),
        (PhraseRules(clause_length="ratio"), (6, 13 / 6, 4, 6 / 2)),
        (PhraseRules(clauses=("SBAR",)), (6, 13 / 6, 4, 0)),
    ],
)
def test_constituency_features_worked_on_paper(tmp_path, rules, expected):
    (tree,) = read_constituency(saved(tmp_path / "tree", BRACKETS)).trees
    assert constituency_features(tree, rules) == expected


@given(nested_trees)
def test_constituency_features_agree_with_a_recursive_definition(nested):
    def size(node):
        return 1 if isinstance(node[1], str) else sum(map(size, node[1]))

    def height(node):
        return 0 if isinstance(node[1], str) else 1 + max(map(height, node[1]))

    def phrases(node):
        return [] if isinstance(node[1], str) else [node, *(p for child in node[1] for p in phrases(child))]

    inner = [size(node) for node in phrases(nested)[1:]] or [0]
    clauses = [size(node) for node in phrases(nested) if node[0] in ("S", "S-TPC=2")] or [0]
    (tree,) = parse_brackets([written(nested)])
    expected = height(nested), np.mean(inner), max(inner), np.mean(clauses)
    assert constituency_features(tree, PhraseRules()) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("preset", "clauses", "others"),
    [
        ("penn", "S S-TPC-1 S=2", "SBAR SINV NP-S s"),
        ("icelandic", "IP-MAT IP-MAT-SPE IP-MAT=1 CP-THT-PRN", "IP-SUB CP IP-MATE"),
        ("portuguese", "STA+fcl N<+icl- X[+1]+cu", "fcl+np STA+cub"),
        ("spanish", "sentence S", "s sn s.a"),
        ("french", "SENT VPinf-OBJ Ssub", "S VP"),
    ],
)
def test_clause_labels(preset, clauses, others):
    labels = f"{clauses} {others}".split()
    assert [label for label in labels if is_clause(label, PRESETS[preset].clauses)] == clauses.split()


def real_features(treebanks, language, preset, count_traces):
    folder, rules = treebanks / "parallel" / language, PhraseRules(PRESETS[preset].clauses, count_traces)
    trees = read_constituency(folder / "constituency", preset)
    found = align_paradigms(read_dependency(folder / "dependency"), trees, preset)
    dependency = np.array([dependency_features(sentence) for sentence in found.dependency])
    return dependency, np.array([constituency_features(tree, rules) for tree in found.other])


def test_english_reference_values(treebanks):
    dependency, constituency = real_features(treebanks, "english", "penn", False)
    assert len(dependency) == 4636
    assert dependency.mean(0) == pytest.approx([4.105, 2.508, 10.087, 8.813], abs=0.001)
    assert constituency.mean(0) == pytest.approx([7.834, 4.854, 15.108, 13.190], abs=0.001)
    effects = [feature_difference(*columns).r for columns in zip(dependency.T, constituency.T, strict=True)]
    assert effects == pytest.approx([0.86, 0.81, 0.66, 0.70], abs=0.005)


def test_icelandic_reference_values(treebanks):
    dependency, constituency = real_features(treebanks, "icelandic", "icelandic", True)
    assert len(dependency) == 2363
    assert dependency.mean(0) == pytest.approx([4.46, 2.35, 8.26, 7.46], rel=0.005)
    assert constituency.mean(0) == pytest.approx([7.44, 4.78, 14.80, 14.32], rel=0.005)
