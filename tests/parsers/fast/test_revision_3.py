import pytest

from learnability.data import Sentence
from learnability.parsers import load_parser
from learnability.parsers.fast.corpus import COLUMNS, encode_words, word_rows
from learnability.parsers.fast.training import table_size


def seen(column, source, *texts):
    """For each word of texts such as "in/ADP it/PRON", the word whose `source` it has in `column`."""
    pairs = [[word.split("/") for word in text.split()] for text in texts]
    sentences = [Sentence.of([form for form, _ in s], upos=[tag for _, tag in s]) for s in pairs]
    corpus, forms = encode_words(sentences, ("form", "upos")), [form for s in pairs for form, _ in s]
    rows = corpus.words[word_rows(corpus.starts)]
    names = dict(zip(rows[:, COLUMNS.index(source)], forms, strict=True))
    return " ".join(names.get(value, "-") for value in rows[:, COLUMNS.index(column)])


def test_a_word_sees_its_function_words_on_either_side_and_they_see_it():
    before, after = "in/ADP the/DET old/ADJ town/NOUN live/VERB", "live/VERB town/NOUN old/ADJ in/ADP"
    assert seen("lead", "kind", before) == "- in in in -"
    assert seen("trail", "kind", after) == "- in in -"
    assert seen("next", "upos", before) == "town town town live -"
    assert seen("prior", "upos", after) == "- live town town"


def test_none_sees_into_another_sentence():
    texts = "go/VERB in/ADP", "towns/NOUN", "of/ADP it/PRON"
    assert (seen("lead", "kind", *texts), seen("trail", "kind", *texts)) == ("- - - - of", "in - - - -")


@pytest.mark.parametrize("name", ["fast-transition", "fast-graph"])
def test_only_the_latest_table_goes_on_growing(name):
    configs = load_parser(name).configs
    second, third = ([table_size(n, configs[r], None) for n in (20_000, 600_000, 1_200_000)] for r in (2, 3))
    assert third[0] == second[0] < second[1] == second[2] < third[1] < third[2]
