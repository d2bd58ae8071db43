import pytest

from learnability.data import InputError, Sentence
from learnability.data.overlap import Overlap
from learnability.data.prepare import prepare


def flat(text):
    forms = text.split()
    tags = ["X" if form.isalnum() else "PUNCT" for form in forms]
    return Sentence.of(forms, [0] + [1] * (len(forms) - 1), ["root"] + ["dep"] * (len(forms) - 1), upos=tags)


def prepared(train, test, **options):
    splits = {"train": list(map(flat, train)), "test": list(map(flat, test))}
    return prepare({"ud": splits, "sud": splits}, **options)


def texts(result, scheme, split):
    return [" ".join(sentence.forms) for sentence in result.versions[scheme][split]]


TRAIN, TEST = ["a b c .", "d e", "a b c"], ["a b c !", "d", "e d"]


def test_every_copy_of_a_test_sentence_leaves_train_in_every_scheme():
    result = prepared(TRAIN, TEST)
    assert texts(result, "ud", "train") == texts(result, "sud", "train") == ["d e"]
    assert texts(result, "ud", "test") == ["a b c", "d", "e d"]
    assert result.overlap == Overlap(test_sentences=1, test_words=3, removed_from_train=2)
    [note] = result.notes
    assert "1 of 3 test sentences (50.0% of the test words)" in note and "train loses 2 sentences" in note


def test_the_released_split_is_kept_on_request_with_a_warning():
    result = prepared(TRAIN, TEST, keep_overlap=True)
    assert texts(result, "ud", "train") == ["a b c", "d e", "a b c"]
    assert result.overlap == Overlap(1, 3, 0)
    [note] = result.notes
    assert "also in train" in note and "measures memory" in note


@pytest.mark.parametrize(("other_words", "removed"), [(99, 0), (98, 1)])
def test_one_percent_is_tolerated_without_a_warning(other_words, removed):
    result = prepared(["a", "b"], ["a", " ".join(["c"] * other_words)])
    assert result.overlap == Overlap(1, 1, removed)
    assert len(result.notes) == removed


def test_the_overlap_goes_before_dev_is_held_out_and_train_is_sampled():
    result = prepared(["a"] * 30 + [f"w{n}" for n in range(10)], ["a"], dev_fraction=0.2, limit=5)
    train, dev = texts(result, "ud", "train"), texts(result, "ud", "dev")
    assert (len(train), len(dev)) == (5, 2) and "a" not in train + dev


def test_a_train_split_that_is_all_in_test_is_refused():
    with pytest.raises(InputError, match=r"nothing is left to train on.*--keep-overlap"):
        prepared(["a b"], ["a b", "c"])
    assert prepared(["a b"], ["c"]).overlap is None
