"""Files as users bring them, through the commands.

A file that differs from a clean one only in how it was saved gives the same result. A wrong one gets
exit status 2 and a message with its place and cause, before any training starts.
"""

import csv
import gzip
import json
import re
from pathlib import Path
from unicodedata import normalize

import pytest

from learnability.data import Sentence, read_conllu
from learnability.data.conllu import format_conllu
from learnability.data.prepare import prepare
from learnability.data.treebanks import find_treebanks
from support import harness, in_process

# These treebanks hold the same sentences in every split.
QUICK = ["--keep-overlap", "--parser", "udpipe", "--seeds", 1, "--trials", 1, "--jobs", 1]
QUICK += ["--set", "iterations=1", "--set", "hidden_layer=5"]
ODD_FORMS = ("10 000", "a  b", "_", "#", "café", "a\u2028b")


def run(*arguments, expect=0):
    """A command in this process, for speed: its JSON, or the message with which it refused."""
    done = in_process(*arguments, "--json", expect=expect)
    return done.stderr if expect else json.loads(done.stdout)


def sentence(name, forms, heads, labels, upos=None):
    upos = upos.split() if upos else ["X"] * len(forms)
    return Sentence.of(forms, heads, labels.split(), upos=upos, sent_id=name)


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else format_conllu(content)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


FIRST = sentence("s1", ["We", "sat", "."], [2, 0, 2], "nsubj root punct", "PRON VERB PUNCT")
SECOND = sentence("s2", ["Visit", "the", "café"], [0, 3, 1], "root det obj", "VERB DET NOUN")
ODD = sentence("s3", ODD_FORMS, [0, 1, 2, 3, 4, 5], "root dep dep dep dep dep")
GOLD = format_conllu([FIRST, SECOND, ODD])
# Of twelve words, one has a wrong head and another a wrong label.
PREDICTED = format_conllu([FIRST, SECOND.with_arcs([0, 1, 1], ["root", "det", "obl"]), ODD])


def treebank(root, text=GOLD, name="Toy-Bank", **files):
    """Both schemes hold `text` in each split, but for the likes of `sud_dev=...`. None leaves a file out."""
    for scheme in ("ud", "sud"):
        for split in ("train", "dev", "test"):
            if (content := files.get(f"{scheme}_{split}", text)) is not None:
                save(root / f"{scheme.upper()}_{name}" / f"toy-{scheme}-{split}.conllu", content)
    return root


def train(data, out, *flags, scheme="sud", **options):
    return run("train", "--scheme", scheme, "--data", data, "--out", out, *QUICK, *flags, **options)


def refusal_of_study(data, tmp_path, *flags):
    message = run("run", "--data", data, "--out", tmp_path / "run", *QUICK, *flags, expect=2)
    assert not list(tmp_path.glob("run/trials/*"))
    return message


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """A run folder with the clean treebank's trial. Trials go by content, so reuse proves equal data."""
    root = tmp_path_factory.mktemp("clean")
    return root / "run", train(treebank(root / "data"), root / "run")


def assert_trains_as_clean(data, clean):
    out, expected = clean
    result = train(data, out)
    assert [trial["cached"] for trial in result["trials"]] == [True]
    assert (result["model"], result["test"]) == (expected["model"], expected["test"])
    return result


RANGE = "1-2\tVisitthe" + "\t_" * 8 + "\n"
EMPTY_NODE = "2.1\tgone\tgo\tVERB\t_\t_\t_\t_\t1:conj\t_\n"


def with_extras(text):
    text = text.replace("1\tVisit", f"# text = Visit\tit\n{RANGE}1\tVisit")
    return "# newdoc\n" + text.replace("3\tcafé", f"{EMPTY_NODE}3\tcafé")


