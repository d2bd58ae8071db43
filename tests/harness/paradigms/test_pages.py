"""What a reader of the profile's page can tell from it."""

import json
import re
from html import unescape

import pytest

from learnability.data import Sentence, write_conllu
from learnability.eval import profile_measures
from learnability.harness import align_treebanks, measure_folders
from learnability.harness.paradigms.example import draw_example
from learnability.harness.paradigms.profile_report import profile_json, profile_report
from learnability.harness.render.figure import PHONE, SCREEN, styled
from learnability.harness.store.files import content_key
from parallel_support import saved, without_figures, write_chains

# Synthetic, with IcePaHC's labels. IP-SUB is not among the preset's clauses, and the trace is no word.
TREE = """( (IP-MAT-SPE (NP-SBJ (PRO Kim-x)) (VBP says-x) (CP-THT (NP (PRO *T*-1))
  (IP-SUB (NP-SBJ (PRO Lee-x)) (BEP is-x) (ADJP (ADJ glad-x)))) (. .-.)))
"""
SENTENCE = Sentence.of(
    ["Kim", "says", "Lee", "is", "glad", "."],
    [2, 0, 5, 5, 2, 2],
    ["nsubj", "root", "nsubj", "cop", "ccomp", "punct"],
    upos=["PROPN", "VERB", "PROPN", "AUX", "ADJ", "PUNCT"],
)


def aligned(tmp_path, trees="icepahc/a.psd", sentences="ud/a.conllu", preset="icelandic", out="out"):
    """Write the files `trees` and `sentences`, align their folders, and return the aligned folder."""
    saved(tmp_path / trees, TREE if preset in ("icelandic", "icepahc") else TREE.replace("-x", ""))
    (tmp_path / sentences).parent.mkdir(parents=True, exist_ok=True)
    write_conllu(tmp_path / sentences, [SENTENCE, Sentence.of(["lone"], [0], ["root"])])
    align_treebanks((tmp_path / trees).parent, (tmp_path / sentences).parent, tmp_path / out, preset=preset)
    return tmp_path / out


def text_of(*folders, **options):
    profiled = [(c, profile_measures(c.measures)) for c in measure_folders(folders, **options)]
    with without_figures():
        page = profile_report(profiled).write(folders[0] / "profile").read_text("utf-8")
    return " ".join(unescape(re.sub("<[^>]*>", "", page)).split())


def test_the_example_is_worked_out_with_the_labels_that_count(tmp_path):
    text = text_of(aligned(tmp_path))
    assert "such as S" not in text
    assert "Icelandic: IP-MAT, CP-THT, CP-CAR, " in text
    for working in (
        "Depth: 2, along says → glad → Lee",
        "Mean length: 7 ÷ 4 = 1.75, from says→Kim (1), glad→Lee (2), glad→is (1), says→glad (3)",
        "Greatest length: 3, from says→glad",
        "Clause length: 6 words ÷ 2 predicates = 3, from says (a verb), glad (has a copula)",
        "Depth: 4, along IP-MAT-SPE → CP-THT → IP-SUB → NP-SBJ → PRO",
        "Mean length: 9 ÷ 5 = 1.8, from NP-SBJ (1), CP-THT (3), IP-SUB (3), NP-SBJ (1), ADJP (1)",
        "Greatest length: 3, from CP-THT",
        "Clause length: 9 ÷ 2 = 4.5, from IP-MAT-SPE (6), CP-THT (3)",
    ):
        assert working in text


def test_the_labels_and_the_working_follow_the_options(tmp_path):
    text = text_of(aligned(tmp_path), clauses=["IP"], clause_length="ratio", count_traces=True)
    assert "Icelandic: IP." in text
    assert "7 words ÷ 2 clauses = 3.5, from IP-MAT-SPE, IP-SUB" in text
    assert "are left out" not in text


def test_each_language_lists_its_own_clause_labels(tmp_path):
    align_treebanks(*write_chains(tmp_path / "in", 3), tmp_path / "chains")
    assert "CP-TMC. chains: S." in text_of(aligned(tmp_path), tmp_path / "chains")


def test_two_schemes_are_worked_out_with_the_firsts_predicates(tmp_path):
    write_conllu(tmp_path / "a.conllu", [SENTENCE])
    labels = ["subj", "root", "subj", "comp:obj", "comp:pred", "punct"]
    write_conllu(tmp_path / "b.conllu", [Sentence.of(SENTENCE.forms, [2, 0, 4, 2, 4, 2], labels)])
    align_treebanks(tmp_path / "a.conllu", tmp_path / "b.conllu", tmp_path / "out")
    text = text_of(tmp_path / "out")
    assert "the UD trees are from a.conllu, and the SUD trees from b.conllu." in text
    assert "5 ÷ 4 = 1.25, from says→Kim (1), is→Lee (1), says→is (2), is→glad (1)" in text
    assert text.count("6 words ÷ 2 predicates = 3") == 2


def test_the_page_names_the_language_and_the_treebanks_and_no_folder_above_them(tmp_path):
    text = text_of(aligned(tmp_path / "kim", sentences="UD_Old_Faroese-Toy/a.conllu"))
    assert "profile of Old Faroese" in text
    assert (
        "from UD_Old_Faroese-Toy, and the constituency trees from icepahc, in the format of IcePaHC." in text
    )
    assert "kim" not in text


