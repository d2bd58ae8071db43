import pytest

from learnability.data import Sentence, write_conllu
from learnability.eval import compare
from support import harness_json, in_process

GOLD = [Sentence.of(["a", "b", "c"], [2, 0, 2], ["det", "root", "obj"])] * 30
WORSE = [sentence.with_arcs([3, 0, 2], ["det", "root", "obl"]) for sentence in GOLD]


def test_english_gum_gives_the_counts_of_the_papers_code(treebanks):
    files = [
        treebanks / "predictions" / f"gum-{s}-{kind}.conllu"
        for s in ("ud", "sud")
        for kind in ("gold", "udpipe")
    ]
    found = harness_json("compare", *files)
    digits = {"a": 4, "b": 4, "only_a": 0, "only_b": 0, "chi_squared": 4, "mcnemar_p": 6}
    assert {
        metric: [round(found[metric][key], n) for key, n in digits.items()] for metric in ("uas", "las")
    } == {
        "uas": [79.8924, 81.0047, 1202, 1357, 9.3884, 0.002184],
        "las": [77.2085, 78.3567, 1216, 1376, 9.8765, 0.001674],
    }
    assert found["words"] == 13935
    # Errors cluster in sentences, so the test on words is too sure.
    assert found["las"]["mcnemar_p"] < found["las"]["p"] < 0.05
    assert found["las"]["ci"][0] < found["las"]["delta"] < found["las"]["ci"][1] < 0


def test_the_table_gives_the_direction_and_the_reservation(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    write_conllu(gold := tmp_path / "[red]gold", GOLD)
    write_conllu(worse := tmp_path / "worse", WORSE)
    shown = in_process("compare", gold, gold, gold, worse).stdout
    for text in (
        "−33.33",
        "A is ahead by 66.67 LAS",
        "−66.67",
        "[red]gold",
        "Variance across seeds is not counted",
        "labels:sud",
    ):
        assert text in shown


def test_golds_with_different_words_are_refused(tmp_path):
    write_conllu(first := tmp_path / "first", GOLD)
    write_conllu(
        second := tmp_path / "second", [*GOLD[1:], Sentence.of("axc", GOLD[0].heads, GOLD[0].deprels)]
    )
    assert "'x' here, but 'b'" in in_process("compare", first, first, second, second, expect=2).stderr


def test_the_library_takes_sentences_that_can_be_read_only_once():
    found = compare(iter(GOLD), iter(WORSE), iter(GOLD), iter(WORSE))
    assert found.uas.a == pytest.approx(200 / 3)
    assert (found.las.delta, found.las.p, found.las.mcnemar_p) == (0, 1, 1)
