"""`harness eval --by`, `--focus` and `--out`, on outputs whose errors are known."""

import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from learnability.data import InputError, Sentence, write_conllu
from learnability.data.sample import generate_sample
from learnability.eval import evaluate
from learnability.harness.evaluation.outputs import ScoredOutputs, find_output
from toy_study import command, command_json

SAMPLE = generate_sample()["ud"]
GOLD = SAMPLE["test"]


def mislabelled(seed, rate=0.1, **by_tag):
    rng = Random(seed)
    for tree in GOLD:
        pairs = zip(tree.upos, tree.deprels, strict=True)
        yield tree.with_arcs(
            tree.heads, ["dep" if rng.random() < by_tag.get(tag, rate) else label for tag, label in pairs]
        )


def written(folder, **files):
    for name, trees in files.items():
        write_conllu(folder / f"{name}.conllu", trees)
    return [folder / f"{name}.conllu" for name in files]


@pytest.fixture
def files(tmp_path):
    """Gold, two outputs that are as good as each other, and one that is worse on adpositions only."""
    return written(tmp_path, gold=GOLD, a=mislabelled(1), b=mislabelled(2), weak=mislabelled(3, ADP=0.6))


def las_rows(found):
    return [row for row in found["slices"] if row["metric"] == "las"]


def test_a_planted_difference_is_found_and_its_placebo_is_not(files):
    rows = las_rows(command_json("eval", *files, "--by", "upos"))
    found = {
        (*(Path(file).stem for file in row["files"]), row["value"])
        for row in rows
        if row["p_adjusted"] < 0.05
    }
    assert found == {("a", "weak", "ADP"), ("b", "weak", "ADP")}
    assert min(row["p_adjusted"] for row in rows) == pytest.approx(len(rows) * min(row["p"] for row in rows))


@pytest.mark.parametrize("flags", [[], ["--punct", "drop"]])
@pytest.mark.parametrize("key", ["upos", "relation", "distance", "length", "frequency"])
def test_the_slices_of_a_key_add_up_to_the_scores(files, tmp_path, key, flags):
    [train] = written(tmp_path, train=SAMPLE["train"][:50])
    found = command_json("eval", *files[:3], "--by", key, "--train", train, *flags)
    rows = las_rows(found)
    assert sum(row["words"] for row in rows) == found["words"] and {row["scored_as"] for row in rows} == {
        None
    }
    for side, system in zip("ab", found["systems"], strict=True):
        assert sum(row[side] * row["share"] for row in rows) / 100 == pytest.approx(system["las"])


def test_one_output_gets_its_score_on_each_slice(files, tmp_path):
    (tmp_path / "slices.toml").write_text("[slice.adpositions]\nupos = 'ADP'")
    rows = las_rows(command_json("eval", files[0], files[3], "--slices", tmp_path / "slices.toml"))
    right = evaluate(files[0], files[3]).labelled[[tag == "ADP" for tree in GOLD for tag in tree.upos]]
    [row] = (row for row in rows if row["value"] == "adpositions")
    assert (row["file"], row["words"], row["score"]) == (
        str(files[3]),
        len(right),
        pytest.approx(100 * right.mean()),
    )
    assert row["ci"][0] < row["score"] < row["ci"][1] < 60


def test_comments_follow_their_sentences_when_punctuation_is_dropped(tmp_path):
    def sentence(genre, tag):
        return replace(
            Sentence.of(["x"], [0], ["root"], upos=[tag]), extras=((0, f"# meta::genre = {genre}"),)
        )

    gold = [sentence("news", "PUNCT"), sentence("talk", "X"), sentence("talk", "X"), sentence("web", "X")]
    files = written(tmp_path, gold=gold, output=gold)
    rows = las_rows(command_json("eval", *files, "--by", "genre", "--punct", "drop"))
    assert [(row["value"], row["words"]) for row in rows] == [("talk", 2), ("web", 1)]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--by", "frequency"], "--train FILE"),
        (["--by", "pos"], "Did you mean 'upos'"),
        (["--by", "document"], "no `# newdoc`"),
        (["--slices", "quick"], "defines no slice"),
        (["--focus", "gold"], "unknown output to focus on"),
    ],
)
def test_a_key_or_a_focus_that_cannot_apply_is_refused(files, flags, message):
    with pytest.raises(InputError, match=message):
        command("eval", *files, *flags)


@pytest.mark.parametrize(
    ("documents", "note"), [(6, "within each of 6 documents"), (4, "treat sentences as independent")]
)
def test_eval_and_compare_say_whether_they_sample_documents(tmp_path, documents, note):
    sentence = Sentence.of("ab", [0, 1], ["root", "obj"])
    document = [replace(sentence, extras=((0, "# newdoc"),)), sentence, sentence]
    [gold] = written(tmp_path, gold=document * documents)
    for arguments in (["eval", gold, gold, gold], ["compare", gold, gold, gold, gold]):
        assert note in " ".join(command(*arguments).stdout.split())
    assert command_json("compare", gold, gold, gold, gold)["documents"] == (6 if documents == 6 else 0)


