from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import Sentence
from learnability.data.trees import crossing_arcs, depths
from learnability.eval import LabelPolicy, treebank_properties
from learnability.harness import RunFolder, Study
from learnability.harness.prepare.converter import Converter
from learnability.harness.prepare.sources import SourceFiles
from learnability.harness.prepare.splits import PrepareTreebank
from learnability.harness.study.treebanks import select_treebanks
from support import sentences

CHAIN = Sentence.of("abcd", [0, 1, 2, 3], ["root", "x", "x:sub", "x"])
CROSSED = Sentence.of("abc", [3, 0, 2], ["x", "root", "y"])
ALONE = Sentence.of("a", [0], ["root"])


def test_values_worked_out_on_paper():
    found = treebank_properties([CHAIN, CROSSED], [ALONE])
    assert (found.sentences, found.words, found.labels) == (3, 8, 3)
    assert found.adl == pytest.approx((1 + 1 + 1 + 2 + 1) / 5)
    assert found.atd == pytest.approx((1 + 2 + 3 + 2 + 1) / 5)
    assert found.ade == pytest.approx((3 * log(4 / 3) + log(4)) / 5)
    assert found.le == pytest.approx(3 / 8 * log(8 / 3) + 4 / 8 * log(2) + 1 / 8 * log(8))
    assert found.nproj == pytest.approx(1 / 3)


def test_as_published_takes_means_of_means_and_a_logarithm_of_depth():
    found = treebank_properties([CHAIN, CROSSED, ALONE], as_published=True)
    assert found.adl == pytest.approx((1 + 1.5) / 2)
    assert found.atd == pytest.approx(((1 + 2 + 2) / 3 + (2 + 1) / 2) / 2)


@given(st.lists(sentences(min_size=2, max_size=20), min_size=1, max_size=4))
def test_depths_and_crossings_agree_with_the_plain_routines(trees):
    found = treebank_properties(trees, punct="keep")
    assert found.atd == sum(sum(depths(s.heads)) for s in trees) / sum(len(s) - 1 for s in trees)
    assert found.nproj == sum(any(crossing_arcs(s.heads)) for s in trees) / len(trees)


def test_gum_gives_the_reference_values_and_the_papers_row(treebanks, tmp_path):
    study = Study(data=treebanks / "v2.6", treebanks="en_gum", controls="merged")
    [gum] = select_treebanks(study, print).treebanks
    data = (
        PrepareTreebank(SourceFiles(study, gum), Converter.of(study))
        .compute(RunFolder.create(tmp_path), tmp_path)
        .data
    )

    def row(values, digits=4):
        return [
            round(getattr(values, name), digits) for name in ("adl", "atd", "ade", "le", "nproj", "labels")
        ]

    ud, sud = data.schemes["ud"], data.schemes["sud"]
    assert [sum(getattr(size, unit) for size in data.sizes.values()) for unit in ("sentences", "words")] == [
        5961,
        98434,
    ]
    assert row(ud.properties) == [2.6423, 2.7673, 0.1284, 2.9488, 0.0567, 36]
    assert row(sud.properties) == [2.1947, 3.7666, 0.1314, 2.3434, 0.0844, 25]
    assert row(ud.as_published) == [2.3249, 1.8273, 0.1284, 2.9488, 0.0541, 36]
    assert row(sud.as_published) == [1.9497, 2.0616, 0.1314, 2.3434, 0.0854, 25]
    assert row(ud.as_published, 2) == [2.32, 1.83, 0.13, 2.95, 0.05, 36]
    assert row(sud.as_published, 2) == [1.95, 2.06, 0.13, 2.34, 0.09, 25]
    assert data.schemes["ud-merged"].properties.le == pytest.approx(sud.properties.le, abs=0.05)
    whole = [
        treebank_properties(
            *(tmp_path / f.path for f in (s.train, s.dev, s.test)), policy=LabelPolicy("full"), punct="keep"
        )
        for s in (ud, sud)
    ]
    assert [found.labels for found in whole] == [48, 43]
