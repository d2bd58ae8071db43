import csv
from collections import Counter

from learnability.data.catalogue import PAPER_TREEBANKS
from learnability.data.languages import clusters, language_group, language_of, lineage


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
    assert [language_group(name) for name in ("Xibe-XDT", "Hindi", "Japanese", "Erzya", "Nenets")] == [
        *("Tungusic", "Indo-Aryan", "Japonic", "Finno-Ugric", "Samoyedic")
    ]


def test_every_language_of_the_world_is_known(treebanks):
    with (treebanks / "world/treebanks.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            family = row["family"].replace("IE", "Indo-European")
            assert lineage(row["name"]) == (family, row["genus"] or family)


def test_clusters_are_families_unless_nearly_all_share_one():
    def names(*treebanks):
        found = clusters({name: name for name in treebanks})
        return found.level, sorted(set(found.names.values()))

    assert names("English-EWT", "Czech-PDT", "Finnish-TDT", "Quenya-A", "Quenya-B", "Sindarin") == (
        "family",
        ["Indo-European", "Quenya", "Sindarin", "Uralic"],
    )
    assert names(*PAPER_TREEBANKS) == (
        "genus",
        ["Baltic", "Finnic", "Germanic", "Italic", "Romance", "Slavic"],
    )
