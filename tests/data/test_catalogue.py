import csv
from collections import Counter

from learnability.data.catalogue import PAPER_TREEBANKS, language_group, language_of


def test_language_of():
    assert language_of("Scottish_Gaelic-ARCOSG") == "Scottish Gaelic"
    assert language_of("English-GUM") == language_of("English") == "English"


def test_the_selection_has_the_counts_that_the_paper_states():
    assert len({language_of(name) for name in PAPER_TREEBANKS}) == 18
    groups = Counter(map(language_group, PAPER_TREEBANKS))
    assert groups == {"Germanic": 4, "Slavic": 9, "Romance": 5, "Baltic": 2, "Finno-Ugric": 1}


def test_the_codes_are_those_of_table_2(treebanks):
    with (treebanks.parent / "papers/tuora-table2.csv").open(encoding="utf-8") as file:
        published = {row["treebank"].replace("-", "_") for row in csv.DictReader(file)}
    assert {entry.code for entry in PAPER_TREEBANKS.values()} == published


def test_other_languages():
    assert language_group("Scottish_Gaelic-ARCOSG") == "Celtic"
    assert language_group("Synthetic-Sample") is None
