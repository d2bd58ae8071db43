from random import Random

import pytest
from statsmodels.stats.multitest import multipletests

from learnability.data import write_conllu
from learnability.data.sample import generate_sample
from learnability.eval import compare, evaluate
from toy_study import command, command_json


@pytest.fixture
def files(tmp_path):
    """Gold, and three outputs of which the first two are as good as each other."""
    gold = generate_sample()["ud"]["test"]
    write_conllu(tmp_path / "gold.conllu", gold)
    for name, share in (("a_1", 0.1), ("b", 0.1), ("c", 0.3)):
        rng = Random(name)
        spoiled = (
            s.with_arcs(s.heads, ["x" if rng.random() < share else x for x in s.deprels]) for s in gold
        )
        write_conllu(tmp_path / f"{name}.conllu", spoiled)
    return [tmp_path / f"{name}.conllu" for name in ("gold", "a_1", "b", "c")]


def test_each_pair_has_the_test_of_compare_adjusted_over_all_pairs(files):
    found, gold = command_json("eval", *files), files[0]
    for row, file in zip(found["systems"], files[1:], strict=True):
        assert (row["file"], row["las"]) == (str(file), evaluate(gold, file).las)
        assert row["las_ci"][0] < row["las"] < row["las_ci"][1] < row["las"] + 4 and row["uas_ci"][1] == 100
    pairs = [row for row in found["pairs"] if row["metric"] == "las"]
    tests = [compare(gold, row["files"][0], gold, row["files"][1]).las for row in pairs]
    assert [(row["delta"], row["p"]) for row in pairs] == [(test.delta, test.p) for test in tests]
    assert [row["p_adjusted"] for row in pairs] == list(multipletests([t.p for t in tests], method="holm")[1])
    assert [row["p_adjusted"] < 0.05 for row in pairs] == [False, True, True]


@pytest.mark.parametrize(
    ("flags", "text"),
    [([], "a_1"), (["--format", "markdown"], r"a\_1"), (["--format", "latex"], r"\toprule")],
)
def test_every_form_says_that_it_counts_no_seed_noise(files, flags, text):
    printed = command("eval", *files, *flags).stdout
    assert text in printed and "Variance across seeds is not counted" in printed


@pytest.mark.parametrize("order", [(1, 3), (3, 1)])
def test_people_see_the_second_outputs_gain_and_which_is_ahead(files, order):
    gold, first, second = files[0], *(files[place] for place in order)
    gain = round(evaluate(gold, second).las, 2) - round(evaluate(gold, first).las, 2)
    shown, leader = f"{gain:+.2f}".replace("-", "−"), order.index(1)
    [pair] = (row for row in command_json("eval", gold, first, second)["pairs"] if row["metric"] == "las")
    assert pair["gain"] == -pair["delta"] == pytest.approx(gain, abs=0.01)

    lines = command("eval", gold, first, second, "--format", "markdown").stdout.splitlines()
    rows = [[cell.strip(" *") for cell in line.strip("|").split("|")] for line in lines]
    [tested] = (row for row in rows if row[:2] == ["2 over 1", "LAS"])
    assert (tested[2], tested[-1]) == (shown, str(leader + 1))
    beats = [row[-1] for row in rows if row[0] in ("1", "2")]
    assert (beats[leader], beats[1 - leader]) == (str(2 - leader), "–")

    compared = " ".join(command("compare", gold, first, gold, second).stdout.split())
    assert shown in compared and f"{'AB'[leader]} is ahead by {abs(gain):.2f} LAS, which is sig" in compared