def test_relations_have_precision_recall_and_confusions_with_other_tokens_too(tmp_path):
    gold = Sentence.of([*"abcd", "ef"], [0, 1, 1, 1, 1], ["root", "obj", "obj", "obj:x", "obj"])
    output = Sentence.of(list("abcdef"), [0, 1, 2, 1, 1, 1], ["root", "obj:y", "obj", "obl", "obj", "root"])
    found = command_json("eval", *written(tmp_path, gold=[gold], output=[output]), "--by", "relation")
    scores = [
        [row[key] for key in ("relation", "words", "precision", "recall", "wrong_head")]
        for row in found["relations"]
    ]
    assert scores == [["obj", 4, pytest.approx(100 / 3), 25, 25], ["root", 1, 50, 100, 0]]
    assert found["relations"][0]["confusions"] == {"obl": 25, "(not aligned)": 25}
    assert [row["score"] for row in las_rows(found)] == [25, 100]


@pytest.mark.parametrize(
    ("focus", "opening", "rest"),
    [
        ("weak", "weak.conllu scores lower than", "significantly worse than"),
        (
            "a.conllu",
            "a.conllu does not differ significantly from b.conllu, the best",
            "significantly better than weak",
        ),
    ],
)
def test_the_verdict_is_about_the_output_in_focus(files, focus, opening, rest):
    found = command_json("eval", *files, "--focus", focus)
    assert found["verdict"].startswith(opening) and rest in found["verdict"]
    assert found["pairs"] == command_json("eval", *files)["pairs"]
    assert command("eval", *files, "--focus", focus).stdout.startswith(opening[:20])


def test_the_verdict_says_when_uas_goes_the_other_way(tmp_path):
    misattached = [tree.with_arcs([*tree.heads[:-1], 1], tree.deprels) for tree in GOLD]
    files = written(tmp_path, gold=GOLD, heads=misattached, labels=mislabelled(1, 0.5))
    verdict = command_json("eval", *files, "--focus", "heads")["verdict"]
    assert verdict.startswith("heads.conllu scores higher than labels.conllu")
    assert "In UAS, labels.conllu is significantly ahead of heads.conllu" in verdict


def test_outputs_have_short_distinct_names():
    files = list(map(Path, ["/runs/a/out.conllu", "/runs/b/out.conllu", "/runs/c.conllu", "/runs/c.conllu"]))
    assert ScoredOutputs(files, [], False).names == [
        "a/out.conllu",
        "b/out.conllu",
        "c.conllu (3)",
        "c.conllu (4)",
    ]
    assert [find_output(name, files) for name in ("/runs/b/out.conllu", "c")] == [1, 2]
    with pytest.raises(InputError, match="several outputs"):
        find_output("out", files)


@pytest.mark.figures
def test_the_page_shows_the_difference_and_keeps_text_as_text(tmp_path, blank_pdfs):
    folder, markup = tmp_path / "secret", "<script>$x$"
    folder.mkdir()

    def marked_up(trees):
        return [replace(tree, forms=tuple(markup + form for form in tree.forms)) for tree in trees]

    cyclic = GOLD[0].with_arcs([1] * len(GOLD[0]), GOLD[0].deprels)
    outputs = {"<i>$a$": mislabelled(1), "weak": [cyclic, *list(mislabelled(3, ADP=0.6))[1:]]}
    files = written(folder, **{name: marked_up(trees) for name, trees in ({"gold": GOLD} | outputs).items()})
    (tmp_path / "out/tables").mkdir(parents=True)
    (tmp_path / "out/tables/pairs.csv").write_text("mine")
    found = command_json("eval", *files, "--out", tmp_path / "out")
    page = Path(found["report"]).read_text(encoding="utf-8")
    assert re.search(
        r"weak.conllu is significantly behind &lt;i&gt;\$a\$.conllu on [^.]*\.?[^<]*the POS tag ADP", page
    )
    assert "where weak.conllu errs and" in page and "<mark>&lt;script&gt;" in page
    assert "weak.conllu: predictions that are not trees" in page and "synthetic data" in page
    assert not re.search("<script|<i>|secret", page)
    assert {row["key"] for row in found["slices"]} == {
        "construction",
        "distance",
        "length",
        "relation",
        "upos",
    }
    assert (tmp_path / "out/tables/pairs.csv").read_text() == "mine"
    assert {"slices-upos.csv", "relations.tex", "pairs.new.csv"} <= {
        path.name for path in tmp_path.glob("out/tables/*")
    }


def test_the_page_of_one_output_names_its_weakest_slices(files, tmp_path):
    found = command_json("eval", files[0], files[3], "--out", tmp_path / "out", "--train", files[0])
    page = Path(found["report"]).read_text(encoding="utf-8")
    assert found["verdict"].startswith(f"weak.conllu scores {found['las']:.2f} LAS")
    assert re.search("its errors are concentrated in [^<]*the POS tag ADP", page) and "<mark>" in page
    assert "LAS by frequency in training" in page


@pytest.mark.parametrize(
    ("flags", "text"), [([], "LAS by gold POS tag"), (["--format", "latex"], "tab:slices-upos")]
)
def test_the_slices_are_printed_from_the_side_of_the_best_output(files, flags, text):
    printed = command("eval", files[0], files[3], files[1], "--by", "upos", *flags).stdout
    assert text in printed and "A is a.conllu, and B is weak.conllu" in printed
    assert re.search(r"ADP.*(−|\$-\$)[34]\d\.\d\d", printed)


def test_one_output_with_its_own_tokens_makes_the_slices_recall(tmp_path):
    gold, split = Sentence.of(["ab"], [0], ["root"]), Sentence.of(["a", "b"], [0, 1], ["root", "dep"])
    files = written(tmp_path, gold=[gold], same=[gold], split=[split])
    assert "score is recall" in command("eval", *files, "--by", "length").stdout
    assert "score is recall" not in command("eval", *files[:2], "--by", "length").stdout
