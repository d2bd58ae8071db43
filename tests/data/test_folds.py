from dataclasses import replace
from itertools import chain
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnability.data import InputError, Sentence
from learnability.data.folds import cross_validation
from learnability.data.prepare import prepare


def text(*names):
    return [Sentence.of([f"w{name}"] * (1 + name % 7)) for name in names]


def places(partitions, keys):
    """For each fold, the sets of keys in train, dev and test."""
    return [[{keys[position] for position in part} for part in each] for each in partitions]


def apart(partitions, keys):
    return all(sum(map(len, sets)) == len(set(keys)) for sets in places(partitions, keys))


@given(st.integers(2, 6), st.lists(st.integers(0, 60), max_size=80), st.integers(1, 40), st.integers())
def test_each_sentence_is_tested_once_and_never_beside_a_copy(count, more, document_size, seed):
    names = [*range(12), *more]
    Random(seed).shuffle(names)
    documents = [position // document_size for position in range(len(names))]
    partitions = cross_validation(text(*names), documents, count)
    assert len(partitions) == count
    assert sorted(chain(*(each.test for each in partitions))) == list(range(len(names)))
    assert all(all(each) and sorted(chain(*each)) == list(range(len(names))) for each in partitions)
    assert apart(partitions, names)


def test_plentiful_documents_stay_whole_and_few_do_not():
    sentences = text(*range(200))
    many, few = ([position // size for position in range(200)] for size in (10, 40))
    assert apart(cross_validation(sentences, many, 5), many)
    assert not apart(partitions := cross_validation(sentences, few, 5), few)
    assert {len(each.dev) for each in partitions} <= {16, 17}
    assert all(35 <= len(each.test) <= 45 for each in partitions)


def test_a_stock_phrase_in_every_document_does_not_tie_them_all_together():
    names = [0 if position % 10 == 0 else position for position in range(400)]
    partitions = cross_validation(text(*names), [position // 10 for position in range(400)], 5)
    assert apart(partitions, [name // 10 for name in names])


def test_too_few_sentences_are_refused_with_what_to_do():
    with pytest.raises(InputError, match=r"5 folds need 10 distinct sentences, and there are 7.*--folds 3"):
        cross_validation(text(*range(7), 1, 1, 1), [0] * 10, 5)


@pytest.mark.parametrize(
    ("endings", "together"),
    [
        (("/alt1", "/alt2"), True),
        (("", "/alt2"), True),
        (("/alt1part1", "/alt1part2", "/alt2"), True),
        (("/part1", "/part2"), False),
    ],
)
def test_versions_of_a_parallel_sentence_stay_in_one_fold(endings, together):
    ids = [(number, ending) for ending in endings for number in range(12)]
    plain = [Sentence.of([f"w{number}{ending}"], [0], ["root"]) for number, ending in ids]
    marked = [
        replace(s, extras=((0, f"# parallel_id = toy/{number}{ending}"),))
        for s, (number, ending) in zip(plain, ids, strict=True)
    ]
    # The comments count whichever scheme has them, and leave no trace in the trees that parsers get.
    paired = prepare({"a": {"test": plain}, "b": {"test": marked}})
    assert paired.versions["b"]["test"] == plain
    partitions = cross_validation(plain, paired.documents["test"], 3, None, paired.alternatives["test"])
    assert apart(partitions, [number for number, _ in ids]) == together
    assert (partitions == cross_validation(plain, paired.documents["test"], 3)) != together