SAVED = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final blank line": lambda text: text[:-1],
    "no final line end": lambda text: text[:-2],
    "several blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n\n\n"),
    "blank lines with spaces": lambda text: text.replace("\n\n", "\n \t \n"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "decomposed accents": lambda text: normalize("NFD", text),
    "comments, ranges and empty nodes": with_extras,
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_how_a_file_was_saved_changes_nothing(tmp_path, clean, saved):
    gold, predicted = save(tmp_path / "gold", GOLD), save(tmp_path / "predicted", PREDICTED)
    other_gold, other_predicted = save(tmp_path / "g", saved(GOLD)), save(tmp_path / "p", saved(PREDICTED))
    for pair in ((other_gold, predicted), (gold, other_predicted)):
        scores = run("eval", *pair)
        assert [scores[key] for key in ("words", "uas", "las")] == pytest.approx([12, 1100 / 12, 1000 / 12])
    assert run("stats", other_gold) == run("stats", gold)

    data = treebank(tmp_path / "data", saved(GOLD), sud_dev=GOLD)
    before = {path: path.read_bytes() for path in data.glob("*/*")}
    assert_trains_as_clean(data, clean)
    assert {path: path.read_bytes() for path in data.glob("*/*")} == before


def test_odd_forms_are_literal_and_other_lines_survive_parsing(tmp_path, clean):
    _, result = clean
    assert read_conllu(result["predictions"])[2].forms == ODD_FORMS

    def without_arcs(text):
        return re.sub(r"(?m)^(\d+(?:\t[^\t\n]*){5})\t[^\t]*\t[^\t]*", r"\1\t_\t_", text)

    text = without_arcs(with_extras(GOLD))
    parsed = run("parse", result["model"], save(tmp_path / "text", text))["conllu"]
    assert without_arcs(parsed) == text
    assert run("eval", save(tmp_path / "gold", GOLD), save(tmp_path / "parsed", parsed))["words"] == 12


def second_with(heads):
    return format_conllu([FIRST, SECOND.with_arcs(heads, SECOND.deprels), ODD])


def chain(length):
    return [sentence("long", ["w"] * length, range(length), "root" + " dep" * (length - 1))]


# The second sentence's id is on line 6, and its words on lines 7 to 9.
MALFORMED = {
    "ids restart": (GOLD.replace("\n\n# sent_id = s2\n", "\n"), r":5 \(sentence s1\): ids restart"),
    "ids restart after a comment": (GOLD.replace("\n\n#", "\n#"), r":6 \(sentence s.\): ids restart"),
    "spaces": (GOLD.replace("\t", "    "), r":2 \(sentence s1\): .*spaces where tabs"),
    "one space": (GOLD.replace("2\tthe", "2 the"), r":8 \(sentence s2\): .*spaces where tabs"),
    "few columns": (GOLD.replace("det\t_\t_", "det"), r":8 \(sentence s2\): .*8 columns"),
    "commas": (GOLD.replace("\t", ","), r":2 .*spreadsheet"),
    "semicolons": (GOLD.replace("\t", ";"), r":2 .*spreadsheet"),
    "padded rows": (GOLD.replace("\n\n", "\n" + "\t" * 9 + "\n"), r":5 .*spreadsheet"),
    "Latin-1": (GOLD.encode("latin-1", "replace"), r":9: .*not UTF-8"),
    "UTF-16": (GOLD.encode("utf-16"), r":1: .*not UTF-8"),
    "HEAD _": (second_with([0, -1, 1]), r":8 \(sentence s2\): HEAD is _"),
    "HEAD no number": (GOLD.replace("3\tdet", "3.5\tdet"), r":8 \(sentence s2\): HEAD '3.5'"),
    "empty": ("", ": there are no sentences"),
    "only comments": ("# nothing\n\n", ": there are no sentences"),
    "too long": (
        "".join(f"{n}\tw\t_\tX\t_\t_\t{n - 1}\tdep\t_\t_\n" for n in range(1, 2002)),
        ":2001: .*limit of 2,000 words",
    ),
}
NOT_TREES = {
    "HEAD too high": (second_with([0, 4, 1]), r":8 \(sentence s2\): HEAD 4 is out of range"),
    "HEAD far too high": (second_with([0, 9999, 1]), r":8 \(sentence s2\): HEAD 9999 is out of range"),
    "HEAD negative": (GOLD.replace("3\tdet", "-1\tdet"), r":8 \(sentence s2\): HEAD is negative"),
    "cycle": (second_with([0, 3, 2]), r":8 \(sentence s2\): .*cycle"),
    "own head": (second_with([0, 2, 1]), r":8 \(sentence s2\): .*cycle"),
    "no root": (second_with([3, 3, 1]), r":6 \(sentence s2\): .*no root"),
    "two roots": (second_with([0, 3, 0]), r":9 \(sentence s2\): .*2 roots"),
}


@pytest.mark.parametrize(("content", "message"), (MALFORMED | NOT_TREES).values(), ids=MALFORMED | NOT_TREES)
def test_faulty_gold_is_refused_by_every_command(tmp_path, content, message):
    bad, good = save(tmp_path / "bad.conllu", content), save(tmp_path / "good", GOLD)
    assert re.search(f"bad.conllu{message}", run("eval", bad, good, expect=2))
    assert re.search(f"bad.conllu{message}", run("stats", good, bad, expect=2))
    assert re.search(f"bad.conllu{message}", run("compare", good, good, bad, good, expect=2))
    data = treebank(tmp_path / "data", sud_test=content)
    assert re.search(f"toy-sud-test.conllu{message}", refusal_of_study(data, tmp_path))


@pytest.mark.parametrize(("content", "message"), MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_prediction_is_refused(tmp_path, content, message):
    refusal = run("eval", save(tmp_path / "gold", GOLD), save(tmp_path / "bad.conllu", content), expect=2)
    assert re.search(f"bad.conllu{message}", refusal)


@pytest.mark.parametrize("name", NOT_TREES)
def test_a_prediction_that_is_no_tree_is_scored_word_by_word(tmp_path, name):
    scores = run("eval", save(tmp_path / "gold", GOLD), save(tmp_path / "predicted", NOT_TREES[name][0]))
    assert (scores["non_trees"], scores["uas"]) == (1, pytest.approx(1100 / 12))


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (GOLD.replace("\tthe\t", "\ta\t"), r"predicted:8 \(sentence s2\): .*'a' here, but 'the' at .*gold:8"),
        ([FIRST, SECOND], r"\(sentence s3\): sentences are missing"),
        ([FIRST, ODD], "the words differ"),
        ([FIRST, SECOND, ODD, FIRST], "sentences are missing"),
    ],
    ids=["a word", "the last sentence", "a middle sentence", "one sentence more"],
)
def test_a_prediction_on_other_words_is_refused(tmp_path, predicted, message):
    refusal = run("eval", save(tmp_path / "gold", GOLD), save(tmp_path / "predicted", predicted), expect=2)
    assert re.search(message, refusal) and "--lenient" in refusal