@pytest.mark.parametrize(
    ("preset", "title"),
    [("icepahc", "Icelandic"), ("english", "English"), ("french", "French"), ("penn", "out")],
)
def test_a_preset_names_the_language_only_if_it_serves_one(tmp_path, preset, title):
    trees, sentences = write_chains(tmp_path, 2)
    align_treebanks(trees, sentences, tmp_path / "out", preset=preset)
    assert measure_folders([tmp_path / "out"])[0].title == title


def test_folders_of_one_name_are_told_apart_without_their_paths(tmp_path):
    folders = [aligned(tmp_path, out=name) for name in ("kim/out", "lee/out", "lee/new")]
    corpora = measure_folders(folders)
    assert [c.title for c in corpora] == ["Icelandic (out) 1", "Icelandic (out) 2", "Icelandic (new)"]
    assert [c.name for c in corpora] == list(map(str, folders))
    assert tmp_path.name not in text_of(*folders)
    assert str(folders[1]) in (folders[0] / "profile/tables/max-depth.csv").read_text("utf-8-sig")


def test_a_folder_of_an_earlier_release_names_what_it_knows(tmp_path):
    out = aligned(tmp_path, "constituency/2019.psd", "dependency/is_toy.conllu")
    assert measure_folders([out])[0].treebanks == ("is_toy.conllu", "2019.psd, in the format of IcePaHC")
    record = json.loads((out / "alignment.json").read_text())
    del record["checksum"], record["sides"][0]["files"], record["sides"][1]["files"]
    saved(out / "alignment.json", json.dumps(record | {"checksum": content_key(record)}))
    assert (
        "Icelandic: the dependency trees are from a folder called dependency, and the constituency trees "
        "from a folder called constituency, in the format of IcePaHC." in text_of(out)
    )


def test_the_pairs_that_go_the_other_way_are_counted(tmp_path):
    """Every dependency tree is 2 deep, and the phrase trees are 1, 2 or 3."""
    words = [[f"{letter}{number}" for letter in "abc"] for number in range(45)]
    write_conllu(tmp_path / "a.conllu", [Sentence.of(forms, [0, 1, 2], ["dep"] * 3) for forms in words])
    shapes = ["{}"] * 2 + ["(P {})"] * 3 + ["(P (P {}))"] * 40
    trees = (
        f"(S {s.format(f'(X {a})')} (X {b}) (X {c}))\n" for s, (a, b, c) in zip(shapes, words, strict=True)
    )
    align_treebanks(saved(tmp_path / "a.ptb", "".join(trees)), tmp_path / "a.conllu", tmp_path / "out")
    text = text_of(tmp_path / "out")
    assert "every pair that differs" not in text
    assert "constituency is significantly higher in depth (2.84 against 2.00)" in text
    rows = json.loads((tmp_path / "out/profile/tables/pairs.json").read_text("utf-8"))["rows"]
    assert [rows[0][key] for key in ("dependency_higher", "constituency_higher", "equal")] == [2, 40, 3]
    [corpus] = measure_folders([tmp_path / "out"])
    depth = profile_json(corpus, profile_measures(corpus.measures))["all"]["max-depth"]
    assert (depth["dependency"]["higher"], depth["constituency"]["higher"]) == (2, 40)


def test_icelandic_has_23_pairs_that_go_the_other_way(treebanks, tmp_path):
    folder = treebanks / "parallel/icelandic"
    align_treebanks(folder / "constituency", folder / "dependency", tmp_path, preset="icelandic")
    expected = (
        "(r = 0.87). It is higher for dependency in 23 pairs, for constituency in 2,131, and the same in 209."
    )
    assert expected in text_of(tmp_path)


@pytest.mark.parametrize("figure_size", [SCREEN, PHONE], ids=["upright", "sideways"])
def test_a_wide_example_fits_the_figure_and_no_label_touches_another(tmp_path, figure_size):
    write_conllu(tmp_path / "a.conllu", [Sentence.of("abc", [0, 1, 2], ["dep"] * 3)])
    trees = saved(
        tmp_path / "a.ptb", "(S (a.very.long.first.label (X a)) (a.very.long.second.label (X b)) (X c))"
    )
    align_treebanks(trees, tmp_path / "a.conllu", tmp_path / "out")
    with styled():
        figure = draw_example(measure_folders([tmp_path / "out"])[0].example, ["D", "C"], figure_size)
        figure.draw_without_rendering()
        boxes = [text.get_window_extent() for text in figure.axes[1].texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 9
    assert figure.get_tightbbox().width <= figure_size.inches


def test_the_example_has_a_clause_if_any_sentence_does(tmp_path):
    texts = [f"{first} b c d e f".split() for first in ("verbless", "clause")]
    texts[1] += list("ghijk")
    tags = [["NOUN"] * 6, ["VERB"] + ["NOUN"] * 10]
    sentences = [
        Sentence.of(forms, range(len(forms)), ["dep"] * len(forms), upos=upos)
        for forms, upos in zip(texts, tags, strict=True)
    ]
    write_conllu(tmp_path / "a.conllu", sentences)
    trees = (f"(S (NP {' '.join(f'(X {form})' for form in forms)}))\n" for forms in texts)
    align_treebanks(saved(tmp_path / "a.ptb", "".join(trees)), tmp_path / "a.conllu", tmp_path / "out")
    assert measure_folders([tmp_path / "out"])[0].example.trees[0].forms[0] == "clause"
