"""The statistics that only docs/findings.md has, on planted effects."""

import shutil

import pytest
from scipy.stats import spearmanr, ttest_ind, ttest_rel

import findings_statistics as tests
import findings_transfer as transfer
from findings_statistics import Arm
from learnability.data import Sentence, write_conllu
from simulated import simulated_run, simulated_transfer
from toy_study import Toy

GENERA = ["Czech-A", "Polish-A", "Russian-A", "English-A", "French-A"]
OTHERS = ["Finnish-A", "Hungarian-A", "Turkish-A", "Basque-A"]


def arm(folder, **options):
    return Arm.all_in(simulated_run(folder, "ABCD", {"alpha": "graph"}, seeds=3, **options).root)["alpha"]


@pytest.mark.parametrize("planted", [0, 6])
def test_a_change_between_two_studies_is_found_only_where_it_was_planted(tmp_path, planted):
    before = arm(tmp_path / "before", gap=lambda *_: 4)
    # The further scores throw other dice.
    after = arm(tmp_path / "after", gap=lambda *_: 4 - planted, yardsticks={"ud": 0})
    found = tests.change(before, after, "las", None)
    assert found.ci[0] < planted < found.ci[1] and (found.p < 0.05) == (planted > 0)


def test_heads_are_set_against_labels(tmp_path):
    found = tests.heads_less_labels(arm(tmp_path, steps={"case": 7, "labels": 2, "heads": 0}))
    assert 0 < found.ci[0] < 7 - 2 < found.ci[1]


def test_the_baseline_is_taken_off_treebank_by_treebank(tmp_path):
    """The simulated baseline gains 4."""
    study = arm(tmp_path, gap=lambda *_: -1, yardsticks={"ud": 0})
    value, (low, high), p = tests.less_baseline(study)
    assert low < -3 < high < 0 and value == pytest.approx((low + high) / 2)
    assert p == pytest.approx(ttest_rel(list(study.gains.values()), [4] * 4).pvalue)


def test_genera_and_other_families_each_count_once():
    gains = dict(zip(GENERA + OTHERS, [1, 2, 3, 4, 6, 0, 2, -1, 3], strict=True))
    inside, outside, difference = tests.indo_european(gains)
    assert (inside.value, outside.value, difference.value) == (4, 1, 3)
    assert difference.p == pytest.approx(ttest_ind([2, 4, 6], [1, -1, 3], equal_var=False).pvalue)
    values = {name: len(name) for name in reversed(gains)}
    expected = spearmanr([2, 4, 6, 1, -1, 3], [8, 9, 8, 10, 9, 8]).statistic
    assert tests.goes_with(gains, values).value == pytest.approx(expected)


def test_the_side_of_function_words_and_the_heads_moved(tmp_path):
    toy = Toy(tmp_path)
    shutil.rmtree(toy.folder / "treebanks")
    words = Sentence.of(
        ["at", "night", "went", "town", "to"],
        [2, 3, 0, 3, 4],
        ["case", "obl", "root", "obl", "case:loc"],
        upos=["ADP", "NOUN", "VERB", "NOUN", "ADP"],
    )
    other = Sentence.of(
        ["will", "go", "can"], [2, 0, 2], ["aux", "root", "obj"], upos=["AUX", "VERB", "NOUN"]
    )
    (folder := toy.folder / "treebanks/UD_Toy").mkdir(parents=True)
    for split in ("train", "dev", "test"):
        write_conllu(folder / f"toy-ud-{split}.conllu", [words, other])
    toy.run(derive=True, trials=1, keep_overlap=True)
    [found] = Arm.all_in(toy.out).values()
    assert tests.function_words_after(found) == {"Toy": pytest.approx(1 / 3)}
    assert tests.heads_moved(found) == {"Toy": pytest.approx(100 * 6 / 8)}


def test_a_treebank_counts_only_if_it_leads_under_every_scoring(tmp_path):
    both = arm(tmp_path / "both", gap=lambda *_: -8, yardsticks={"ud": -8, "sud": -8})
    one_way = arm(tmp_path / "one", gap=lambda *_: -8, yardsticks={"ud": 8, "sud": -8})
    assert tests.led_by(both, 1, tests.PAIR, "p_adjusted") == list("ABCD")
    assert tests.led_by(one_way, 1, [None], "p_adjusted") == list("ABCD")
    assert tests.led_by(both, -1, tests.PAIR, "p") == tests.led_by(one_way, 1, tests.PAIR, "p") == []
    assert tests.pooled_over(both, "AB").value == pytest.approx((both.gains["A"] + both.gains["B"]) / 2)


def test_a_source_is_unrelated_only_if_it_is_of_another_family_and_not_the_relative():
    relatives = {
        "Erzya-A": "Finnish-A",
        "Komi_Zyrian-A": "Hungarian-A",
        "Naija-A": "English-A",
        "Kazakh-A": "Turkish-A",
    }
    by_source = {"Finnish-A": 1, "Hungarian-A": 2, "English-A": 4, "Turkish-A": 9}
    gains = {(target, source): gain for target in relatives for source, gain in by_source.items()}
    related, unrelated = transfer.added_source_gains(gains, relatives)
    assert list(related.values()) == [1, 2, 4, 9]
    assert list(unrelated.values()) == pytest.approx([6.5, 6.5, 4, 7 / 3])
    assert transfer.over_families(related).value == pytest.approx((1.5 + 4 + 9) / 3)


@pytest.mark.parametrize("planted", [0, -8])
def test_a_reversal_between_word_orders_is_found_only_where_it_was_planted(tmp_path, planted):
    head_final = {"English-A": False, "Wolof-A": False, "Thai-A": False}
    head_final |= {"Turkish-A": True, "Basque-A": True, "Tamil-A": True}

    def las(pair, scheme):
        is_opposite = head_final[pair.sources[0]] != head_final[pair.treebank]
        return 60 + (3 + planted * is_opposite) * (scheme == "sud")

    [study] = Arm.all_in(simulated_transfer(tmp_path, list(head_final), las).root).values()
    tested = transfer.by_word_order(study, head_final, None)
    for test, truth in zip(tested, [3, 3 + planted, planted], strict=True):
        assert test.ci[0] < truth < test.ci[1] and (test.p < 0.05) == (truth != 0)