def test_a_folder_or_an_absent_file(tmp_path):
    gold = save(tmp_path / "gold", GOLD)
    assert f"{tmp_path}: this is a folder" in run("eval", gold, tmp_path, expect=2)
    assert "absent: cannot be read" in run("stats", tmp_path / "absent", expect=2)


def test_a_missing_split(tmp_path):
    assert "has no sud test" in refusal_of_study(treebank(tmp_path / "data", sud_test=None), tmp_path)


def test_without_dev_each_scheme_holds_out_the_same_sentences(tmp_path):
    many = [sentence(f"s{n}", [f"w{n}", "x"], [0, 1], "root dep") for n in range(20)]
    data = treebank(tmp_path / "data", many, ud_dev=None, sud_dev=None)
    assert "--dev-fraction" in refusal_of_study(data, tmp_path)
    # The schemes' trees are equal here, so only an equal split lets them share a trial.
    ud, sud = (train(data, tmp_path / "run", "--dev-fraction", 0.25, scheme=name) for name in ("ud", "sud"))
    assert ud["dev"]["words"] == 10 and sud["trials"][0]["cached"]


@pytest.mark.parametrize("parts", [("-a", "-b"), ("_A", "_B")])
def test_training_data_in_several_files_is_one_split(tmp_path, clean, parts):
    data = treebank(tmp_path, sud_train=None)
    for part, sentences in zip(parts, ([FIRST], [SECOND, ODD]), strict=True):
        save(data / f"SUD_Toy-Bank/toy-sud-train{part}.conllu", sentences)
    assert_trains_as_clean(data, clean)


def test_schemes_with_other_sentences_are_refused_or_intersected(tmp_path, clean):
    extra, broken = sentence("s4", ["More"], [0], "root"), sentence("s5", ["a", "b"], [2, 1], "dep dep")
    mended = broken.with_arcs([0, 1], ["root", "dep"])
    data = treebank(
        tmp_path, ud_train=[FIRST, SECOND, ODD, mended], sud_train=[FIRST, extra, SECOND, ODD, broken]
    )
    refusal = refusal_of_study(data, tmp_path)
    assert "(sentence s4)" in refusal and "--intersect" in refusal
    assert "ud has 10 sentences" in refusal and "sud has 11 sentences" in refusal
    result = train(data, clean[0], "--intersect")
    assert result["model"] == clean[1]["model"]
    assert "dropped 1 sentence of ud and 2 sentences of sud" in " ".join(result["warnings"])


def test_french_spoken_is_refused_with_counts(tmp_path, treebanks):
    refusal = refusal_of_study(treebanks / "misaligned", tmp_path)
    assert "2,789" in refusal and "2,806" in refusal


