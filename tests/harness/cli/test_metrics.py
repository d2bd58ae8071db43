"""`eval` and `compare` on output with its own tokenisation, or with faults."""

import json

import pytest
from udtools import udeval

from support import in_process
from tokenised import conllu_text, official

SECOND = "Gulls/2/nsubj watched/0/root"
TEXTS = {
    "gold": f"A/3/det well-fed/3/amod seal/4/nsubj slept/0/root | {SECOND}",
    "split": f"A/5/det well/4/advmod -/4/punct fed/5/amod seal/6/nsubj slept/0/root | {SECOND}",
    "joined": "A/3/det well-fed/3/amod seal/4/nsubj slept/0/root Gulls/6/nsubj watched/4/conj",
    "short": SECOND,
    "sud": "A/3/det well-fed/3/mod seal/4/subj slept/0/root | Gulls/2/subj watched/0/root",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    for name, text in TEXTS.items():
        (tmp_path / name).write_text(conllu_text(text))


def as_json(*arguments):
    return json.loads(in_process(*arguments, "--json").stdout)


@pytest.mark.parametrize("flags", [["-v"], ["-c"], ["--verbose", "--counts"]])
def test_standard_output_holds_only_the_official_table(flags):
    done = in_process("eval", *flags, "gold", "split")
    scores = official(conllu_text(TEXTS["gold"]), conllu_text(TEXTS["split"]))
    assert done.stdout == udeval.build_evaluation_table(scores, counts=flags != ["-v"]) + "\n"
    assert "95% intervals" in done.stderr and "Signature: labels:sud" in done.stderr


def test_json_has_each_metric_and_one_number_for_las():
    plain, verbose = as_json("eval", "gold", "split"), as_json("eval", "gold", "split", "-v")
    assert "metrics" not in plain and len(verbose["metrics"]) == 13 and plain.items() <= verbose.items()
    assert verbose["metrics"]["LAS"] == {
        "precision": 62.5,
        "recall": 500 / 6,
        "f1": plain["las"],
        "aligned_accuracy": 100,
        "correct": 5,
        "gold": 6,
        "predicted": 8,
        "aligned": 5,
    }
    assert verbose["metrics"]["Words"]["aligned_accuracy"] is None
    first, second = as_json("eval", "gold", "split", "gold", "-c")["systems"]
    assert (first["metrics"], first["las_ci"]) == (verbose["metrics"], verbose["las_ci"])
    assert second["metrics"]["LAS"]["f1"] == 100
    assert as_json("compare", "gold", "split", "gold", "gold")["las"]["a"] == plain["las"]


def test_people_are_told_when_scores_are_f1_or_words_unusable():
    assert "Predicted  8" in in_process("eval", "gold", "split").stdout
    assert "Unusable   4" in in_process("eval", "gold", "short", "--lenient").stdout
    assert "Predicted" not in in_process("eval", "gold", "joined").stdout
    several = in_process("eval", "gold", "split", "short", "--lenient", "-v").stdout
    assert "\nshort\nMetric " in several and "scores are F1" in several and "Unusable" in several
    assert "McNemar's test is left out" in in_process("compare", "gold", "split", "gold", "gold").stdout
    assert "| MLAS " in in_process("eval", "gold", "split", "-v", "--format", "markdown").stdout


def test_each_message_names_its_file():
    warnings = as_json("eval", "gold", "gold", "split", "joined", "short", "sud", "--lenient")["warnings"]
    assert [warning.partition(":")[0] for warning in warnings] == ["split", "joined", "short", "sud"]
    assert in_process("eval", "gold", "split", "short", expect=2).stderr.startswith("Error: short:1: ")
    for command in (["eval", "gold", "split", "sud"], ["compare", "gold", "split", "gold", "sud"]):
        assert in_process(*command, expect=2).stderr.startswith(
            "Error: sud: the output is in SUD, but gold is"
        )


def test_lenient_scores_count_the_unusable_words():
    scores = as_json("eval", "gold", "short", "--lenient")
    assert (scores["unusable_words"], scores["las"]) == (4, 200 / 6)
    compared = as_json("compare", "gold", "short", "gold", "gold", "--lenient")
    assert (compared["unusable_words"], compared["las"]["a"]) == ([4, 0], scores["las"])
