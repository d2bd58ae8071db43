"""The alignment and all 13 metrics, against the official scorer and on cases with known answers."""

import io
import sys
from dataclasses import astuple
from random import Random
from unicodedata import category, normalize

import pytest
from udtools import udeval

from learnability.data import InputError
from learnability.eval import evaluate
from learnability.eval.alignment.spans import without_spaces
from learnability.eval.metrics import Metric
from learnability.harness.cli.metrics import in_udeval_layout
from tokenised import conllu, conllu_text, official, official_counts, random_analysis


def metrics(gold, output, **options):
    return evaluate(gold, output, "conll18", all_metrics=True, **options).metrics


def assert_as_official(ours, theirs):
    assert {name: astuple(metric) for name, metric in ours.items()} == official_counts(theirs)
    for counts in (False, True):
        assert in_udeval_layout(ours, counts) == udeval.build_evaluation_table(theirs, True, counts)


@pytest.mark.parametrize("seed", range(4))
def test_random_splits_merges_and_multiword_tokens_give_the_official_counts(seed):
    rng = Random(seed)
    for _ in range(20):
        characters = "".join(rng.choices("aaabAß", k=rng.choice([1, 8, 60, 200])))
        gold, output = (random_analysis(rng, characters, rng.choice([0, 0.1, 0.5])) for _ in range(2))
        ours = metrics(io.StringIO(gold), io.StringIO(output), lenient=rng.random() < 0.5)
        assert_as_official(ours, official(gold, output))


@pytest.mark.parametrize("treebank", ["he_htb", "kmr_mg", "vi_vtb"])
def test_submissions_to_the_shared_task_give_the_official_counts(treebanks, treebank):
    gold = treebanks / "conll2018" / treebank / "gold.conllu"
    official_gold = udeval.load_conllu_file(gold)
    outputs = [file for file in gold.parent.glob("*.conllu") if file != gold]
    assert len(outputs) >= 4
    for output in outputs:
        assert_as_official(
            metrics(gold, output), udeval.evaluate(official_gold, udeval.load_conllu_file(output))
        )


@pytest.mark.parametrize(
    ("gold", "output"),
    [
        # A region reaches back into the sentence before.
        ("abc/0/root | de=2 c/0/root d/1/obj", "a/0/root b/1/obj c/1/obj | de/0/root"),
        # The same words in other multiword tokens are not aligned one to one.
        (
            "x=2 a/0/root b/1/obj y=3 c/1/obj d/1/obj e/1/obj",
            "x=3 a/0/root b/1/obj c/1/obj y=2 d/1/obj e/1/obj",
        ),
        ("a/0/root b/1/case c/1/obj", "a/0/root b/0/case c/1/obj"),
        ("a/0/root b/1/case c/1/det", "a/0/root b/1/case c/1/punct"),
        ("a/0/root b/1/case c/1/punct", "a/0/root b/1/case c/1/det"),
        ("a/0/punct", "a/0/punct"),
        # An unaligned function word from another gold sentence spoils MLAS.
        ("a/0/root | bc/0/root", "a/0/root b/1/case c/1/obj"),
    ],
)
def test_corner_cases_give_the_official_counts(gold, output):
    assert_as_official(
        metrics(conllu(gold), conllu(output)), official(conllu_text(gold), conllu_text(output))
    )


def test_spaces_are_those_of_unicodes_category():
    characters = "".join(map(chr, range(min(sys.maxunicode, 0xFFFF))))
    assert set(characters) - set(without_spaces(characters)) == {c for c in characters if category(c) == "Zs"}


def test_a_score_halfway_between_two_values_is_printed_as_the_official_scorer_does():
    assert "14.37 |     14.37 |     14.37" in in_udeval_layout(
        {"LAS": Metric(23, 160, 160, 160)}, counts=False
    )


def test_percentages_follow_from_the_counts():
    metric, empty = Metric(6, 10, 20, 8), Metric(0, 0, 0, 0)
    assert (metric.precision, metric.recall, metric.f1, metric.aligned_accuracy) == (30, 60, 40, 75)
    assert (empty.precision, empty.recall, empty.f1, empty.aligned_accuracy) == (0, 0, 0, 0)


def test_the_normal_form_of_a_retokenised_output_changes_nothing():
    gold, output = (
        conllu_text(text).replace("\t_\tX", "\tété\tX")
        for text in ("déjà=2 dé/0/root jà/1/obj été/1/obj", "dé/0/root jà/1/obj é/1/obj té/1/obj")
    )
    clean = metrics(io.StringIO(gold), io.StringIO(output))
    assert metrics(io.StringIO(gold), io.StringIO(normalize("NFD", output))) == clean
    assert clean["Lemmas"].correct == 2


SPANISH = "Del=2 De/3/case el/3/det mar/0/root azul/3/amod"


@pytest.mark.parametrize(
    ("output", "words", "tokens"),
    [
        ("De/3/case el/3/det mar/0/root azul/3/amod", 4, 2),
        ("de/3/case el/3/det mar/0/root azul/3/amod", 4, 2),
        ("De/3/case el/3/det mar/0/root az/3/amod ul/3/amod", 3, 1),
    ],
)
def test_output_may_lack_the_lines_of_multiword_tokens(output, words, tokens):
    scored = metrics(conllu(SPANISH), conllu(output))
    assert (scored["LAS"].correct, scored["Tokens"].correct) == (words, tokens)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("Del/2/case mar/0/root a/2/dep sul/2/amod", r"^3: .*'a sul' here, but 'azul' at 5\b"),
        ("De/3/case el/3/det Mar/0/root azul/3/amod", r"^3: .*'Mar' here, but 'mar' at 4\b"),
        ("De/3/case el/3/det mar/0/root azules/3/amod", "'azules' here, but 'azul'"),
        ("De/3/case el/3/det mar/0/root az/3/amod", "'az' here, but 'azul'"),
    ],
)
def test_other_characters_are_refused_at_the_first_difference(output, message):
    with pytest.raises(InputError, match=message):
        evaluate(conllu(SPANISH), conllu(output))


def test_the_content_metrics_are_left_out_for_sud_trees_whatever_the_label_policy():
    sud, ud = conllu("in/0/root Rome/1/comp:obj"), conllu("in/2/case Rome/0/root")
    for policy in ("sud", "conll18"):
        scored = evaluate(sud, sud, policy, all_metrics=True)
        assert list(scored.metrics)[-2:] == ["UAS", "LAS"] and "SUD's labels" in scored.warnings[-1]
        assert len(evaluate(ud, ud, policy, all_metrics=True).metrics) == 13


def test_a_token_of_nothing_but_spaces_is_aligned_too():
    gold = conllu("\u00a0=2 a/0/root b/1/obj cd/1/obj")
    assert evaluate(gold, conllu("\u00a0=2 a/0/root b/1/obj c/1/obj d/1/obj")).marks == "220"
