from importlib.metadata import version

import pytest

from learnability.data import Sentence
from learnability.data.errors import InputError
from learnability.eval.labels import LabelPolicy
from learnability.parsers import Arcs, BackendError, MissingBackend
from learnability.parsers.backend import (
    BestEpoch,
    check_exit,
    embedding_size,
    installed_versions,
    select_device,
    vector_rows,
)

HEADS = (0, 1, 1, 1)
DEV = [Sentence.of("abcd", HEADS, ["root", "comp:aux", "mod@relcl", "mod@lmod"])]
MERGES_COMP = [Arcs(HEADS, ["root", "comp:obj", "mod@relcl", "mod@lmod"])]
DROPS_SUBTYPES = [Arcs(HEADS, ["root", "comp:aux", "mod", "mod"])]


@pytest.mark.parametrize(("policy", "better"), [("sud", True), ("conll18", False), ("full", False)])
def test_the_label_policy_decides_which_epoch_is_better(policy, better):
    best = BestEpoch(DEV, LabelPolicy(policy))
    assert best.improves(MERGES_COMP)
    assert best.improves(DROPS_SUBTYPES) == better


def test_uas_and_then_the_earlier_epoch_break_ties_even_at_zero():
    best, wrong = BestEpoch(DEV, LabelPolicy()), ["dep"] * 4
    epochs = [(2, 0, 2, 2), (2, 0, 2, 2), HEADS, (0, 1, 2, 2), HEADS]
    assert [best.improves([Arcs(heads, wrong)]) for heads in epochs] == [True, False, True, False, False]


def test_a_missing_or_different_package_gives_the_install_command():
    assert installed_versions({"pytest": None}, "") == {"pytest": version("pytest")}
    with pytest.raises(MissingBackend, match=r"not-a-back-end is not installed\. get it"):
        installed_versions({"not-a-back-end": None}, "get it")
    with pytest.raises(MissingBackend, match=r"not 0\.1\. get it"):
        installed_versions({"pytest": "0.1"}, "get it")


def test_vectors_set_the_size_and_keep_other_spaces_in_words(tmp_path):
    vectors = tmp_path / "words.vec"
    vectors.write_text("2 3\n10\u00a0000 1 2 3 \na\u2028b 4 5 6\n", encoding="utf-8")
    assert list(vector_rows(vectors)) == [("10\u00a0000", "1 2 3"), ("a\u2028b", "4 5 6")]
    assert [embedding_size("size", *given) for given in [(None, vectors), (7, None), (None, None)]] == [
        3,
        7,
        100,
    ]
    with pytest.raises(InputError, match="size is 7, but the vectors have size 3"):
        embedding_size("size", 7, vectors)


def test_a_mistyped_device_is_refused():
    with pytest.raises(InputError, match="unknown device 'gpu'"):
        select_device("gpu")


def test_a_signal_is_named():
    with pytest.raises(BackendError, match="Killed"):
        check_exit("Mate", -9)