@pytest.mark.parametrize("folder", ["partial", "v2.16"])
def test_real_schemes_that_differ_in_tags_and_leaves_get_the_same_input(treebanks, folder):
    prepared = prepare(find_treebanks(treebanks / folder)[0].read())
    ud, sud = (splits["dev"] for splits in prepared.versions.values())
    assert [(s.forms, s.upos, s.feats) for s in ud] == [(s.forms, s.upos, s.feats) for s in sud]
    assert "SUD differs from UD in UPOS" in prepared.notes[0]


def test_a_mark_that_is_a_leaf_in_one_scheme_only_stays_in_both(tmp_path, clean):
    ud = sentence("s", ["a", "-", "b", "."], [0, 1, 1, 1], "root punct conj punct", "X PUNCT X PUNCT")
    data = treebank(tmp_path / "data", ud_test=[ud], sud_test=[ud.with_arcs([0, 1, 2, 1], ud.deprels)])
    for scheme in ("ud", "sud"):
        [prepared] = read_conllu(train(data, clean[0], scheme=scheme)["gold"])
        assert prepared.forms == ("a", "-", "b")


def test_parsers_see_the_first_schemes_tags(tmp_path, clean):
    retagged = GOLD.replace("DET\t_\t_", "ADJ\t_\tShared=Yes").replace("NOUN", "PROPN")
    result = assert_trains_as_clean(treebank(tmp_path, sud_train=retagged), clean)
    assert "UPOS on 2 words and FEATS on 1 word" in " ".join(result["warnings"])


def test_a_chain_of_2000_words(tmp_path, clean):
    path = save(tmp_path / "chain", chain(2000))
    assert run("eval", path, path)["las"] == 100
    assert [run("stats", path)[key] for key in ("adl", "atd")] == [1, 1000]
    data = treebank(tmp_path / "data", ud_test=chain(2000), sud_test=chain(2000))
    assert train(data, clean[0])["test"]["words"] == 2000


def test_awkward_paths_and_compressed_vectors_in_an_ascii_locale(tmp_path):
    home = tmp_path / "Zoë's; data"
    rows = "".join(f"{word} {'0.5 ' * 4}\r\n" for word in ("café", "10\u00a0000", "we"))
    vectors = save(home / "é; x.vec.gz", gzip.compress(rows.encode()))
    flags = [
        "--data",
        treebank(home),
        "--out",
        home / "run",
        "--vectors",
        vectors,
        "--set",
        "embedding_form=4",
    ]
    env = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = json.loads(harness("train", "--scheme", "sud", *QUICK, *flags, "--json", env=env).stdout)
    assert "3 of its 10 distinct words have a vector" in " ".join(result["warnings"])
    parsed = harness("parse", result["model"], home / "UD_Toy-Bank/toy-ud-test.conllu", env=env).stdout
    assert all(f"\t{form}\t" in parsed for form in ODD_FORMS)


def test_names_and_labels_stay_text_in_every_report(tmp_path, blank_pdfs):
    name, label = "=1+1<b>&_%[red]", "=<i>&_%"
    text = GOLD.replace("\tdep\t", f"\t{label}\t")
    data = treebank(tmp_path / "data", text, name, sud_test=PREDICTED.replace("\tdep\t", f"\t{label}\t"))
    assert name in in_process("run", "--data", data, "--out", tmp_path / "run", *QUICK).stdout

    def reports(suffix):
        return "\n".join(
            path.read_text(encoding="utf-8") for path in Path(tmp_path, "run").rglob(f"*{suffix}")
        )

    html, latex = reports(".html"), reports(".tex")
    assert "1+1&lt;b&gt;&amp;_%" in html and "<b>&_" not in html and "<i>&_" not in html
    assert r"\&\_\%" in latex and "&_%" not in latex
    cells = {cell for row in csv.reader(reports(".csv").splitlines()) for cell in row}
    assert any(name in cell for cell in cells) and not any(cell.startswith("=") for cell in cells)


def test_eval_and_compare_drop_punctuation_as_a_study_does(tmp_path):
    gold = save(tmp_path / "gold", GOLD)
    predicted = save(tmp_path / "predicted", PREDICTED.replace("2\tpunct", "1\tpunct"))
    given, dropped = run("eval", gold, predicted), run("eval", gold, predicted, "--punct", "drop")
    assert (given["las"], dropped["words"], dropped["las"]) == (75, 11, pytest.approx(900 / 11))
    both = run("compare", gold, gold, gold, predicted, "--punct", "drop")
    assert both["las"]["b"] == dropped["las"] and "punct:drop" in both["signature"]
    assert both["words_digest"] == dropped["words_digest"] != given["words_digest"]
